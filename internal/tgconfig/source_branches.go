package tgconfig

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/eval"
	"tglint/parser"
)

// maxBranches and maxBranchSteps bound the search. Past them, a part stays unknown.
const (
	maxBranches    = 8
	maxBranchSteps = 64
)

// sourceBranches lists what a source may be, where it depends on conditions that are not known.
func (v view) sourceBranches(written eval.Value, a *parser.Attribute) []eval.Value {
	i := slices.IndexFunc(v.layers, func(l *layer) bool { return l.doc.body.Block("terraform").Attribute("source") == a })
	if written.IsKnown() || a == nil || i < 0 {
		return []eval.Value{written}
	}
	// All has been evaluated once, so what a second time notes is dropped.
	facts, problems := *v.Unit, v.Problems
	defer func() { *v.Unit, v.Problems = facts, problems }()
	var branches []eval.Value
	v.ev.Collect(func() { branches = new(branchSearch).branches(&scope{layer: v.layers[i], place: inSource}, a.Expr) })
	if len(branches) < 2 || len(branches) > maxBranches {
		return []eval.Value{written}
	}
	return branches
}

type branchSearch struct{ steps int }

func (b *branchSearch) branches(s *scope, expr hclsyntax.Expression) []eval.Value {
	evaluate := func(expr hclsyntax.Expression) eval.Value {
		return s.ev.In(eval.Context{Scope: s, Reach: eval.Maybe}, expr)
	}
	value := evaluate(expr)
	if b.steps++; value.IsKnown() || b.steps > maxBranchSteps {
		return []eval.Value{value}
	}
	switch e := expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		return b.branches(s, e.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return b.branches(s, e.Wrapped)
	case *hclsyntax.TemplateExpr:
		return b.joined(s, e.Parts)
	case *hclsyntax.ConditionalExpr:
		switch holds, known := evaluate(e.Condition).AsBool(); {
		case !known:
			return append(b.branches(s, e.TrueResult), b.branches(s, e.FalseResult)...)
		case holds:
			return b.branches(s, e.TrueResult)
		}
		return b.branches(s, e.FalseResult)
	case *hclsyntax.ScopeTraversalExpr:
		if l, local := s.localBehind(e); local != nil {
			return b.branches(&scope{layer: l, place: inLocals}, local.Expr)
		}
	}
	return []eval.Value{value}
}

// joined lists each way in which the parts of a template may come out.
func (b *branchSearch) joined(s *scope, parts []hclsyntax.Expression) []eval.Value {
	texts := []eval.Value{eval.String("")}
	for _, part := range parts {
		var longer []eval.Value
		for _, piece := range b.branches(s, part) {
			for _, text := range texts {
				longer = append(longer, eval.String(text.PartialString()+piece.PartialString()).With(eval.ProvenanceOf(text, piece)))
			}
		}
		if texts = longer; len(texts) > maxBranches {
			return []eval.Value{eval.Unknown(eval.ProvenanceOf(texts...))}
		}
	}
	return texts
}

// localBehind finds what local.NAME or include.LABEL.locals.NAME stands for, or returns nil.
func (s *scope) localBehind(e *hclsyntax.ScopeTraversalExpr) (*layer, *parser.Attribute) {
	step := func(i int) string {
		name, _ := eval.StepName(e.Traversal, i)
		return name
	}
	root, steps := e.Traversal.RootName(), len(e.Traversal)
	if root == "local" && steps == 2 {
		return s.layer, s.doc.locals[step(1)]
	}
	for _, l := range s.layers {
		if root == "include" && steps == 4 && l.exposed && l.include.Label() == step(1) && step(2) == "locals" {
			return l, l.doc.locals[step(3)]
		}
	}
	return nil, nil
}
