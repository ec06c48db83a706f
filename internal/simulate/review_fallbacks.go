package simulate

import (
	"slices"

	"tglint/internal/project"
	"tglint/internal/tfeval"
)

// keepsFallback reports whether the base made the same guarded read in vain, so that the plan shows no change.
func (r *Review) keepsFallback(read UnappliedRead) bool {
	old := r.Before(read.Consumer)
	if read.Outcome != PlanFallsBack || old == nil || old.IsStack {
		return false
	}
	if read.From != nil {
		return r.fellBackOnBlock(old, read)
	}
	owner := r.ownerOf(read.Producers[0]).unit
	return slices.ContainsFunc(withoutLookups(old.HiddenReads), func(h *HiddenRead) bool {
		switch {
		case h.Producer != owner || h.Kind != read.Hidden.Kind:
			return false
		case h.Kind == project.RemoteStateEdge:
			return slices.ContainsFunc(r.Base.stateReads(h), func(was tfeval.StateRead) bool { return was.Guard != nil && slices.Equal(was.Path, read.Path) })
		}
		names, _ := r.Base.outputsNamedBy(h, r.Head.Second.After(read.Producers[0]).Outputs)
		return slices.Contains(names, read.Path[0])
	})
}

func (r *Review) fellBackOnBlock(old *Unit, read UnappliedRead) bool {
	for was := range old.Reads {
		isSameRead := was.From.Label == read.From.Label && slices.Equal(was.Path, read.Path) && was.Guard != nil && len(was.Uses) > 0
		if isSameRead && (was.From.Source == NoOutputs || r.Base.Real(was.From, was.Path).IsMissing()) {
			return true
		}
	}
	return false
}
