package fix

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/eval"
	"tglint/parser"
)

func eachAttribute(block *parser.Block, each func(*parser.Block, *parser.Attribute)) {
	for _, a := range block.Attributes {
		each(block, a)
	}
	for _, inner := range block.Blocks {
		eachAttribute(inner, each)
	}
}

func eachNode(block *parser.Block, each func(hclsyntax.Node)) {
	eachAttribute(block, func(_ *parser.Block, a *parser.Attribute) { visit(a.Expr, each) })
}

func visit(expr hclsyntax.Expression, each func(hclsyntax.Node)) {
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
		// hcl does not walk the root of a loop's body itself.
		if scope, ok := node.(hclsyntax.ChildScope); ok {
			node = scope.Expr
		}
		each(node)
		return nil
	})
}

// referenceTo returns a node as a reference, if it is one that starts with a name.
func referenceTo(root string, node hclsyntax.Node) (hcl.Traversal, bool) {
	if reference, ok := node.(*hclsyntax.ScopeTraversalExpr); ok && reference.Traversal.RootName() == root {
		return reference.Traversal, true
	}
	return nil, false
}

func localName(node hclsyntax.Node) string {
	reference, _ := referenceTo("local", node)
	name, _ := eval.StepName(reference, 1)
	return name
}

// children lists the expressions directly within one.
func children(expr hclsyntax.Expression) []hclsyntax.Expression {
	w := &childWalker{}
	_ = hclsyntax.Walk(expr, w)
	return w.found
}

type childWalker struct {
	// open says, for each node being walked, whether its children are sought.
	open  []bool
	found []hclsyntax.Expression
}

func (w *childWalker) Enter(node hclsyntax.Node) hcl.Diagnostics {
	sought := len(w.open) == 0
	if !sought && w.open[len(w.open)-1] {
		switch child := node.(type) {
		case hclsyntax.ChildScope:
			w.found = append(w.found, child.Expr)
		case *hclsyntax.ObjectConsKeyExpr:
			sought = true
		case hclsyntax.Expression:
			w.found = append(w.found, child)
		}
	}
	w.open = append(w.open, sought)
	return nil
}

func (w *childWalker) Exit(hclsyntax.Node) hcl.Diagnostics {
	w.open = w.open[:len(w.open)-1]
	return nil
}
