package diff

import (
	"cmp"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/simulate"
	"tglint/internal/tfconfig"
)

// Reason says why an apply destroys an instance.
type Reason uint8

// The reasons.
const (
	// Deleted is plainly meant: the change deletes the block, or the key in the unit's own inputs.
	Deleted Reason = iota
	Renamed
	KeyChanged
	// Shifted is the last instance of a counted list that has lost an earlier one.
	Shifted
	// MovedToUnit has a successor in another unit.
	MovedToUnit
	// MissedMove and MissedRemoval have a moved or a removed block that does not do what it was written for.
	MissedMove
	MissedRemoval
	// FallsToDefault, SharedFile and NewSource name what takes a count or a for_each down.
	FallsToDefault
	SharedFile
	NewSource
	// OnlyOnTerraform is kept by OpenTofu, and the engine is not known.
	OnlyOnTerraform
	// Unexplained has no changed line among its causes.
	Unexplained
)

// Loss is some instances that an apply destroys for one reason, at one place.
type Loss struct {
	Reason Reason
	// At is the line to look at, and Causes are the changed lines.
	At     diag.Span
	Causes []diag.Span
	// IsAtGap is set if At only stands in for lines that the change deletes.
	IsAtGap bool
	// Block is the address of the first instance in the base, with no keys. Declared is its block in the head, or zero.
	Block    string
	Declared diag.Span
	// Addresses are those of the base. Successors take their places, in SuccessorUnit if that is set.
	Addresses, Successors []string
	SuccessorUnit         *simulate.Unit
	// SuccessorBlock is the header of the block in SuccessorUnit.
	SuccessorBlock diag.Span
	// IsImported is set if the successors are imported, so that the destroy deletes the very objects.
	IsImported bool
	// Moved holds the blocks that would keep the instances. IsClear is set if each instance surely is its successor.
	Moved   []MovedBlock
	IsClear bool
	// Variable names the one whose default, or whose dropped input, takes the instances away. It may be "".
	Variable string
	// Replacement is the variable that has taken the place of that one, or "".
	Replacement string
	// WasProtected is set if prevent_destroy is gone with the old block, and IsPrevented if it makes the plan fail.
	WasProtected, IsPrevented bool
	// IsSensitive is set if the lines may hold a secret.
	IsSensitive bool
	// Assumption is the possibility that nothing is destroyed, or "".
	Assumption string
}

func (loss *Loss) blame(dropped *DroppedInput) {
	loss.Reason, loss.Variable, loss.At, loss.Moved, loss.Successors = FallsToDefault, dropped.Name, dropped.At, nil, nil
	if dropped.Kind == Undeclared {
		loss.Replacement = dropped.Replacement
	}
}

// StopsPlan reports whether prevent_destroy, or a moved, removed or import block, surely fails the plan.
func (u *Unit) StopsPlan() bool {
	return len(u.Failures) > 0 || slices.ContainsFunc(u.Losses, func(loss Loss) bool { return loss.IsPrevented && loss.Assumption == "" })
}

func (u *unitComparison) findLosses() {
	if !u.isApplied() {
		return
	}
	var changes []*instanceChange
	for _, list := range [][]instanceChange{u.planner.changes, u.unexpanded} {
		for i := range list {
			changes = append(changes, &list[i])
		}
	}
	successions := u.successions(changes)
	for _, c := range changes {
		if c.action == Destroy || c.needsOpenTofu {
			u.addLoss(u.lossOf(c, successions))
		}
	}
}

func (u *unitComparison) addLoss(loss Loss) {
	i := slices.IndexFunc(u.Losses, func(other Loss) bool {
		return other.Reason == loss.Reason && other.At == loss.At && other.SuccessorUnit == loss.SuccessorUnit &&
			other.WasProtected == loss.WasProtected && other.IsPrevented == loss.IsPrevented
	})
	if i < 0 {
		u.Losses = append(u.Losses, loss)
		return
	}
	all := &u.Losses[i]
	all.Addresses, all.Successors = append(all.Addresses, loss.Addresses...), append(all.Successors, loss.Successors...)
	for _, block := range loss.Moved {
		if !slices.Contains(all.Moved, block) {
			all.Moved = append(all.Moved, block)
		}
	}
	// One block for a whole call is right if any of its instances shows it.
	all.IsClear = all.IsClear && loss.IsClear || len(all.Moved) == 1 && (all.IsClear || loss.IsClear)
	if loss.Assumption == "" {
		all.Assumption = ""
	}
}

func (u *unitComparison) lossOf(c *instanceChange, successions map[*instanceChange]succession) Loss {
	old := patternOf(c.before.Address)
	loss := Loss{
		Block: blockOf(c.before.Address), Declared: u.after.plan.header(c.at), Addresses: []string{shownAddress(old, c.before.HasSecretKey)},
		IsPrevented: c.isPrevented, IsSensitive: c.before.HasSecretKey, Assumption: u.assumptionAbout(c),
	}
	loss.WasProtected = u.losesProtection(*c)
	causes := u.actionCauses(*c)
	for _, cause := range causes {
		loss.Causes = append(loss.Causes, u.edits.span(cause.File, cause.place))
	}
	s, hasSuccessor := successions[c]
	switch {
	case c.needsOpenTofu:
		loss.Reason = OnlyOnTerraform
	case c.isDeclared:
	case hasSuccessor:
		u.describeSuccession(&loss, s)
	case c.blockedAt != nil || len(c.blocks) > 0 && loss.Declared.Filename == "":
		loss.Reason, loss.At = MissedMove, c.blocks[len(c.blocks)-1]
		if c.blockedAt != nil {
			loss.Successors = []string{shownAddress(c.blockedAt, c.before.HasSecretKey)}
		}
	case u.describeMoveToUnit(&loss, c):
	case loss.Declared.Filename == "":
		u.describeMissingBlock(&loss, c)
	default:
		u.describeFewerInstances(&loss, c, causes)
	}
	if loss.Reason == Deleted && !c.isDeclared && u.likenessChecks > maxLikenessChecks {
		loss.Reason = Unexplained // The search for a successor was cut short.
	}
	if loss.At.Filename == "" {
		loss.At = u.bestPlace(loss)
	}
	if i := slices.Index(loss.Causes, loss.At); i >= 0 {
		loss.IsAtGap = causes[i].IsDeleted
	}
	return loss
}

