package eval

import (
	"encoding/binary"
	"math/big"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// constant is an object that is spelled out in full, as most mocks and tags are. Even a
// small cty object takes much time and memory, so units that spell the same one share it.
type constant struct {
	raw  cty.Value
	work Work
}

const (
	// maxConstants bounds the cache where every unit has constants of its own.
	maxConstants = 2048
	maxSpelling  = 1024
)

func (ev *Evaluator) sharedObject(e *hclsyntax.ObjectConsExpr) Value {
	ev.spelling = ev.spelling[:0]
	if !ev.spell(e) {
		return ev.object(e)
	}
	key := string(ev.spelling)
	if known, ok := ev.shared.constants.Peek(key); ok && ev.Repeat(known.work) {
		return Of(known.raw)
	}
	start, problems := ev.Work(), len(ev.problems)
	v := ev.object(e)
	if v.x == nil && len(ev.problems) == problems && !ev.Exhausted() {
		ev.shared.constants.Trim(maxConstants)
		ev.shared.constants.Put(key, constant{v.Raw, ev.Work().Minus(start)})
	}
	return v
}

// spell adds to the spelling what tells an expression from any other, and reports whether it is a small constant.
func (ev *Evaluator) spell(expr hclsyntax.Expression) bool {
	switch e := expr.(type) {
	case *hclsyntax.LiteralValueExpr:
		return ev.spellLiteral(e.Val)
	case *hclsyntax.TemplateExpr:
		return e.IsStringLiteral() && ev.spellPart('"', 0, "") && ev.spell(e.Parts[0])
	case *hclsyntax.ObjectConsKeyExpr:
		if name, isBare := bareKey(e); isBare {
			return ev.spellPart('k', len(name), name)
		}
		return ev.spell(e.Wrapped)
	case *hclsyntax.TupleConsExpr:
		ok := ev.spellPart('[', len(e.Exprs), "")
		for _, element := range e.Exprs {
			ok = ok && ev.spell(element)
		}
		return ok
	case *hclsyntax.ObjectConsExpr:
		ok := ev.spellPart('{', len(e.Items), "")
		for i := 0; ok && i < len(e.Items); i++ {
			ok = ev.spell(e.Items[i].ValueExpr) && ev.spell(e.Items[i].KeyExpr)
		}
		return ok
	}
	return false
}

func (ev *Evaluator) spellLiteral(v cty.Value) bool {
	switch {
	case !v.IsKnown() || v.IsNull():
		return false
	case v.Type() == cty.String:
		return ev.spellPart('s', len(v.AsString()), v.AsString())
	case v.Type() == cty.Bool && v.True():
		return ev.spellPart('t', 0, "")
	case v.Type() == cty.Bool:
		return ev.spellPart('f', 0, "")
	case v.Type() == cty.Number:
		n, accuracy := v.AsBigFloat().Int64()
		return accuracy == big.Exact && n == int64(int(n)) && ev.spellPart('n', int(n), "")
	}
	return false
}

func (ev *Evaluator) spellPart(kind byte, n int, text string) bool {
	if len(ev.spelling)+len(text) > maxSpelling {
		return false
	}
	if ev.spelling == nil {
		ev.spelling = make([]byte, 0, maxSpelling/4)
	}
	ev.spelling = append(binary.AppendVarint(append(ev.spelling, kind), int64(n)), text...)
	return true
}
