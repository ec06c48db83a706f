package fix

import (
	"fmt"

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
	// moved holds the locals that depend on the call, and inlined those written out so far.
	moved, inlined map[string]bool
	// uses are the reads of outputs written so far, and mocked the mocks that they will find.
	uses    []use
	mocked  *mock
	refusal error
	steps   int
}

func (r *rewriter) refuse(format string, subjects ...any) {
	if r.refusal == nil {
		r.refusal = fmt.Errorf(format, subjects...)
	}
}

// form says what a piece of new text stands for, while the old expression is only partly taken apart.
type form uint8

const (
	// loose text needs parentheses as an operand; tight text does not.
	loose form = iota
	tight
	// decoded is an output, or a part of one, where the old text had decoded JSON.
	decoded
	// rawText and oneJSON are what the command prints for one output, and allJSON for all.
	rawText
	oneJSON
	allJSON
	// allDecoded is allJSON decoded, and entry one of its members, whose value is yet to be taken.
	allDecoded
	entry
)

type piece struct {
	text      string
	form      form
	selection selection
}

// maxSteps gives up where locals that use each other many times over would multiply the text.
const maxSteps = 2_000

// render returns an expression with the value and type that the old one has once the producer is applied.
func (r *rewriter) render(expr hclsyntax.Expression, at position) piece {
	return r.finish(r.rewrite(expr, at), at, "")
}

// finish closes a piece. The fallback is that of a try directly around it, if a mock can hold it.
func (r *rewriter) finish(p piece, at position, fallback string) piece {
	switch p.form {
	case loose, tight:
		return p
	case decoded:
		r.uses = append(r.uses, use{selection: p.selection, fallback: fallback})
		if at == typeMatters && !p.selection.hasJSONType() {
			p.text = throughJSON(p.text)
		}
	case rawText:
		r.uses = append(r.uses, use{selection: p.selection, fallback: fallback, isRaw: true})
		p.text = p.selection.asRawText(p.text, at)
	case oneJSON:
		r.uses = append(r.uses, use{selection: p.selection})
		p.text = "jsonencode(" + p.text + ")"
	default:
		r.refuse("the config keeps the command's `type` and `sensitive` members, which a dependency lacks")
	}
	return piece{text: p.text, form: tight}
}

func (r *rewriter) rewrite(expr hclsyntax.Expression, at position) piece {
	if r.steps++; r.steps > maxSteps {
		r.refuse("writing the locals out would multiply the text")
	}
	if r.refusal != nil || !r.dependsOnCall(expr) {
		return piece{text: r.text(expr.Range()), form: formOf(expr)}
	}
	switch e := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		r.inlined[localName(e)] = true
		return r.traverse(r.locals[localName(e)].Expr, e.Traversal[2:], at)
	case *hclsyntax.RelativeTraversalExpr:
		return r.traverse(e.Source, e.Traversal, at)
	case *hclsyntax.IndexExpr:
		if !r.hasComment(e.BracketRange) {
			return r.step(r.rewrite(e.Collection, typeMatters), "["+r.render(e.Key, passedOn).text+"]", r.keyOf(e.Key))
		}
	case *hclsyntax.ForExpr:
		if p, ok := r.loopOverOutputs(e, at); ok {
			return p
		}
	case *hclsyntax.FunctionCallExpr:
		if p, ok := r.unwrap(e, at); ok {
			return p
		}
	}
	return r.withChildren(expr, at)
}

func formOf(expr hclsyntax.Expression) form {
	switch expr.(type) {
	case *hclsyntax.ConditionalExpr, *hclsyntax.BinaryOpExpr, *hclsyntax.UnaryOpExpr, *hclsyntax.SplatExpr:
		return loose
	}
	return tight
}

func (r *rewriter) command() piece {
	p := piece{"dependency." + r.Label + ".outputs", allJSON, selection{values: r.Outputs, exists: true}}
	if r.Output == "" {
		return p
	}
	p.text, p.selection = p.text+selector(r.Output), p.selection.narrowed(namedKey(r.Output))
	if p.form = oneJSON; r.Format == "raw" {
		p.form = rawText
	}
	return p
}

// unwrap handles the call itself, and the functions around it that only decode or guard its result.
func (r *rewriter) unwrap(call *hclsyntax.FunctionCallExpr, at position) (piece, bool) {
	switch {
	case call == r.call:
		return r.command(), true
	case call.ExpandFinal || r.hasComment(call.Range()):
		return piece{}, false
	case call.Name == "try" && len(call.Args) == 2 && !r.dependsOnCall(call.Args[1]):
		return r.guard(call, at), true
	case len(call.Args) != 1 || call.Name != "jsondecode" && call.Name != "trimspace" && call.Name != "chomp":
		return piece{}, false
	}
	inner, argument := r.rewrite(call.Args[0], passedOn), trimmed
	switch {
	case inner.form != allJSON && inner.form != oneJSON:
		if call.Name == "jsondecode" {
			argument = passedOn
		}
		return r.withArgument(call, r.finish(inner, argument, "").text), true
	case call.Name == "jsondecode" && inner.form == allJSON:
		inner.form = allDecoded
	case call.Name == "jsondecode":
		inner.form = decoded
	}
	return inner, true
}

