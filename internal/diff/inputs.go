package diff

import (
	"slices"

	"tglint/internal/eval"
	"tglint/internal/simulate"
	"tglint/internal/tfconfig"
)

// input is one variable, or one input, on one side.
type input struct {
	// variable is nil if the module is not known to declare it.
	variable *tfconfig.Variable
	// isSet is true if an input, a variable file or the environment gives it a value.
	isSet bool
	// arrives is true if the module declares it, or may do so.
	arrives bool
	// given is the value as it is written, and value as the module sees it. Either stands in where the other is missing.
	given, value eval.Value
}

func (s *side) input(name string) input {
	var in input
	in.given, in.isSet = attribute(s.evaluation.Inputs, name)
	if assignment, isAssigned := s.plan.Assignment(name); isAssigned {
		in.given, in.isSet = assignment.Value, true
	}
	in.given = simulate.Masked(s.module, name, in.given)
	value, isDeclared := s.plan.Variable(name)
	switch {
	case isDeclared:
		in.variable, in.arrives, in.value = s.module.Variable(name), true, value
	case !s.isModuleRead():
		in.arrives, in.value = true, in.given
	default:
		in.value = eval.Null
	}
	if !in.isSet {
		in.given = in.value
	}
	return in
}

func (in input) reachesModule() bool { return in.isSet && in.arrives }

func (in input) isMissing() bool { return in.variable != nil && in.variable.IsRequired() && !in.isSet }

// inputNames lists the variables, and the inputs too if the module may declare more.
func (s *side) inputNames() (names []string) {
	if s.module != nil && s.module.Variables != nil {
		names = slices.Clone(s.module.Variables.Names)
	}
	if !s.isModuleRead() {
		names = append(names, s.evaluation.Inputs.Keys()...)
	}
	return names
}

func (u *unitComparison) inputNames() []string {
	names := append(u.before.inputNames(), u.after.inputNames()...)
	slices.Sort(names)
	return slices.Compact(names)
}

// compareInputs compares what the module sees. A variable that only one side declares counts if the unit sets it.
func (u *unitComparison) compareInputs() {
	names := u.inputNames()
	isRenamed := u.renamedInputs(names)
	for i, name := range names {
		before, after := u.before.input(name), u.after.input(name)
		if u.Before != nil && after.isMissing() && !before.isMissing() && !before.reachesModule() {
			u.addMissingInput(name, before, after)
			continue
		}
		if !before.reachesModule() && !after.reachesModule() && !hasOtherDefault(before, after) || isRenamed[name] {
			continue
		}
		was, is, differs := shownInputs(before, after)
		if !differs {
			continue
		}
		shownName := name
		if before.variable == nil && after.variable == nil && (u.before.hidesInput(name) || u.after.hidesInput(name)) {
			shownName = eval.MaskedKey(i + 1)
		}
		if change := u.add(Input, shownName, was, is); change != nil {
			u.describeInput(change, name, before, after)
		}
	}
}

// hasOtherDefault leaves out a turn from an empty collection to null, or back. If that matters, the resources show it.
func hasOtherDefault(before, after input) bool {
	isEmpty := func(v eval.Value) bool { return isOmitted(v) || v.Shape() == eval.Mapping && len(v.Keys()) == 0 }
	hasBoth := before.variable != nil && after.variable != nil && before.value.IsKnown() && after.value.IsKnown()
	return hasBoth && (!isEmpty(before.value) || !isEmpty(after.value))
}

const missingInputNote = "the module requires it, and the unit does not set it"

// addMissingInput records a variable that is new or has lost its default. Only the environment of a real run can give it a value.
func (u *unitComparison) addMissingInput(name string, before, after input) {
	if change := u.add(Input, name, before.value, eval.Unknown(eval.Provenance{})); change != nil {
		change.Note = missingInputNote
		change.Causes = u.orSourceCauses(u.causesAt(nil, variableLines(after.variable), change.Causes...))
	}
}

func (s *side) hidesInput(name string) bool {
	_, isSet := s.evaluation.Inputs.Attribute(name)
	return isSet && s.evaluation.InputName(s.Files, name) != name
}

// shownInputs prefers the values as they are written, since an untyped variable gets them as text.
func shownInputs(before, after input) (was, is eval.Value, differs bool) {
	if before.arrives && after.arrives {
		if before.variable == nil || after.variable == nil {
			return before.given, after.given, before.isSet != after.isSet || eval.Compare(before.given, after.given) != eval.Same
		}
		// The text "3" from an input is as good as the number 3 from a default.
		if isSame(before.value, after.value) || isSameText(before.value, after.value) {
			return was, is, false
		}
		if isSame(before.given, after.given) {
			return before.value, after.value, true
		}
	}
	was, is = eval.Null, eval.Null
	if before.arrives {
		was = before.given
	}
	if after.arrives {
		is = after.given
	}
	return was, is, true
}

func isSameText(a, b eval.Value) bool { return a.Shape() == eval.Primitive && isSameArgument(a, b) }

func (u *unitComparison) describeInput(change *Change, name string, before, after input) {
	switch {
	case u.Before == nil:
		return
	case !after.arrives:
		change.Note = "the module no longer declares it"
		change.Causes = u.causesAt(variableLines(before.variable), nil, change.Causes...)
	case !before.arrives:
		change.Causes = u.causesAt(nil, variableLines(after.variable), change.Causes...)
	case after.isMissing():
		change.Note = missingInputNote
	case !after.isSet && after.variable != nil:
		change.Note = "the default"
	}
	if u.edits == nil && !after.arrives {
		change.Note = "the module does not declare it"
	}
	change.Causes = u.orSourceCauses(change.Causes)
	losesKey := slices.ContainsFunc(change.Differences, func(d Difference) bool { return d.Path != "" && d.After.IsNull() })
	was, is := u.before.evaluation.InputSpan(name), u.after.evaluation.InputSpan(name)
	isSetElsewhere := was.Filename != is.Filename || was.Start.Line != is.Start.Line
	mayBeDropped := !after.reachesModule() || losesKey && isSetElsewhere || u.After.PlacedAt.Filename != ""
	u.mayHarm = u.mayHarm || u.edits != nil && before.reachesModule() && (mayBeDropped || u.misspellingOf(name) != "")
}

func variableLines(v *tfconfig.Variable) []eval.Lines {
	if v == nil {
		return nil
	}
	return []eval.Lines{linesAt(v.Span)}
}

// renamedInputs finds the variables that have another name, and are given the same value under it.
func (u *unitComparison) renamedInputs(names []string) map[string]bool {
	if u.edits == nil || u.Before == nil || !u.before.isModuleRead() || !u.after.isModuleRead() {
		return nil
	}
	var gone, added []string
	for _, name := range names {
		switch {
		case u.after.module.Variable(name) == nil && u.before.input(name).isSet:
			gone = append(gone, name)
		case u.before.module.Variable(name) == nil && u.after.input(name).isSet:
			added = append(added, name)
		}
	}
	isRenamed := map[string]bool{}
	for _, old := range gone {
		hasSameValue := func(name string) bool {
			return !isRenamed[name] && eval.Compare(u.before.input(old).given, u.after.input(name).given) == eval.Same
		}
		if i := slices.IndexFunc(added, hasSameValue); i >= 0 && !u.after.input(old).isSet {
			isRenamed[old], isRenamed[added[i]] = true, true
		}
	}
	return isRenamed
}
