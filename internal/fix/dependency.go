package fix

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/eval"
	"tglint/parser"
)

// useDependency replaces a run_cmd that reads outputs by a dependency block. The locals
// that hang on the command cannot see the block, so each is written out where it is used.
func (e *editor) useDependency(dropGuards bool) (string, bool) {
	r := &rewriter{editor: e, dropGuards: dropGuards, locals: map[string]*parser.Attribute{}, moved: map[string]bool{}, inlined: map[string]bool{}}
	eachAttribute(e.body, func(block *parser.Block, a *parser.Attribute) {
		if block.Type == "locals" {
			r.locals[a.Name] = a
		}
		visit(a.Expr, func(node hclsyntax.Node) {
			if call, ok := node.(*hclsyntax.FunctionCallExpr); ok && call.Range() == e.Span {
				r.call = call
			}
		})
	})
	if r.call == nil || e.hasComment(e.Span) {
		return "", false
	}
	r.findMovedLocals()
	eachAttribute(e.body, func(block *parser.Block, a *parser.Attribute) {
		if block.Type != "locals" && r.hangsOnCall(a.Expr) {
			r.failed = r.failed || !offersOutputs(block, a)
			e.replace(a.Expr.Range(), r.render(a.Expr).text)
		}
	})
	r.removeMovedLocals()
	if !e.Declared {
		r.declare()
	}
	e.tidy()
	return fmt.Sprintf("Read the outputs through dependency %q", e.Label), !r.failed
}

// offersOutputs leaves out the places where a guarded dependency passes, but gives its fallback in discovery.
func offersOutputs(block *parser.Block, a *parser.Attribute) bool {
	if block.Type == "" {
		return a.Name == "inputs" || a.Name == "generate"
	}
	return block.Type == "generate" || block.Type == "extra_arguments" || strings.HasSuffix(block.Type, "_hook")
}

func eachAttribute(block *parser.Block, each func(*parser.Block, *parser.Attribute)) {
	for _, a := range block.Attributes {
		each(block, a)
	}
	for _, inner := range block.Blocks {
		eachAttribute(inner, each)
	}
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

func localName(node hclsyntax.Node) string {
	if reference, ok := node.(*hclsyntax.ScopeTraversalExpr); ok && reference.Traversal.RootName() == "local" {
		name, _ := eval.StepName(reference.Traversal, 1)
		return name
	}
	return ""
}

func (r *rewriter) hangsOnCall(expr hclsyntax.Expression) (hangs bool) {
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

func (r *rewriter) removeMovedLocals() {
	block := r.body.Block("locals")
	if len(r.moved) == 0 {
		return
	}
	for _, a := range block.Attributes {
		if r.moved[a.Name] {
			r.removedLocals = append(r.removedLocals, a.Name)
			// A comment within a local lives on only where the local's text does.
			r.failed = r.failed || !r.inlined[a.Name] && r.hasComment(a.Range)
		}
	}
	if len(r.moved) == len(block.Attributes) && !r.hasComment(block.Range) {
		r.remove(block.Range)
		return
	}
	for _, a := range block.Attributes {
		if r.moved[a.Name] {
			r.remove(a.Range)
		}
	}
}

// declare adds the block, in place of a dependencies block that does nothing else.
func (r *rewriter) declare() {
	block := fmt.Sprintf("dependency %q {\n%sconfig_path = %s\n}", r.Label, r.indentStep(), r.configPath())
	old := r.body.Block("dependencies")
	if paths := old.Attribute("paths"); paths != nil && !r.hasComment(old.Range) {
		if list, ok := paths.Expr.(*hclsyntax.TupleConsExpr); ok && len(list.Exprs) == 1 {
			if written, _ := eval.LiteralKey(list.Exprs[0]); path.Clean(written) == r.Path {
				r.replace(old.Range, r.withLineEnds(block))
				return
			}
		}
	}
	r.addBlock(block + "\n")
}

// configPath reuses the command's own directory, which is right for every unit that shares the file.
func (r *rewriter) configPath() string {
	args := r.call.Args
	flag := slices.IndexFunc(args, func(arg hclsyntax.Expression) bool {
		text, _ := eval.LiteralKey(arg)
		return text == "--working-dir" || text == "--terragrunt-working-dir"
	})
	if flag >= 0 && flag+1 < len(args) {
		return strings.ReplaceAll(r.text(args[flag+1].Range()), "\r\n", "\n")
	}
	for _, arg := range args {
		for _, prefix := range []string{`"--working-dir=`, `"--terragrunt-working-dir=`, `"-chdir=`} {
			if rest, ok := strings.CutPrefix(r.text(arg.Range()), prefix); ok {
				return `"` + rest
			}
		}
	}
	return quote(r.Path)
}
