package tgconfig

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/diag"
	"tglint/internal/eval"
)

// generation splits the expressions of an autoinclude block as Terragrunt does when it generates the stack.
// What needs nothing of the unit is fixed then, in the stack's scope. The rest, and whatever fails, is left to the unit.
type generation struct {
	stack *layer
	parts []fixedPart
}

// fixedPart is an expression that the stack tries to evaluate. In the unit, a reference with partPrefix stands for it.
type fixedPart struct {
	expr   hclsyntax.Expression
	inCall bool
}

// partPrefix starts a name that no config can contain.
const partPrefix = "\x00"

var (
	unitVariables  = words("dependency feature include")
	stackVariables = words("local unit stack")
)

// splitter is a position within an expression that is being split.
type splitter struct {
	*generation
	// deferred are the variables that have no value at generation.
	deferred []string
	inCall   bool
}

func (g *generation) split(expr hclsyntax.Expression) hclsyntax.Expression {
	return splitter{generation: g, deferred: unitVariables}.whole(expr)
}

func (s splitter) isFixed(expr hclsyntax.Expression) bool {
	return !slices.ContainsFunc(expr.Variables(), func(reference hcl.Traversal) bool { return slices.Contains(s.deferred, reference.RootName()) })
}

func (s splitter) whole(expr hclsyntax.Expression) hclsyntax.Expression {
	if _, isLiteral := expr.(*hclsyntax.LiteralValueExpr); isLiteral || expr == nil {
		return expr
	}
	if !s.isFixed(expr) {
		return s.byOperand(expr)
	}
	s.parts = append(s.parts, fixedPart{expr, s.inCall})
	name := partPrefix + strconv.Itoa(len(s.parts)-1)
	return &hclsyntax.ScopeTraversalExpr{Traversal: hcl.Traversal{hcl.TraverseRoot{Name: name, SrcRange: expr.Range()}}, SrcRange: expr.Range()}
}

func (s splitter) each(exprs []hclsyntax.Expression) []hclsyntax.Expression {
	split := make([]hclsyntax.Expression, len(exprs))
	for i, expr := range exprs {
		split[i] = s.whole(expr)
	}
	return split
}

// byOperand returns a copy of an expression, with each operand split.
func (s splitter) byOperand(expr hclsyntax.Expression) hclsyntax.Expression {
	switch e := expr.(type) {
	case *hclsyntax.TemplateExpr:
		return edited(e, func(e *hclsyntax.TemplateExpr) { e.Parts = s.templateParts(e.Parts) })
	case *hclsyntax.TemplateWrapExpr:
		return edited(e, func(e *hclsyntax.TemplateWrapExpr) { e.Wrapped = s.whole(e.Wrapped) })
	case *hclsyntax.ParenthesesExpr:
		return edited(e, func(e *hclsyntax.ParenthesesExpr) { e.Expression = s.whole(e.Expression) })
	case *hclsyntax.FunctionCallExpr:
		s.inCall = true
		return edited(e, func(e *hclsyntax.FunctionCallExpr) { e.Args = s.each(e.Args) })
	case *hclsyntax.TupleConsExpr:
		return edited(e, func(e *hclsyntax.TupleConsExpr) { e.Exprs = s.each(e.Exprs) })
	case *hclsyntax.ObjectConsExpr:
		return edited(e, func(e *hclsyntax.ObjectConsExpr) { e.Items = s.items(e.Items) })
	case *hclsyntax.ConditionalExpr:
		return edited(e, func(e *hclsyntax.ConditionalExpr) {
			e.Condition, e.TrueResult, e.FalseResult = s.whole(e.Condition), s.whole(e.TrueResult), s.whole(e.FalseResult)
		})
	case *hclsyntax.BinaryOpExpr:
		return edited(e, func(e *hclsyntax.BinaryOpExpr) { e.LHS, e.RHS = s.whole(e.LHS), s.whole(e.RHS) })
	case *hclsyntax.UnaryOpExpr:
		return edited(e, func(e *hclsyntax.UnaryOpExpr) { e.Val = s.whole(e.Val) })
	case *hclsyntax.IndexExpr:
		return edited(e, func(e *hclsyntax.IndexExpr) { e.Collection, e.Key = s.whole(e.Collection), s.whole(e.Key) })
	case *hclsyntax.RelativeTraversalExpr:
		return edited(e, func(e *hclsyntax.RelativeTraversalExpr) { e.Source = s.whole(e.Source) })
	case *hclsyntax.SplatExpr:
		return edited(e, func(e *hclsyntax.SplatExpr) { e.Source = s.whole(e.Source) })
	case *hclsyntax.ForExpr:
		s.deferred = slices.Concat(s.deferred, []string{e.KeyVar, e.ValVar})
		return edited(e, func(e *hclsyntax.ForExpr) {
			e.CollExpr, e.KeyExpr, e.ValExpr, e.CondExpr = s.whole(e.CollExpr), s.whole(e.KeyExpr), s.whole(e.ValExpr), s.whole(e.CondExpr)
		})
	}
	return expr
}

