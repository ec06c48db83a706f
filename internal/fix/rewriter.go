package fix

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/eval"
	"tglint/parser"
)

// rewriter writes expressions again, with a dependency's outputs in place of a command's.
type rewriter struct {
	*editor
	call   *hclsyntax.FunctionCallExpr
	locals map[string]*parser.Attribute
	// moved holds the locals that hang on the call, and inlined those written out so far.
	moved, inlined map[string]bool
	// dropGuards removes a try that only hides an unapplied producer.
	dropGuards bool
	failed     bool
	steps      int
}

// form says what a piece of new text stands for, while the old expression is only partly taken apart.
type form uint8

const (
	// loose text needs parentheses as an operand; tight text does not; a selection is tight, and only picks from outputs.
	loose form = iota
	tight
	selection
	// allJSON is the command's text for all outputs, and oneJSON for a single one.
	allJSON
	oneJSON
	// allDecoded is allJSON decoded, and entry one of its members, whose value is yet to be taken.
	allDecoded
	entry
)

type piece struct {
	text string
	form form
}

// maxSteps gives up where locals that use each other many times over would multiply the text.
const maxSteps = 2_000

// render returns an expression with the same value as the old one has on a second apply.
func (r *rewriter) render(expr hclsyntax.Expression) piece {
	p := r.rewrite(expr)
	switch p.form {
	case oneJSON:
		return piece{"jsonencode(" + p.text + ")", tight}
	case entry:
		r.failed = true
	case allJSON, allDecoded:
		text := string(r.Content)
		r.failed = r.failed || p.form == allJSON || strings.Contains(text, ".sensitive") || strings.Contains(text, ".type")
		return piece{fmt.Sprintf("{ for name, value in %s : name => { value = value } }", p.text), tight}
	}
	return p
}

func (r *rewriter) rewrite(expr hclsyntax.Expression) piece {
	if r.steps++; r.steps > maxSteps {
		r.failed = true
	}
	if r.failed || !r.hangsOnCall(expr) {
		return piece{r.text(expr.Range()), formOf(expr)}
	}
	switch e := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		name := localName(e)
		r.inlined[name] = true
		return r.traverse(r.rewrite(r.locals[name].Expr), e.Traversal[2:])
	case *hclsyntax.RelativeTraversalExpr:
		return r.traverse(r.rewrite(e.Source), e.Traversal)
	case *hclsyntax.IndexExpr:
		if !r.hasComment(e.BracketRange) {
			return r.step(r.rewrite(e.Collection), "["+r.render(e.Key).text+"]", "")
		}
	case *hclsyntax.FunctionCallExpr:
		if p, ok := r.unwrap(e); ok {
			return p
		}
	}
	return r.withChildren(expr)
}

func formOf(expr hclsyntax.Expression) form {
	switch expr.(type) {
	case *hclsyntax.ConditionalExpr, *hclsyntax.BinaryOpExpr, *hclsyntax.UnaryOpExpr, *hclsyntax.SplatExpr:
		return loose
	}
	return tight
}

func (r *rewriter) command() piece {
	outputs := "dependency." + r.Label + ".outputs"
	switch {
	case r.Output == "":
		r.failed = r.failed || r.Format != "json"
		return piece{outputs, allJSON}
	case r.Format == "raw":
		return piece{outputs + selector(r.Output), selection}
	}
	// The human form of a string is its JSON form.
	return piece{outputs + selector(r.Output), oneJSON}
}

func selector(name string) string {
	if hclsyntax.ValidIdentifier(name) {
		return "." + name
	}
	return "[" + quote(name) + "]"
}

// unwrap handles the call itself, and the functions around it that only decode or guard its result.
func (r *rewriter) unwrap(call *hclsyntax.FunctionCallExpr) (piece, bool) {
	if call == r.call {
		return r.command(), true
	}
	isGuard := call.Name == "try" && r.dropGuards && len(call.Args) == 2 && slices.Contains([]string{"null", `""`, "{}", `"{}"`}, r.text(call.Args[1].Range()))
	if len(call.Args) != 1 && !isGuard || r.hasComment(call.Range()) {
		return piece{}, false
	}
	switch inner := r.rewrite(call.Args[0]); {
	case call.Name == "jsondecode" && inner.form == allJSON:
		return piece{inner.text, allDecoded}, true
	case call.Name == "jsondecode" && inner.form == oneJSON:
		return piece{inner.text, selection}, true
	case isGuard && inner.form >= selection, (call.Name == "trimspace" || call.Name == "chomp") && inner.form > selection:
		return inner, true
	}
	return piece{}, false
}

func (r *rewriter) traverse(p piece, steps hcl.Traversal) piece {
	for i, step := range steps {
		name, _ := eval.StepName(steps, i)
		p = r.step(p, r.text(step.SourceRange()), name)
	}
	return p
}

// step adds one selection, written as text, to a piece.
func (r *rewriter) step(p piece, text, name string) piece {
	switch p.form {
	case allDecoded:
		return piece{p.text + text, entry}
	case entry:
		r.failed = r.failed || name != "value"
		return piece{p.text, selection}
	case loose:
		return piece{"(" + p.text + ")" + text, tight}
	case allJSON, oneJSON:
		r.failed = true
	}
	return piece{p.text + text, p.form}
}

// withChildren keeps an expression's own text, and rewrites the parts of it that hang on the call.
func (r *rewriter) withChildren(expr hclsyntax.Expression) piece {
	var edits []edit
	for _, child := range children(expr) {
		if !r.hangsOnCall(child) {
			continue
		}
		at, p := child.Range(), r.render(child)
		if formOf(expr) == loose && p.form == loose {
			p.text = "(" + p.text + ")"
		}
		edits = append(edits, edit{at.Start.Byte, at.End.Byte, p.text})
	}
	at := expr.Range()
	text, ok := splice(r.Content, at.Start.Byte, at.End.Byte, edits)
	r.failed = r.failed || !ok || len(text) > 4*len(r.Content)
	return piece{string(text), formOf(expr)}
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
