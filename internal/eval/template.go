package eval

import (
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tglint/internal/diag"
	"tglint/internal/limit"
	"tglint/internal/partial"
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
		return String(partial.Unknown).With(tuple.Provenance())
	}
	return ev.concatenate(pieces, e.Range(), func(int) diag.Span { return e.Range() }).With(tuple.Provenance())
}

func (ev *Evaluator) concatenate(pieces []Value, at diag.Span, spanOf func(int) diag.Span) Value {
	provenance := ProvenanceOf(pieces...)
	sketches, length := make([]string, len(pieces)), 0
	for i, piece := range pieces {
		if piece.IsKnown() && piece.Shape() != Primitive {
			provenance = provenance.Join(ev.Fail(spanOf(i), piece.Provenance(), "a string cannot include "+piece.Describe()).Provenance())
		}
		sketches[i] = piece.PartialString()
		if length += len(sketches[i]); length > limit.StringBytes {
			return ev.OverLimit(at, provenance, hugeString)
		}
	}
	if !ev.SpendOnData(length/bytesPerStep, at) {
		return Of(cty.UnknownVal(cty.String)).With(provenance)
	}
	return String(strings.Join(sketches, "")).refined().With(provenance)
}

// refined tells cty what is known of a template with unknown parts, so that "db-${var.id}" != "" is true.
func (v Value) refined() Value {
	if v.IsKnown() {
		return v
	}
	const longestPrefix = 64
	prefix, _, _ := strings.Cut(v.x.partialText, partial.Unknown)
	prefix = strings.ToValidUTF8(prefix[:min(len(prefix), longestPrefix)], "")
	return v.withRaw(v.shallow().Refine().NotNull().StringPrefix(prefix).NewValue())
}
