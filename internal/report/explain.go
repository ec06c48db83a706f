package report

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/lint"
	"tglint/internal/redact"
	"tglint/internal/simulate"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
)

// ExplainFormats maps the name of each format for a prediction to its writer.
var ExplainFormats = map[string]func(*Printer, *lint.Explanation){
	"text": (*Printer).explainText,
	"json": (*Printer).explainJSON,
}

type jsonOutcome struct {
	Origin string          `json:"origin"`
	Value  json.RawMessage `json:"value,omitempty"`
}

type jsonInput struct {
	Name         string        `json:"name"`
	Location     jsonSpan      `json:"location"`
	SetAt        *jsonSpan     `json:"set_at,omitempty"`
	Ignored      bool          `json:"ignored"`
	From         []jsonSpan    `json:"from"`
	Applied      *jsonOutcome  `json:"applied,omitempty"`
	Planned      *jsonOutcome  `json:"planned,omitempty"`
	First        jsonOutcome   `json:"first"`
	Second       jsonOutcome   `json:"second"`
	OverriddenBy *jsonOverride `json:"overridden_by,omitempty"`
}

type jsonOverride struct {
	Name     string    `json:"name"`
	Location *jsonSpan `json:"location,omitempty"`
}

func (p *Printer) jsonOverride(input simulate.Input) *jsonOverride {
	if input.Winner == nil {
		return nil
	}
	return &jsonOverride{Name: input.Winner.By, Location: p.jsonPlace(input.Winner.Span)}
}

type jsonFails struct {
	Plan   *bool `json:"plan,omitempty"`
	First  bool  `json:"first"`
	Second bool  `json:"second"`
}

func outcome(v eval.Value) jsonOutcome {
	o := jsonOutcome{Origin: simulate.OriginOf(v).String()}
	if v.IsKnown() || len(v.Keys()) > 0 {
		o.Value = v.JSON()
	}
	return o
}

func (p *Printer) explainJSON(e *lint.Explanation) {
	inputs := []jsonInput{}
	for _, input := range e.Inputs() {
		j := jsonInput{
			Name: redact.URLs(input.Name), Location: p.jsonSpan(diag.Label{Span: input.Span}), From: p.jsonSpans(input.Sources()),
			First: outcome(input.First), Second: outcome(input.Second), OverriddenBy: p.jsonOverride(input),
			SetAt: p.jsonPlace(input.SetAt), Ignored: input.IsIgnored,
		}
		if e.Change != nil {
			j.addChange(e, input)
		}
		inputs = append(inputs, j)
	}
	fails := jsonFails{First: e.Fails(simulate.FirstApply), Second: e.Fails(simulate.SecondApply)}
	if e.Change != nil {
		fails.Plan = &e.Change.PlanFails
	}
	writeJSON(p, struct {
		Version  int             `json:"version"`
		Unit     string          `json:"unit"`
		Command  string          `json:"command"`
		Alone    bool            `json:"alone"`
		Complete bool            `json:"complete"`
		Fails    jsonFails       `json:"fails"`
		Inputs   []jsonInput     `json:"inputs"`
		TooEarly []earlyValue    `json:"too_early,omitempty"`
		Findings []jsonFinding   `json:"findings"`
		Trace    *jsonInputTrace `json:"trace,omitempty"`
	}{jsonVersion, e.Unit.Name, e.Command.String(), e.Alone, e.First.Inputs.IsKnown(), fails, inputs, p.earlyValues(e), p.jsonFindings(e.Findings), p.jsonInputTrace(e.Trace)})
}

const (
	valueWidth = 44
	// ignoredMark follows the name of an input for which the module declares no variable.
	ignoredMark = " (ignored by the module)"
)

var originStyles = map[simulate.Origin]style{
	simulate.RealOrigin: green, simulate.UnknownOrigin: dim,
	simulate.MockOrigin: red, simulate.FallbackOrigin: red, simulate.ErrorOrigin: red,
}

// Outcome writes a value and, unless it is static, its origin.
func Outcome(v eval.Value, most int) string {
	origin := simulate.OriginOf(v)
	switch known := v.IsKnown() || v.IsOpen(); {
	case origin == simulate.StaticOrigin:
		return v.Brief(most)
	case origin == simulate.ErrorOrigin:
		return "error"
	case !known && origin != simulate.RealOrigin:
		return origin.String()
	}
	return fmt.Sprintf("%s: %s", origin, v.Brief(most))
}

