package tgconfig

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/limit"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
	"tglint/internal/tfconfig"
)

// ledger is the work of a run that other units share. The run's evaluator is not charged for it.
type ledger struct {
	sharedWork []limit.SharedWork
	// refunded counts the steps of that work which this run has done itself.
	refunded int
}

// maxRefunded keeps one unit from doing shared work without end. Past it, the unit's own limit counts that too.
const maxRefunded = 4 * limit.Steps

// mayRefund notes some steps that are not the unit's own.
func (l *ledger) mayRefund(steps int) bool {
	l.refunded += steps
	return l.refunded <= maxRefunded && steps <= limit.Steps+limit.DataSteps
}

// cost is what the run has taken, once it is done.
func (r *run) cost() limit.Cost {
	u := r.Unit
	// Only the first units pay for a shared file that proves too costly.
	if i := slices.IndexFunc(u.Faults, r.isInCostlyConfig); i >= 0 && r.ev.Exhausted() {
		return limit.Cost{Shared: []limit.SharedWork{{Path: u.Faults[i].Span.Filename, Steps: limit.Steps}}}
	}
	shared := r.sharedWork
	for _, path := range u.Sources {
		if path != u.Config && !slices.Contains(u.Includes, path) {
			work, _ := r.loader.readCosts.Peek(r.fs, path)
			shared = append(shared, work...)
		}
	}
	own := r.stepsBeyondData(r.ev.Work(), u.Sources)
	if r.Plan != nil {
		own += r.Plan.Steps
	}
	return limit.Cost{Own: own, Shared: limit.Distinct(shared)}
}

func (r *run) isInCostlyConfig(f Fault) bool {
	if f.Kind != Refused {
		return false
	}
	_, isCostly := r.loader.costly.Peek(r.fs, f.Span.Filename)
	_, isConfig := r.loader.documents.Peek(r.fs, f.Span.Filename)
	return isCostly && isConfig
}

// bytesPerFreeStep lets a unit read, decode and hash a file a few times over.
const bytesPerFreeStep = 8

// stepsBeyondData leaves out the work on large values that is in proportion to the data files that were read.
func (r *run) stepsBeyondData(work eval.Work, files []string) int {
	steps, onData := work.Steps()
	for _, path := range files {
		if onData > limit.LargeWork && !tfconfig.IsCode(path) {
			onData = max(0, onData-r.loader.sizeOf(path)/bytesPerFreeStep)
		}
	}
	return steps + onData
}

// sizeOf counts the bytes of a file, as far as it can be read as data.
func (l *Loader) sizeOf(path string) int {
	fs := l.snapshot.NewReader()
	return l.sizes.Get(fs, path, func() int {
		file, err := fs.Open(path)
		if err != nil {
			return 0
		}
		defer func() { _ = file.Close() }()
		size, _ := io.Copy(io.Discard, io.LimitReader(file, limit.DataBytes))
		return int(size)
	})
}

// placeMembersWithinBudget refuses the stacks that come after others have spent the budget. Stacks are evaluated in turn.
func (r *run) placeMembersWithinBudget(depth int) {
	if steps := limit.StepsOfRun(len(r.loader.stacks.Files)); r.loader.stacks.spent > steps {
		r.Unit.Config, r.Unit.Partial, r.loader.stacks.Open[r.Unit.Dir] = filepath.Join(r.Unit.Dir, terragrunt.StackFile), true, true
		r.ev.Refuse(diag.StartOf(r.Unit.Config), fmt.Sprintf("the stacks before this one take more steps than the limit of %d for a run", steps))
		return
	}
	r.placeMembers(depth)
}

// chargeStack takes a stack that is done.
func (r *run) chargeStack() {
	r.Unit.Cost = r.cost()
	r.loader.stacks.spent += r.Unit.Cost.Own
}

// mark is a point in a run.
type mark struct {
	work   eval.Work
	shared int
}

func (r *run) mark() mark { return mark{r.ev.Work(), len(r.sharedWork)} }

// shareCost takes what a read config has cost off the run, which merely came first, and keeps it for all that read the file.
func (r *run) shareCost(path string, since mark, reads *source.ReadSet) {
	work := r.ev.Work().Minus(since.work)
	steps, onData := work.Steps()
	if !r.mayRefund(steps + onData) {
		return
	}
	r.ev.Refund(work)
	shared := slices.Clone(r.sharedWork[since.shared:])
	r.sharedWork = r.sharedWork[:since.shared]
	if steps+onData > limit.LargeWork {
		shared = append(shared, limit.SharedWork{Path: path, Steps: r.stepsBeyondData(work, reads.Files())})
	}
	if len(shared) > 0 {
		r.loader.readCosts.Put(path, limit.Distinct(shared), reads)
	}
}
