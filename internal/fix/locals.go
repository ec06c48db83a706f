package fix

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/eval"
	"tglint/internal/terragrunt"
)

func (r *rewriter) dependsOnCall(expr hclsyntax.Expression) (hangs bool) {
	visit(expr, func(node hclsyntax.Node) { hangs = hangs || node == hclsyntax.Node(r.call) || r.moved[localName(node)] })
	return hangs
}

func (r *rewriter) findMovedLocals() {
	readers := map[string][]string{}
	var pending []string
	for name, a := range r.locals {
		visit(a.Expr, func(node hclsyntax.Node) {
			if node == hclsyntax.Node(r.call) {
				pending = append(pending, name)
			} else if read := localName(node); read != "" {
				readers[read] = append(readers[read], name)
			}
		})
	}
	for ; len(pending) > 0; pending = pending[1:] {
		if name := pending[0]; !r.moved[name] {
			r.moved[name], pending = true, append(pending, readers[name]...)
		}
	}
}

// isRepeatable reports whether a function gives the same result, and does nothing else, however often a config calls it.
func isRepeatable(function string) bool {
	return terragrunt.Functions[function].Repeatable || slices.Contains(eval.PureFunctions(), function)
}

// scopeNames are what moved text may refer to. A loop variable of such a name would capture it.
var scopeNames = []string{"local", "dependency", "include", "values", "feature"}

// checkMovedLocals refuses to copy a local whose copies could differ from it.
func (r *rewriter) checkMovedLocals() (err error) {
	for _, name := range slices.Sorted(maps.Keys(r.moved)) {
		visit(r.locals[name].Expr, func(node hclsyntax.Node) {
			call, isCall := node.(*hclsyntax.FunctionCallExpr)
			if isCall && err == nil && !r.Span.Overlaps(call.NameRange) && !isRepeatable(call.Name) {
				err = fmt.Errorf("local.%s calls %s(), which must not be moved or copied", name, call.Name)
			}
		})
	}
	eachNode(r.body, func(node hclsyntax.Node) {
		if _, isLocal := referenceTo("local", node); isLocal && localName(node) == "" && len(r.moved) > 0 {
			err = errors.New("the file reads its locals as a whole")
		}
		if loop, ok := node.(*hclsyntax.ForExpr); ok && (slices.Contains(scopeNames, loop.KeyVar) || slices.Contains(scopeNames, loop.ValVar)) {
			err = errors.New("a loop variable hides a name that the moved text needs")
		}
	})
	return err
}

func (r *rewriter) removeMovedLocals() {
	block := r.body.Block("locals")
	if len(r.moved) == 0 {
		return
	}
	removesBlock := len(r.moved) == len(block.Attributes) && !r.hasComment(block.Range)
	if removesBlock {
		r.remove(block.Range)
	}
	for _, a := range block.Attributes {
		if !r.moved[a.Name] {
			continue
		}
		if !r.inlined[a.Name] {
			r.refuse("no setting uses local.%s, so what it runs or asserts would be lost", a.Name)
		}
		if r.removedLocals = append(r.removedLocals, a.Name); !removesBlock {
			r.remove(a.Range)
		}
	}
}

// MayReadFromOtherFile reports whether a config may take, from a file that it exposes or reads,
// one of the named locals or a setting that they fed.
func MayReadFromOtherFile(path string, content []byte, locals []string) (reads bool) {
	body, fault := terragrunt.Syntax.Parse(path, content)
	if fault != nil {
		return true
	}
	eachNode(body, func(node hclsyntax.Node) {
		var steps hcl.Traversal
		switch e := node.(type) {
		case *hclsyntax.ScopeTraversalExpr:
			steps = e.Traversal
		case *hclsyntax.RelativeTraversalExpr:
			steps = e.Traversal
		case *hclsyntax.FunctionCallExpr:
			if e.Name == "lookup" && len(e.Args) > 1 {
				field, _ := eval.LiteralKey(e.Args[1])
				steps = hcl.Traversal{hcl.TraverseAttr{Name: field}}
			}
		}
		for i := range steps {
			field, _ := eval.StepName(steps, i)
			name, named := eval.StepName(steps, i+1)
			takesLocal := field == "locals" && len(locals) > 0 && (!named || slices.Contains(locals, name))
			reads = reads || takesLocal || field == "inputs" || field == "generate"
		}
	})
	return reads
}
