package simulate

import (
	"slices"

	"tglint/internal/tgconfig"
)

// findLostInMerges evaluates a unit with traces, if the value of one of its reads goes nowhere.
func (r *Result) findLostInMerges(u *Unit) (found []tgconfig.LostRead) {
	var traced *tgconfig.Evaluation
	for read := range u.Reads {
		if len(read.Uses) > 0 || u.Excluded != nil || !u.goesNowhere(read) {
			continue
		}
		if traced == nil {
			traced = r.Loader.Traced().Evaluate(u.Dir, nil)
			u.outcome.note(traced)
		}
		if lost, isLost := traced.LostInMerge(r.Files, read.Span); isLost {
			found = append(found, lost)
		}
	}
	return found
}

// goesNowhere is false for a read that only another one goes on from, or that stands in a config which is merely read.
func (u *Unit) goesNowhere(read Read) bool {
	isUsed := func(other *tgconfig.OutputRead) bool {
		goesOn := other.Dependency == read.Dependency && other.Inherited == len(read.Path) && len(other.Path) > len(read.Path) && slices.Equal(other.Path[:len(read.Path)], read.Path)
		return goesOn || other.Span == read.Span && len(other.Uses) > 0
	}
	return len(read.Path) > 0 && len(read.Via) == 0 && !slices.ContainsFunc(u.Unit.Reads, isUsed)
}

// LossOf says what takes the place of a read's value, if something does.
func (u *Unit) LossOf(read Read) (tgconfig.LostRead, bool) {
	for _, losses := range [][]tgconfig.LostRead{u.InKeptFiles, u.outcome.lostInMerges} {
		if i := slices.IndexFunc(losses, func(lost tgconfig.LostRead) bool { return lost.ReadAt == read.Span }); i >= 0 {
			return losses[i], true
		}
	}
	return tgconfig.LostRead{}, false
}
