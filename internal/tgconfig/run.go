package tgconfig

import (
	"fmt"
	"runtime"
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/limit"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
)

// run is one evaluation of one unit.
type run struct {
	Evaluation
	*Loader
	// fs records all that the run reads.
	fs        *source.Reader
	ev        *eval.Evaluator
	producers Producers
	// forAnyRun has the module work out what holds for its outputs in every run.
	forAnyRun bool

	traced       map[*eval.Origin]*ReadSite
	outputReads  map[outputKey]*OutputRead
	readConfigs  map[privateKey]*readResult
	stackConfigs map[string]*config
	noted        map[[2]string]bool
	invalids     map[[2]string]int
	// placedBy holds the directories of the stacks whose placements the run has used.
	placedBy []string
	// mayWrite holds the unit's commands and scripts, and the names of its generated files.
	mayWrite []string
}

func (l *Loader) newRun(dir string, producers Producers) *run {
	r := &run{Loader: l, fs: l.snapshot.NewReader(), ev: eval.New(l.shared), producers: producers, traced: map[*eval.Origin]*ReadSite{}}
	r.Unit = &Unit{Dir: dir, Version: terragrunt.Latest, RareFacts: &RareFacts{}}
	r.Inputs = eval.Unknown(eval.Provenance{})
	return r
}

// protect turns a bug in tglint into a report, so that the other units are still checked.
func (r *run) protect(evaluate func()) {
	defer func() {
		if cause := recover(); cause != nil {
			r.Unit = &Unit{Dir: r.Unit.Dir, Config: r.Unit.Config, Partial: true, RareFacts: &RareFacts{Crash: DescribePanic(cause)}}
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
		if stack := r.stacks.Files[dir]; stack != nil {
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

// classifyProblems sorts what went wrong into certain faults and open questions.
func (r *run) classifyProblems() {
	for _, problem := range r.Problems {
		switch {
		case problem.Kind == eval.Refused:
			r.refused(problem)
		case problem.Sought != nil && r.noteAbsentFile(problem):
		case problem.Kind == eval.Absent && r.noteMissed(problem):
		case problem.Kind != eval.Invalid:
			r.undecided(problem.Reason, problem.Message)
		case problem.Maybe || problem.Provenance.Has(eval.Failed):
		case problem.Message == "" || r.dependsOnRead(problem.Provenance):
			if !problem.Provenance.Has(eval.Assumed | eval.Varies) {
				r.Failures = append(r.Failures, problem)
			}
		case problem.Provenance.Has(eval.Assumed | eval.Varies):
			r.undecided(diag.Environment, r.describeUnsure(problem))
		case problem.Provenance.Has(eval.Secret):
			problem.Message = describeSecret(problem)
			r.invalid(problem)
		default:
			r.invalid(problem)
		}
	}
	// What was cut short may lack anything, so only the refusal is certain.
	if r.ev.Exhausted() {
		u := r.Unit
		u.Faults = slices.DeleteFunc(u.Faults, func(f Fault) bool { return f.Kind != Refused })
		r.Unit = &Unit{Dir: u.Dir, Config: u.Config, IsStack: u.IsStack, Version: u.Version, Partial: true, Includes: u.Includes, RareFacts: &RareFacts{Faults: u.Faults}}
	}
}

// maxRepeats bounds the other places shown for one mistake.
const maxRepeats = 8

// invalid makes one fault of a mistake that a file repeats, such as a local that it lacks.
func (r *run) invalid(p eval.Problem) {
	key := [2]string{p.Span.Filename, p.Message}
	if p.MissingKey != nil {
		key[1] = p.MissingKey.Name // One finding, whichever files lack the name, as baselines have it.
	}
	i, repeated := r.invalids[key]
	if !repeated {
		if r.invalids == nil {
			r.invalids = map[[2]string]int{}
		}
		r.invalids[key] = len(r.Unit.Faults)
		r.fault(Fault{Kind: Invalid, Span: p.Span, Detail: p.Message, Assumption: p.Assumption, ByDefault: p.Provenance.Has(eval.FeatureDefault)})
		return
	}
	f, repeat := &r.Unit.Faults[i], diag.Label{Span: p.Span, Message: "here too"}
	if p.Message != f.Detail {
		repeat.Message = p.Message
	}
	if len(f.Related) < maxRepeats && f.Span != p.Span && !slices.Contains(f.Related, repeat) {
		f.Related = append(f.Related, repeat)
	}
}

// noteMissed leaves it to the tree to say whether an absent file is a gap, or another unit's product.
func (r *run) noteMissed(problem eval.Problem) bool {
	for _, read := range r.Unit.Files {
		if read.Span.Filename == problem.Span.Filename && read.Span.Start == problem.Span.Start && read.Missed == nil {
			read.Missed = &diag.Undecided{Reason: problem.Reason, Message: problem.Message}
			return true
		}
	}
	return false
}

func (r *run) refused(p eval.Problem) {
	if slices.ContainsFunc(r.Unit.Faults, func(f Fault) bool { return f.Kind == Refused && f.Span.Filename == p.Span.Filename }) {
		return
	}
	r.fault(Fault{Kind: Refused, Span: p.Span, Detail: p.Message})
	if p.Span.Filename != r.Unit.Config && r.ev.Spent() > limit.Steps/30 {
		r.costly.Put(p.Span.Filename, p, r.fs.Record(func() { r.fs.NoteFile(p.Span.Filename) }))
	}
}

func (r *run) dependsOnRead(provenance eval.Provenance) bool {
	return slices.ContainsFunc(provenance.Taints, func(m eval.Taint) bool { return r.traced[m.Origin] != nil })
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
