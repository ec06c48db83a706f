package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/lint"
	"tglint/internal/redact"
	"tglint/internal/simulate"
	"tglint/internal/source"
)

const (
	// traceValueWidth is for the value that is asked about.
	traceValueWidth = 400
	// maxTraceRows bounds the rows under one label, unless --verbose is given.
	maxTraceRows = 20

	// IgnoredRemark is said of an input for which the module has no variable.
	IgnoredRemark = "The module ignores this input: it declares no such variable."
)

// TraceRow is one line of a trace. Only the first row of its kind has a label.
type TraceRow struct{ Label, Place, Text string }

// lineOf writes the file and the line of a span, or "".
func lineOf(session *lint.Session, at diag.Span) string {
	if at.Filename == "" {
		return ""
	}
	return fmt.Sprintf("%s:%d", session.Name(at.Filename), at.Start.Line)
}

// TraceRows lays a trace out, with at most some rows under each label.
func TraceRows(session *lint.Session, t simulate.Trace, most int) (rows []TraceRow) {
	add := func(label string, group []TraceRow) {
		if len(group) > most {
			group = append(group[:most:most], TraceRow{Text: fmt.Sprintf("and %d more", len(group)-most)})
		}
		if len(group) > 0 {
			group[0].Label = label
		}
		rows = append(rows, group...)
	}
	values := func(all []simulate.NamedValue, hasNames bool) (group []TraceRow) {
		for _, v := range all {
			row := TraceRow{Place: lineOf(session, v.Value.SetAt()), Text: Outcome(v.Value, valueWidth)}
			if hasNames && v.Name != "" {
				row.Text = v.Name + " = " + row.Text
			}
			group = append(group, row)
		}
		return group
	}
	way := stepRows(session, t.Steps)
	origin := min(1, len(way))
	add("set at", way[:origin])
	add("made from", values(t.Operands, true))
	add("through", way[origin:])
	add("holds", values(t.Parts, true))
	add("overrides", values(t.Overridden, false))
	add("drops", values(t.Dropped, true))
	return rows
}

// stepRows puts the steps that follow each other on one line of a file into one row.
func stepRows(session *lint.Session, steps []eval.TraceStep) (rows []TraceRow) {
	var names []string
	for i, step := range steps {
		if step.Name != "" && !slices.Contains(names, step.Name) {
			names = append(names, step.Name)
		}
		place := lineOf(session, step.Span)
		if i+1 == len(steps) || lineOf(session, steps[i+1].Span) != place {
			rows, names = append(rows, TraceRow{Place: place, Text: strings.Join(names, " -> ")}), nil
		}
	}
	return rows
}

func (p *Printer) traceText(e *lint.Explanation) {
	most := maxTraceRows
	if p.Verbose {
		most = math.MaxInt
	}
	first, second := e.Trace.First, e.Trace.Second
	firstRows, secondRows := TraceRows(p.Session, first, most), TraceRows(p.Session, second, most)
	p.explainHeading(e)
	if statement(e.Trace.Name, first) == statement(e.Trace.Name, second) && slices.Equal(firstRows, secondRows) {
		p.printTrace(statement(e.Trace.Name, first), firstRows)
	} else {
		headings := applyHeadings(e)
		p.printTrace(headings[0]+": "+statement(e.Trace.Name, first), firstRows)
		p.printf("\n")
		p.printTrace(headings[1]+": "+statement(e.Trace.Name, second), secondRows)
	}
	remarks := e.Remarks()
	if e.Trace.IsIgnored {
		remarks = append(remarks, IgnoredRemark)
	}
	if len(remarks) > 0 {
		p.printf("\n")
	}
	for _, remark := range remarks {
		p.printf("%s\n", Plain(source.Shorten(p.Session.Root(), remark)))
	}
}

