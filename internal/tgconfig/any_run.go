package tgconfig

import (
	"regexp"
	"slices"
	"strings"

	"tglint/internal/eval"
)

// InSomeRun is what a unit may do under some values of the variables, feature flags and commands, these or others.
// A finding needs to be true of this run only, but a fix must hold in all.
type InSomeRun struct {
	// IsExcluded is set if exclude or skip can keep the unit from being applied.
	IsExcluded bool
	// ExcludesDependencies is set if that can keep out the units that it names too.
	ExcludesDependencies bool
	// HasOtherPaths is set if dependencies.paths can have other entries.
	HasOtherPaths bool
	// HasOtherIncludes is set if the unit can include other files, which may hold anything.
	HasOtherIncludes bool
}

// LoadForAnyRun is Load, and also works out what holds for the module's outputs in every run.
func (l *Loader) LoadForAnyRun(dir string) *Unit {
	r := l.newRun(dir, nil)
	r.forAnyRun = true
	r.protect(r.evaluateUnit)
	return r.Unit
}

func (v view) collectPossibilities() {
	possible := &v.Unit.InSomeRun
	if l, block := v.topBlock("exclude"); block != nil && v.mayExcludeApply(l) {
		possible.IsExcluded = !l.readSwitch(block.Attribute("if"), inExclude, false).AlwaysIs(false)
		keepsDependencies := l.readSwitch(block.Attribute("exclude_dependencies"), inExclude, false).AlwaysIs(false)
		possible.ExcludesDependencies = possible.IsExcluded && !keepsDependencies
	}
	if l, skip := v.topAttribute("skip"); skip != nil && !l.readSwitch(skip, inFlags, false).AlwaysIs(false) {
		possible.IsExcluded = true
	}
	for _, l := range v.layers {
		paths := l.attribute(l.doc.body.Block("dependencies").Attribute("paths"), inDependencies)
		if paths.Provenance().Has(eval.RunDependent) {
			possible.HasOtherPaths = true
		}
		if l.include != nil && v.own.attribute(l.include.Attribute("path"), inInclude).Provenance().Has(eval.RunDependent) {
			possible.HasOtherIncludes = true
		}
	}
}

// mayExcludeApply reports whether the actions of the topmost exclude block can cover the command.
func (v view) mayExcludeApply(top *layer) bool {
	for _, l := range v.layers {
		actions := l.attribute(l.doc.body.Block("exclude").Attribute("actions"), inExclude)
		if !actions.IsWhollyKnown() || actions.Provenance().Has(eval.RunDependent) {
			return true
		}
	}
	return slices.ContainsFunc(v.excludedActions(top), v.coversCommand)
}

var blocksBehindOutputs = regexp.MustCompile(`\b(output|variable|locals|module)"?\s*["{:]`)

// mayChangeOutputs reports whether the file can differ between runs in something that decides an output.
// A provider or a backend that takes a region from the environment does not.
func (g generated) mayChangeOutputs() bool {
	return g.value.Provenance().Has(eval.RunDependent) &&
		(strings.Contains(g.name(), ".tfvars") || blocksBehindOutputs.MatchString(g.text()))
}
