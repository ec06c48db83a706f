package report

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/lint"
	"tglint/internal/redact"
	"tglint/internal/simulate"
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
	From         []jsonSpan    `json:"from"`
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
	override := &jsonOverride{Name: input.Winner.By}
	if input.Winner.Span.Filename != "" {
		override.Location = new(p.jsonSpan(diag.Label{Span: input.Winner.Span}))
	}
	return override
}

type jsonFails struct {
	First  bool `json:"first"`
	Second bool `json:"second"`
}

func outcome(v eval.Value) jsonOutcome {
	o := jsonOutcome{Origin: simulate.OriginOf(v).String()}
	if v.Raw.IsKnown() || len(v.Keys()) > 0 {
		o.Value = v.JSON()
	}
	return o
}

func (p *Printer) explainJSON(e *lint.Explanation) {
	inputs := []jsonInput{}
	for _, input := range e.Inputs() {
		name := redact.URLs(input.Name)
		inputs = append(inputs, jsonInput{
			name, p.jsonSpan(diag.Label{Span: input.Span}), p.jsonSpans(input.Sources()), outcome(input.First), outcome(input.Second), p.jsonOverride(input),
		})
	}
	writeJSON(p, struct {
		Version  int           `json:"version"`
		Unit     string        `json:"unit"`
		Command  string        `json:"command"`
		Alone    bool          `json:"alone"`
		Complete bool          `json:"complete"`
		Fails    jsonFails     `json:"fails"`
		Inputs   []jsonInput   `json:"inputs"`
		Findings []jsonFinding `json:"findings"`
	}{jsonVersion, e.Unit.Name, e.Command.String(), e.Alone, e.First.Inputs.Raw.IsKnown(), jsonFails{e.Fails(simulate.NoState), e.Fails(simulate.AllApplied)}, inputs, p.jsonFindings(e.Findings)})
}

const valueWidth = 44

var originStyles = map[simulate.Origin]style{
	simulate.RealOrigin: green, simulate.UnknownOrigin: dim,
	simulate.MockOrigin: red, simulate.FallbackOrigin: red, simulate.ErrorOrigin: red,
}

// Outcome writes a value and, unless it is static, its origin.
func Outcome(v eval.Value, most int) string {
	origin := simulate.OriginOf(v)
	switch known := v.Raw.IsKnown() || v.IsOpen(); {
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

func (p *Printer) explainText(e *lint.Explanation) {
	headings := [2]string{"FIRST APPLY", "SECOND APPLY"}
	if e.Command != terragrunt.Apply || e.Alone {
		headings = [2]string{"NO STATE", "ALL APPLIED"}
	}
	rows := [][]cell{{{"INPUT", bold}, {headings[0], bold}, {headings[1], bold}, {"FROM", bold}}}
	shown, folded := p.arrange(e.Inputs())
	for _, input := range shown {
		rows = append(rows, p.inputRow(input))
	}
	p.printf("%s, under `%s` on a tree with no state (Terragrunt %s)\n\n", p.paint(bold, e.Unit.Name), e.Scenario, e.Unit.Version)
	if len(shown) > 0 {
		p.table(rows)
	} else if len(folded) == 0 {
		p.printf("No inputs are known.\n")
	}
	if len(folded) > 0 {
		p.printf("%s\n", p.paint(dim, fmt.Sprintf("%s (--verbose shows the values): %s", diag.Count(len(folded), "static input"), diag.List(folded, 8))))
	}
	for _, remark := range e.Remarks() {
		p.printf("%s\n", Plain(remark))
	}
	if len(e.Findings) > 0 {
		p.printf("\n")
	}
	for _, f := range e.Findings {
		p.finding(f)
	}
}

// arrange puts first the inputs that come from other units, and folds the static ones into their names.
func (p *Printer) arrange(inputs []simulate.Input) (shown []simulate.Input, folded []string) {
	var others, static []simulate.Input
	for _, input := range inputs {
		switch {
		case input.ComesFromOtherUnit():
			shown = append(shown, input)
		case !input.IsStatic():
			others = append(others, input)
		case p.Verbose:
			static = append(static, input)
		default:
			folded = append(folded, input.Name)
		}
	}
	return slices.Concat(shown, others, static), folded
}

func (p *Printer) inputRow(input simulate.Input) []cell {
	from := fmt.Sprintf("%s:%d", p.Session.Name(input.Span.Filename), input.Span.Start.Line)
	if sources := input.Sources(); len(sources) > 0 {
		var names []string
		for _, source := range sources {
			names = append(names, source.Message)
		}
		from += " <- " + diag.List(slices.Compact(names), 2)
	}
	if winner := input.Winner; winner != nil && winner.Span.Filename == "" {
		from = winner.By + ", which overrides " + from
	} else if winner != nil {
		from = fmt.Sprintf("%s:%d, which overrides %s", p.Session.Name(winner.Span.Filename), winner.Span.Start.Line, from)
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
