package diff

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/partial"
	"tglint/internal/source"
	"tglint/internal/tfconfig"
	"tglint/internal/tfeval"
)

// likeness says how sure it is that two sets of arguments describe one object.
type likeness int

// The levels, from the weakest.
const (
	unlike likeness = iota
	// partlySame arguments have something in common, and name no other object.
	partlySame
	// otherName arguments are mostly the same, but name another object.
	otherName
	// similar arguments are mostly the same, or differ only in what is not known.
	similar
	// sameName arguments agree on what names the object.
	sameName
	identical
)

var namingArgument = regexp.MustCompile(`^(name|name_prefix|bucket|identifier|(cluster|db|function|alarm|secret|domain|repository|table|display)_(name|identifier|id))$`)

func likenessOf(a, b eval.Value) likeness {
	var same, different, undecided int
	var hasSameName, hasOtherName bool
	for _, name := range keysOf(a, b) {
		was, _ := attribute(a, name)
		is, _ := attribute(b, name)
		switch comparison := eval.Compare(was, is); {
		case isOmitted(was) && isOmitted(is):
		case comparison == eval.Same || isSameArgument(was, is):
			same, hasSameName = same+1, hasSameName || namingArgument.MatchString(name) && was.IsKnown()
		case comparison == eval.MayDiffer && partial.MayEqual(was.PartialString(), is.PartialString()):
			undecided++
		case namingArgument.MatchString(name) && !isOmitted(was) && !isOmitted(is):
			different, hasOtherName = different+1, true
		default:
			different++
		}
	}
	switch {
	case hasOtherName && different*3 <= same:
		return otherName
	case hasOtherName:
		return unlike
	case different+undecided == 0:
		return identical
	case hasSameName && different <= same/2:
		return sameName
	case hasSameName || different == 0 || different*3 <= same:
		return similar
	case same > 0:
		return partlySame
	}
	return unlike
}

// succession is a new instance that may take the place of a destroyed one.
type succession struct {
	old, next *instanceChange
	likeness  likeness
	// affinity counts the parts that their addresses share.
	affinity int
	// isClear is set if the two are surely one object, and no other instance fits as well.
	isClear bool
}

// These bound the search where thousands of instances of one type come and go.
const (
	maxLikenessChecks      = 20_000
	maxCandidatesElsewhere = 2500
)

// mayCheckLikeness counts one check, and reports whether it is within the bound.
func (u *unitComparison) mayCheckLikeness() bool {
	u.likenessChecks++
	return u.likenessChecks <= maxLikenessChecks
}

// successions pairs destroyed instances with new ones of the unit. Those with the same arguments go first, which leaves few to search.
func (u *unitComparison) successions(changes []*instanceChange) map[*instanceChange]succession {
	found, isPaired := map[*instanceChange]succession{}, map[*instanceChange]bool{}
	typeOf := func(i *tfeval.ResourceInstance) eval.Identity { return eval.IdentityOf(i.Address.Resource.Type) }
	argumentsOf := func(i *tfeval.ResourceInstance) eval.Identity { return typeOf(i).Join(i.Arguments.Identity()) }
	keysAndArgumentsOf := func(i *tfeval.ResourceInstance) eval.Identity {
		return argumentsOf(i).Join(eval.IdentityOf(fmt.Sprint(keysIn(patternOf(i.Address)))))
	}
	for _, kindOf := range []func(*tfeval.ResourceInstance) eval.Identity{keysAndArgumentsOf, argumentsOf, typeOf} {
		changes = slices.DeleteFunc(slices.Clone(changes), func(c *instanceChange) bool { return isPaired[c] })
		for _, s := range bestSuccessions(u.candidates(changes, kindOf)) {
			s.isClear = s.isClear && u.likenessChecks <= maxLikenessChecks
			found[s.old], isPaired[s.old], isPaired[s.next] = s, true, true
		}
	}
	return found
}

// candidates holds each destroyed instance against the new ones of the same kind.
func (u *unitComparison) candidates(changes []*instanceChange, kindOf func(*tfeval.ResourceInstance) eval.Identity) (candidates []succession) {
	created := map[eval.Identity][]*instanceChange{}
	for _, c := range changes {
		if c.action == Create || c.action == Import {
			kind := kindOf(c.after)
			created[kind] = append(created[kind], c)
		}
	}
	for _, old := range changes {
		if old.action != Destroy || old.isDeclared {
			continue
		}
		for i, next := range created[kindOf(old.before)] {
			// Only the rivals of the first make the work grow faster than the instances.
			if i > 0 && !u.mayCheckLikeness() {
				break
			}
			if s, fits := u.fit(old, next); fits {
				candidates = append(candidates, s)
			}
		}
	}
	return candidates
}

