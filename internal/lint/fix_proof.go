package lint

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/fix"
	"tglint/internal/project"
)

// prover tries fixes on the whole tree with every rule at its default, so that no setting can hide the harm of one.
type prover struct {
	session *Session
	// before is the run with the fixes that are proved so far.
	before *Result
}

// candidate is a finding whose suggestion is on trial.
type candidate struct {
	finding diag.Finding
	// proposals are those not yet disproved, and refusal is why none is left.
	proposals []fix.Proposal
	refusal   error
	original  []byte
}

func (c *candidate) path() string { return c.finding.SuggestedFix.Span.Filename }

func (c *candidate) disprove(reason error) {
	if c.proposals = c.proposals[1:]; len(c.proposals) == 0 {
		c.refusal = reason
	}
}

func (s *Session) newProver(ctx context.Context) (*prover, error) {
	atDefaults := *s.Settings
	atDefaults.Rules, atDefaults.Overrides, atDefaults.Exclude = nil, nil, nil
	session := &Session{options: s.options, Settings: &atDefaults, roots: s.roots, dirs: s.dirs, fs: s.fs, edited: slices.Clone(s.edited), isProving: true}
	session.options.Enable, session.options.Disable, session.options.Progress, session.options.Changed = nil, nil, nil, nil
	session.options.Environment = ""
	if len(s.Settings.Exclude) == 0 {
		session.configs = maps.Clone(s.configs)
	}
	before, err := session.Run(ctx)
	return &prover{session, before}, err
}

// prove keeps the fixes that hold, which must be for different files. The others get a refusal.
func (p *prover) prove(ctx context.Context, batch []*candidate) []Change {
	for _, c := range batch {
		c.original, _ = p.session.Read(c.path())
		simulation := p.before.SimulationOf(c.finding.SuggestedFix.Consumer)
		if consumer := simulation.Unit(c.finding.SuggestedFix.Consumer); consumer == nil {
			c.refusal = errors.New("the finding is not a unit's")
		} else {
			c.proposals, c.refusal = p.session.propose(simulation, consumer, *c.finding.SuggestedFix)
		}
	}
	return p.try(ctx, batch)
}

// try analyses the tree once for a whole batch, and takes the batch apart only if something goes wrong.
func (p *prover) try(ctx context.Context, batch []*candidate) (changes []Change) {
	batch = slices.DeleteFunc(slices.Clone(batch), func(c *candidate) bool { return c.refusal != nil })
	if len(batch) == 0 {
		return nil
	}
	for _, c := range batch {
		changes = append(changes, Change{c.path(), c.original, c.proposals[0].Content, c.proposals[0].Title})
	}
	unchanged := p.session.fs
	p.session.editAll(contentsAfter(changes))
	after, err := p.session.Run(ctx)
	blamed := false
	if err == nil {
		blamed, err = p.judge(batch, after)
	}
	if err == nil && !blamed {
		p.before = after
		return changes
	}
	p.session.fs = unchanged
	switch half := len(batch) / 2; {
	case blamed:
	case half > 0:
		return append(p.try(ctx, batch[:half]), p.try(ctx, batch[half:])...)
	default:
		batch[0].disprove(err)
	}
	return p.try(ctx, batch)
}

// judge disproves the proposals that are plainly at fault. The error is harm that may come from any of the batch.
func (p *prover) judge(batch []*candidate, after *Result) (blamed bool, harm error) {
	was, is := countOccurrences(p.before), countOccurrences(after)
	harmIn, rewritten := map[string]error{}, map[string]bool{}
	for _, c := range batch {
		rewritten[c.path()] = c.finding.SuggestedFix.Kind == diag.UseDependency
	}
	for _, f := range after.raw {
		// A fix may uncover an old warning, but must not write one.
		counts := f.Severity == diag.Error || f.Severity == diag.Warning && rewritten[f.At.Span.Filename]
		if key := occurrenceOf(f, f.Units[0]); counts && is[key] > was[key] {
			harm = fmt.Errorf("the change would bring a finding of %s", f.Rule)
			harmIn[f.At.Span.Filename] = harm
		}
	}
	if len(after.Crashes) > 0 {
		return false, errors.New("tglint fails on the changed tree")
	}
	for _, c := range batch {
		suggestion := c.finding.SuggestedFix
		key := occurrenceOf(c.finding, suggestion.Consumer)
		simulation := after.SimulationOf(suggestion.Consumer)
		consumer, producer := simulation.Unit(suggestion.Consumer), simulation.Unit(suggestion.Producer)
		switch {
		case harmIn[c.path()] != nil:
			c.disprove(harmIn[c.path()])
		case is[key] >= was[key] || consumer == nil || consumer.Partial && !p.before.SimulationOf(consumer.Dir).Unit(suggestion.Consumer).Partial,
			producer != nil && simulation.Order(consumer.Unit, producer.Unit) != project.Ordered:
			c.disprove(errors.New("the change would not settle the finding"))
		default:
			continue
		}
		blamed = true
	}
	return blamed, harm
}

// occurrence names a finding in a unit without its place, which a fix may move.
type occurrence struct{ rule, unit, file, key string }

func occurrenceOf(f diag.Finding, unitDir string) occurrence {
	return occurrence{rule: f.Rule, unit: unitDir, file: f.At.Span.Filename, key: f.Key}
}

func countOccurrences(r *Result) map[occurrence]int {
	counts := map[occurrence]int{}
	for _, f := range r.raw {
		counts[occurrenceOf(f, f.Units[0])]++
	}
	return counts
}
