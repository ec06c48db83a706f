package diff

import "tglint/internal/eval"

// compareOutputs compares what the state holds. An output that one side may only hide is left out.
func (u *unitComparison) compareOutputs() {
	if u.after.module == nil || u.Before != nil && u.before.module == nil {
		return
	}
	before, after := u.before.outputs(), u.after.outputs()
	for i, name := range keysOf(before, after) {
		was, isInBefore := attribute(before, name)
		is, isInAfter := attribute(after, name)
		if !isInBefore && !u.before.isModuleRead() || !isInAfter && !u.after.isModuleRead() {
			continue
		}
		u.hasOtherOutputTypes = u.hasOtherOutputTypes || !was.Is(is.Type())
		shownName := name
		if isInBefore && u.before.hidesOutput(name) || isInAfter && u.after.hidesOutput(name) {
			shownName = eval.MaskedKey(i + 1)
		}
		change := u.add(Output, shownName, was, is)
		if change == nil || u.Before == nil || !u.isTraced {
			continue
		}
		u.effects = append(u.effects, change.Differences...)
		if len(change.Causes) == 0 {
			// No line of its value has changed, so its name has, or the code that it stands in.
			change.Causes = u.orSourceCauses(u.causesAt(u.before.outputLines(name), u.after.outputLines(name)))
		}
	}
}

func (s *side) outputs() eval.Value {
	if s.module == nil {
		return eval.Object(nil)
	}
	return s.module.StoredOutputs()
}

// hidesOutput is true for a name that the unit may generate from the environment.
func (s *side) hidesOutput(name string) bool {
	output, _ := s.module.Output(name)
	return !isCodeFile(output.Span.Filename) && s.ShownName(s.unit, name) != name
}

func (s *side) outputLines(name string) []eval.Lines {
	if output, isDeclared := s.module.Output(name); isDeclared {
		return []eval.Lines{linesAt(output.Span)}
	}
	return nil
}
