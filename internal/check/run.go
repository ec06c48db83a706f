package check

import (
	"fmt"
	"slices"
	"sync"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/limit"
	"tglint/internal/model"
	"tglint/internal/simulate"
	"tglint/internal/source"
	"tglint/internal/tgconfig"
)

// Options say which units some checks run on.
type Options struct {
	// Units are the entries of the variable units. Each is judged by the checks that apply to it.
	Units   []*simulate.Unit
	Applies func(*Check, *tgconfig.Unit) bool
	// NameOf writes a directory as unit.path has it.
	NameOf func(dir string) string
	// Earlier holds the results of the same checks on another snapshot of the tree, or is nil.
	Earlier *Results
}

// Results is what some checks say of one simulation. Its methods may be called on nil.
type Results struct {
	units    []*simulate.Unit
	verdicts map[*tgconfig.Unit][]verdict
}

// verdict is what one check says of one unit. The unit passes if it has neither a finding nor an open question.
type verdict struct {
	check     *Check
	finding   *diag.Finding
	undecided string
	refusal   *Mistake
	steps     int
	// isOwn is set if only the unit's own files went into it, so that it holds for as long as those are unchanged.
	isOwn bool
}

// Findings returns one finding for each unit that fails a check, with no severity but a ceiling.
func (r *Results) Findings(c *Check) (findings []diag.Finding) {
	for _, u := range r.units {
		for _, v := range r.of(u) {
			if v.check == c && v.finding != nil {
				findings = append(findings, *v.finding)
			}
		}
	}
	return findings
}

// Undecided says why some checks could not judge a unit.
func (r *Results) Undecided(u *simulate.Unit) (messages []string) {
	for _, v := range r.of(u) {
		if v.undecided != "" {
			messages = append(messages, v.undecided)
		}
	}
	return messages
}

// IsUndecided reports whether the check of a name could not judge a unit, which may be nil.
func (r *Results) IsUndecided(name string, u *simulate.Unit) bool {
	return slices.ContainsFunc(r.of(u), func(v verdict) bool { return v.check.Name == name && v.undecided != "" })
}

func (r *Results) of(u *simulate.Unit) []verdict {
	if r == nil || u == nil {
		return nil
	}
	return r.verdicts[u.Unit.Unit]
}

// Run judges the units, which must have been loaded with Keep. It fails if a check is past the limits on evaluation.
func Run(checks []*Check, simulation *simulate.Result, options Options) (*Results, error) {
	r, units := newRun(checks, simulation, options), options.Units
	verdicts := make([][]verdict, len(units))
	err := limit.NewBudget(simulation.Files.Root().Relative, simulation.CountUnits()).Spend(len(units), func(i int) string { return units[i].Dir }, func(i int) (cost limit.Cost) {
		verdicts[i] = r.judge(units[i])
		for _, v := range verdicts[i] {
			cost.Own += v.steps
		}
		return cost
	})
	results := &Results{units: units, verdicts: make(map[*tgconfig.Unit][]verdict, len(units))}
	for i, u := range units {
		for _, v := range verdicts[i] {
			if v.refusal != nil {
				return nil, v.refusal
			}
		}
		results.verdicts[u.Unit.Unit] = verdicts[i]
	}
	if err != nil {
		costliest := slices.MaxFunc(slices.Concat(verdicts...), func(a, b verdict) int { return a.steps - b.steps }).check
		return nil, costliest.mistake(fmt.Sprintf("the checks take more steps than the limit of %d for this tree", limit.StepsOfRun(simulation.CountUnits())))
	}
	return results, nil
}

func (c *Check) mistake(message string) *Mistake {
	return &Mistake{c.condition.Range(), c.Name + ": " + message}
}

// stage says how much is known of what other units give.
type stage uint8

const (
	// loaded is a unit as it was evaluated by itself. That costs nothing more, and decides most conditions.
	loaded stage = iota
	// applied is a unit once the whole tree is applied, as `tglint list` shows it.
	applied
)

// run is one pass of the checks over a simulation. It is safe for concurrent use.
type run struct {
	*simulate.Result
	Options
	checks []*Check
	shared *eval.Shared
	// plain builds the models that conditions are decided on. masked builds those that messages are made from.
	plain, masked model.Describer
	// afterPass is plain for a unit that has passed, as it loaded, the checks that need its values.
	afterPass model.Describer
	// plainUnits and maskedUnits hold the variable units, for each stage.
	plainUnits, maskedUnits [2]*unitList
	// explanations holds those that several units share.
	explanations source.Cache[sharedInputs, explanation]

	// mu guards the runs on demand, each of which serves one goroutine.
	mu          sync.Mutex
	settled     *simulate.Run
	traced      simulate.TracedRun
	evaluations map[*simulate.Unit]*tgconfig.Evaluation
}

func newRun(checks []*Check, simulation *simulate.Result, options Options) *run {
	r := &run{
		Result: simulation, Options: options, checks: checks, shared: &eval.Shared{},
		settled: simulation.Settle(), traced: simulation.TraceSettled(), evaluations: map[*simulate.Unit]*tgconfig.Evaluation{},
	}
	r.masked = model.Describer{Result: simulation, NameOf: options.NameOf, Parts: partsOf(checks)}
	r.plain = r.masked
	r.plain.Unmasked = true
	r.afterPass = r.plain
	r.afterPass.Parts = conditionPartsOf(slices.DeleteFunc(slices.Clone(checks), func(c *Check) bool { return c.needsValues }))
	acrossUnits := partsOf(slices.DeleteFunc(slices.Clone(checks), func(c *Check) bool { return !c.readsUnits }))
	for _, at := range []stage{loaded, applied} {
		r.plainUnits[at] = newUnitList(checks, r.shared, func() []eval.Value { return r.operands(r.plain, acrossUnits, at) })
		r.maskedUnits[at] = newUnitList(checks, r.shared, func() []eval.Value { return r.operands(r.masked, acrossUnits, at) })
	}
	return r
}

func (r *run) operands(describer model.Describer, parts model.Parts, at stage) []eval.Value {
	describer.Parts = parts
	values := make([]eval.Value, len(r.Options.Units))
	for i, u := range r.Options.Units {
		operands := describer.Describe(u, r.evaluation(u, at)).Operands(parts)
		if !describer.Unmasked {
			markPlaces(operands, u, describer.NameOf(u.Dir))
		}
		values[i] = eval.Object(operands)
	}
	return values
}

// readsOthers reports whether a unit may be another once the tree is applied.
func readsOthers(u *simulate.Unit) bool { return len(u.Unit.Reads)+len(u.HiddenReads) > 0 }

// isAsLoaded is false for a unit with a hidden read at any stage: by itself, it takes another unit's file for absent.
func isAsLoaded(u *simulate.Unit, at stage) bool {
	return len(u.HiddenReads) == 0 && (at == loaded || !readsOthers(u))
}

func (r *run) evaluation(u *simulate.Unit, at stage) *tgconfig.Evaluation {
	if isAsLoaded(u, at) {
		return u.Kept
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.evaluations[u] == nil {
		r.evaluations[u] = r.settled.Evaluate(u).Kept(keepFor(r.plain.Parts))
	}
	return r.evaluations[u]
}

func (r *run) tracedEvaluation(u *simulate.Unit, at stage) *tgconfig.Evaluation {
	if isAsLoaded(u, at) {
		return r.Loader.Traced().Evaluate(u.Dir, nil)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.traced.Evaluate(u)
}
