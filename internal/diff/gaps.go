package diff

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/simulate"
	"tglint/internal/terragrunt"
	"tglint/internal/tfconfig"
	"tglint/internal/tfeval"
)

// noteGaps says what may differ although no change shows it. A gap that the change cannot reach is left out.
func (u *unitComparison) noteGaps() {
	for _, v := range []*side{u.before, u.after} {
		if v.unit == nil {
			continue
		}
		if v.evaluation.Unit.Partial {
			u.hideOutputs("all that comes from the part of its config that cannot be read")
		}
		limit := slices.IndexFunc(v.plan.Limits, func(p eval.Problem) bool { return p.Message != tfeval.LookupLimit })
		if limit >= 0 && u.isModuleReached() {
			u.hideOutputs("part of its module, since %s", v.plan.Limits[limit].Message)
		}
		isOneOfSeveral := slices.ContainsFunc(v.plan.unexpanded, func(p pattern) bool { return len(p) == 0 })
		if (!v.isModuleRead() || isOneOfSeveral) && !v.evaluation.Unit.Partial && u.isModuleReached() {
			u.hideOutputs("its resources and outputs, since %s", v.whyModuleIsUnread())
		}
	}
	if u.Before == nil {
		return
	}
	if u.hasOtherUnknownInputs() {
		u.notCompared("the inputs whose names are not known")
	}
	if u.State == UnknownState {
		u.notCompared("the address of its state, which may differ; the resources are compared as if it stays")
	}
	if u.edits != nil {
		u.noteFiles()
		u.noteEnvironment()
		u.noteProducers()
	}
}

// isModuleReached reports whether anything differs that the code of the module can see, or the code itself may.
func (u *unitComparison) isModuleReached() bool {
	return u.Before == nil || u.has(Input) || u.has(Source) || u.has(Generated) || u.has(Hook) || u.hasOtherUnknownInputs() || u.editsModuleFiles() ||
		u.State == OtherState || u.before.isModuleRead() != u.after.isModuleRead()
}

func (u *unitComparison) hasOtherUnknownInputs() bool {
	before, after := u.before.evaluation.Inputs, u.after.evaluation.Inputs
	return (!before.IsKnown() || !after.IsKnown()) && eval.Compare(before, after) != eval.Same
}

func (u *unitComparison) editsModuleFiles() bool {
	return slices.ContainsFunc(u.changedFiles(), func(path string) bool {
		return isCodeFile(path) || filepath.Ext(path) == ".tfvars" || tfconfig.IsVarFile(filepath.Base(path))
	})
}

func isCodeFile(path string) bool { return tfconfig.IsCode(filepath.Base(path)) }

// changedFiles lists those that either side reads or looks for.
func (u *unitComparison) changedFiles() (files []string) {
	if u.edits == nil || u.Before == nil {
		return nil
	}
	for _, path := range slices.Concat(u.Before.Sources, u.After.Sources) {
		if u.edits.mayDiffer(path) && !slices.Contains(files, path) {
			files = append(files, path)
		}
	}
	return files
}

func (s *side) whyModuleIsUnread() string {
	switch {
	case s.module == nil || s.module.Incomplete == nil:
		return "its source is not known"
	case s.module.Incomplete.Reason == diag.RemoteModule:
		return "its module is not fetched"
	}
	return "its module cannot be read in full"
}

// noteFiles names the changed files whose effect no value shows.
func (u *unitComparison) noteFiles() {
	files := slices.Clone(u.Unfollowed)
	for _, path := range u.changedFiles() {
		// A script that is the text of an argument has shown its change there.
		if (len(u.Changes) == 0 && u.isScript(path) || u.pinsOtherEngine(path)) && !slices.Contains(files, path) {
			files = append(files, path)
		}
	}
	for i, path := range files {
		files[i] = u.after.Relative(path)
	}
	if len(files) > 0 {
		u.notCompared("what the change to %s does", diag.List(files, 3))
	}
}

