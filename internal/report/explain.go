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
	Name     string      `json:"name"`
	Location jsonSpan    `json:"location"`
	From     []jsonSpan  `json:"from"`
	First    jsonOutcome `json:"first"`
	Second   jsonOutcome `json:"second"`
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
		inputs = append(inputs, jsonInput{name, p.jsonSpan(diag.Label{Span: input.Span}), p.jsonSpans(input.Sources()), outcome(input.First), outcome(input.Second)})
	}
	writeJSON(p, struct {
		Version  int           `json:"version"`
		Unit     string        `json:"unit"`
		Complete bool          `json:"complete"`
		Fails    jsonFails     `json:"fails"`
		Inputs   []jsonInput   `json:"inputs"`
		Findings []jsonFinding `json:"findings"`
	}{jsonVersion, e.Node.Name, e.First.Inputs.Raw.IsKnown(), jsonFails{e.First.Fails(), e.Second.Fails()}, inputs, p.jsonFindings(e.Findings)})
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
	rows := [][]cell{{{"INPUT", bold}, {"FIRST APPLY", bold}, {"SECOND APPLY", bold}, {"FROM", bold}}}
	for _, input := range e.Inputs() {
		from := fmt.Sprintf("%s:%d", p.Session.Name(input.Span.Filename), input.Span.Start.Line)
		if sources := input.Sources(); len(sources) > 0 {
			var names []string
			for _, source := range sources {
				names = append(names, source.Message)
			}
			from += " <- " + diag.List(slices.Compact(names), 2)
		}
		first := cell{Outcome(input.First, valueWidth), originStyles[simulate.OriginOf(input.First)]}
		second := cell{Outcome(input.Second, valueWidth), originStyles[simulate.OriginOf(input.Second)]}
		if first == second && string(input.First.JSON()) == string(input.Second.JSON()) {
			second = cell{"same", dim}
		}
		rows = append(rows, []cell{{input.Name, ""}, first, second, {from, ""}})
	}
	p.printf("%s, under `run --all apply` on a tree with no state (Terragrunt %s)\n\n", p.paint(bold, e.Node.Name), e.Node.Version)
	if len(rows) > 1 {
		p.table(rows)
	} else {
		p.printf("No inputs are known.\n")
	}
	for _, remark := range e.Remarks() {
		p.printf("%s\n", Plain(remark))
	}
	for i, f := range e.Findings {
		p.printf("%s", strings.Repeat("\n", max(0, 1-i)))
		p.finding(f)
	}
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
