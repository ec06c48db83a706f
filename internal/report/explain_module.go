package report

import (
	"cmp"
	"fmt"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/lint"
	"tglint/internal/tfeval"
)

// earlyValue is a value, a file or an object that is not there when it is needed.
type earlyValue struct {
	Name     string     `json:"name"`
	Location jsonSpan   `json:"location"`
	From     []jsonSpan `json:"from"`
	First    string     `json:"first"`
	Second   string     `json:"second"`
	Targets  []string   `json:"targets"`
}

// onEachApply says what the module finds on the first apply and on the second.
func onEachApply(t tfeval.TooEarly) (first, second string) {
	first = "missing"
	switch t.Kind {
	case tfeval.UnknownArgument, tfeval.UnknownServer:
		first = "unknown"
	case tfeval.UnfilledFolder:
		first = "incomplete"
	default:
	}
	if t.WorksOnSecondApply {
		return first, "real"
	}
	return first, first
}

func earlyName(t tfeval.TooEarly) string {
	if t.Reader == "" || t.Reader == t.Block {
		return t.Block
	}
	return t.Reader + " in " + t.Block
}

// earlyRow is an earlyValue before it is written.
type earlyRow struct {
	name, first, second string
	at                  diag.Span
	from                []diag.Label
	targets             []string
}

func earlyRows(e *lint.Explanation) (rows []earlyRow) {
	for _, w := range e.Unit.LateWrites {
		row := earlyRow{name: w.Name, first: "missing", second: "real", at: cmp.Or(w.ReadAt, w.WrittenAt), from: []diag.Label{{Span: w.WrittenAt, Message: w.Writer}}}
		if w.StopsRun {
			row.second = row.first
		} else if !w.IsAbsent {
			row.first = "stale"
		}
		rows = append(rows, row)
	}
	for _, h := range e.EarlyLookups() {
		row := earlyRow{name: h.Text, first: "missing", second: "real", at: h.Span, from: []diag.Label{{Span: h.Product, Message: h.Lookup.Resource + " of " + h.Producer.Name}}}
		if h.Lookup.MayBeEmpty {
			row.first = "incomplete"
		}
		rows = append(rows, row)
	}
	for _, t := range e.TooEarly {
		row := earlyRow{name: earlyName(t), at: t.Span, targets: t.Targets()}
		row.first, row.second = onEachApply(t)
		for _, awaited := range t.Awaited {
			row.from = append(row.from, diag.Label{Span: awaited.Span, Message: awaited.Name})
		}
		rows = append(rows, row)
	}
	return rows
}

func (p *Printer) earlyValues(e *lint.Explanation) (values []earlyValue) {
	for _, row := range earlyRows(e) {
		values = append(values, earlyValue{row.name, p.jsonSpan(diag.Label{Span: row.at}), p.jsonSpans(row.from), row.first, row.second, append([]string{}, row.targets...)})
	}
	return values
}

func (p *Printer) earlyValuesTable(e *lint.Explanation) {
	rows := [][]cell{{{"NEEDED TOO EARLY", bold}, {"FIRST APPLY", bold}, {"SECOND APPLY", bold}, {"FROM", bold}}}
	for _, row := range earlyRows(e) {
		second := cell{row.second, green}
		if row.second == row.first {
			second = cell{"same", dim}
		}
		var names []string
		for _, label := range row.from {
			names = append(names, label.Message)
		}
		from := fmt.Sprintf("%s:%d <- %s", p.Session.Name(row.at.Filename), row.at.Start.Line, strings.Join(names, ", "))
		rows = append(rows, []cell{{row.name, ""}, {row.first, red}, second, {from, ""}})
	}
	if len(rows) > 1 {
		p.printf("\n")
		p.table(rows)
	}
}
