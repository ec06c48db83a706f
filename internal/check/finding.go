package check

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/model"
	"tglint/internal/partial"
	"tglint/internal/redact"
	"tglint/internal/simulate"
	"tglint/internal/source"
	"tglint/internal/tgconfig"
)

// Bounds on what one finding shows.
const (
	maxMessage = 500
	maxValue   = 60
	maxRelated = 10
)

// report gives a verdict its finding, and returns the stage that this took. All that it shows comes from the masked model.
func (j *judging) report(v *verdict, at stage) stage {
	c, u := v.check, j.unit
	key, isShared := j.sharedInputs(c, at)
	e := u.Kept
	// A trace also tells which values come from a credential.
	if !isShared || len(c.messageReads) > 1 || len(c.messageReads) == 1 && !c.messageReads["path"] {
		e = j.trace(at)
	}
	s, reads := j.track(c, c.messageReads, e, at)
	message, isWhole := j.message(v, s, reads)
	if !isWhole && at == loaded && (readsOthers(u) || c.readsUnits) && v.refusal == nil {
		return j.report(v, applied)
	}
	var why explanation
	if isShared {
		why = j.explanations.Get(key, func() explanation { return j.explain(c, at) })
	} else {
		why = j.explain(c, at)
	}
	v.steps += why.steps
	v.finding = &diag.Finding{
		Rule: c.Name, Message: message, Units: []string{u.Dir}, Related: slices.Clone(why.lines), Notes: slices.Clone(why.notes), Cause: why.cause,
		Sensitive: why.showsSecret || u.Module != nil && u.Module.Variables.HasSensitive(),
	}
	j.redact(v.finding)
	j.place(v.finding, e.FirstStatement())
	return at
}

// explanation is why a unit fails a condition.
type explanation struct {
	lines       []diag.Label
	cause       string
	notes       []string
	showsSecret bool
	steps       int
}

// sharedInputs is equal for the units that fail a check for the same inputs from the same includes. One trace serves them all.
type sharedInputs struct {
	check  *Check
	inputs string
}

func (j *judging) sharedInputs(c *Check, at stage) (sharedInputs, bool) {
	key := sharedInputs{check: c}
	for _, name := range c.onlyInputs {
		input := j.unit.Kept.SharedInput(name)
		if input == "" || simulate.Masked(j.unit.Module, name, eval.Null).Provenance().Has(eval.Secret) {
			return key, false
		}
		key.inputs += input + "\n"
	}
	return key, key.inputs != "" && isAsLoaded(j.unit, at)
}

func (j *judging) trace(at stage) *tgconfig.Evaluation {
	if j.traces[at] == nil {
		j.traces[at] = j.tracedEvaluation(j.unit, at)
	}
	return j.traces[at]
}

// track returns a scope in which some parts of the unit are masked, and tell whether they are read.
func (j *judging) track(c *Check, parts model.Parts, e *tgconfig.Evaluation, at stage) (*scope, *readTracker) {
	describer := j.masked
	describer.Parts = parts
	values := e.Kept(keepFor(parts))
	reads := &readTracker{unit: j.unit, evaluation: e, model: describer.Describe(j.unit, values), parts: map[*eval.Origin]part{}}
	return &scope{c, reads.track(eval.Object(reads.model.OperandsSoFar(parts)), nil).Attributes(), j.maskedUnits[at]}, reads
}

// explain evaluates the unit again, with traces, and then the condition, to see what that reads.
func (j *judging) explain(c *Check, at stage) (why explanation) {
	s, reads := j.track(c, c.conditionReads, j.trace(at), at)
	value, problems, steps := s.evaluate(j.shared, c.condition)
	provenance := value.Provenance()
	if i := slices.IndexFunc(problems, eval.Problem.Fails); i >= 0 {
		why.notes, provenance = []string{describeFailure(problems[i], reads)}, problems[i].Provenance
	} else if _, isBool := value.AsBool(); !isBool && value.IsKnown() {
		why.notes = []string{"the condition must be true or false, but is " + value.Describe()}
	}
	why.lines, why.cause = reads.labels(provenance)
	why.steps = steps
	why.showsSecret = slices.ContainsFunc(reads.partsRead(provenance), func(p part) bool { return p.value.Provenance().Has(eval.Secret) })
	for i, line := range why.lines {
		why.lines[i].Span = j.withOffsets(line.Span)
	}
	return why
}

// withOffsets completes a place in a YAML or JSON file, of which a trace has only the line and the column.
func (j *judging) withOffsets(at diag.Span) diag.Span {
	if at.Start.Byte > 0 || at.Start.Line == 1 && at.Start.Column == 1 {
		return at
	}
	content, _ := j.Files.NewReader().Read(at.Filename) // It is in the unit's read set already.
	lines := bytes.SplitAfterN(content, []byte("\n"), at.Start.Line)
	if len(lines) < at.Start.Line || at.Start.Line < 1 {
		return at
	}
	rest := lines[len(lines)-1]
	for range at.Start.Column - 1 {
		_, width := utf8.DecodeRune(rest)
		rest = rest[width:]
	}
	_, width := utf8.DecodeRune(rest)
	at.Start.Byte = len(content) - len(rest)
	at.End = hcl.Pos{Line: at.Start.Line, Column: at.Start.Column + 1, Byte: at.Start.Byte + width}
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
		case value.Shape().IsCollection() || value.IsNull():
			text += brief(value, maxMessage)
		default:
			text, isWhole = text+strings.ReplaceAll(value.PartialString(), partial.Unknown, "(not known)"), isWhole && value.IsKnown()
		}
	}
	return text, isWhole
}

func brief(v eval.Value, most int) string {
	if !v.IsSmall() {
		return "(a large value)"
	}
	return v.Brief(most)
}
