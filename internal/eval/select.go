package eval

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tglint/internal/diag"
)

// StepName returns the name in step i of a reference, written as `.name` or `["name"]`.
func StepName(reference hcl.Traversal, i int) (string, bool) {
	if i >= len(reference) {
		return "", false
	}
	switch step := reference[i].(type) {
	case hcl.TraverseAttr:
		return step.Name, true
	case hcl.TraverseIndex:
		if step.Key.Type() == cty.String && !step.Key.IsNull() {
			return step.Key.AsString(), true
		}
	}
	return "", false
}

func (ev *Evaluator) reference(e *hclsyntax.ScopeTraversalExpr) Value {
	root := e.Traversal.RootName()
	for b := ev.bindings; b != nil; b = b.outer {
		if b.name == root {
			return ev.traverse(b.value, e.Traversal[1:], e.SrcRange)
		}
	}
	v, used := ev.Scope.Variable(ev, e.Traversal)
	return ev.traverse(v, e.Traversal[used:], e.SrcRange)
}

func (ev *Evaluator) traverse(v Value, steps hcl.Traversal, at diag.Span) Value {
	for i, step := range steps {
		if probe := v.Probe(); probe != nil {
			return probe.Select(ev, v, KeysOf(steps[i:]), at)
		}
		switch step := step.(type) {
		case hcl.TraverseAttr:
			v = ev.attribute(v, step.Name, at).selectedFrom(v, step.Name)
		case hcl.TraverseIndex:
			v = ev.index(v, Of(step.Key), at).selectedFrom(v, stepKey(step))
		}
	}
	return v
}

// KeysOf returns the steps of a reference as keys.
func KeysOf(steps hcl.Traversal) []cty.Value {
	keys := make([]cty.Value, len(steps))
	for i, step := range steps {
		keys[i] = cty.DynamicVal
		switch step := step.(type) {
		case hcl.TraverseAttr:
			keys[i] = cty.StringVal(step.Name)
		case hcl.TraverseIndex:
			if !IsHugeNumber(step.Key) {
				keys[i] = step.Key
			}
		}
	}
	return keys
}

// Select returns v[keys[0]][keys[1]]….
func (ev *Evaluator) Select(v Value, keys []cty.Value, at diag.Span) Value {
	for i, key := range keys {
		if probe := v.Probe(); probe != nil {
			return probe.Select(ev, v, keys[i:], at)
		}
		v = ev.index(v, Of(key), at).selectedFrom(v, stepKey(hcl.TraverseIndex{Key: key}))
	}
	return v
}

func (ev *Evaluator) attribute(v Value, name string, at diag.Span) Value {
	if part, ok := v.Attribute(name); ok {
		return part
	}
	switch {
	case v.IsOpen():
		return Unknown(v.x.own.Join(v.x.rest))
	case v.IsKnown() && v.Shape() == Mapping:
		return ev.withMissingKey(name, v, ev.Fail(at, v.OwnProvenance(), ev.lacks(v, name)+ev.suggest(name, v)))
	}
	raw, diags := hcl.GetAttr(v.Raw(), name, new(at))
	if diags.HasErrors() {
		return ev.failWith(diags, at, v.Provenance())
	}
	return Of(raw).With(v.Provenance())
}

// A guarded failure is never shown, and guards are common in loops over large maps.
func (ev *Evaluator) suggest(name string, v Value) string {
	if ev.Guard != nil || ev.Reach != Live || ev.bindings != nil {
		return ""
	}
	return diag.Suggest(name, v.PublicKeys())
}

func (ev *Evaluator) index(v, key Value, at diag.Span) Value {
	chosen := key.Provenance().Control()
	if IsHugeNumber(key.shallow()) || v.Shape() == Sequence && parsesToHugeNumber(key.shallow()) {
		return ev.OverLimit(at, v.Provenance().Join(chosen), hugeNumber)
	}
	if probe := v.Probe(); probe != nil {
		return probe.Select(ev, v.With(key.Provenance()), []cty.Value{key.Raw()}, at)
	}
	if v.Shape() == Mapping && key.IsKnown() && key.Shape() == Primitive {
		name, _ := key.AsString()
		if part, found := v.Attribute(name); found {
			return part.With(chosen)
		}
		return ev.attribute(v.With(key.Provenance()), name, at)
	}
	raw, diags := hcl.Index(v.Raw(), key.Raw(), new(at))
	if diags.HasErrors() {
		failed := ev.failWith(diags, at, ProvenanceOf(v, key))
		if position, ok := key.AsString(); ok && key.Is(cty.Number) && v.Shape() == Sequence && !v.IsSet() {
			return ev.withMissingKey(position, v, failed)
		}
		return failed
	}
	if v.x != nil && v.IsKnown() && key.IsKnown() {
		if position, ok := key.Convert(cty.Number); ok {
			return v.part(position.PartialString(), Of(raw)).With(chosen)
		}
	}
	return Of(raw).With(v.Provenance().Join(chosen))
}

func (ev *Evaluator) splat(e *hclsyntax.SplatExpr) Value {
	if each, isTraversal := e.Each.(*hclsyntax.RelativeTraversalExpr); isTraversal && each.Source == e.Item {
		ev.noteWanted(e.Source, each.Traversal, true)
	}
	start := len(ev.problems)
	source := ev.eval(e.Source)
	if fails, _, _ := ev.outcome(start); fails {
		return unknownOf(Sequence, source.Provenance())
	}
	sequence := ShapeOf(source.shallow().Type()) == Sequence
	elements, known := source.Elements()
	switch {
	case source.IsNull() && sequence:
		return ev.Fail(e.SrcRange, source.Provenance(), "a splat cannot be applied to a null list")
	case source.IsNull():
		return Tuple(nil).With(source.Provenance())
	case !source.IsKnown() || sequence && !known:
		return unknownOf(Sequence, source.Provenance())
	case !sequence:
		elements = []Value{source}
	}
	outer := ev.bindings
	for i, element := range elements {
		ev.bindings = &binding{item: e.Item, value: element, outer: outer}
		elements[i] = ev.eval(e.Each)
	}
	ev.bindings = outer
	result := Tuple(elements).With(source.OwnProvenance())
	if source.IsList() || source.IsSet() {
		if len(elements) == 0 {
			ev.bindings = &binding{item: e.Item, value: Of(cty.UnknownVal(source.Type().ElementType())), outer: outer}
			result, ev.bindings = result.withRaw(cty.ListValEmpty(ev.eval(e.Each).Type())), outer
		}
		return result.asList()
	}
	return result
}

func (ev *Evaluator) splatItem(e *hclsyntax.AnonSymbolExpr) Value {
	for b := ev.bindings; b != nil; b = b.outer {
		if b.item == e {
			return b.value
		}
	}
	return Unknown(Provenance{})
}

// LiteralKey returns an object key, or any expression, that is a bare name or a plain string.
func LiteralKey(expr hclsyntax.Expression) (string, bool) {
	if key, ok := expr.(*hclsyntax.ObjectConsKeyExpr); ok {
		if name := hcl.ExprAsKeyword(key.Wrapped); name != "" && !key.ForceNonLiteral {
			return name, true
		}
		expr = key.Wrapped
	}
	if template, ok := expr.(*hclsyntax.TemplateExpr); ok && template.IsStringLiteral() {
		expr = template.Parts[0]
	}
	if literal, ok := expr.(*hclsyntax.LiteralValueExpr); ok && isText(literal.Val) {
		return literal.Val.AsString(), true
	}
	return "", false
}