// guard rewrites try(read, fallback). It stays unless the read surely works, both on the outputs and on the mocks.
func (r *rewriter) guard(try *hclsyntax.FunctionCallExpr, at position) piece {
	inner := r.rewrite(try.Args[0], at)
	if inner.form == allJSON || inner.form == allDecoded {
		return inner // Asking for all outputs works with or without state.
	}
	read := r.finish(inner, at, r.mockable(try.Args[1]))
	isCovered := !r.WorksUnapplied || r.mocked.holds(inner.selection.keys)
	if (inner.form == decoded || inner.form == rawText && inner.selection.isPrimitive()) && inner.selection.exists && isCovered {
		return read
	}
	return r.withArgument(try, read.text)
}

func (r *rewriter) withArgument(call *hclsyntax.FunctionCallExpr, text string) piece {
	at := call.Args[0].Range()
	return r.spliced(call, []edit{{at.Start.Byte, at.End.Byte, text}})
}

func (r *rewriter) traverse(source hclsyntax.Expression, steps hcl.Traversal, at position) piece {
	if len(steps) > 0 {
		at = typeMatters
	}
	p := r.rewrite(source, at)
	for i, step := range steps {
		key := key{}
		if name, named := eval.StepName(steps, i); named {
			key = namedKey(name)
		}
		p = r.step(p, r.text(step.SourceRange()), key)
	}
	return p
}

// step adds one selection, written as text, to a piece.
func (r *rewriter) step(p piece, text string, by key) piece {
	switch p.form {
	case allDecoded:
		return piece{p.text + text, entry, p.selection.narrowed(by)}
	case entry:
		if by.name != "value" {
			return r.finish(p, typeMatters, "")
		}
		return piece{p.text, decoded, p.selection}
	case decoded:
		if p.selection.mayBeSet() && !by.isName() {
			p.text, p.selection.isConverted = throughJSON(p.text), true
		}
		return piece{p.text + text, decoded, p.selection.narrowed(by)}
	case loose:
		return piece{text: "(" + p.text + ")" + text, form: tight}
	}
	return piece{text: r.finish(p, typeMatters, "").text + text, form: tight}
}

// loopOverOutputs rewrites a loop over all outputs that takes only the value of each.
func (r *rewriter) loopOverOutputs(loop *hclsyntax.ForExpr, at position) (piece, bool) {
	uses := len(r.uses)
	outputs := r.rewrite(loop.CollExpr, typeMatters)
	if r.uses = r.uses[:uses]; outputs.form != allDecoded {
		return piece{}, false
	}
	r.uses = append(r.uses, use{})
	collection := loop.CollExpr.Range()
	edits := []edit{{collection.Start.Byte, collection.End.Byte, throughJSON(outputs.text)}}
	for _, part := range children(loop)[1:] {
		if r.dependsOnCall(part) {
			return r.finish(outputs, at, ""), true
		}
		for _, reference := range part.Variables() {
			if member, _ := eval.StepName(reference, 1); reference.RootName() == loop.ValVar && member != "value" {
				return r.finish(outputs, at, ""), true
			} else if reference.RootName() == loop.ValVar {
				edits = append(edits, edit{reference[1].SourceRange().Start.Byte, reference[1].SourceRange().End.Byte, ""})
			}
		}
	}
	return r.spliced(loop, edits), true
}

// withChildren keeps an expression's own text, and rewrites the parts of it that depend on the call.
func (r *rewriter) withChildren(expr hclsyntax.Expression, at position) piece {
	var edits []edit
	for _, child := range children(expr) {
		if !r.dependsOnCall(child) {
			continue
		}
		p := r.render(child, positionOf(child, expr, at))
		if formOf(expr) == loose && p.form == loose {
			p.text = "(" + p.text + ")"
		}
		edits = append(edits, edit{child.Range().Start.Byte, child.Range().End.Byte, p.text})
	}
	return r.spliced(expr, edits)
}

func (r *rewriter) spliced(expr hclsyntax.Expression, edits []edit) piece {
	text, ok := splice(r.Content, expr.Range().Start.Byte, expr.Range().End.Byte, edits)
	if !ok || len(text) > 4*len(r.Content) {
		r.refuse("%w", errLayout)
	}
	return piece{text: string(text), form: formOf(expr)}
}
