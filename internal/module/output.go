package module

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/partial"
	"tglint/parser"
)

// Output is one output block, evaluated against the unit's inputs.
type Output struct {
	Name  string
	Span  diag.Span
	Value eval.Value
	// Literal is set where the value is written as an object, so that its keys are the module's choice.
	Literal bool
}

// Output finds an output by name.
func (m *Module) Output(name string) (*Output, bool) {
	i, found := slices.BinarySearchFunc(m.Outputs, name, func(o Output, name string) int { return strings.Compare(o.Name, name) })
	if !found {
		return nil, false
	}
	return &m.Outputs[i], true
}

// OutputNames lists the outputs.
func (m *Module) OutputNames() []string {
	names := make([]string, len(m.Outputs))
	for i, output := range m.Outputs {
		names[i] = output.Name
	}
	return names
}

func (in *instance) addOutput(ev *eval.Evaluator, f *file, block *parser.Block) {
	a := block.Attribute("value")
	if !partial.IsKnown(block.Label()) {
		in.result.markIncomplete(Incomplete{Reason: diag.UnreadableModule, Detail: "the name of a generated output is not known"})
		return
	}
	if a == nil && f.isOverride() {
		return
	}
	output := Output{Name: block.Label(), Span: f.span(block.Header)}
	output.Value = ev.Bounded(in.unit.settle(ev, in.attribute(ev, a)), output.Span)
	if a != nil {
		_, output.Literal = a.Expr.(*hclsyntax.ObjectConsExpr)
	}
	if isLiteral(block, "sensitive", cty.True) {
		output.Value = output.Value.Flagged(eval.Secret)
	}
	in.result.Outputs = append(in.result.Outputs, output)
}
