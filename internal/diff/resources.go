package diff

import (
	"slices"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/tfeval"
)

func (u *unitComparison) planResources() {
	switch {
	case u.edits == nil:
		u.planner = pairInstances(u.before.plan, u.after.plan)
	case !u.isApplied():
		u.planner = planActions(indexPlan(&tfeval.Plan{}), u.after.plan)
	default:
		u.planner = planActions(u.before.plan, u.after.plan)
		// The id of a moved resource stays the same, which only a second evaluation can show.
		if moved := u.planner.movedFrom(); len(moved) > 0 && !u.isTraced {
			u.after.movedFrom.Put(u.After, moved)
			u.after = u.after.side(u.After, false)
			u.planner = planActions(u.before.plan, u.after.plan)
		}
	}
	u.Failures = u.planner.failures
	u.mayHarm = u.mayHarm || len(u.Failures) > 0
}

// pairInstances pairs the instances of two environments, between which nothing moves.
func pairInstances(before, after *indexedPlan) *planner {
	p := &planner{before: before, after: after}
	for _, instance := range before.instances {
		change := instanceChange{before: instance, after: after.byAddress[instance.Address.String()], placement: placement{at: patternOf(instance.Address)}}
		if change.after == nil {
			change.action = Destroy
		}
		if change.after != nil || !after.mayHide(change.at) {
			p.changes = append(p.changes, change)
		}
	}
	for _, instance := range after.instances {
		if address := patternOf(instance.Address); before.byAddress[address.String()] == nil && !before.mayHide(address) {
			p.add(instance, address, nil)
		}
	}
	return p
}

func (u *unitComparison) compareResources() {
	comparedBlocks := map[string]bool{}
	for _, c := range u.planner.changes {
		u.mayHarm = u.mayHarm || u.edits != nil && (c.action == Destroy || c.needsOpenTofu)
		if c.action != "" {
			u.addAction(c)
		}
		if c.before != nil && c.after != nil {
			u.compareArguments(c)
			u.compareMetaArguments(c, comparedBlocks)
		}
	}
	u.compareUnexpanded()
}

// name writes the address of the instance after the moves, with no secret key.
func (c instanceChange) name() string {
	return shownAddress(c.at, c.before != nil && c.before.HasSecretKey || c.after != nil && c.after.HasSecretKey)
}

func shownAddress(address pattern, hasSecretKey bool) string {
	if hasSecretKey {
		return address.withAnyKeys().String() + "[" + diag.Masked + "]"
	}
	return address.String()
}

func (c instanceChange) asChange(action Action) Change {
	return Change{Kind: Resource, Name: c.name(), Block: c.at.withAnyKeys().String(), Action: action, Before: eval.Null, After: eval.Null, IsCertain: true}
}

func (u *unitComparison) addAction(c instanceChange) {
	change := c.asChange(c.action)
	if c.before != nil && !slices.Equal(patternOf(c.before.Address), c.at) {
		change.From = shownAddress(patternOf(c.before.Address), c.before.HasSecretKey)
	}
	switch {
	case c.isPrevented:
		change.Note = "prevent_destroy makes the plan fail"
	case u.losesProtection(c):
		change.Note = "its prevent_destroy goes with the block, and does not stop the apply"
	case c.needsOpenTofu:
		change.Note = "with OpenTofu; Terraform destroys it"
	case c.action == Move && c.before.Address.Resource.Type != c.after.Address.Resource.Type:
		change.Note = "if the provider can move a state between these types"
	}
	if u.isTraced && u.Before != nil {
		change.Causes = u.actionCauses(c)
	}
	if c.action == Create || c.action == Import {
		u.created = append(u.created, createdInstance{
			unit: u.Unit, address: change.Name, header: u.after.plan.header(c.at), action: c.action,
			resource: c.after.Address.Resource, arguments: c.after.Arguments.Bounded().Detached(),
		})
	}
	u.Changes = append(u.Changes, change)
}

// losesProtection reports whether an instance is destroyed although its block had prevent_destroy.
func (u *unitComparison) losesProtection(c instanceChange) bool {
	isUnasked := c.action == Destroy && !c.isDeclared && u.edits != nil
	return isUnasked && u.before.plan.preventsDestroy(patternOf(c.before.Address)) && u.after.plan.block(c.at) == nil
}

func (u *unitComparison) compareArguments(c instanceChange) {
	if c.before.Address.Resource.Type != c.after.Address.Resource.Type {
		return
	}
	differences := argumentDifferences(c.before.Arguments, c.after.Arguments)
	if len(differences) > 0 && u.findsHarms {
		u.updated = append(u.updated, c)
	}
	if u.edits != nil {
		differences = withoutIgnored(differences, c.after.Block)
	}
	if len(differences) > 0 {
		u.Changes = append(u.Changes, u.updateOf(c, differences))
	}
}

func (u *unitComparison) updateOf(c instanceChange, differences []Difference) Change {
	change := c.asChange(Update)
	change.Differences, change.IsCertain = differences, isCertain(differences)
	if u.isTraced {
		u.effects = append(u.effects, differences...)
		if change.Causes = u.causesOf(differences); len(change.Causes) == 0 {
			change.Causes = u.codeCauses(c)
		}
	}
	return change
}

// compareDataSources explains the values that may change: of a policy that a data source writes, only the arguments are known.
func (u *unitComparison) compareDataSources() {
	if len(u.NotCompared) == 0 && !slices.ContainsFunc(u.Changes, Change.hasUncertainPart) {
		return
	}
	before := map[string]*tfeval.ResourceInstance{}
	for _, instance := range u.before.plan.dataSources {
		before[instance.Address.String()] = instance
	}
	for _, instance := range u.after.plan.dataSources {
		old := before[instance.Address.String()]
		if old == nil {
			continue
		}
		if differences := argumentDifferences(old.Arguments, instance.Arguments); isCertain(differences) {
			change := u.updateOf(instanceChange{before: old, after: instance, placement: placement{at: patternOf(instance.Address)}}, differences)
			change.Kind, change.Action = DataSource, ""
			u.Changes = append(u.Changes, change)
		}
	}
}

func argumentDifferences(before, after eval.Value) []Difference {
	return (&differ{asArguments: true}).differences("", before, after)
}
