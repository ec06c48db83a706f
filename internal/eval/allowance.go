package eval

import "tglint/internal/limit"

// lastStep is how far the work that is under way may go.
func (ev *Evaluator) lastStep() int { return limit.Steps - ev.withheld }

// Allow runs work that may take only some of the steps that are left, so that one costly expression spoils no other.
// What a nested call takes does not count against the outer one. It reports false if the steps ran out.
func (ev *Evaluator) Allow(steps int, work func()) (wasEnough bool) {
	outer, start := ev.withheld, ev.steps
	ev.withheld = max(0, limit.Steps-start-steps)
	work()
	wasEnough = !ev.Exhausted()
	ev.withheld = max(0, outer-(ev.steps-start))
	return wasEnough
}
