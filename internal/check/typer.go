package check

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/model"
)

type shape = model.Shape

var (
	anyShape    = &shape{}
	stringShape = &shape{Kind: model.String}
	numberShape = &shape{Kind: model.Number}
	boolShape   = &shape{Kind: model.Bool}
	unitsShape  = listOf(model.UnitShape)
)

func listOf(element *shape) *shape { return &shape{Kind: model.List, Element: element} }
func mapOf(element *shape) *shape  { return &shape{Kind: model.Map, Element: element} }

func isCollection(kind model.Kind) bool {
	return kind == model.List || kind == model.Map || kind == model.Object
}

func isPrimitive(kind model.Kind) bool { return kind != model.Any && !isCollection(kind) }

// typer works out the shape of an expression without a unit. It visits every branch, so it finds the mistakes
// that try, can or an empty list would hide, and it notes which parts of a unit the expression reads.
type typer struct {
	variables map[string]*shape
	// splatItem is what the innermost splat goes over.
	splatItem *shape

	reads          model.Parts
	readsUnits     bool
	loopsOverUnits []*hclsyntax.ForExpr
	mistake        *Mistake
}

func newTyper() *typer {
	return &typer{variables: map[string]*shape{"unit": model.UnitShape, "units": unitsShape}, reads: model.Parts{}}
}

func (t *typer) fail(at diag.Span, format string, args ...any) *shape {
	if t.mistake == nil {
		t.mistake = &Mistake{at, fmt.Sprintf(format, args...)}
	}
	return anyShape
}

// lose gives up on following some values. If a unit is within one, any part of it may be read.
func (t *typer) lose(shapes ...*shape) *shape {
	for _, s := range shapes {
		switch {
		case s == model.UnitShape:
			t.reads = model.AllParts()
		case s.Element != nil:
			t.lose(s.Element)
		default:
			t.lose(slices.Collect(maps.Values(s.Attributes))...)
		}
	}
	return anyShape
}

// either is the shape of a value that is one of several.
func (t *typer) either(shapes ...*shape) *shape {
	shapes = slices.DeleteFunc(slices.Clone(shapes), func(s *shape) bool { return s == emptyShape })
	if len(shapes) == 0 {
		return emptyShape
	}
	first := shapes[0]
	switch {
	case !slices.ContainsFunc(shapes, func(s *shape) bool { return s != first }):
		return first
	case slices.ContainsFunc(shapes, func(s *shape) bool { return s.Kind != first.Kind }) || first.Kind == model.Object:
		return t.lose(shapes...)
	case first.Element == nil:
		return first
	}
	elements := make([]*shape, len(shapes))
	for i, s := range shapes {
		elements[i] = s.Element
	}
	return &shape{Kind: first.Kind, Element: t.either(elements...)}
}

// emptyShape is that of null, of {} and of the elements of []. It goes with any other.
var emptyShape = &shape{}

func (t *typer) each(exprs ...hclsyntax.Expression) []*shape {
	shapes := make([]*shape, len(exprs))
	for i, expr := range exprs {
		shapes[i] = t.typeOf(expr)
	}
	return shapes
}

