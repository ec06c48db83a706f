package tgconfig

import (
	"fmt"
	"runtime"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
)

// run is one evaluation of one unit.
type run struct {
	Evaluation
	// loader holds what the run shares with those of other units.
	loader  *Loader
	context *Context
	// fs records all that the run reads.
	fs        *source.Reader
	ev        *eval.Evaluator
	producers Producers
	// needsPlan is passed on to the module.
	needsPlan bool
	// needsOnlyValues leaves out what only rules ask about: where reads go, the state, and faults of the working copy.
	needsOnlyValues bool
	// forAnyRun has the module work out what holds for its outputs in every run.
	forAnyRun bool
	// movedFrom is passed on to the module.
	movedFrom map[string]string

	traced       map[*eval.Origin]*ReadSite
	outputReads  map[outputKey]*OutputRead
	readConfigs  map[privateKey]*readResult
	stackConfigs map[string]*config
	noted        map[[2]string]bool
	invalids     map[[2]string]int
	// placedBy holds the directories of the stacks whose placements the run has used.
	placedBy []string
	// generatedFiles is what the unit surely generates, the backend of remote_state last. It is set as the module is loaded.
	generatedFiles []generated
	// mayWrite holds the unit's commands and scripts, and the names of its generated files.
	mayWrite []string
	// hookWrites holds the files of the tree that the before hooks write.
	hookWrites []plannedWrite
}

func (l *Loader) newRun(dir string, producers Producers) *run {
	r := &run{loader: l, context: &l.context, fs: l.snapshot.NewReader(), ev: eval.New(l.shared), producers: producers, traced: map[*eval.Origin]*ReadSite{}}
	r.Unit = &Unit{Dir: dir, Version: terragrunt.Latest, OptionalFields: &OptionalFields{}}
	r.Inputs = eval.Unknown(eval.Provenance{})
	return r
}

// protect turns a bug in tglint into a report, so that the other units are still checked.
func (r *run) protect(evaluate func()) {
	defer func() {
		if cause := recover(); cause != nil {
			r.Unit = &Unit{Dir: r.Unit.Dir, Config: r.Unit.Config, Partial: true, OptionalFields: &OptionalFields{Crash: DescribePanic(cause)}}
		}
		r.finishReadSet()
	}()
	r.keep(r.ev.Collect(evaluate), false)
	r.classifyProblems()
}

// finishReadSet adds what the unit's stacks read to decide where it goes, which is none of its own sources.
func (r *run) finishReadSet() {
	own := r.fs.Finish()
	if r.Unit.ReadSet, r.Unit.Sources = own, own.Files(); len(r.placedBy) == 0 {
		return
	}
	r.fs.Include(own)
	for _, dir := range r.placedBy {
		if stack := r.loader.stacks.Files[dir]; stack != nil {
			r.fs.Include(stack.ReadSet)
		}
	}
	r.Unit.ReadSet = r.fs.Finish()
}

// DescribePanic names a panic and the function of tglint that it came from. Call it while recovering.
func DescribePanic(cause any) string {
	counters := make([]uintptr, 64)
	frames := runtime.CallersFrames(counters[:runtime.Callers(3, counters)])
	for frame, more := frames.Next(); more; frame, more = frames.Next() {
		if strings.HasPrefix(frame.Function, "tglint/") {
			return fmt.Sprintf("%v (in %s, line %d)", cause, frame.Function, frame.Line)
		}
	}
	return fmt.Sprint(cause)
}

func (r *run) keep(problems []eval.Problem, early bool) {
	for _, p := range problems {
		p.StopsDiscovery = early
		r.Problems = append(r.Problems, p)
	}
}

func (r *run) fault(fault Fault) {
	u := r.facts()
	u.Faults = append(u.Faults, fault)
}

// reported stands for a failure that already has a fault of its own.
func (r *run) reported(at diag.Span) eval.Value {
	return r.ev.Fail(at, eval.Provenance{Flags: eval.Fallback}, "")
}

func (r *run) undecided(reason diag.Reason, message string) {
	u := r.facts()
	if r.noted == nil {
		r.noted = map[[2]string]bool{}
	}
	if key := [2]string{string(reason), message}; !r.noted[key] {
		r.noted[key] = true
		u.Undecided = append(u.Undecided, diag.Undecided{Reason: reason, Message: message})
	}
}

// trace fills in where a read stands, and starts to follow its value.
func (s *scope) trace(t *ReadSite, at diag.Span, text string) eval.Provenance {
	r := s.run
	*t = ReadSite{
		Origin:      eval.Origin{Span: at, Text: text},
		InDiscovery: s.early(), Position: s.position(), Maybe: r.reachHere() != eval.Live, Via: s.via,
		AtGeneration: s.outermost().kind == stackConfig,
	}
	if r.ev.Guard != nil {
		t.Guard = new(*r.ev.Guard) // A copy, since the original would keep its syntax tree alive.
	}
	r.traced[&t.Origin] = t
	return eval.From(&t.Origin)
}