type cell struct {
	text  string
	style style
}

func applyHeadings(e *lint.Explanation) [2]string {
	if e.Command != terragrunt.Apply || e.Alone {
		return [2]string{"NO STATE", "ALL APPLIED"}
	}
	return [2]string{"FIRST APPLY", "SECOND APPLY"}
}

func (p *Printer) explainHeading(e *lint.Explanation) {
	tree := "a tree with no state"
	if e.Change != nil {
		tree = "the state that the base leaves"
	}
	p.printf("%s, under `%s` on %s (Terragrunt %s)\n\n", p.paint(bold, e.Unit.Name), e.Scenario, tree, e.Unit.Version)
}

func (p *Printer) explainText(e *lint.Explanation) {
	if e.Trace != nil {
		p.traceText(e)
		return
	}
	headings := applyHeadings(e)
	rows := [][]cell{{{"INPUT", bold}, {headings[0], bold}, {headings[1], bold}, {"FROM", bold}}}
	row := p.inputRow
	if e.Change != nil {
		rows[0] = slices.Insert(rows[0], 1, cell{"APPLIED", bold}, cell{"PLANNED", bold})
		row = func(input simulate.Input) []cell { return p.changeRow(e, input) }
	}
	shown, folded := p.arrange(e)
	for _, input := range shown {
		rows = append(rows, row(input))
	}
	p.explainHeading(e)
	if len(shown) > 0 {
		p.table(rows)
	} else if len(folded) == 0 {
		p.printf("No inputs are known.\n")
	}
	if len(folded) > 0 {
		p.printf("%s\n", p.paint(dim, fmt.Sprintf("%s (--verbose shows the values): %s", diag.Count(len(folded), "static input"), diag.List(folded, 8))))
	}
	p.earlyValuesTable(e)
	for _, remark := range e.Remarks() {
		p.printf("%s\n", Plain(source.Shorten(p.Session.Root(), remark)))
	}
	if len(e.Findings) > 0 {
		p.printf("\n")
	}
	for _, f := range e.Findings {
		p.finding(f)
	}
}

// arrange puts first the inputs that come from other units, and folds the static ones into their names.
func (p *Printer) arrange(e *lint.Explanation) (shown []simulate.Input, folded []string) {
	var others, static []simulate.Input
	for _, input := range e.Inputs() {
		switch {
		case input.ComesFromOtherUnit():
			shown = append(shown, input)
		case !input.IsStatic() || e.Change != nil && e.Change.Alters(input):
			others = append(others, input)
		case p.Verbose:
			static = append(static, input)
		case input.IsIgnored:
			folded = append(folded, input.Name+ignoredMark)
		default:
			folded = append(folded, input.Name)
		}
	}
	return slices.Concat(shown, others, static), folded
}

func (p *Printer) inputRow(input simulate.Input) []cell {
	from := lineOf(p.Session, input.SetAt)
	if sources := input.Sources(); len(sources) > 0 {
		from = cmp.Or(lineOf(p.Session, sources[0].Span), from)
		var names []string
		for _, source := range sources {
			names = append(names, source.Message)
		}
		from += " <- " + diag.List(slices.Compact(names), 2)
	}
	if winner := input.Winner; winner != nil && winner.Span.Filename == "" {
		from = winner.By + ", which overrides " + from
	} else if winner != nil {
		from = lineOf(p.Session, cmp.Or(winner.Value.SetAt(), winner.Span)) + ", which overrides " + from
	}
	if input.IsIgnored {
		from += ignoredMark
	}
	first := cell{Outcome(input.First, valueWidth), originStyles[simulate.OriginOf(input.First)]}
	second := cell{Outcome(input.Second, valueWidth), originStyles[simulate.OriginOf(input.Second)]}
	if first == second && string(input.First.JSON()) == string(input.Second.JSON()) {
		second = cell{"same", dim}
	}
	return []cell{{input.Name, ""}, first, second, {from, ""}}
}

func (p *Printer) table(rows [][]cell) {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, c := range row {
			widths[i] = max(widths[i], columns(Plain(c.text)))
		}
	}
	for _, row := range rows {
		for i, c := range row[:len(row)-1] {
			p.printf("%s%s", p.paint(c.style, c.text), strings.Repeat(" ", 2+widths[i]-columns(Plain(c.text))))
		}
		p.printf("%s\n", p.paint(row[len(row)-1].style, row[len(row)-1].text))
	}
}
