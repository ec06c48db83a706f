package refs

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/diag"
	"tglint/internal/eval"
)

// opaque is a value that only an evaluation can tell more of.
type opaque struct {
	frame
	expr hclsyntax.Expression
}

// unknown is part of an opaque value, until the expression that selects it stands in for it.
var unknown = &opaque{}

func (*opaque) member(*walker, string, diag.Span) value  { return value{unknown} }
func (*opaque) members(*walker, diag.Span, string) value { return value{unknown} }

func (o *opaque) value() eval.Value { return o.evaluate(o.expr) }

// orElse lets the expression itself stand for what could not be followed in it.
func (v value) orElse(computed *opaque) value {
	if len(v) > 0 && !slices.Contains(v, referent(unknown)) {
		return v
	}
	return append(slices.DeleteFunc(slices.Clone(v), func(r referent) bool { return r == unknown }), computed)
}

// mayCompute reports whether a name may be taken from an object that is no literal.
func (v value) mayCompute(name string) bool {
	return slices.ContainsFunc(v, func(r referent) bool {
		o, isOpaque := r.(*opaque)
		if !isOpaque || o == unknown {
			return false
		}
		if _, isLiteral := o.expr.(*hclsyntax.LiteralValueExpr); isLiteral {
			return false
		}
		computed := o.value()
		_, has := computed.Attribute(name)
		return has || !computed.IsKnown() && !computed.Provenance().Has(eval.Failed)
	})
}

// collection is a list, or a map whose keys are not names.
type collection struct{ elements value }

func (c *collection) member(*walker, string, diag.Span) value  { return c.elements }
func (c *collection) members(*walker, diag.Span, string) value { return c.elements }

// object is an object literal.
type object struct {
	scope
	items map[string]item
	// computed holds the values whose keys are computed, and computedAt the last such key.
	computed   value
	computedAt *diag.Span
}

type item struct {
	key diag.Span
	value
}

func (w *walker) object(f frame, e *hclsyntax.ObjectConsExpr) *object {
	o := &object{scope: scope{key, e.SrcRange.Filename, e.SrcRange.Start.Byte}, items: map[string]item{}}
	for _, written := range e.Items {
		v := w.follow(f, written.ValueExpr)
		if name, isLiteral := eval.LiteralKey(written.KeyExpr); isLiteral {
			if earlier, isRepeated := o.items[name]; isRepeated {
				w.name(symbol{o.scope, name}, earlier.key)
			}
			o.items[name] = item{written.KeyExpr.Range(), v}
			continue
		}
		keyExpr := written.KeyExpr
		if wrapper, isWrapped := keyExpr.(*hclsyntax.ObjectConsKeyExpr); isWrapped {
			keyExpr = wrapper.Wrapped
		}
		w.follow(f, keyExpr)
		o.computed, o.computedAt = union(o.computed, v), new(keyExpr.Range())
	}
	return o
}

func (o *object) names() []string { return slices.Sorted(maps.Keys(o.items)) }

func (o *object) member(w *walker, name string, at diag.Span) value {
	if o.computedAt != nil {
		w.obstruct(symbol{o.scope, name}, *o.computedAt, "an object that may hold it has a computed key")
	}
	found, has := o.items[name]
	if has || o.computedAt != nil {
		w.name(symbol{o.scope, name}, at)
	}
	if has && !w.isListed[o.scope] {
		w.isListed[o.scope] = true
		for _, each := range o.names() {
			w.name(symbol{o.scope, each}, o.items[each].key)
		}
	}
	return union(found.value, o.computed)
}

func (o *object) members(w *walker, at diag.Span, how string) value {
	w.obstruct(symbol{o.scope, ""}, at, "the keys of an object that holds it "+how)
	all := []value{o.computed}
	for _, name := range o.names() {
		all = append(all, o.items[name].value)
	}
	return union(all...)
}
