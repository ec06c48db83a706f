package tgconfig

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/tfeval"
)

// locateInputFaults says where each input stands that the module finds fault with.
func (v view) locateInputFaults(faults *tfeval.InputFaults) {
	for i := range faults.Rejected {
		faults.Rejected[i].Span = v.inputSpan(faults.Rejected[i].Variable.Name)
	}
	for i := range faults.Misspelt {
		m := &faults.Misspelt[i]
		if m.Span = v.inputSpan(m.Input); m.Attribute != "" {
			m.Span = v.attributeSpan(m.Span, m.Attribute)
		}
	}
}

// attributeSpan returns the key of an attribute within the value of an input, or else the input's own.
func (v view) attributeSpan(input diag.Span, name string) diag.Span {
	found := input
	for _, l := range v.layers {
		a := l.doc.body.Attribute("inputs")
		if a == nil || a.Range.Filename != input.Filename {
			continue
		}
		eachItem(a.Expr, func(item hclsyntax.ObjectConsItem) {
			if item.KeyExpr.Range() != input {
				return
			}
			eachItem(item.ValueExpr, func(inner hclsyntax.ObjectConsItem) {
				if key, _ := eval.LiteralKey(inner.KeyExpr); key == name && found == input {
					found = inner.KeyExpr.Range()
				}
			})
		})
	}
	return found
}

func eachItem(expr hclsyntax.Expression, each func(hclsyntax.ObjectConsItem)) {
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
		if object, ok := node.(*hclsyntax.ObjectConsExpr); ok {
			for _, item := range object.Items {
				each(item)
			}
		}
		return nil
	})
}
