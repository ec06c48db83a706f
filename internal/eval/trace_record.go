package eval

import (
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/diag"
)

// Tracing returns the common state for evaluators that record the trace and the causes of each value.
func Tracing() *Shared { return &Shared{isTracing: true} }

// IsTracing reports whether values carry the way that they have come.
func (s *Shared) IsTracing() bool { return s.isTracing }

// traces reports whether the evaluator records a place. Generated code, which is in no file, has a bare name.
func (ev *Evaluator) traces(at diag.Span) bool {
	return ev.shared.isTracing && filepath.IsAbs(at.Filename)
}

// causeAt returns the provenance of whatever a place decides.
func (ev *Evaluator) causeAt(at diag.Span) Provenance {
	if !ev.traces(at) {
		return Provenance{}
	}
	return Provenance{causes: &causes{span: at}}
}

// WrittenAt notes the place of a value that another evaluator has worked out, such as the default of a variable.
func (ev *Evaluator) WrittenAt(v Value, name string, at diag.Span) Value {
	if !ev.traces(at) {
		return v
	}
	return v.withStep(TraceStep{Name: name, Span: at})
}

// ReadFrom notes that a value is the text of a file, or is computed from all of it.
func (ev *Evaluator) ReadFrom(v Value, path string) Value {
	if !ev.shared.isTracing {
		return v
	}
	all := &causes{span: diag.StartOf(path)}
	all.span.End.Line = math.MaxInt32
	return v.With(Provenance{causes: all}).withEvent(trace{step: &TraceStep{Span: diag.StartOf(path), wholeFile: all}})
}

// maxOperands bounds what a step keeps of a long template or a call with many arguments.
const maxOperands = 32

// record adds an expression to the trace of its value.
func (ev *Evaluator) record(expr hclsyntax.Expression, v Value, operands []Value) Value {
	step, isStep := stepOf(expr)
	if !isStep || !ev.traces(step.Span) {
		return v
	}
	switch expr.(type) {
	case *hclsyntax.TupleConsExpr, *hclsyntax.ObjectConsExpr:
		operands = nil
	case *hclsyntax.ForExpr:
		operands = operands[:1]
	}
	return v.withOperation(step, operands)
}

// withOperation adds a step that has passed a value on, or else has computed it from some operands.
func (v Value) withOperation(step TraceStep, operands []Value) Value {
	if v.history() != nil {
		return v.withStep(step)
	}
	step.Operands = slices.Clone(operands[:min(len(operands), maxOperands)])
	if v.x == nil || len(v.x.parts) == 0 {
		v = v.With(ProvenanceOf(operands...).onlyCauses())
	}
	return v.withStep(step)
}

// stepOf describes an expression. The span leaves out children that may have no part in the result, such as the other keys of an object.
func stepOf(expr hclsyntax.Expression) (TraceStep, bool) {
	switch e := expr.(type) {
	case *hclsyntax.LiteralValueExpr:
		return TraceStep{Span: e.SrcRange}, true
	case *hclsyntax.TemplateExpr:
		return TraceStep{Name: "template", Span: e.SrcRange}, !e.IsStringLiteral()
	case *hclsyntax.TupleConsExpr, *hclsyntax.ObjectConsExpr:
		return TraceStep{Span: firstCharacter(e.Range())}, true
	case *hclsyntax.ScopeTraversalExpr:
		return TraceStep{Name: referenceName(e.Traversal), Span: e.SrcRange, IsReference: true}, true
	case *hclsyntax.RelativeTraversalExpr:
		return TraceStep{Span: e.Traversal.SourceRange()}, true
	case *hclsyntax.IndexExpr:
		return TraceStep{Span: e.BracketRange}, true
	case *hclsyntax.SplatExpr:
		return TraceStep{Name: "[*]", Span: e.MarkerRange}, true
	case *hclsyntax.ForExpr:
		return TraceStep{Name: "for", Span: firstCharacter(e.SrcRange)}, true
	case *hclsyntax.ConditionalExpr:
		return TraceStep{Name: "condition", Span: e.Condition.Range()}, true
	case *hclsyntax.BinaryOpExpr:
		return TraceStep{Name: operatorNames[e.Op], Span: e.SrcRange}, true
	case *hclsyntax.UnaryOpExpr:
		return TraceStep{Span: e.SymbolRange}, true
	case *hclsyntax.FunctionCallExpr:
		return TraceStep{Name: e.Name + "()", Span: e.NameRange}, true
	}
	return TraceStep{}, false
}

func firstCharacter(at diag.Span) diag.Span {
	at.End = hcl.Pos{Line: at.Start.Line, Column: at.Start.Column + 1, Byte: at.Start.Byte + 1}
	return at
}

func referenceName(reference hcl.Traversal) string {
	var name strings.Builder
	name.WriteString(reference.RootName())
	for i := 1; i < len(reference); i++ {
		if key, isName := StepName(reference, i); isName {
			name.WriteString(KeySuffix(key))
		} else {
			name.WriteString("[" + stepKey(reference[i]) + "]")
		}
	}
	return name.String()
}

// KeySuffix writes the selection of an attribute, as `.owner` or `["kubernetes.io/role"]`.
func KeySuffix(key string) string {
	if hclsyntax.ValidIdentifier(key) {
		return "." + key
	}
	return `["` + key + `"]`
}

// keyed notes the key that an object gives to a value. Its causes are those of this attribute alone.
func (ev *Evaluator) keyed(value, key Value, keyExpr hclsyntax.Expression) Value {
	if !ev.traces(keyExpr.Range()) {
		return value
	}
	name, _ := LiteralKey(keyExpr)
	return value.With(key.Provenance().onlyCauses()).withStep(TraceStep{Name: name, Span: keyExpr.Range()})
}
