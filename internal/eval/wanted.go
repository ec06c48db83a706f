package eval

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// wanted is a reference to repeated objects, and the one attribute that the expression around it takes from them.
type wanted struct {
	reference *hclsyntax.ScopeTraversalExpr
	attribute string
	isSplat   bool
}

// noteWanted takes the source and the steps of aws_subnet.a[count.index].id, or of aws_subnet.a[*].id.
func (ev *Evaluator) noteWanted(source hclsyntax.Expression, steps hcl.Traversal, isSplat bool) {
	reference, isReference := source.(*hclsyntax.ScopeTraversalExpr)
	if name, isNamed := StepName(steps, 0); isReference && isNamed {
		ev.wanted = wanted{reference, name, isSplat}
	}
}

// WantedAttribute returns the one attribute that is taken from the elements of what a reference names, or "".
// A scope may leave the other attributes out of its answer, so that the result depends on less.
// isList says whether the reference names a list. A splat takes anything else as one element.
func (ev *Evaluator) WantedAttribute(reference hcl.Traversal, isList bool) string {
	if ev.wanted.reference == nil || &ev.wanted.reference.Traversal[0] != &reference[0] || ev.wanted.isSplat && !isList {
		return ""
	}
	return ev.wanted.attribute
}
