package diff

import (
	"bytes"
	"path/filepath"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/simulate"
	"tglint/internal/tfconfig"
)

// noteGaps says what may differ although no change shows it. A gap that the change cannot reach is left out.
func (u *unitComparison) noteGaps() {
	for _, v := range []*version{u.before, u.after} {
		if v.unit == nil {
			continue
		}
		if v.evaluation.Unit.Partial {
			u.notCompared("all that comes from the part of its config that cannot be read")
			u.hidesOutputs = true
		}
		if len(v.config.Limits) > 0 && u.isModuleReached() {
			u.notCompared("part of its module, since %s", v.config.Limits[0].Message)
			u.hidesOutputs = true
		}
		isOneOfSeveral := slices.ContainsFunc(v.config.unexpanded, func(p pattern) bool { return len(p) == 0 })
		if (!v.isModuleRead() || isOneOfSeveral) && !v.evaluation.Unit.Partial && u.isModuleReached() {
			u.notCompared("its resources and outputs, since %s", v.whyModuleIsUnread())
			u.hidesOutputs = true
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
	return (!before.Raw.IsKnown() || !after.Raw.IsKnown()) && eval.Compare(before, after) != eval.Same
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

func (v *version) whyModuleIsUnread() string {
	switch {
	case v.module == nil || v.module.Incomplete == nil:
		return "its source is not known"
	case v.module.Incomplete.Reason == diag.RemoteModule:
		return "its module is not fetched"
	}
	return "its module cannot be read in full"
}

// noteFiles names the changed files whose effect no value shows.
func (u *unitComparison) noteFiles() {
	files := slices.Clone(u.Unfollowed)
	if len(u.Changes) == 0 {
		files = append(files, slices.DeleteFunc(u.changedFiles(), func(path string) bool { return !u.isRun(path) })...)
	}
	for i, path := range files {
		files[i] = u.after.Relative(path)
	}
	if len(files) > 0 {
		u.notCompared("what the change to %s does", diag.List(files, 3))
	}
	if len(u.Changes) > 0 || !u.IsTouched {
		return
	}
	if !slices.Equal(u.Before.ReadSet.Variables(), u.After.ReadSet.Variables()) && (u.Before.CallsGetEnv(u.before.Files) || u.After.CallsGetEnv(u.after.Files)) {
		u.notCompared("what it does in another environment, since it reads other variables than before")
	}
	if u.Before.Version != u.After.Version {
		u.notCompared("what another release of Terragrunt does with it")
	}
}

// isRun reports whether a file is a script, of which tglint reads only what it asks of other units.
func (u *unitComparison) isRun(path string) bool {
	content, _ := u.after.Files.Read(path)
	isRecipe := slices.Contains([]string{"Makefile", "makefile", "GNUmakefile", "justfile", "Justfile", "Taskfile.yml", "Taskfile.yaml"}, filepath.Base(path))
	return isRecipe || filepath.Ext(path) == ".sh" || bytes.HasPrefix(content, []byte("#!"))
}

// noteProducers names the producers that may give something else than their values show.
func (u *unitComparison) noteProducers() {
	for _, producer := range u.after.ProducersOf(u.After) {
		result := u.comparison.compared[1][producer]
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
		return h.Producer == producer && (h.File != nil || h.Command != nil && !u.after.evaluation.Inputs.Raw.IsWhollyKnown())
	})
}