func (u *unitComparison) fit(old, next *instanceChange) (succession, bool) {
	s := succession{old: old, next: next, likeness: likenessOf(old.before.Arguments.Bounded(), next.after.Arguments.Bounded())}
	isSameBlock := slices.EqualFunc(old.at, next.at, step.isSameBlock)
	isNewBlock := u.before.plan.block(next.at) == nil
	replacesBlock := isNewBlock && u.after.plan.block(old.at) == nil
	hasSameName := old.at.last().isSameBlock(next.at.last())
	isMeant := replacesBlock && u.idleMoves().has(next.at, func(m move) bool { return m.to.contains(next.at) })
	for _, shares := range []bool{isSameBlock, isSameBlock, hasSameName, isMeant, slices.Equal(keysIn(old.at), keysIn(next.at))} {
		if shares {
			s.affinity++
		}
	}
	s.isClear = s.likeness >= sameName && (isSameBlock || replacesBlock || s.likeness == identical)
	// Two calls of one module have resources of the same names, so those names alone say nothing.
	isWrapped := replacesBlock && hasSameName && len(old.at) != len(next.at)
	isRenamed := replacesBlock && (s.likeness >= similar || s.likeness != unlike && u.editsHeader(old.at, next.at))
	isSameObject := s.likeness >= sameName && (isNewBlock || u.after.plan.block(old.at) == nil)
	return s, isSameBlock || isMeant || isWrapped || isRenamed || isSameObject
}

// editsHeader reports whether the change turns the first line of one block into that of another.
func (u *unitComparison) editsHeader(old, next pattern) bool {
	header := u.after.plan.header(next)
	causes := u.causesAt([]eval.Lines{linesAt(u.before.plan.header(old))}, nil)
	return len(causes) == 1 && !causes[0].IsDeleted && causes[0].File == header.Filename && causes[0].Line == header.Start.Line
}

func keysIn(address pattern) (keys []tfconfig.InstanceKey) {
	for _, s := range address {
		if s.key.Kind != tfconfig.NoKey {
			keys = append(keys, s.key)
		}
	}
	return keys
}

// idleMoves holds, by their targets, the moved blocks that the change writes, and that select nothing.
func (u *unitComparison) idleMoves() *index[move] {
	if u.idle != nil {
		return u.idle
	}
	u.idle = &index[move]{}
	isUsed := map[diag.Span]bool{}
	for _, o := range u.planner.objects {
		for _, block := range o.blocks {
			isUsed[block] = true
		}
	}
	for _, m := range u.planner.moves {
		if !isUsed[m.span] && u.isEdited(m.span) {
			u.idle.add(m.to, m)
		}
	}
	return u.idle
}

// idleMoveTo returns an idle move that was meant to fill an address, or another instance of its block. It may be nil.
func (u *unitComparison) idleMoveTo(address pattern) *move {
	for _, target := range []pattern{address, address.withAnyKeys()} {
		for m := range u.idleMoves().overlapping(target) {
			if len(m.to) <= len(address) {
				return &m
			}
		}
	}
	return nil
}

// bestSuccessions gives each instance one partner, the best fit first.
func bestSuccessions(candidates []succession) (best []succession) {
	byFit := func(a, b succession) int {
		return cmp.Or(cmp.Compare(b.likeness, a.likeness), cmp.Compare(b.affinity, a.affinity))
	}
	slices.SortStableFunc(candidates, byFit)
	rivals := map[*instanceChange][]succession{}
	for _, s := range candidates {
		rivals[s.old], rivals[s.next] = append(rivals[s.old], s), append(rivals[s.next], s)
	}
	isTaken := map[*instanceChange]bool{}
	for _, s := range candidates {
		if isTaken[s.old] || isTaken[s.next] {
			continue
		}
		others := slices.Concat(rivals[s.old], rivals[s.next])
		isTied := slices.ContainsFunc(others, func(other succession) bool { return other != s && byFit(other, s) == 0 })
		s.isClear = s.isClear && !isTied
		best, isTaken[s.old], isTaken[s.next] = append(best, s), true, true
	}
	return best
}

// createdInstance is a new instance of any unit.
type createdInstance struct {
	unit      *Unit
	address   string
	header    diag.Span
	action    Action
	resource  tfconfig.ResourceAddress
	arguments eval.Value
}

func (c *Comparison) createdByType() map[string][]createdInstance {
	created := map[string][]createdInstance{}
	for _, u := range c.Units {
		if u.Before != nil && u.State == OtherState {
			continue // It creates its own resources again.
		}
		for _, instance := range u.created {
			created[instance.resource.Type] = append(created[instance.resource.Type], instance)
		}
	}
	return created
}

// successorElsewhere finds the instance in another unit that takes the place of a destroyed one. The nearest unit wins.
func (u *unitComparison) successorElsewhere(old *instanceChange) (best createdInstance, isFound bool) {
	isBlockGone, arguments := u.after.plan.block(old.at) == nil, old.before.Arguments.Bounded()
	candidates, bestDistance := u.comparison.created()[old.at.last().resource.Type], 0
	for _, next := range candidates[:min(len(candidates), maxCandidatesElsewhere)] {
		// The same key in two environments names two objects, which only a neighbour or an import rules out.
		isNeighbour := filepath.Dir(next.unit.Dir()) == filepath.Dir(u.Dir())
		if next.unit.After == u.After || !isBlockGone && !isNeighbour && next.action != Import {
			continue
		}
		likeness := likenessOf(arguments, next.arguments)
		isSameCode := isBlockGone && next.resource == old.at.last().resource
		isSameObject := likeness >= sameName && (isSameCode || len(arguments.Keys()) > 0)
		isLikelySame := likeness == similar && (isSameCode || next.action == Import)
		if !isSameObject && !isLikelySame {
			continue
		}
		distance := strings.Count(source.Relative(u.Dir(), next.unit.Dir()), "/")
		if !isFound || distance < bestDistance {
			best, bestDistance, isFound = next, distance, true
		}
	}
	return best, isFound
}
