package lint

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/source"
)

// Change is a file before and after a fix.
type Change struct {
	Path          string
	Before, After []byte
	Title         string
}

// Write puts a change on disk, unless the file has changed since it was read.
func (c Change) Write() error {
	if now, err := source.ReadFile(c.Path); err != nil || !bytes.Equal(now, c.Before) {
		return errors.New("it changed while tglint was running")
	}
	return source.WriteAtomically(c.Path, c.After)
}

func contentsAfter(changes []Change) map[string][]byte {
	contents := make(map[string][]byte, len(changes))
	for _, change := range changes {
		contents[change.Path] = change.After
	}
	return contents
}

// Fixes is what fixing a whole result comes to.
type Fixes struct {
	// Changes are sorted by path. Fixed counts the findings that they take away.
	Changes []Change
	Fixed   int
	// Left is the run after them.
	Left *Result
}

// Fix returns the change for a finding of the latest run, if it is proved to hold. The session is left as it was.
func (s *Session) Fix(ctx context.Context, f diag.Finding) (Change, bool) {
	if f.SuggestedFix == nil {
		return Change{}, false
	}
	p, err := s.newProver(ctx)
	if err != nil {
		return Change{}, false
	}
	changes := p.prove(ctx, []*candidate{{finding: f}})
	if len(changes) == 0 {
		return Change{}, false
	}
	return changes[0], true
}

// FixAll applies, in memory, every fix that is proved to hold. mayWrite, if set, gives the reason to leave a file alone.
func (s *Session) FixAll(ctx context.Context, first *Result, mayWrite func(path string) error) (Fixes, error) {
	if !slices.ContainsFunc(first.Findings, func(f diag.Finding) bool { return f.SuggestedFix != nil }) {
		return Fixes{Left: first}, nil
	}
	p, err := s.newProver(ctx)
	if err != nil {
		return Fixes{}, err
	}
	changes, refusals, latest := map[string]Change{}, refusals{}, first
	for batch := refusals.nextBatch(latest, mayWrite); len(batch) > 0; batch = refusals.nextBatch(latest, mayWrite) {
		proved := p.prove(ctx, batch)
		refusals.note(batch)
		s.editAll(contentsAfter(proved))
		for _, change := range proved {
			if earlier, changed := changes[change.Path]; changed {
				change.Before = earlier.Before
			}
			changes[change.Path] = change
		}
		if latest, err = s.Run(ctx); err != nil {
			return Fixes{}, err
		}
	}
	refusals.explain(latest)
	fixes := Fixes{Left: latest, Fixed: countGone(first.Findings, latest.Findings)}
	for _, path := range slices.Sorted(maps.Keys(changes)) {
		fixes.Changes = append(fixes.Changes, changes[path])
	}
	return fixes, nil
}

// refusals holds why each suggestion was turned down, by the file that it would change.
type refusals map[string]map[diag.SuggestedFix]error

func (all refusals) add(suggestion diag.SuggestedFix, reason error) {
	path := suggestion.Span.Filename
	if all[path] == nil {
		all[path] = map[diag.SuggestedFix]error{}
	}
	all[path][suggestion.ForAnyUnit()] = reason
}

func (all refusals) of(suggestion diag.SuggestedFix) error {
	return all[suggestion.Span.Filename][suggestion.ForAnyUnit()]
}

func (all refusals) note(batch []*candidate) {
	for _, c := range batch {
		if suggestion := *c.finding.SuggestedFix; c.refusal != nil {
			all.add(suggestion, c.refusal)
		} else {
			// One fix can clear the way for another in the same file.
			delete(all, suggestion.Span.Filename)
		}
	}
}

func (all refusals) explain(r *Result) {
	for i := range r.Findings {
		if f := &r.Findings[i]; f.SuggestedFix != nil && all.of(*f.SuggestedFix) != nil {
			withdrawFix(f, all.of(*f.SuggestedFix))
		}
	}
}

// nextBatch picks one untried suggestion for each file, with those that can be joined to it.
// A finding that units share may have one for each of them.
func (all refusals) nextBatch(r *Result, mayWrite func(string) error) (batch []*candidate) {
	offered := map[string]bool{}
	for _, f := range r.Findings {
		offered[f.Fingerprint] = offered[f.Fingerprint] || f.SuggestedFix != nil
	}
	taken := map[string]*candidate{}
	for _, f := range r.shown {
		if f.SuggestedFix == nil || !offered[f.Fingerprint] || all.of(*f.SuggestedFix) != nil {
			continue
		}
		if first := taken[f.SuggestedFix.Span.Filename]; first != nil {
			first.join(f)
			continue
		}
		if mayWrite != nil {
			if err := mayWrite(f.SuggestedFix.Span.Filename); err != nil {
				all.add(*f.SuggestedFix, err)
				continue
			}
		}
		c := &candidate{finding: f}
		taken[c.path()], batch = c, append(batch, c)
	}
	return batch
}

func countGone(before, after []diag.Finding) (gone int) {
	left := map[occurrence]int{}
	for _, f := range after {
		left[occurrenceOf(f, "")]++
	}
	for _, f := range before {
		if left[occurrenceOf(f, "")]--; left[occurrenceOf(f, "")] < 0 {
			gone++
		}
	}
	return gone
}
