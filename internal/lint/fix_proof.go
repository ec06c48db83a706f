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
	// joined holds other findings in the file. The first proposal fixes them too, which spares a run for each.
	joined []diag.Finding
	// proposals are those not yet disproved, and refusal is why none is left.
	proposals []fix.Proposal
	refusal   error
	original  []byte
}

func (c *candidate) path() string { return c.finding.SuggestedFix.Span.Filename }

// join adds a finding if its fix can go with the others. The units that share a file each suggest the same edit.
func (c *candidate) join(f diag.Finding) {
	isRepeat := slices.ContainsFunc(c.joined, func(other diag.Finding) bool { return other.SuggestedFix.Span == f.SuggestedFix.Span })
	if !isRepeat && fix.CanJoin(*c.finding.SuggestedFix, *f.SuggestedFix) {
		c.joined = append(c.joined, f)
	}
}

func (c *candidate) disprove(reason error) {
	c.joined = nil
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
		if c.refusal == nil && len(c.joined) > 0 {
			p.proposeJoined(c)
		}
	}
	return p.try(ctx, batch)
}

// proposeJoined puts first a proposal that fixes the joined findings too. Those that it cannot fix wait for a later batch.
func (p *prover) proposeJoined(c *candidate) {
	var plans []fix.Plan
	addPlan := func(f diag.Finding) bool {
		simulation := p.before.SimulationOf(f.SuggestedFix.Consumer)
		consumer := simulation.Unit(f.SuggestedFix.Consumer)
		if consumer == nil {
			return false
		}
		plan, err := p.session.planFix(simulation, consumer, *f.SuggestedFix)
		if err == nil {
			plans = append(plans, plan)
		}
		return err == nil
	}
	isPlanned := addPlan(c.finding)
	c.joined = slices.DeleteFunc(c.joined, func(f diag.Finding) bool { return !addPlan(f) })
	if content, applies := fix.Join(c.path(), c.original, plans); isPlanned && applies {
		c.proposals = slices.Insert(c.proposals, 0, fix.Proposal{Title: c.proposals[0].Title, Content: content})
	} else {
		c.joined = nil
	}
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
		isLeft := func(f diag.Finding) bool {
			key := occurrenceOf(f, f.SuggestedFix.Consumer)
			was[key]-- // Two findings with one key must both go.
			return is[key] > was[key] || !p.isInOrder(*f.SuggestedFix, after)
		}
		switch {
		case harmIn[c.path()] != nil:
			c.disprove(harmIn[c.path()])
		case isLeft(c.finding) || slices.ContainsFunc(c.joined, isLeft):
			c.disprove(errors.New("the change would not settle the finding"))
		default:
			continue
		}
		blamed = true
	}
	return blamed, harm
}

// isInOrder reports whether a fixed unit is read as far as before, and waits for the producer that the fix names.
func (p *prover) isInOrder(suggestion diag.SuggestedFix, after *Result) bool {
	simulation := after.SimulationOf(suggestion.Consumer)
	consumer, producer := simulation.Unit(suggestion.Consumer), simulation.Unit(suggestion.Producer)
	if consumer == nil || consumer.Partial && !p.before.SimulationOf(consumer.Dir).Unit(consumer.Dir).Partial {
		return false
	}
	return producer == nil || simulation.Order(consumer.Unit, producer.Unit) == project.Ordered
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
