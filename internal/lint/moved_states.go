package lint

import (
	"slices"

	"tglint/internal/diag"
	"tglint/internal/settings"
	"tglint/internal/simulate"
	"tglint/internal/source"
)

// acknowledgedMoves holds the entries of moved_states. Only those that the change adds count: the rest are about earlier moves.
type acknowledgedMoves struct{ added, all *settings.Settings }

func (s *Session) readMoves(base *baseSetup) (acknowledgedMoves, error) {
	now, before := s.Settings, base.settings
	isInCheckout := func(path string) bool { return path != "" && source.Within(source.Canonical(path), s.Root()) }
	// Settings outside the checkout have no history, so the checkout's own file is where a change acknowledges a move.
	if own := settings.Find(s.options.WorkDir); !isInCheckout(now.Path) && isInCheckout(own) {
		content, err := source.ReadFile(own)
		if err != nil {
			return acknowledgedMoves{}, err
		}
		if now, err = settings.Parse(own, content); err != nil {
			return acknowledgedMoves{}, err
		}
		before, _ = base.parseSettings(base.nearestSettings(s.options.WorkDir))
	}
	return acknowledgedMoves{added: now.MovedStatesSince(before), all: now}, nil
}

// filter drops the findings of state-moved that the change acknowledges.
func (m acknowledgedMoves) filter(review *simulate.Review, findings []diag.Finding) (kept []diag.Finding) {
	for _, f := range findings {
		if f.Rule == "state-moved" && namesUnit(m.added, review, f.Units[0]) {
			continue
		}
		if f.Rule == "state-moved" && namesUnit(m.all, review, f.Units[0]) {
			f.Notes = append(slices.Clip(f.Notes), "moved_states named this unit before the change; to acknowledge another move, list it once more")
		}
		kept = append(kept, f)
	}
	return kept
}

// namesUnit reports whether moved_states matches the old or the new directory of a unit.
func namesUnit(s *settings.Settings, review *simulate.Review, dir string) bool {
	old := dir
	if u := review.Head.Unit(dir); u != nil && review.Before(u) != nil {
		old = review.Before(u).Dir
	}
	return s.Matches(s.MovedStates, dir) || s.Matches(s.MovedStates, old)
}
