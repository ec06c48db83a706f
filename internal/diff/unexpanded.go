package diff

import (
	"slices"

	"tglint/internal/tfeval"
)

// compareUnexpanded compares the blocks whose instances one side does not know, by all that decides them.
func (u *unitComparison) compareUnexpanded() {
	isSeen := map[string]bool{}
	for _, address := range slices.Concat(u.before.plan.unexpanded, u.after.plan.unexpanded) {
		if len(address) == 0 || isSeen[address.String()] {
			continue
		}
		isSeen[address.String()] = true
		name, isInBefore, isInAfter := address.withAnyKeys().String(), u.before.plan.block(address) != nil, u.after.plan.block(address) != nil
		why := "its instances are not known"
		if address.isModule() && u.before.plan.code[name] == nil && u.after.plan.code[name] == nil {
			why = "its code is not at hand"
		}
		switch {
		case isInBefore && isInAfter && (u.isApplied() || u.edits == nil):
			u.compareDefinitions(address, why)
		case isInBefore && !isInAfter && u.isSurelyGone(address):
			u.addUnexpanded(Destroy, address, why)
		case isInAfter && (!u.isApplied() || u.isSurelyNew(address)):
			u.addUnexpanded(Create, address, why)
		default:
			u.hideOutputs("%s, since %s", name, why)
		}
	}
}

// compareDefinitions shows the arguments that differ. What comes of them is not known if they decide the instances, or go to a module.
func (u *unitComparison) compareDefinitions(address pattern, why string) {
	name := address.withAnyKeys().String()
	differences := argumentDifferences(u.before.plan.Definition(address.address()), u.after.plan.Definition(address.address()))
	if !address.isModule() && u.edits != nil {
		differences = withoutIgnored(differences, u.after.plan.block(address))
	}
	if len(differences) == 0 {
		if code := u.after.plan.code[name]; address.isModule() && code != nil && !code.IsWhole() && u.editsModuleFiles() {
			u.hideOutputs("%s, since part of its code cannot be read", name)
		}
		return
	}
	u.notCompared("%s, since %s", name, why)
	u.hidesOutputs = u.hidesOutputs || address.isModule() || u.after.plan.isReferenced(address)
	// The source of a call has its own change.
	differences = slices.DeleteFunc(differences, func(d Difference) bool { return address.isModule() && (d.Path == ".source" || d.Path == ".version") })
	if len(differences) > 0 {
		c := instanceChange{placement: placement{at: address}}
		change := u.updateOf(c, differences)
		change.Name, change.IsCertain = name, false
		u.Changes = append(u.Changes, change)
	}
}

// isSurelyGone reports whether the head lacks a block, and no moved or removed block names it.
func (u *unitComparison) isSurelyGone(address pattern) bool {
	isMoved := u.planner.movesAt.has(address, func(m move) bool { return m.from.overlaps(address) })
	isRemoved := u.planner.removalsAt.has(address, func(r removal) bool { return r.from.overlaps(address) })
	return !isMoved && !isRemoved && !u.after.plan.mayHide(address) && (u.isApplied() || u.edits == nil)
}

func (u *unitComparison) isSurelyNew(address pattern) bool {
	isMoved := u.planner.movesAt.has(address, func(m move) bool { return m.to.overlaps(address) })
	return !isMoved && u.before.plan.block(address) == nil && !u.before.plan.mayHide(address)
}

// addUnexpanded records a whole block that comes or goes. It may have no instance at all.
func (u *unitComparison) addUnexpanded(action Action, address pattern, why string) {
	c := instanceChange{action: action, placement: placement{at: address}}
	whole := &tfeval.ResourceInstance{Address: address.address()}
	if action == Destroy {
		c.before, whole.Arguments = whole, u.before.plan.Definition(whole.Address)
		u.mayHarm = u.mayHarm || u.edits != nil
	} else {
		c.after, whole.Arguments = whole, u.after.plan.Definition(whole.Address)
	}
	u.unexpanded = append(u.unexpanded, c)
	change := c.asChange(action)
	change.Name, change.IsCertain, change.Note = change.Block, false, why
	if u.isTraced && u.Before != nil {
		change.Causes = u.actionCauses(c)
	}
	u.Changes = append(u.Changes, change)
}
