package check

import (
	"slices"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/model"
	"tglint/internal/simulate"
	"tglint/internal/tgconfig"
)

// judging is the work on one unit. What one check has built, the next takes over.
type judging struct {
	*run
	unit *simulate.Unit
	// Each of these is by stage, and empty until it is needed.
	models   [2]*model.Unit
	operands [2]map[string]eval.Value
	traces   [2]*tgconfig.Evaluation
}

func (r *run) judge(u *simulate.Unit) (verdicts []verdict) {
	j, earlier := &judging{run: r, unit: u}, r.Earlier.of(u)
	verdicts = make([]verdict, 0, len(r.checks))
	for _, c := range r.checks {
		if c.needsValues && j.hasPassed(loaded) || !r.Applies(c, u.Unit.Unit) {
			continue
		}
		if i := slices.IndexFunc(earlier, func(v verdict) bool { return v.check == c && v.isOwn }); i >= 0 {
			verdicts = append(verdicts, earlier[i])
			continue
		}
		v := j.verdict(c)
		if verdicts = append(verdicts, v); v.refusal != nil {
			break
		}
	}
	return verdicts
}

// outcome is what a condition comes to.
type outcome uint8

const (
	passes outcome = iota
	fails
	undecided
)

func (j *judging) verdict(c *Check) verdict {
	v, at := verdict{check: c}, loaded
	result := j.decide(&v, at)
	if result == undecided && (readsOthers(j.unit) || c.readsUnits) {
		at = applied
		result = j.decide(&v, at)
	}
	if result == fails && v.refusal == nil {
		at = j.report(&v, at)
	}
	mayChange := func(part string) bool { return c.conditionReads[part] || c.messageReads[part] }
	mayReadOthers := len(j.unit.HiddenReads)+len(j.unit.Files)+len(j.unit.Commands) > 0
	v.isOwn = at == loaded && !c.readsUnits && !mayReadOthers && !mayChange("hidden_reads") && !mayChange("excluded")
	return v
}

// hasPassed reports whether the unit is as it was loaded, and then passed the checks that need its values.
func (j *judging) hasPassed(at stage) bool { return isAsLoaded(j.unit, at) && j.unit.Kept.IsDropped }

func (j *judging) decide(v *verdict, at stage) outcome {
	describer := j.plain
	if j.hasPassed(at) {
		describer = j.afterPass
	}
	if j.models[at] == nil {
		j.models[at] = describer.Describe(j.unit, j.evaluation(j.unit, at))
		j.operands[at] = j.models[at].Operands(describer.Parts)
	}
	result := j.test(v, j.operands[at], at)
	if result == undecided && v.check.failsOnKnownEntries && j.mayLackEntries(v.check, at) {
		reason := v.undecided
		if j.test(v, j.models[at].OperandsSoFar(describer.Parts), at) == fails {
			return fails
		}
		v.undecided = reason
	}
	return result
}

func (j *judging) mayLackEntries(c *Check, at stage) bool {
	for part := range c.conditionReads {
		if j.models[at].MayLackEntries(part) {
			return true
		}
	}
	return false
}

// test evaluates the condition. A unit for which that fails, as for an input that it lacks, does not pass.
func (j *judging) test(v *verdict, unit map[string]eval.Value, at stage) outcome {
	c := v.check
	value, problems, steps := (&scope{c, unit, j.plainUnits[at]}).evaluate(j.shared, c.condition)
	v.undecided = ""
	if v.charge(steps, problems); v.refusal != nil {
		return fails
	}
	holds, isKnown := value.AsBool()
	switch {
	case slices.ContainsFunc(problems, eval.Problem.Fails), value.IsKnown() && !holds:
		return fails
	case isKnown:
		return passes
	}
	v.undecided = c.Name + " depends on a value that is not known"
	if i := slices.IndexFunc(problems, func(p eval.Problem) bool { return p.Reason == diag.LargeValue }); i >= 0 {
		v.undecided = c.Name + ": " + problems[i].Message
	}
	return undecided
}

func (v *verdict) charge(steps int, problems []eval.Problem) {
	v.steps += steps
	if i := slices.IndexFunc(problems, func(p eval.Problem) bool { return p.Kind == eval.Refused }); i >= 0 {
		v.refusal = &Mistake{problems[i].Span, v.check.Name + ": " + problems[i].Message}
	}
}
