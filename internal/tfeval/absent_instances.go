package tfeval

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tglint/internal/eval"
	"tglint/internal/tfconfig"
	"tglint/parser"
)

// checkFirstInstance records a reference that takes an instance for granted, although a value from outside the tree decides on it:
//
//	resource "aws_kms_key" "snapshot" { count = var.env == "staging" ? 1 : 0 }
//	output "key" { value = aws_kms_key.snapshot[0].arn }
//
// steps counts the parts of the reference that name the block: two for a resource, three for a data source.
func (s *scope) checkFirstInstance(block *parser.Block, reference hcl.Traversal, steps int) {
	isUnguarded := s.ev.Reach == eval.Live && s.ev.Guard == nil && !s.mayNotExist
	if !isUnguarded || s.isValidating || tfconfig.KeyAt(reference, steps).Kind != tfconfig.CountKey {
		return
	}
	count := block.Attribute("count")
	all := s.expansion(block)
	if count == nil || !all.mayBeEmptyFromOutside() || !isZeroOnCondition(count.Expr) {
		return
	}
	s.reads.add(unitSpecific)
	at := hcl.RangeBetween(reference[0].SourceRange(), reference[steps].SourceRange())
	s.record(Failure{
		Span: at, Message: fmt.Sprintf("%s has no instance where its count is 0", blockAt(s.Module, block.Header)),
		Provenance: all.cause, InputsPickInstances: true, Assumption: "every run gives that block an instance",
	})
}

// mayBeEmptyFromOutside reports whether a variable of the environment can leave a block with no instance.
func (all expansion) mayBeEmptyFromOutside() bool {
	provenance := all.value.Provenance()
	return provenance.Has(eval.Assumed) && !provenance.Has(eval.Failed) && (!all.isKnown || len(all.scopes) == 0)
}

func isZeroOnCondition(expr hclsyntax.Expression) bool {
	isZero := func(branch hclsyntax.Expression) bool {
		literal, isLiteral := branch.(*hclsyntax.LiteralValueExpr)
		return isLiteral && literal.Val.RawEquals(cty.Zero)
	}
	conditional, isConditional := hcl.UnwrapExpression(expr).(*hclsyntax.ConditionalExpr)
	return isConditional && (isZero(conditional.TrueResult) || isZero(conditional.FalseResult))
}
