package eval

import (
	"encoding/binary"
	"math/big"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// constant is an object that holds only literals, as most mocks and tags are. Units that write the same one share it.
type constant struct {
	value Value
	work  Work
}

const (
	// maxConstants bounds the cache where every unit has constants of its own.
	maxConstants   = 2048
	maxConstantKey = 1024
)

func (ev *Evaluator) sharedObject(e *hclsyntax.ObjectConsExpr) Value {
	ev.constantKey = ev.constantKey[:0]
	if !ev.appendKey(e) {
		return ev.object(e)
	}
	key := string(ev.constantKey)
	if known, ok := ev.shared.constants.Peek(key); ok && ev.Repeat(known.work) {
		return known.value
	}
	start, problems := ev.Work(), len(ev.problems)
	v := ev.object(e)
	if v.x == nil && len(ev.problems) == problems && !ev.Exhausted() {
		ev.shared.constants.Trim(maxConstants)
		ev.shared.constants.Put(key, constant{v, ev.Work().Minus(start)})
	}
	return v
}

// appendKey adds to the cache key what tells an expression from any other, and reports whether it is a small constant.
func (ev *Evaluator) appendKey(expr hclsyntax.Expression) bool {
	switch e := expr.(type) {
	case *hclsyntax.LiteralValueExpr:
		return ev.appendLiteralKey(e.Val)
	case *hclsyntax.TemplateExpr:
		return e.IsStringLiteral() && ev.appendKeyPart('"', 0, "") && ev.appendKey(e.Parts[0])
	case *hclsyntax.ObjectConsKeyExpr:
		if name, isBare := bareKey(e); isBare {
			return ev.appendKeyPart('k', len(name), name)
		}
		return ev.appendKey(e.Wrapped)
	case *hclsyntax.TupleConsExpr:
		ok := ev.appendKeyPart('[', len(e.Exprs), "")
		for _, element := range e.Exprs {
			ok = ok && ev.appendKey(element)
		}
		return ok
	case *hclsyntax.ObjectConsExpr:
		ok := ev.appendKeyPart('{', len(e.Items), "")
		for i := 0; ok && i < len(e.Items); i++ {
			ok = ev.appendKey(e.Items[i].ValueExpr) && ev.appendKey(e.Items[i].KeyExpr)
		}
		return ok
	}
	return false
}

func (ev *Evaluator) appendLiteralKey(v cty.Value) bool {
	switch {
	case !v.IsKnown() || v.IsNull():
		return false
	case v.Type() == cty.String:
		return ev.appendKeyPart('s', len(v.AsString()), v.AsString())
	case v.Type() == cty.Bool && v.True():
		return ev.appendKeyPart('t', 0, "")
	case v.Type() == cty.Bool:
		return ev.appendKeyPart('f', 0, "")
	case v.Type() == cty.Number:
		n, accuracy := v.AsBigFloat().Int64()
		return accuracy == big.Exact && n == int64(int(n)) && ev.appendKeyPart('n', int(n), "")
	}
	return false
}

func (ev *Evaluator) appendKeyPart(kind byte, n int, text string) bool {
	if len(ev.constantKey)+len(text) > maxConstantKey {
		return false
	}
	if ev.constantKey == nil {
		ev.constantKey = make([]byte, 0, maxConstantKey/4)
	}
	ev.constantKey = append(binary.AppendVarint(append(ev.constantKey, kind), int64(n)), text...)
	return true
}
