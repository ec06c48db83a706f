package parser

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// mover copies syntax from the start of one line to that of another, in another file.
type mover struct {
	filename string
	from, to hcl.Pos
	// isStuck is set once it meets a kind of syntax that it cannot copy, such as a splat.
	isStuck bool
}

func (m *mover) move(ranges ...*hcl.Range) {
	lines, bytes := m.to.Line-m.from.Line, m.to.Byte-m.from.Byte
	for _, r := range ranges {
		if r.Filename != "" {
			r.Filename = m.filename
			r.Start.Line, r.Start.Byte, r.End.Line, r.End.Byte = r.Start.Line+lines, r.Start.Byte+bytes, r.End.Line+lines, r.End.Byte+bytes
		}
	}
}

func each[T any](items []T, copyOf func(T) T) []T {
	if len(items) == 0 {
		return items
	}
	copies := make([]T, len(items))
	for i, item := range items {
		copies[i] = copyOf(item)
	}
	return copies
}

func (m *mover) block(original *Block) *Block {
	b := *original
	m.move(&b.Header, &b.Range)
	b.Attributes, b.Blocks = each(b.Attributes, m.attribute), each(b.Blocks, m.block)
	return &b
}

func (m *mover) attribute(original *Attribute) *Attribute {
	a := *original
	m.move(&a.NameRange, &a.Range)
	a.Expr = m.expression(a.Expr)
	return &a
}

func (m *mover) expression(original hclsyntax.Expression) hclsyntax.Expression {
	switch original := original.(type) {
	case nil:
		return nil
	case *hclsyntax.LiteralValueExpr:
		e := *original
		m.move(&e.SrcRange)
		return &e
	case *hclsyntax.TemplateExpr:
		e := *original
		m.move(&e.SrcRange)
		e.Parts = each(e.Parts, m.expression)
		return &e
	case *hclsyntax.TemplateWrapExpr:
		e := *original
		m.move(&e.SrcRange)
		e.Wrapped = m.expression(e.Wrapped)
		return &e
	case *hclsyntax.ScopeTraversalExpr:
		e := *original
		m.move(&e.SrcRange)
		e.Traversal = each(e.Traversal, m.step)
		return &e
	case *hclsyntax.RelativeTraversalExpr:
		e := *original
		m.move(&e.SrcRange)
		e.Source, e.Traversal = m.expression(e.Source), each(e.Traversal, m.step)
		return &e
	case *hclsyntax.IndexExpr:
		e := *original
		m.move(&e.SrcRange, &e.OpenRange, &e.BracketRange)
		e.Collection, e.Key = m.expression(e.Collection), m.expression(e.Key)
		return &e
	case *hclsyntax.FunctionCallExpr:
		e := *original
		m.move(&e.NameRange, &e.OpenParenRange, &e.CloseParenRange)
		e.Args = each(e.Args, m.expression)
		return &e
	case *hclsyntax.TupleConsExpr:
		e := *original
		m.move(&e.SrcRange, &e.OpenRange)
		e.Exprs = each(e.Exprs, m.expression)
		return &e
	case *hclsyntax.ObjectConsExpr:
		e := *original
		m.move(&e.SrcRange, &e.OpenRange)
		e.Items = each(e.Items, m.item)
		return &e
	case *hclsyntax.ObjectConsKeyExpr:
		e := *original
		e.Wrapped = m.expression(e.Wrapped)
		return &e
	case *hclsyntax.ConditionalExpr:
		e := *original
		m.move(&e.SrcRange)
		e.Condition, e.TrueResult, e.FalseResult = m.expression(e.Condition), m.expression(e.TrueResult), m.expression(e.FalseResult)
		return &e
	case *hclsyntax.BinaryOpExpr:
		e := *original
		m.move(&e.SrcRange)
		e.LHS, e.RHS = m.expression(e.LHS), m.expression(e.RHS)
		return &e
	case *hclsyntax.ForExpr:
		e := *original
		m.move(&e.SrcRange, &e.OpenRange, &e.CloseRange)
		e.CollExpr, e.KeyExpr, e.ValExpr, e.CondExpr = m.expression(e.CollExpr), m.expression(e.KeyExpr), m.expression(e.ValExpr), m.expression(e.CondExpr)
		return &e
	}
	m.isStuck = true
	return nil
}

func (m *mover) item(item hclsyntax.ObjectConsItem) hclsyntax.ObjectConsItem {
	return hclsyntax.ObjectConsItem{KeyExpr: m.expression(item.KeyExpr), ValueExpr: m.expression(item.ValueExpr)}
}

func (m *mover) step(step hcl.Traverser) hcl.Traverser {
	switch step := step.(type) {
	case hcl.TraverseRoot:
		m.move(&step.SrcRange)
		return step
	case hcl.TraverseAttr:
		m.move(&step.SrcRange)
		return step
	case hcl.TraverseIndex:
		m.move(&step.SrcRange)
		return step
	}
	m.isStuck = true
	return nil
}