// noteEnvironment says what may differ in another run, although the values of this one agree.
func (u *unitComparison) noteEnvironment() {
	if !u.IsTouched {
		return
	}
	before, after := u.Before.ReadSet.Variables(), u.After.ReadSet.Variables()
	isIn := func(names []string) func(string) bool {
		return func(name string) bool { return slices.Contains(names, name) }
	}
	dropped, added := slices.DeleteFunc(slices.Clone(before), isIn(after)), slices.DeleteFunc(slices.Clone(after), isIn(before))
	// A variable that only comes or only goes is most likely part of a change that is shown.
	isUnexplained := len(dropped) > 0 && len(added) > 0 || len(dropped)+len(added) > 0 && len(u.Changes) == 0
	if isUnexplained && (u.Before.CallsGetEnv(u.before.Files) || u.After.CallsGetEnv(u.after.Files)) {
		u.notCompared("what it does in another environment, since it reads other variables than before")
	}
	if u.Before.Version != u.After.Version && len(u.Changes) == 0 {
		u.notCompared("what another release of Terragrunt does with it")
	}
}

// pinsOtherEngine reports whether a version manager's file changes in what it says of OpenTofu or Terraform.
func (u *unitComparison) pinsOtherEngine(path string) bool {
	if !slices.Contains(terragrunt.EnginePinFiles, filepath.Base(path)) {
		return false
	}
	namesEngine := func(text string) bool { return strings.Contains(text, "terraform") || strings.Contains(text, "tofu") }
	pins := func(s *side) []string {
		content, _ := s.Files.Read(path)
		return slices.DeleteFunc(strings.Split(string(content), "\n"), func(line string) bool { return !namesEngine(filepath.Base(path) + line) })
	}
	return !slices.Equal(pins(u.before), pins(u.after))
}

// isScript reports whether a file is a script, of which tglint reads only what it asks of other units.
func (u *unitComparison) isScript(path string) bool {
	content, _ := u.after.Files.Read(path)
	isRecipe := slices.Contains([]string{"Makefile", "makefile", "GNUmakefile", "justfile", "Justfile", "Taskfile.yml", "Taskfile.yaml"}, filepath.Base(path))
	return isRecipe || filepath.Ext(path) == ".sh" || bytes.HasPrefix(content, []byte("#!"))
}

// noteProducers names the producers that may give something else than their values show.
func (u *unitComparison) noteProducers() {
	for _, producer := range u.after.ProducersOf(u.After) {
		result := u.after.results[producer]
		if result == nil || producer.Level() >= u.After.Level() || !result.hidesOutputs && !u.readsFileOf(producer, result) {
			continue
		}
		u.notCompared("what it reads from %s", u.after.Relative(producer.Dir))
		u.hidesOutputs = u.hidesOutputs || !u.after.isModuleRead() || u.after.module.StoredOutputs().Provenance().Has(eval.Real)
	}
}

// readsFileOf reports whether the unit reads a file or runs a command on a producer whose resources change.
func (u *unitComparison) readsFileOf(producer *simulate.Unit, result *Unit) bool {
	return len(u.Changes) == 0 && (result.has(Resource) || result.has(Output)) && slices.ContainsFunc(u.After.HiddenReads, func(h *simulate.HiddenRead) bool {
		return h.Producer == producer && (h.File != nil || h.Command != nil && !u.after.evaluation.Inputs.IsWhollyKnown())
	})
}

func (u *unitComparison) notCompared(format string, args ...any) {
	if clause := fmt.Sprintf(format, args...); !slices.Contains(u.NotCompared, clause) {
		u.NotCompared = append(u.NotCompared, clause)
	}
}

// hideOutputs notes a gap that the unit's outputs may depend on, so that its readers are not called unchanged either.
func (u *unitComparison) hideOutputs(format string, args ...any) {
	u.notCompared(format, args...)
	u.hidesOutputs = true
}
