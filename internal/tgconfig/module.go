package tgconfig

import (
	"cmp"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/partial"
	"tglint/internal/terragrunt"
	"tglint/internal/tfconfig"
	"tglint/internal/tfeval"
)

// RunsInCache reports whether Terragrunt runs the unit's code in a copy, away from its directory.
func (u *Unit) RunsInCache() bool {
	return u.Version.Has(terragrunt.AlwaysRunsInCache) || u.Module == nil || u.Module.HasSource
}

// SurelyRunsInCache reports whether the tree names a release that runs even a unit with no source in a copy.
func (u *Unit) SurelyRunsInCache() bool {
	return u.Version != terragrunt.Latest && u.Version.SurelyHas(terragrunt.AlwaysRunsInCache)
}

// RunsInPlace is the assumption under which a unit with no source sees the files around it.
var RunsInPlace = "the tree is run with a Terragrunt before " + terragrunt.AlwaysRunsInCache.String() + ", which terragrunt_version in the settings can say"

func (v view) loadModule() {
	u := v.Unit
	request := tfeval.Request{
		Copy: tfconfig.WorkingCopy{UnitDir: u.Dir, Engine: v.engine()}, Inputs: v.Inputs, NeedsPlan: v.needsPlan, ForAnyRun: v.forAnyRun, MovedFrom: v.movedFrom,
		Loader: tfconfig.Loader{FS: v.fs, Cache: &v.loader.moduleFiles}, DataFiles: v.files(), Cache: &v.loader.moduleValues, Shared: v.loader.shared,
	}
	if v.producers != nil {
		request.ReadState = v.producers.RemoteState
	}
	v.describeSource(&request)
	// A catalog unit often takes a module of its own repository at a ref that the stack passes.
	isLocated := len(request.Places) == 1 && request.Places[0].Dir != ""
	if u.Partial && request.Source != "" && (partial.IsKnown(request.Source) || isLocated) {
		request.Assumption = cmp.Or(request.Assumption, "the included file that cannot be read generates more code")
	} else if u.Partial {
		request.Incomplete = &tfeval.Incomplete{Reason: diag.UnreadableModule, Detail: "part of the config cannot be read"}
	}
	generates := v.generates()
	v.generatedFiles = v.surelyGenerated(generates)
	for _, g := range generates {
		v.addGenerated(&request, g)
	}
	request.Overrides, request.GeneratedBackend = v.overrides(generates), v.generatedBackend()
	var areKnown bool
	if request.Copy.Exclude, areKnown = v.copyPatterns("exclude_from_copy"); !areKnown {
		request.Assumption = cmp.Or(request.Assumption, "exclude_from_copy leaves out some of the module's files")
	}
	if request.Copy.Include, areKnown = v.copyPatterns("include_in_copy"); !areKnown {
		request.Copy.Include = []string{"**"}
	}
	v.followTerraformBlocks(&request)
	request.ProviderEnv = v.providerEnv
	request.WritesOf, request.HookTexts = v.writesOf, v.mayWrite
	u.Module, v.Plan = tfeval.Evaluate(request)
	v.ev.Note(v.Plan.Limits...)
	v.locateFailures(u.Module)
	v.locateInputFaults(&u.Module.InputFaults)
	for _, place := range u.Module.Called {
		v.noteSource(place)
	}
	v.findLateWrites(generates, request.Overrides.Flags)
	v.followModuleEffects()
}

// engine returns the program that runs the module, as far as the environment, the config or a pin names it.
func (v view) engine() terragrunt.Engine {
	for _, name := range []string{"TG_TF_PATH", "TERRAGRUNT_TFPATH"} {
		if program, _ := v.context.Env(name); program != "" && partial.IsKnown(program) {
			v.fs.NoteVariable(name)
			return terragrunt.EngineNamed(program)
		}
	}
	l, a := v.topAttribute("terraform_binary")
	if a == nil {
		return v.pinnedEngine()
	}
	program := l.attribute(a, places["terraform_binary"])
	if program.Provenance().Has(eval.Assumed) {
		return terragrunt.AnyEngine
	}
	return terragrunt.EngineNamed(program.PartialString())
}