// bestPlace prefers a line outside the module, since that is where a value starts.
func (u *unitComparison) bestPlace(loss Loss) diag.Span {
	if i := slices.IndexFunc(loss.Causes, func(at diag.Span) bool { return !isCodeFile(at.Filename) }); i >= 0 {
		return loss.Causes[i]
	}
	for _, at := range append(slices.Clone(loss.Causes), loss.Declared, u.After.SourceSpan) {
		if u.isOwnFile(at.Filename) {
			return at
		}
	}
	return diag.StartOf(u.After.Config)
}

func (u *unitComparison) assumptionAbout(c *instanceChange) string {
	var provenance eval.Provenance
	for _, r := range u.repetitions(*c) {
		provenance = provenance.Join(eval.ProvenanceOf(r.Before, r.After))
	}
	switch {
	case c.before.Block == nil:
		return "it has no instances"
	case u.State == UnknownState:
		return "the unit gets another state"
	case u.Before.MayBeExcluded || u.After.MayBeExcluded:
		return "a condition keeps the unit out of the run"
	case provenance.Has(eval.Assumed | eval.Varies):
		return "a variable of the environment, or a file that is not here, gives it other instances"
	case provenance.Has(eval.FeatureDefault):
		return "a feature flag gives it other instances"
	}
	return cmp.Or(u.after.module.Assumption, u.before.module.Assumption)
}

func (u *unitComparison) describeSuccession(loss *Loss, s succession) {
	loss.Successors, loss.IsImported = []string{s.next.name()}, s.next.action == Import
	if loss.IsSensitive = loss.IsSensitive || s.next.after.HasSecretKey; !loss.IsSensitive {
		loss.Moved, loss.IsClear = []MovedBlock{u.movedBlock(s)}, s.isClear && loss.Assumption == ""
	}
	idle := u.idleMoveTo(s.next.at)
	switch added := u.before.plan.outermostMissing(s.next.at); {
	case len(s.old.blocks) > 0 && u.isEdited(s.old.blocks[len(s.old.blocks)-1]):
		// The block that is there needs mending, rather than a second one.
		loss.Reason, loss.At, loss.IsClear = MissedMove, s.old.blocks[len(s.old.blocks)-1], false
		s.old = &instanceChange{placement: placement{at: patternOf(s.old.before.Address)}}
		if loss.Moved != nil {
			loss.Moved = []MovedBlock{u.movedBlock(s)}
		}
	case idle != nil:
		loss.Reason, loss.At, loss.IsClear = MissedMove, idle.span, false
	case slices.EqualFunc(s.old.at, s.next.at, step.isSameBlock):
		loss.Reason = KeyChanged
		u.describeChangedKey(loss, s)
	default:
		loss.Reason = Renamed
		if added != nil && u.isOwnCode(added) {
			loss.At = u.after.plan.header(added)
		}
	}
}

// describeChangedKey points at count or for_each if the module has changed that, and else at the value.
func (u *unitComparison) describeChangedKey(loss *Loss, s succession) {
	for i := range s.old.at {
		if s.old.at[i].key.Kind == s.next.at[i].key.Kind || !u.isOwnCode(s.next.at[:i+1]) {
			continue
		}
		if a := tfconfig.Repetition(u.after.plan.block(s.next.at[:i+1])); a != nil {
			loss.At = u.after.plan.moduleAround(s.next.at[:i+1]).Locate(a.Range)
		}
	}
	if dropped := u.droppedInputBehind(s.old); dropped != nil && !s.isClear {
		loss.blame(dropped)
	}
}

func (u *unitComparison) describeMoveToUnit(loss *Loss, c *instanceChange) bool {
	next, isFound := u.successorElsewhere(c)
	if isFound {
		loss.Reason, loss.IsImported = MovedToUnit, next.action == Import
		loss.SuccessorUnit, loss.SuccessorBlock, loss.Successors = next.unit.After, next.header, []string{next.address}
	}
	return isFound
}

func (u *unitComparison) describeMissingBlock(loss *Loss, c *instanceChange) {
	gone := u.after.plan.outermostMissing(c.at)
	i := slices.IndexFunc(u.planner.removals, func(r removal) bool {
		isOfSameType := r.from.last().resource.Type == gone.last().resource.Type
		return isOfSameType && !r.destroys && len(u.planner.objectsIn(r.from)) == 0 && u.isEdited(r.span)
	})
	switch {
	case len(c.blocks) > 0:
		loss.Reason, loss.At = MissedRemoval, c.blocks[0]
	case i >= 0:
		loss.Reason, loss.At = MissedRemoval, u.planner.removals[i].span
	case len(u.causesAt([]eval.Lines{linesAt(u.before.plan.header(gone))}, nil)) > 0:
		loss.Reason = Deleted
	case len(u.codeCauses(*c)) > 0 || u.has(Source):
		loss.Reason = NewSource
	default:
		loss.Reason = Unexplained
	}
}
