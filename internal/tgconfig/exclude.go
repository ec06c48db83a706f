package tgconfig

import (
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/terragrunt"
	"tglint/parser"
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
	// FilteredBy is the line of .terragrunt-filters or .terragrunt-excludes that keeps it out, or nil.
	FilteredBy *diag.Span
}

// collectExclusion settles whether the unit runs, and then checks what only a whole config shows.
func (v view) collectExclusion() {
	u := v.Unit
	u.FilteredBy = v.filteredOut()
	if l, block := v.topBlock("exclude"); block != nil {
		v.applyExclude(l, block)
	}
	if l, a := v.topAttribute("skip"); a != nil && !u.Version.Has(terragrunt.SkipRemoved) && (l == v.own || u.Version.Has(terragrunt.SkipInherited)) {
		u.Skipped = u.excludeIf(l.readSwitch(a, inFlags, false))
	}
	v.collectPossibilities()
	v.checkMerging()
	v.checkRequirements()
}

func (v view) applyExclude(l *layer, block *parser.Block) {
	u := v.Unit
	coversCommand := slices.ContainsFunc(v.excludedActions(l), v.coversCommand)
	switch condition := block.Attribute("if"); {
	case !coversCommand:
	case condition != nil && mentions(condition.Expr, "dependency"):
		u.MayBeExcluded = true // It stays in the queue, and may be passed over at its turn.
	case u.excludeIf(l.readSwitch(condition, inExclude, false)):
		u.ExcludesDependencies = l.readSwitch(block.Attribute("exclude_dependencies"), inExclude, false).isFixedOn()
	}
	// Discovery is lenient, so only a unit that runs needs both.
	for _, name := range []string{"if", "actions"} {
		if block.Attribute(name) == nil && u.Excluded == nil && u.ExcludedByDefault == nil && !u.MayBeExcluded {
			v.fault(*malformed(block.Header, name, "the argument %q is required in an exclude block", name))
		}
	}
}

func (v view) coversCommand(action string) bool {
	return action == "all" || action == "all_except_output" || strings.EqualFold(action, v.context.Command.String())
}

// excludedActions returns the actions of the topmost exclude block. With none, the unit's
// own block keeps those of its includes, and an include's those of a deep include below it.
func (v view) excludedActions(top *layer) []string {
	inherits := true
	for _, l := range slices.Backward(v.layers[:slices.Index(v.layers, top)+1]) {
		block := l.doc.body.Block("exclude")
		if block == nil || !inherits && l.strategy != "deep" {
			continue
		}
		value := l.attribute(block.Attribute("actions"), inExclude)
		if actions, isKnown := value.AsStrings(); len(actions) > 0 || !isKnown && !value.IsNull() {
			return actions
		}
		inherits = l == v.own
	}
	return nil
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