func (t *typer) typeOf(expr hclsyntax.Expression) *shape {
	switch e := expr.(type) {
	case *hclsyntax.LiteralValueExpr:
		if e.Val.IsNull() {
			return emptyShape
		}
		return shapeOfType(e.Val.Type())
	case *hclsyntax.TemplateExpr:
		t.lose(t.each(e.Parts...)...)
		return stringShape
	case *hclsyntax.TemplateJoinExpr:
		t.lose(t.typeOf(e.Tuple))
		return stringShape
	case *hclsyntax.TemplateWrapExpr:
		return t.typeOf(e.Wrapped)
	case *hclsyntax.ParenthesesExpr:
		return t.typeOf(e.Expression)
	case *hclsyntax.ScopeTraversalExpr:
		return t.traverse(t.variable(e.Traversal), e.Traversal[1:])
	case *hclsyntax.RelativeTraversalExpr:
		return t.traverse(t.typeOf(e.Source), e.Traversal)
	case *hclsyntax.IndexExpr:
		return t.index(t.typeOf(e.Collection), e.Key)
	case *hclsyntax.SplatExpr:
		return t.splat(e)
	case *hclsyntax.AnonSymbolExpr:
		return t.splatItem
	case *hclsyntax.TupleConsExpr:
		return listOf(t.either(t.each(e.Exprs...)...))
	case *hclsyntax.ObjectConsExpr:
		return t.object(e)
	case *hclsyntax.ForExpr:
		return t.loop(e)
	case *hclsyntax.ConditionalExpr:
		t.operand(e.Condition, cty.Bool)
		return t.either(t.each(e.TrueResult, e.FalseResult)...)
	case *hclsyntax.UnaryOpExpr:
		t.operand(e.Val, e.Op.Type)
		return shapeOfType(e.Op.Type)
	case *hclsyntax.BinaryOpExpr:
		return t.binary(e)
	case *hclsyntax.FunctionCallExpr:
		return t.call(e)
	}
	return anyShape
}

func shapeOfType(t cty.Type) *shape {
	switch t {
	case cty.String:
		return stringShape
	case cty.Number:
		return numberShape
	case cty.Bool:
		return boolShape
	}
	return anyShape
}

func (t *typer) variable(reference hcl.Traversal) *shape {
	name := reference.RootName()
	s, isDeclared := t.variables[name]
	if !isDeclared {
		if _, isPart := model.UnitShape.Attributes[name]; isPart {
			return t.fail(reference[0].SourceRange(), "unknown variable %q; did you mean \"unit.%s\"?", name, name)
		}
		return t.fail(reference[0].SourceRange(), "unknown variable %q%s", name, hint(name, slices.Sorted(maps.Keys(t.variables))))
	}
	t.readsUnits = t.readsUnits || s == unitsShape
	return s
}

func hint(name string, known []string) string {
	if suggestion := diag.Suggest(name, known); suggestion != "" {
		return suggestion
	}
	return "; expected one of " + diag.List(known, 20)
}

func (t *typer) traverse(s *shape, steps hcl.Traversal) *shape {
	for i, step := range steps {
		name, isName := eval.StepName(steps, i)
		_, isAttribute := step.(hcl.TraverseAttr)
		if isName && (isAttribute || s.Kind != model.List) {
			s = t.attribute(s, name, step.SourceRange())
		} else {
			s = t.element(s, step.SourceRange())
		}
	}
	return s
}

func (t *typer) attribute(s *shape, name string, at diag.Span) *shape {
	switch s.Kind {
	case model.Any:
		return anyShape
	case model.Map:
		return s.Element
	case model.Object:
		attribute, isThere := s.Attributes[name]
		if !isThere {
			return t.fail(at, "%s has no attribute %q%s", describe(s), name, hint(name, s.Names()))
		}
		if s == model.UnitShape {
			t.reads[name] = true
		}
		return attribute
	case model.List:
		return t.fail(at, "a list has no attribute %q; go over it with for, or with [*]", name)
	default:
		return t.fail(at, "%s has no attribute %q", s.Kind, name)
	}
}

// describe names an object of the model by where it is found.
func describe(s *shape) string {
	if s == model.UnitShape {
		return "unit"
	}
	for _, name := range slices.Backward(model.UnitShape.Names()) {
		switch part := model.UnitShape.Attributes[name]; s {
		case part:
			return "unit." + name
		case part.Element:
			return "an entry of unit." + name
		}
	}
	return "the object"
}

func (t *typer) index(s *shape, key hclsyntax.Expression) *shape {
	if name, isLiteral := eval.LiteralKey(key); isLiteral && s.Kind != model.List {
		return t.attribute(s, name, key.Range())
	}
	t.lose(t.typeOf(key))
	return t.element(s, key.Range())
}

// element is the shape of any one entry of a collection.
func (t *typer) element(s *shape, at diag.Span) *shape {
	switch {
	case isPrimitive(s.Kind):
		return t.fail(at, "%s has no elements", s.Kind)
	case s.Element != nil:
		return s.Element
	}
	return t.lose(s)
}

