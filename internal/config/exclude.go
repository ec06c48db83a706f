package config

import (
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/terragrunt"
)

// Exclusion says whether a unit stays out of a run.
type Exclusion struct {
	// Excluded is the setting that keeps the unit out of `run --all apply`, or nil.
	Excluded *diag.Span
	// ExcludedByDefault is the setting that does so unless a feature flag is given, or nil.
	ExcludedByDefault *diag.Span
	// ExcludesDependencies is set if that keeps out the units that it names too, and Skipped if it is the old `skip`.
	ExcludesDependencies, Skipped bool
	// MayBeExcluded is set if a condition that is not settled here may keep it out.
	MayBeExcluded bool
}

func (v view) collectExclusion() {
	u := v.Unit
	if l, block := v.topBlock("exclude"); block != nil {
		condition := l.readSwitch(block.Attribute("if"), inExclude, false)
		actions, _ := l.attribute(block.Attribute("actions"), inExclude).AsStrings()
		coversCommand := slices.ContainsFunc(actions, func(action string) bool {
			return action == "all" || action == "all_except_output" || strings.EqualFold(action, v.context.Command.String())
		})
		if coversCommand && u.excludeIf(condition) {
			u.ExcludesDependencies = l.readSwitch(block.Attribute("exclude_dependencies"), inExclude, false).isFixedOn()
		}
	}
	if l, a := v.topAttribute("skip"); a != nil && !u.Version.Has(terragrunt.SkipRemoved) {
		u.Skipped = u.excludeIf(l.readSwitch(a, inFlags, false))
	}
}

// excludeIf reports whether a condition keeps the unit out of every run.
func (u *Unit) excludeIf(condition Switch) bool {
	switch {
	case !condition.isFixedOn():
		u.MayBeExcluded = !condition.Is(false) || condition.Provenance.Has(eval.Changeable)
		return false
	case condition.Provenance.Has(eval.FeatureDefault):
		u.ExcludedByDefault = &condition.Span
		return false
	}
	u.Excluded = &condition.Span
	return true
}
