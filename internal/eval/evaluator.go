// Package eval evaluates HCL expressions as Terragrunt and Terraform do, without
// executing anything. A part that fails or is unknown spoils no other part, and
// each value remembers what it depends on.
package eval

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tglint/internal/diag"
	"tglint/internal/limit"
	"tglint/internal/partial"
)

// Scope supplies the variables of a file, and the functions that depend on its place.
type Scope interface {
	// Variable resolves the first steps of a reference, and says how many it used.
	Variable(ev *Evaluator, reference hcl.Traversal) (value Value, used int)
	// Call reports false for a function that the scope does not know.
	Call(ev *Evaluator, call Call) (Value, bool)
}

// Reach says whether an expression counts toward the result.
type Reach uint8

// The degrees of reach, from the most certain.
const (
	Live Reach = iota
	// Maybe is behind an unknown condition.
	Maybe
	// Discarded is a branch not taken. HCL evaluates it all the same, commands included.
	Discarded
	// Skipped is never evaluated. It is visited only for the names that it uses.
	Skipped
)

// Context is the state that an expression inherits from those around it.
type Context struct {
	Scope Scope
	Reach Reach
	// Guard is the try, can or lookup that would catch a failure here, or nil.
	Guard    *diag.Span
	bindings *binding
}

type binding struct {
	name  string
	item  *hclsyntax.AnonSymbolExpr
	value Value
	outer *binding
}

// Evaluator serves one unit, on one goroutine.
type Evaluator struct {
	Context
	// IsPlanning marks each result that a plan surely does not know.
	IsPlanning bool
	// IsTerraform picks today's behaviour where a function, && or || has changed since the release that Terragrunt embeds.
	IsTerraform bool
	// OnTextUse, if set, is called for each expression that depends on what a string from WithAnyText says.
	OnTextUse    func()
	shared       *Shared
	problems     []Problem
	steps, depth int
	// withheld is the part of the budget that Allow keeps from the work that is under way.
	withheld int
	// dataSteps counts the work on large values, which has a budget of its own.
	dataSteps int
	// operands holds the values of the children of each expression that is under way, for the identity of an unknown result.
	operands []Value
	// hashed counts the parts of values that went into identities.
	hashed int
	wanted wanted
}

// New returns an evaluator with a full budget of steps.
func New(shared *Shared) *Evaluator {
	return &Evaluator{shared: shared, operands: make([]Value, 0, usualOperands)}
}

// usualOperands is room enough for most expressions.
const usualOperands = 12

// In evaluates an expression in another context.
func (ev *Evaluator) In(context Context, expr hclsyntax.Expression) Value {
	outer, operands := ev.Context, len(ev.operands)
	ev.Context = Context{Scope: context.Scope, Reach: context.Reach, Guard: context.Guard}
	v := ev.eval(expr)
	ev.Context, ev.operands = outer, ev.operands[:operands]
	return v
}

// Exhausted reports whether the budget of steps is spent, after which all is unknown.
func (ev *Evaluator) Exhausted() bool { return ev.steps > ev.lastStep() }

// Spent counts the steps taken so far.
func (ev *Evaluator) Spent() int { return ev.steps }

// Work is an amount of an evaluator's two budgets.
type Work struct{ steps, dataSteps int }

// Plus adds two amounts.
func (w Work) Plus(other Work) Work {
	return Work{w.steps + other.steps, w.dataSteps + other.dataSteps}
}

// Minus takes one amount from another.
func (w Work) Minus(other Work) Work {
	return Work{w.steps - other.steps, w.dataSteps - other.dataSteps}
}

// Work returns all that has been spent so far.
func (ev *Evaluator) Work() Work { return Work{ev.steps, ev.dataSteps} }

