package report

import (
	"fmt"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/lint"
	"tglint/internal/tfeval"
)

// earlyValue is a value of the module that is not there when it is needed.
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

func (p *Printer) earlyValues(e *lint.Explanation) []earlyValue {
	values := []earlyValue{}
	for _, t := range e.TooEarly {
		value := earlyValue{Name: earlyName(t), Location: p.jsonSpan(diag.Label{Span: t.Span}), Targets: append([]string{}, t.Targets()...)}
		value.First, value.Second = onEachApply(t)
		for _, awaited := range t.Awaited {
			value.From = append(value.From, p.jsonSpan(diag.Label{Span: awaited.Span, Message: awaited.Name}))
		}
		values = append(values, value)
	}
	return values
}

func (p *Printer) earlyValuesTable(e *lint.Explanation) {
	if len(e.TooEarly) == 0 {
		return
	}
	rows := [][]cell{{{"IN THE MODULE", bold}, {"FIRST APPLY", bold}, {"SECOND APPLY", bold}, {"FROM", bold}}}
	for _, t := range e.TooEarly {
		first, second := onEachApply(t)
		secondCell := cell{second, green}
		if second == first {
			secondCell = cell{"same", dim}
		}
		from := fmt.Sprintf("%s:%d <- %s", p.Session.Name(t.Span.Filename), t.Span.Start.Line, strings.Join(t.AwaitedNames(), ", "))
		rows = append(rows, []cell{{earlyName(t), ""}, {first, red}, secondCell, {from, ""}})
	}
	p.printf("\n")
	p.table(rows)
}