// statement says what the traced value is.
func statement(name string, t simulate.Trace) string {
	switch {
	case !t.IsMissing:
		return name + " = " + Outcome(t.Value, traceValueWidth)
	case t.Name == "":
		return name + " is not set"
	}
	return fmt.Sprintf("%s is not set, since %s = %s", name, t.Name, Outcome(t.Value, traceValueWidth))
}

func (p *Printer) printTrace(title string, rows []TraceRow) {
	p.printf("%s\n", p.paint(bold, title))
	for _, line := range TraceLines(rows) {
		p.printf("  %s\n", line)
	}
}

// TraceLines aligns some rows, ready for a terminal.
func TraceLines(rows []TraceRow) (lines []string) {
	labelWidth, placeWidth := 0, 0
	for _, row := range rows {
		labelWidth, placeWidth = max(labelWidth, len(row.Label)), max(placeWidth, columns(Plain(row.Place)))
	}
	for _, row := range rows {
		place := Plain(row.Place)
		place += strings.Repeat(" ", placeWidth-columns(place))
		lines = append(lines, strings.TrimRight(fmt.Sprintf("%-*s  %s  %s", labelWidth, row.Label, place, Plain(row.Text)), " "))
	}
	return lines
}

type jsonInputTrace struct {
	Name    string    `json:"name"`
	Ignored bool      `json:"ignored"`
	First   jsonTrace `json:"first"`
	Second  jsonTrace `json:"second"`
}

type jsonTrace struct {
	jsonNamedValue
	Missing   bool             `json:"missing"`
	Steps     []jsonStep       `json:"steps"`
	MadeFrom  []jsonNamedValue `json:"made_from"`
	Parts     []jsonNamedValue `json:"parts"`
	Overrides []jsonNamedValue `json:"overrides"`
	Drops     []jsonNamedValue `json:"drops"`
}

type jsonNamedValue struct {
	Name string `json:"name,omitempty"`
	jsonOutcome
	SetAt *jsonSpan `json:"set_at,omitempty"`
}

type jsonStep struct {
	Name     string    `json:"name,omitempty"`
	Location *jsonSpan `json:"location,omitempty"`
}

// jsonPlace returns nil for the zero span.
func (p *Printer) jsonPlace(at diag.Span) *jsonSpan {
	if at.Filename == "" {
		return nil
	}
	return new(p.jsonSpan(diag.Label{Span: at}))
}

func (p *Printer) jsonInputTrace(t *simulate.InputTrace) *jsonInputTrace {
	if t == nil {
		return nil
	}
	return &jsonInputTrace{Name: t.Name, Ignored: t.IsIgnored, First: p.jsonTrace(t.First), Second: p.jsonTrace(t.Second)}
}

func (p *Printer) jsonTrace(t simulate.Trace) jsonTrace {
	j := jsonTrace{
		Missing: t.IsMissing, Steps: []jsonStep{}, MadeFrom: p.jsonNamedValues(t.Operands), Parts: p.jsonNamedValues(t.Parts),
		Overrides: p.jsonNamedValues(t.Overridden), Drops: p.jsonNamedValues(t.Dropped),
	}
	if t.Name == "" {
		t.Value = eval.Null // The input as a whole is missing.
	}
	j.jsonNamedValue = p.jsonNamedValue(t.NamedValue)
	for _, step := range t.Steps {
		j.Steps = append(j.Steps, jsonStep{Name: redact.URLs(step.Name), Location: p.jsonPlace(step.Span)})
	}
	if len(j.Steps) > 0 {
		j.SetAt = j.Steps[0].Location
	}
	return j
}

func (p *Printer) jsonNamedValue(v simulate.NamedValue) jsonNamedValue {
	return jsonNamedValue{Name: redact.URLs(v.Name), jsonOutcome: outcome(v.Value), SetAt: p.jsonPlace(v.Value.SetAt())}
}

func (p *Printer) jsonNamedValues(values []simulate.NamedValue) []jsonNamedValue {
	all := []jsonNamedValue{}
	for _, v := range values {
		all = append(all, p.jsonNamedValue(v))
	}
	return all
}