// Repeat pays for a result that another evaluator worked out, so that no limit depends on which came first.
// It refuses if that would use up a budget.
func (ev *Evaluator) Repeat(w Work) bool {
	total := ev.Work().Plus(w)
	if total.steps >= limit.Steps || total.dataSteps > limit.DataSteps {
		return false
	}
	ev.steps, ev.dataSteps, ev.withheld = total.steps, total.dataSteps, max(0, ev.withheld-w.steps)
	return true
}

// Spend charges work to the budget, and reports whether it may go ahead.
func (ev *Evaluator) Spend(steps int, at diag.Span) bool {
	if ev.Exhausted() {
		return false
	}
	if ev.steps += steps; ev.Exhausted() {
		ev.Refuse(at, fmt.Sprintf("evaluation takes more steps than the limit of %d for one unit", limit.Steps))
	}
	return !ev.Exhausted()
}

func (ev *Evaluator) eval(expr hclsyntax.Expression) Value {
	if ev.steps++; ev.steps >= ev.lastStep() {
		if ev.steps--; !ev.Spend(1, expr.Range()) {
			return Unknown(Provenance{})
		}
	}
	if ev.depth >= limit.EvaluationDepth {
		return ev.OverLimit(expr.Range(), Provenance{}, fmt.Sprintf("references are chained deeper than the limit of %d", limit.EvaluationDepth))
	}
	first := len(ev.operands)
	ev.depth++
	v := ev.dispatch(expr)
	ev.depth--
	if ev.IsPlanning {
		v = ev.asPlanned(expr, v, ev.operands[first:])
	}
	if ev.OnTextUse != nil {
		v = ev.watchText(expr, v, ev.operands[first:])
	}
	if !v.IsKnown() && v.ownIdentity() == noIdentity {
		v = v.Identified(ev.identityOf(operationOf(expr), ev.operands[first:]))
	}
	if ev.shared.isTracing {
		v = ev.record(expr, v, ev.operands[first:])
	}
	ev.operands = append(ev.operands[:first], v)
	return v
}

func (ev *Evaluator) dispatch(expr hclsyntax.Expression) Value {
	switch e := expr.(type) {
	case *hclsyntax.LiteralValueExpr:
		return ev.literal(e)
	case *hclsyntax.TemplateExpr:
		return ev.template(e)
	case *hclsyntax.TemplateWrapExpr:
		return ev.eval(e.Wrapped)
	case *hclsyntax.TemplateJoinExpr:
		return ev.templateLoop(e)
	case *hclsyntax.ParenthesesExpr:
		return ev.eval(e.Expression)
	case *hclsyntax.ScopeTraversalExpr:
		return ev.reference(e)
	case *hclsyntax.RelativeTraversalExpr:
		if index, isIndexed := e.Source.(*hclsyntax.IndexExpr); isIndexed {
			ev.noteWanted(index.Collection, e.Traversal, false)
		}
		return ev.traverse(ev.eval(e.Source), e.Traversal, e.SrcRange)
	case *hclsyntax.IndexExpr:
		return ev.index(ev.eval(e.Collection), ev.eval(e.Key), e.SrcRange)
	case *hclsyntax.SplatExpr:
		return ev.splat(e)
	case *hclsyntax.AnonSymbolExpr:
		return ev.splatItem(e)
	case *hclsyntax.TupleConsExpr:
		return tupleOf(ev.each(e.Exprs))
	case *hclsyntax.ObjectConsExpr:
		return ev.object(e)
	case *hclsyntax.ObjectConsKeyExpr:
		return ev.objectKey(e)
	case *hclsyntax.ForExpr:
		return ev.loop(e)
	case *hclsyntax.ConditionalExpr:
		return ev.conditional(e)
	case *hclsyntax.BinaryOpExpr:
		return ev.binary(e)
	case *hclsyntax.UnaryOpExpr:
		return ev.operate(e.Op, e.SrcRange, ev.eval(e.Val))
	case *hclsyntax.FunctionCallExpr:
		return ev.call(e)
	}
	return Unknown(Provenance{})
}

