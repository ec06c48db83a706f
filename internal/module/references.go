package module

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/eval"
	"tglint/parser"
)

func eachExpression(block *parser.Block, each func(hclsyntax.Expression)) {
	for _, a := range block.Attributes {
		each(a.Expr)
	}
	for _, inner := range block.Blocks {
		eachExpression(inner, each)
	}
}

// argument is an attribute, with the address of the top-level block that holds it.
type argument struct {
	owner string
	*parser.Attribute
}

// argumentsWith finds the arguments that hold some expression. It leaves out what may never be evaluated on an apply.
func argumentsWith(root *parser.Block, matches func(hclsyntax.Node) bool) (found []argument) {
	var visit func(owner string, block *parser.Block)
	visit = func(owner string, block *parser.Block) {
		if block.Type == "variable" || block.Type == "dynamic" || block.Type == "check" || block.Attribute("when") != nil {
			return
		}
		for _, a := range block.Attributes {
			if holds(a.Expr, matches) {
				found = append(found, argument{owner, a})
			}
		}
		for _, inner := range block.Blocks {
			visit(owner, inner)
		}
	}
	for _, block := range root.Blocks {
		visit(addressOf(block), block)
	}
	return found
}

func holds(expr hclsyntax.Expression, matches func(hclsyntax.Node) bool) (isFound bool) {
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
		if scope, isLoopBody := node.(hclsyntax.ChildScope); isLoopBody {
			node = scope.Expr
		}
		isFound = isFound || matches(node)
		return nil
	})
	return isFound
}

func variablesIn(expr hclsyntax.Expression) (names []string) {
	for _, reference := range expr.Variables() {
		if name, named := eval.StepName(reference, 1); named && reference.RootName() == "var" {
			names = append(names, name)
		}
	}
	return names
}

// decodedVariables names the variables that stand in an argument of jsondecode.
func decodedVariables(root *parser.Block) (names []string) {
	eachExpression(root, func(expr hclsyntax.Expression) {
		_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
			if scope, isLoopBody := node.(hclsyntax.ChildScope); isLoopBody {
				node = scope.Expr
			}
			if call, ok := node.(*hclsyntax.FunctionCallExpr); ok && call.Name == "jsondecode" {
				names = append(names, variablesIn(call)...)
			}
			return nil
		})
	})
	return names
}

// idleVariables returns those of some variables that nothing uses but blocks which count or for_each switches off.
// The files are parsed anew, since little of their syntax is kept and few units ask.
func (in *instance) idleVariables(ev *eval.Evaluator, names []string) []string {
	idle := slices.Clone(names)
	for _, f := range in.files {
		if len(idle) == 0 {
			break
		}
		if f.path == "" {
			continue
		}
		content, _ := in.loader.FS.Read(f.path)
		root, fault := parser.Parse(f.path, content)
		if fault != nil {
			return nil
		}
		for _, block := range root.Blocks {
			if in.instancesOf(ev, addressOf(block)).areNone() || block.Type == "variable" {
				continue
			}
			eachExpression(block, func(expr hclsyntax.Expression) {
				used := variablesIn(expr)
				idle = slices.DeleteFunc(idle, func(name string) bool { return slices.Contains(used, name) })
			})
		}
	}
	return idle
}
