package diff

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tglint/internal/eval"
	"tglint/internal/source"
	"tglint/internal/tfconfig"
	"tglint/internal/tfeval"
)

// likeness says how sure it is that two sets of arguments describe one object.
type likeness int

// The levels, from the weakest.
const (
	unlike likeness = iota
	// similar arguments are mostly the same, or differ only in what is not known.
	similar
	// sameName arguments agree on what names the object.
	sameName
	identical
)

var namingArgument = regexp.MustCompile(`^(name|name_prefix|bucket|identifier|(cluster|db|function|alarm|secret|domain|repository|table|display)_(name|identifier|id))$`)

func likenessOf(a, b eval.Value) likeness {
	var same, different, undecided int
	hasSameName := false
	for _, name := range keysOf(a, b) {
		was, _ := attribute(a, name)
		is, _ := attribute(b, name)
		switch comparison := eval.Compare(was, is); {
		case isOmitted(was) && isOmitted(is):
		case comparison == eval.Same || isSameArgument(was, is):
			same, hasSameName = same+1, hasSameName || namingArgument.MatchString(name) && was.Raw.IsKnown()
		case comparison == eval.MayDiffer:
			undecided++
		case namingArgument.MatchString(name) && !isOmitted(was) && !isOmitted(is):
			return unlike
		default:
			different++
		}
	}
	switch {
	case different+undecided == 0:
		return identical
	case hasSameName && different <= same/2:
		return sameName
	case hasSameName || different == 0 || different*3 <= same:
		return similar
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

// maxPairs bounds the search where thousands of instances of one type come and go.
const maxPairs = 250_000

// successions pairs destroyed instances with new ones of the unit, the best fit first.
func (u *unitComparison) successions(changes []*instanceChange) map[*instanceChange]succession {
	created := map[string][]*instanceChange{}
	for _, c := range changes {
		if c.action == Create || c.action == Import {
			created[c.at.last().resource.Type] = append(created[c.at.last().resource.Type], c)
		}
	}
	var candidates []succession
	tried := 0
	for _, old := range changes {
		for _, next := range created[old.at.last().resource.Type] {
			if old.action != Destroy || old.isDeclared || tried > maxPairs {
				break
			}
			tried++
			if s, fits := u.fit(old, next); fits {
				candidates = append(candidates, s)
			}
		}
	}
	return bestSuccessions(candidates)
}

func (u *unitComparison) fit(old, next *instanceChange) (succession, bool) {
	s := succession{old: old, next: next, likeness: likenessOf(tfeval.Bounded(old.before.Arguments), tfeval.Bounded(next.after.Arguments))}
	isSameBlock := slices.EqualFunc(old.at, next.at, step.isSameBlock)
	isNewBlock := u.before.config.block(next.at) == nil
	replacesBlock := isNewBlock && u.after.config.block(old.at) == nil
	hasSameName := old.at.last().isSameBlock(next.at.last())
	isMeant := replacesBlock && slices.ContainsFunc(u.idleMoves(), func(m move) bool { return m.to.contains(next.at) })
	for _, shares := range []bool{isSameBlock, isSameBlock, hasSameName, isMeant, slices.Equal(keysIn(old.at), keysIn(next.at))} {
		if shares {
			s.affinity++
		}
	}
	s.isClear = s.likeness >= sameName && (isSameBlock || replacesBlock || s.likeness == identical)
	// Two calls of one module have resources of the same names, so those names alone say nothing.
	isWrapped := replacesBlock && hasSameName && len(old.at) != len(next.at)
	return s, isSameBlock || isMeant || isWrapped || replacesBlock && s.likeness >= similar || s.likeness >= sameName && (isNewBlock || u.after.config.block(old.at) == nil)
}

func keysIn(address pattern) (keys []tfconfig.InstanceKey) {
	for _, s := range address {
		if s.key.Kind != tfconfig.NoKey {
			keys = append(keys, s.key)
		}
	}
	return keys
}

// idleMoves lists the moved blocks that the change writes, and that select nothing.
func (u *unitComparison) idleMoves() []move {
	if u.idle == nil {
		u.idle = new(slices.DeleteFunc(slices.Clone(u.plan.moves), func(m move) bool {
			isUsed := slices.ContainsFunc(u.plan.objects, func(o *object) bool { return slices.Contains(o.blocks, m.span) })
			return isUsed || !u.isEdited(m.span)
		}))
	}
	return *u.idle
}

func bestSuccessions(candidates []succession) map[*instanceChange]succession {
	byFit := func(a, b succession) int {
		return cmp.Or(cmp.Compare(b.likeness, a.likeness), cmp.Compare(b.affinity, a.affinity))
	}
	slices.SortStableFunc(candidates, byFit)
	rivals := map[*instanceChange][]succession{}
	for _, s := range candidates {
		rivals[s.old], rivals[s.next] = append(rivals[s.old], s), append(rivals[s.next], s)
	}
	best, isTaken := map[*instanceChange]succession{}, map[*instanceChange]bool{}
	for _, s := range candidates {
		if isTaken[s.old] || isTaken[s.next] {
			continue
		}
		others := slices.Concat(rivals[s.old], rivals[s.next])
		isTied := slices.ContainsFunc(others, func(other succession) bool { return other != s && byFit(other, s) == 0 })
		s.isClear = s.isClear && !isTied
		best[s.old], isTaken[s.old], isTaken[s.next] = s, true, true
	}
	return best
}

// createdInstance is a new instance of any unit.
type createdInstance struct {
	unit      *Unit
	address   string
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
	isBlockGone, arguments := u.after.config.block(old.at) == nil, tfeval.Bounded(old.before.Arguments)
	candidates, bestDistance := u.comparison.created()[old.at.last().resource.Type], 0
	for _, next := range candidates[:min(len(candidates), maxPairs/100)] {
		// The same key in two environments names two objects, which only a neighbour or an import rules out.
		isNeighbour := filepath.Dir(next.unit.Dir()) == filepath.Dir(u.Dir())
		if next.unit.After == u.After || !isBlockGone && !isNeighbour && next.action != Import {
			continue
		}
		likeness := likenessOf(arguments, next.arguments)
		isSameCode := isBlockGone && next.resource == old.at.last().resource
		if !(likeness >= sameName && (isSameCode || len(arguments.Keys()) > 0) || likeness == similar && (isSameCode || next.action == Import)) {
			continue
		}
		distance := strings.Count(source.Relative(u.Dir(), next.unit.Dir()), "/")
		if !isFound || distance < bestDistance {
			best, bestDistance, isFound = next, distance, true
		}
	}
	return best, isFound
}
