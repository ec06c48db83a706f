package config

import (
	"cmp"

	"tglint/internal/diag"
	"tglint/internal/module"
	"tglint/internal/partial"
	"tglint/internal/terragrunt"
)

// RunsInCache reports whether Terragrunt runs the unit's code in a copy, away from its directory.
func (u *Unit) RunsInCache() bool {
	return u.Version.Has(terragrunt.AlwaysRunsInCache) || u.Module == nil || u.Module.HasSource
}

func (v view) loadModule() {
	u := v.Unit
	request := module.Request{Dir: u.Dir, Inputs: v.Inputs, ForAnyRun: v.forAnyRun}
	v.describeSource(&request)
	if u.Partial && request.Source != "" && partial.IsKnown(request.Source) {
		request.Doubt = cmp.Or(request.Doubt, "the included file that cannot be read generates more code")
	} else if u.Partial {
		request.Incomplete = &module.Incomplete{Reason: diag.UnreadableModule, Detail: "part of the config cannot be read"}
	}
	generates := v.generates()
	for _, g := range generates {
		v.addGenerated(&request, g)
	}
	request.Overrides = v.overrides(generates)
	var areKnown bool
	if request.ExcludeFromCopy, areKnown = v.exclusions(); !areKnown {
		request.Doubt = cmp.Or(request.Doubt, "exclude_from_copy leaves out some of the module's files")
	}
	v.followTerraformBlocks(&request)
	request.MayBeIdle = u.inputsFromDisabledBlocks()
	u.Module = v.modules.Load(v.ev, request)
	v.locateInputFaults(&u.Module.InputFaults)
	for _, place := range u.Module.Called {
		v.noteSource(place)
	}
	v.followModuleEffects()
}

func (u *Unit) inputsFromDisabledBlocks() (names []string) {
	for _, read := range u.Reads {
		for _, use := range read.Uses {
			if use.Place == InInput && read.Dependency.Enabled.Is(false) {
				names = append(names, use.Input)
			}
		}
	}
	return names
}
