package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/partial"
	"tglint/internal/redact"
	"tglint/internal/source"
)

// Bounds on what one finding shows.
const (
	maxMessage = 500
	maxValue   = 60
	maxRelated = 10
)

// explain gives a verdict its finding, and returns the stage that this took. It evaluates the unit again, with traces,
// and then the condition, to see what that reads. All that it shows comes from the masked model.
func (j *judging) explain(v *verdict, at stage) stage {
	c, u := v.check, j.unit
	if j.traces[at] == nil {
		j.traces[at] = j.tracedEvaluation(u, at)
	}
	describer, e := j.masked, j.traces[at]
	describer.Parts = c.reads()
	reads := &readTracker{unit: u, evaluation: e, model: describer.Describe(u, e.Kept(Keep([]*Check{c}))), parts: map[*eval.Origin]part{}}
	s := &scope{c, reads.track(reads.model.OperandSoFar(describer.Parts), nil), j.maskedUnits[at]}

	message, isWhole := j.message(v, s, reads)
	if !isWhole && at == loaded && (readsOthers(u) || c.readsUnits) && v.refusal == nil {
		return j.explain(v, applied)
	}
	value, problems, steps := s.evaluate(j.shared, c.condition)
	v.charge(steps, problems)
	f := &diag.Finding{Rule: c.Name, Message: message, Units: []string{u.Dir}, Sensitive: reads.hasSecret}
	provenance := value.Provenance()
	if i := slices.IndexFunc(problems, eval.Problem.Fails); i >= 0 {
		f.Notes, provenance = []string{describeFailure(problems[i], reads)}, problems[i].Provenance
	} else if _, isBool := value.AsBool(); !isBool && value.Raw.IsKnown() {
		f.Notes = []string{"the condition must be true or false, but is " + value.Describe()}
	}
	f.Related, f.Cause = reads.labels(provenance)
	j.redact(f)
	j.place(f, e.FirstStatement())
	v.finding = f
	return at
}

func describeFailure(p eval.Problem, reads *readTracker) string {
	note := fmt.Sprintf("the condition fails for this unit, on line %d of the settings", p.Span.Start.Line)
	if reads.isSecret(p.Provenance) {
		return note
	}
	return note + ": " + p.Message
}

// place puts a finding on the first line of the unit's own config that the condition read, or else at its top.
func (j *judging) place(f *diag.Finding, top diag.Span) {
	u := j.unit
	f.Key, f.At = source.Relative(j.Files.Root().Dir, u.Dir), diag.Label{Span: top}
	if i := slices.IndexFunc(f.Related, func(l diag.Label) bool { return l.Span.Filename == u.Config }); i >= 0 {
		f.At = f.Related[i]
	}
	if u.PlacedAt.Filename != "" {
		placed := diag.Label{Span: u.PlacedAt, Message: "generates " + j.NameOf(u.Dir)}
		f.Related = append(f.Related, placed)
		// Nobody here can edit the config of a remote catalog.
		if source.InRevision(u.Config) {
			f.At = placed
		}
	}
	if u.Assumption != "" {
		f.Severity, f.Notes = diag.Warning, append(f.Notes, "this holds unless "+u.Assumption)
	}
}

func (j *judging) redact(f *diag.Finding) {
	shown := func(text string) string { return redact.URLs(source.Shorten(j.Files.Root().Dir, text)) }
	if text := []rune(strings.Join(strings.Fields(shown(f.Message)), " ")); len(text) > maxMessage {
		f.Message = string(text[:maxMessage-1]) + "…"
	} else {
		f.Message = string(text)
	}
	for i := range f.Notes {
		f.Notes[i] = shown(f.Notes[i])
	}
	for i := range f.Related {
		f.Related[i].Message = shown(f.Related[i].Message)
	}
}

// message evaluates each interpolation by itself, so that one secret or unknown leaves the rest of the text readable.
func (j *judging) message(v *verdict, s *scope, reads *readTracker) (text string, isWhole bool) {
	pieces := []hclsyntax.Expression{v.check.message}
	if template, ok := v.check.message.(*hclsyntax.TemplateExpr); ok {
		pieces = template.Parts
	}
	isWhole = true
	for _, piece := range pieces {
		value, problems, steps := s.evaluate(j.shared, piece)
		if v.charge(steps, problems); v.refusal != nil || len(text) > maxMessage*4 {
			break
		}
		switch {
		case slices.ContainsFunc(problems, eval.Problem.Fails):
			text += "(not set)"
		case reads.isSecret(value.Provenance()):
			text += diag.Masked
		case value.Shape().IsCollection() || value.Raw.IsNull():
			text += brief(value, maxMessage)
		default:
			text, isWhole = text+strings.ReplaceAll(value.PartialString(), partial.Unknown, "(not known)"), isWhole && value.Raw.IsKnown()
		}
	}
	return text, isWhole
}

func brief(v eval.Value, most int) string {
	if !eval.IsSmall(v.Raw) {
		return "(a large value)"
	}
	return v.Brief(most)
}
