package lint

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/firstapply"
	"tglint/internal/fix"
	"tglint/internal/source"
)

// Change is a file before and after a fix.
type Change struct {
	Path          string
	Before, After []byte
	Title         string
}

// Fix returns the change that mends a finding of the latest run, if analysing the tree again bears it out.
// The session must hold the whole tree, and is left as it was.
func (s *Session) Fix(ctx context.Context, r *Result, f diag.Finding) (Change, bool) {
	change, _, ok := s.tryFix(ctx, r, f)
	if ok {
		s.Edit(change.Path, change.overlay)
	}
	return change.Change, ok
}

type trial struct {
	Change
	// overlay is what the session held for the file before.
	overlay []byte
}

// tryFix leaves a fix that holds up in the session, and returns the run that shows it.
func (s *Session) tryFix(ctx context.Context, before *Result, f diag.Finding) (trial, *Result, bool) {
	if f.Remedy == nil || f.Severity == diag.Info && f.Remedy.Kind == diag.UseDependency {
		return trial{}, nil, false
	}
	path := f.Remedy.Span.Filename
	content, err := s.fs.Read(path)
	consumer := s.proposer(before, f)
	if err != nil || consumer == nil || filepath.Ext(path) == ".json" || !s.isEditable(path) {
		return trial{}, nil, false
	}
	t := trial{Change{Path: path, Before: content}, s.fs.Overlay(path)}
	for _, proposal := range fix.Propose(s.request(before.Tree, consumer, f.Remedy, content)) {
		if s.sharesLocals(before.Tree, path, proposal.RemovedLocals) {
			continue
		}
		s.Edit(path, proposal.Content)
		if after, err := s.Run(ctx); err == nil && isMended(before, after, f, consumer) {
			t.After, t.Title = proposal.Content, proposal.Title
			return t, after, true
		}
		s.Edit(path, t.overlay)
	}
	return trial{}, nil, false
}

// isEditable keeps fixes from generated and downloaded files, and from other repositories.
func (s *Session) isEditable(path string) bool {
	generated := strings.Contains(path, source.StackDir) || strings.Contains(path, source.CacheDir)
	return !generated && slices.ContainsFunc(s.roots, func(root string) bool { return source.Within(path, root) })
}

// proposer returns the unit whose remedy a merged finding carries.
func (s *Session) proposer(r *Result, f diag.Finding) *firstapply.Node {
	for i := range r.raw {
		if r.raw[i].Remedy == f.Remedy {
			return r.Tree.Node(r.raw[i].Units[0])
		}
	}
	return nil
}

func (s *Session) request(tree *firstapply.Tree, consumer *firstapply.Node, remedy *diag.Remedy, content []byte) fix.Request {
	request := fix.Request{Remedy: *remedy, Content: content}
	producer := tree.Node(remedy.Producer)
	if producer == nil {
		return request
	}
	request.Path, request.Label = consumer.PathTo(producer), producer.SuggestedLabel()
	request.OutputsKnown = producer.Module != nil && producer.Module.Gap == nil
	for n := 2; slices.ContainsFunc(consumer.Links, func(l firstapply.Link) bool { return l.Label == request.Label }); n++ {
		request.Label = fmt.Sprintf("%s_%d", producer.SuggestedLabel(), n)
	}
	for _, link := range consumer.Links {
		if link.Producer == producer && !link.Borrowed && !link.NamesFile && link.Supply == firstapply.RealOutputs {
			request.Label, request.Declared = link.Label, true
		}
	}
	return request
}

// sharesLocals reports whether another file may read locals that a fix removes. Under try, that would fail silently.
func (s *Session) sharesLocals(tree *firstapply.Tree, path string, names []string) bool {
	others := map[string]bool{}
	for _, n := range tree.Nodes {
		if len(names) > 0 && n.Config != path && n.HasRead(path) {
			for _, other := range n.Sources {
				if other != path && filepath.Ext(other) == ".hcl" {
					others[other] = true
				}
			}
		}
	}
	for other := range others {
		if content, _ := s.fs.Read(other); fix.MayReadLocals(content, names) {
			return true
		}
	}
	return false
}

type tally struct{ rule, unit, file, key string }

func count(r *Result, counts func(*diag.Finding) bool) map[tally]int {
	totals := map[tally]int{}
	for i := range r.raw {
		if f := &r.raw[i]; counts(f) {
			totals[tally{f.Rule, f.Units[0], f.At.Span.Filename, f.Key}]++
		}
	}
	return totals
}

// isMended reports whether a finding is gone from the units that a fix is for, and no unit has a new error.
func isMended(before, after *Result, f diag.Finding, consumer *firstapply.Node) bool {
	isError := func(f *diag.Finding) bool { return f.Severity == diag.Error }
	old := count(before, isError)
	for key, n := range count(after, isError) {
		if n > old[key] {
			return false
		}
	}
	ofRule := func(other *diag.Finding) bool { return other.Rule == f.Rule }
	was, is := count(before, ofRule), count(after, ofRule)
	for _, target := range before.raw {
		if compareCauses(target, f) != 0 || target.Remedy == nil || target.Remedy.Span != f.Remedy.Span {
			continue
		}
		key := tally{f.Rule, target.Units[0], f.At.Span.Filename, f.Key}
		unit, producer := after.Tree.Node(target.Units[0]), after.Tree.Node(target.Remedy.Producer)
		if is[key] >= was[key] || unit == nil || producer != nil && after.Tree.Order(unit, producer) != firstapply.Ordered {
			return false
		}
	}
	return len(after.Crashes) == 0 && after.Tree.Node(consumer.Dir).Partial == consumer.Partial
}

// FixAll applies, in memory, every fix that holds up. It returns the run after them, and the changes by file.
func (s *Session) FixAll(ctx context.Context, r *Result) (*Result, []Change, int) {
	changes, fixed := map[string]Change{}, 0
	refused := map[string]bool{}
	attempt := func(f diag.Finding) string { return f.Fingerprint + fmt.Sprint(f.Units) }
	for progress := true; progress; {
		progress = false
		for _, f := range r.Findings {
			if f.Remedy == nil || refused[attempt(f)] {
				continue
			}
			t, after, ok := s.tryFix(ctx, r, f)
			if !ok {
				refused[attempt(f)] = true
				continue
			}
			if earlier, changed := changes[t.Path]; changed {
				t.Before = earlier.Before
			}
			// A fix can clear the way for one that was refused in the same unit.
			for _, other := range after.Findings {
				if other.At.Span.Filename == f.At.Span.Filename {
					delete(refused, attempt(other))
				}
			}
			changes[t.Path], r, progress = t.Change, after, true
			fixed++
			break
		}
	}
	var list []Change
	for _, path := range slices.Sorted(maps.Keys(changes)) {
		list = append(list, changes[path])
	}
	return r, list, fixed
}

// Write puts a change on disk, unless the file has changed since it was read.
func (c Change) Write() error {
	if now, err := source.ReadFile(c.Path); err != nil || !bytes.Equal(now, c.Before) {
		return errors.New("it changed while tglint was running")
	}
	return source.WriteAtomically(c.Path, c.After)
}