func (ev *Evaluator) each(exprs []hclsyntax.Expression) []Value {
	values := make([]Value, len(exprs))
	for i, expr := range exprs {
		values[i] = ev.eval(expr)
	}
	return values
}

func (ev *Evaluator) literal(e *hclsyntax.LiteralValueExpr) Value {
	switch {
	case e.Val.Type() == cty.String && !e.Val.IsNull():
		if v := e.Val.AsString(); !partial.IsKnown(v) {
			return String(v)
		}
	case IsHugeNumber(e.Val):
		return ev.OverLimit(e.SrcRange, Provenance{}, hugeNumber)
	}
	return Value{raw: &e.Val}
}

// branch evaluates an expression that a condition, with the given provenance, lets in or keeps out.
func (ev *Evaluator) branch(reach Reach, condition Provenance, expr hclsyntax.Expression) Value {
	outer, start := ev.Reach, len(ev.problems)
	ev.Reach = max(outer, reach)
	v := ev.eval(expr)
	ev.Reach = outer
	if reach >= Discarded {
		ev.forgive(start, true)
	}
	for i := start; i < len(ev.problems); i++ {
		p := &ev.problems[i]
		p.Maybe, p.Provenance = p.Maybe || reach == Maybe, p.Provenance.Join(Provenance{Flags: condition.Control().Flags})
		if !condition.isFixed() {
			p.Sought = nil
		}
	}
	return v
}

func (ev *Evaluator) object(e *hclsyntax.ObjectConsExpr) Value {
	attributes := NewObjectBuilder(len(e.Items))
	var keys, rest Provenance
	open := false
	for _, item := range e.Items {
		if name, isBare := bareKey(item.KeyExpr); isBare && ev.Spend(1, item.KeyExpr.Range()) {
			attributes.Set(name, ev.keyed(ev.eval(item.ValueExpr), Null, item.KeyExpr))
			continue
		}
		key, value := ev.eval(item.KeyExpr), ev.eval(item.ValueExpr)
		key = ev.checkKey(key, item.KeyExpr)
		if name, ok := key.AsString(); ok {
			attributes.Set(name, ev.keyed(value, key, item.KeyExpr))
			keys = keys.Join(key.Provenance().withoutCauses())
		} else {
			open, rest = true, rest.Join(ProvenanceOf(key, value))
		}
	}
	if open {
		return attributes.Object().Opened(rest).With(keys)
	}
	return attributes.Object().With(keys)
}

// bareKey returns a key that is a plain name.
func bareKey(expr hclsyntax.Expression) (string, bool) {
	if key, ok := expr.(*hclsyntax.ObjectConsKeyExpr); ok && !key.ForceNonLiteral {
		if reference, ok := key.Wrapped.(*hclsyntax.ScopeTraversalExpr); ok && len(reference.Traversal) == 1 {
			name := reference.Traversal.RootName()
			return normalized(name), partial.IsKnown(name)
		}
	}
	return "", false
}

func (ev *Evaluator) checkKey(key Value, expr hclsyntax.Expression) Value {
	if key.IsKnown() && key.Shape() != Primitive {
		return ev.Fail(expr.Range(), key.Provenance(), "a key must be a string, not "+key.Describe())
	}
	return key
}

func (ev *Evaluator) objectKey(e *hclsyntax.ObjectConsKeyExpr) Value {
	if !e.ForceNonLiteral {
		if reference, ok := e.Wrapped.(*hclsyntax.ScopeTraversalExpr); ok && len(reference.Traversal) > 1 {
			return ev.Fail(e.Range(), Provenance{}, "ambiguous attribute key: put a reference in parentheses, a literal name in quotes, or nest a map")
		}
		if name := hcl.ExprAsKeyword(e.Wrapped); name != "" {
			return String(name)
		}
	}
	return ev.eval(e.Wrapped)
}