func (t *typer) splat(e *hclsyntax.SplatExpr) *shape {
	item, outer := t.typeOf(e.Source), t.splatItem
	if item.Kind == model.List {
		item = item.Element
	}
	t.splatItem = item
	each := t.typeOf(e.Each)
	t.splatItem = outer
	return listOf(each)
}

// object gives a map, since a default such as { tags = {} } is often asked for keys that it lacks.
func (t *typer) object(e *hclsyntax.ObjectConsExpr) *shape {
	if len(e.Items) == 0 {
		return emptyShape
	}
	for _, item := range e.Items {
		if _, isLiteral := eval.LiteralKey(item.KeyExpr); !isLiteral {
			t.lose(t.typeOf(item.KeyExpr.(*hclsyntax.ObjectConsKeyExpr).Wrapped))
		}
	}
	values := make([]*shape, len(e.Items))
	for i, item := range e.Items {
		values[i] = t.typeOf(item.ValueExpr)
	}
	return mapOf(t.either(values...))
}

func (t *typer) loop(e *hclsyntax.ForExpr) *shape {
	collection, outer := t.typeOf(e.CollExpr), t.variables
	if reference, ok := e.CollExpr.(*hclsyntax.ScopeTraversalExpr); ok && collection == unitsShape && reference.Traversal.RootName() == "units" {
		t.loopsOverUnits = append(t.loopsOverUnits, e)
	}
	t.variables = maps.Clone(outer)
	defer func() { t.variables = outer }()
	if e.KeyVar != "" {
		t.variables[e.KeyVar] = anyShape
	}
	t.variables[e.ValVar] = t.element(collection, e.CollExpr.Range())
	if e.CondExpr != nil {
		t.operand(e.CondExpr, cty.Bool)
	}
	value := t.typeOf(e.ValExpr)
	if e.KeyExpr == nil {
		return listOf(value)
	}
	t.operand(e.KeyExpr, cty.String)
	if e.Group {
		value = listOf(value)
	}
	return mapOf(value)
}

func (t *typer) operand(expr hclsyntax.Expression, want cty.Type) {
	if s := t.typeOf(expr); !fits(s, want) {
		t.fail(expr.Range(), "this must be a %s, not %s", want.FriendlyName(), s.Kind)
	}
}

// fits is false only where no value of the shape converts to the type.
func fits(s *shape, want cty.Type) bool {
	switch {
	case s.Kind == model.Any || want == cty.DynamicPseudoType:
		return true
	case want == cty.String:
		return isPrimitive(s.Kind)
	case want.IsPrimitiveType():
		return s.Kind == model.String || s.Kind == shapeOfType(want).Kind
	case want.IsListType() || want.IsSetType():
		return s.Kind == model.List && fits(s.Element, want.ElementType())
	}
	return s.Kind == model.Map || s.Kind == model.Object
}

func (t *typer) binary(e *hclsyntax.BinaryOpExpr) *shape {
	if e.Op != hclsyntax.OpEqual && e.Op != hclsyntax.OpNotEqual {
		params := e.Op.Impl.Params()
		t.operand(e.LHS, params[0].Type)
		t.operand(e.RHS, params[1].Type)
		return shapeOfType(e.Op.Type)
	}
	left, right := t.typeOf(e.LHS), t.typeOf(e.RHS)
	if !mayBeEqual(left.Kind, right.Kind) {
		t.fail(e.Range(), "%s never equals %s%s", left.Kind, right.Kind, attributesHint(left, right))
	}
	if left != emptyShape && right != emptyShape {
		t.lose(left, right)
	}
	return boolShape
}

func mayBeEqual(a, b model.Kind) bool {
	isMapping := func(kind model.Kind) bool { return kind == model.Map || kind == model.Object }
	return a == b || a == model.Any || b == model.Any || isMapping(a) && isMapping(b)
}

func attributesHint(shapes ...*shape) string {
	for _, s := range shapes {
		if s.Kind == model.Object {
			return fmt.Sprintf("; %s has %s", describe(s), diag.List(s.Names(), 20))
		}
	}
	return ""
}
