package eval

import (
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tglint/internal/diag"
	"tglint/internal/limit"
)

func (ev *Evaluator) template(e *hclsyntax.TemplateExpr) Value {
	if e.IsStringLiteral() {
		return ev.eval(e.Parts[0])
	}
	return ev.concatenate(ev.each(e.Parts), e.SrcRange, func(i int) diag.Span { return e.Parts[i].Range() })
}

func (ev *Evaluator) templateLoop(e *hclsyntax.TemplateJoinExpr) Value {
	tuple := ev.eval(e.Tuple)
	pieces, ok := tuple.Elements()
	if !ok {
		return String(Hole).With(tuple.Flow())
	}
	return ev.concatenate(pieces, e.Range(), func(int) diag.Span { return e.Range() }).With(tuple.Flow())
}

func (ev *Evaluator) concatenate(pieces []Value, at diag.Span, spanOf func(int) diag.Span) Value {
	var text strings.Builder
	flow := FlowOf(pieces...)
	for i, piece := range pieces {
		if piece.Raw.IsKnown() && piece.Shape() != Primitive {
			flow = flow.Join(ev.Fail(spanOf(i), piece.Flow(), "a string cannot include "+piece.Describe()).Flow())
		}
		sketch := piece.Sketch()
		if text.Len()+len(sketch) > limit.StringBytes {
			return ev.Refuse(at, hugeString)
		}
		text.WriteString(sketch)
	}
	if !ev.Spend(text.Len()/bytesPerStep, at) {
		return Of(cty.UnknownVal(cty.String))
	}
	return String(text.String()).With(flow)
}
