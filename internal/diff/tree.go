package diff

import (
	"slices"

	"tglint/internal/eval"
	"tglint/internal/simulate"
	"tglint/internal/source"
	"tglint/internal/tgconfig"
)

// tree is one side of a comparison, with all of its units applied. It is safe for concurrent use.
type tree struct {
	*simulate.Result
	// root is the directory from which the paths of dependencies are compared, or "" to compare them as they are.
	root string
	// owners names the state of each paired unit. Two units with one owner hold the same objects.
	owners map[*simulate.Unit]string
	// sameAs gives, for each unit that the change cannot reach, the one of the other tree whose state serves for both.
	sameAs map[*simulate.Unit]*simulate.Unit
	other  *tree
	// results holds the comparison of each unit that was evaluated. It grows only between two levels.
	results map[*simulate.Unit]*Unit
	// plain and traced hold the state of each unit.
	plain, traced source.Cache[*simulate.Unit, simulate.Applied]
	movedFrom     source.Cache[*simulate.Unit, map[string]string]
}

func newTree(result *simulate.Result, root string) *tree {
	return &tree{Result: result, root: root, owners: map[*simulate.Unit]string{}, results: map[*simulate.Unit]*Unit{}}
}

// hasOtherOutputs reports whether the readers of a unit need its trace, to name the causes.
func (t *tree) hasOtherOutputs(u *simulate.Unit) bool {
	return t.results[u] != nil && t.results[u].has(Output)
}

func (t *tree) mayGiveOtherValuesTo(u *simulate.Unit) bool {
	return slices.ContainsFunc(t.ProducersOf(u), func(producer *simulate.Unit) bool {
		isOnCycle, result := producer.Level() >= u.Level(), t.results[producer]
		return isOnCycle || result != nil && (!result.IsSame() || result.hasOtherOutputTypes)
	})
}

// evaluate evaluates a unit with what its producers hold.
func (t *tree) evaluate(u *simulate.Unit, withTraces bool) *tgconfig.Evaluation {
	loader := t.Loader
	if withTraces {
		loader = loader.Traced()
	}
	state := func(producer *simulate.Unit) simulate.Applied {
		if producer.Level() >= u.Level() {
			return t.owned(producer, nil) // The two are on a cycle.
		}
		return t.applied(producer, withTraces && t.hasOtherOutputs(producer))
	}
	movedFrom, _ := t.movedFrom.Peek(u)
	return loader.EvaluateValues(u.Dir, t.ProducersIn(state, u), movedFrom)
}

func (t *tree) states(withTraces bool) *source.Cache[*simulate.Unit, simulate.Applied] {
	if withTraces {
		return &t.traced
	}
	return &t.plain
}

// applied returns what a unit's state holds. It waits only for units of a lower level.
func (t *tree) applied(u *simulate.Unit, withTraces bool) simulate.Applied {
	return t.states(withTraces).Get(u, func() simulate.Applied {
		if same := t.sameAs[u]; same != nil {
			return t.other.applied(same, withTraces)
		}
		if u.IsDeployed() && (withTraces || len(u.Unit.Reads)+len(u.HiddenReads) > 0) {
			return t.owned(u, t.evaluate(u, withTraces))
		}
		return t.owned(u, nil)
	})
}

// owned tells the unknown outputs of one state from those that the same code leaves in another.
func (t *tree) owned(u *simulate.Unit, e *tgconfig.Evaluation) simulate.Applied {
	applied, owner := simulate.AppliedAfter(u, e), eval.IdentityOf(t.owner(u))
	if applied.Outputs = applied.Outputs.OwnedBy(owner); !applied.Outputs.IsKnown() {
		applied.Outputs = applied.Outputs.Identified(owner)
	}
	return applied
}

func (t *tree) owner(u *simulate.Unit) string {
	if owner, isPaired := t.owners[u]; isPaired {
		return owner
	}
	return u.Dir
}