// edited changes a copy, since units share the syntax of their stack.
func edited[T any](node *T, edit func(*T)) *T {
	clone := *node
	edit(&clone)
	return &clone
}

func (s splitter) items(items []hclsyntax.ObjectConsItem) []hclsyntax.ObjectConsItem {
	items = slices.Clone(items)
	for i, item := range items {
		items[i].ValueExpr = s.whole(item.ValueExpr)
		if key, isKey := item.KeyExpr.(*hclsyntax.ObjectConsKeyExpr); isKey {
			if _, isBare := key.Wrapped.(*hclsyntax.ScopeTraversalExpr); !isBare {
				items[i].KeyExpr = &hclsyntax.ObjectConsKeyExpr{Wrapped: s.whole(key.Wrapped), ForceNonLiteral: true}
			}
		}
	}
	return items
}

// templateParts leaves a directive that needs the unit as it stands.
func (s splitter) templateParts(parts []hclsyntax.Expression) []hclsyntax.Expression {
	parts = slices.Clone(parts)
	for i, part := range parts {
		if !isDirective(part) || s.isFixed(part) {
			parts[i] = s.whole(part)
		}
	}
	return parts
}

// isDirective reports whether a part of a template is a %{for} or an %{if}, which starts before its condition does.
func isDirective(part hclsyntax.Expression) bool {
	if e, isConditional := part.(*hclsyntax.ConditionalExpr); isConditional {
		_, hasBody := e.TrueResult.(*hclsyntax.TemplateExpr)
		return hasBody && e.SrcRange.Start.Byte+len("%{if") <= e.Condition.Range().Start.Byte
	}
	_, isLoop := part.(*hclsyntax.TemplateJoinExpr)
	return isLoop
}

// generatedVariable resolves a reference in an autoinclude block, unless it is one for the unit.
func (s *scope) generatedVariable(reference hcl.Traversal) (value eval.Value, used int, ok bool) {
	if number, isPart := strings.CutPrefix(reference.RootName(), partPrefix); isPart {
		i, _ := strconv.Atoi(number)
		return s.fix(s.generation.parts[i]), 1, true
	}
	if !slices.Contains(stackVariables, reference.RootName()) {
		return eval.Value{}, 0, false
	}
	value, used = s.generation.scope().Variable(s.ev, reference)
	return value, used, true
}

func (g *generation) scope() *scope { return &scope{layer: g.stack, place: inStack} }

// fix evaluates a part in the stack's scope. If it fails there, only its operands are fixed.
func (s *scope) fix(part fixedPart) (v eval.Value) {
	u, at := s.Unit, part.expr.Range()
	files, commands := len(u.Files), len(u.Commands)
	problems := s.ev.Collect(func() { v = s.ev.In(eval.Context{Scope: s.generation.scope(), Reach: s.ev.Reach}, part.expr) })

	isInPart := func(read *ReadSite) bool { return read.Span.Overlaps(at) }
	commandFails := slices.ContainsFunc(u.Commands[commands:], func(c *Command) bool { return isInPart(&c.ReadSite) && c.Fails && c.Guard == nil })
	reference, isReference := part.expr.(*hclsyntax.ScopeTraversalExpr)
	// A reference that fails stops generation, but as an argument it is kept, and `values` then means the unit's.
	isKept := !isReference || part.inCall && reference.Traversal.RootName() == "values"
	if !isKept || !commandFails && !slices.ContainsFunc(problems, failsAtGeneration) {
		s.ev.Note(problems...)
		return v
	}
	u.Files = append(u.Files[:files], slices.DeleteFunc(u.Files[files:], func(f *FileRead) bool { return isInPart(&f.ReadSite) })...)
	u.Commands = append(u.Commands[:commands], slices.DeleteFunc(u.Commands[commands:], func(c *Command) bool { return isInPart(&c.ReadSite) })...)
	rest := splitter{s.generation, unitVariables, part.inCall}.byOperand(part.expr)
	return s.ev.In(eval.Context{Scope: s, Reach: s.ev.Reach, Guard: s.ev.Guard}, rest)
}

// A variable that is unset here is taken to be set wherever the stack is generated.
func failsAtGeneration(p eval.Problem) bool {
	return p.Fails() && (p.Kind == eval.Invalid || p.Reason == diag.MissingFile)
}
