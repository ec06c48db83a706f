package tgconfig

import (
	"fmt"
	"path/filepath"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/limit"
	"tglint/internal/source"
)

// classifyProblems sorts what went wrong into certain faults and open questions.
func (r *run) classifyProblems() {
	r.recognizeNoUnit()
	for _, problem := range r.Problems {
		switch {
		case problem.Kind == eval.Refused:
			r.refused(problem)
		case problem.Sought != nil && r.noteAbsentFile(problem):
		case problem.Kind == eval.Absent && r.noteMissingFile(problem):
		case problem.Kind != eval.Invalid:
			r.undecided(problem.Reason, problem.Message)
		case problem.Maybe || problem.Provenance.Has(eval.Failed):
		case problem.Message == "" || r.dependsOnRead(problem.Provenance):
			if !problem.Provenance.Has(eval.Assumed | eval.Varies) {
				r.Failures = append(r.Failures, problem)
			}
		case problem.Provenance.Has(eval.Assumed | eval.Varies):
			r.undecided(diag.Environment, r.describeEnvironmentFailure(problem))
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
		r.Unit = &Unit{Dir: u.Dir, Config: u.Config, IsStack: u.IsStack, Version: u.Version, Partial: true, Includes: u.Includes, OptionalFields: &OptionalFields{Faults: u.Faults}}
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
		fault := Fault{Kind: Invalid, Span: p.Span, Detail: p.Message, Assumption: p.Assumption, ByDefault: p.Provenance.Has(eval.FeatureDefault)}
		if key := p.MissingKey; key != nil && key.File != "" {
			fault.LackingFile = filepath.Join(r.fs.Root().Dir, key.File)
			fault.Cause = fmt.Sprintf("no %q in %s", key.Name, key.File)
		}
		r.fault(fault)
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

// noteMissingFile leaves it to the tree to say whether an absent file is a gap, or another unit's product.
func (r *run) noteMissingFile(problem eval.Problem) bool {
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
		r.loader.costly.Put(p.Span.Filename, p, r.fs.Record(func() { r.fs.NoteFile(p.Span.Filename) }))
	}
}

func (r *run) dependsOnRead(provenance eval.Provenance) bool {
	return slices.ContainsFunc(provenance.Taints(), func(m eval.Taint) bool { return r.traced[m.Origin] != nil })
}

// describeEnvironmentFailure words a failure that other variables may put right. It quotes no value, since that may be secret.
func (r *run) describeEnvironmentFailure(p eval.Problem) string {
	message := fmt.Sprintf("the expression at %s:%d fails in this environment, and may work in another", source.Relative(r.fs.Root().Dir, p.Span.Filename), p.Span.Start.Line)
	if key := p.MissingKey; key != nil && key.File != "" {
		message += "; it asks " + key.File + " for a key that is not there"
	}
	return message
}

// describeSecret words a failure on a secret without quoting it.
func describeSecret(p eval.Problem) string {
	if key := p.MissingKey; key != nil && key.File != "" {
		return "the expression asks " + key.File + " for a key that is not there, and that may be secret"
	}
	return "the expression fails on the value that it is given, which may be secret"
}
