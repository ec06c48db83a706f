package tfconfig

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

func variablesIn(expr hclsyntax.Expression) (names []string) {
	for _, reference := range expr.Variables() {
		if name, named := eval.StepName(reference, 1); named && reference.RootName() == "var" {
			names = append(names, name)
		}
	}
	return names
}

// jsonVariables names the variables that stand in an argument of jsondecode.
func jsonVariables(files []*File) (names []string) {
	visit := func(node hclsyntax.Node) hcl.Diagnostics {
		if scope, isLoopBody := node.(hclsyntax.ChildScope); isLoopBody {
			node = scope.Expr
		}
		if call, ok := node.(*hclsyntax.FunctionCallExpr); ok && call.Name == "jsondecode" {
			names = append(names, variablesIn(call)...)
		}
		return nil
	}
	for _, f := range files {
		if f.mayDecodeJSON {
			eachExpression(&parser.Block{Blocks: f.Blocks}, func(expr hclsyntax.Expression) { _ = hclsyntax.VisitAll(expr, visit) })
		}
	}
	return names
}

// EncryptionVariables names the variables that the encryption of the state needs.
func (m *Module) EncryptionVariables() (names []string) {
	for _, settings := range m.Settings {
		if encryption := settings.Block("encryption"); encryption != nil {
			eachExpression(encryption, func(expr hclsyntax.Expression) { names = append(names, variablesIn(expr)...) })
		}
	}
	return names
}

// DependencyReferences lists the references to a dependency's outputs in generated code, where they mean nothing.
func DependencyReferences(name, contents string) (references []string) {
	root, fault := Syntax.Parse(name, []byte(contents))
	if fault != nil {
		return nil
	}
	eachExpression(root, func(expr hclsyntax.Expression) {
		for _, reference := range expr.Variables() {
			label, _ := eval.StepName(reference, 1)
			if field, _ := eval.StepName(reference, 2); reference.RootName() == "dependency" && field == "outputs" {
				references = append(references, "dependency."+label+".outputs")
			}
		}
	})
	slices.Sort(references)
	return slices.Compact(references)
}
