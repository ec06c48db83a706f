package diff

import (
	"slices"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/tfconfig"
	"tglint/parser"
)

// references holds the places at which the root module reads each variable.
func (s *side) references() map[string][]diag.Span {
	if s.variableReads != nil || s.plan.root() == nil {
		return s.variableReads
	}
	s.variableReads = map[string][]diag.Span{}
	note := func(a *parser.Attribute) {
		for _, reference := range a.Expr.Variables() {
			if name, isNamed := eval.StepName(reference, 1); isNamed && reference.RootName() == "var" {
				s.variableReads[name] = append(s.variableReads[name], reference.SourceRange())
			}
		}
	}
	for _, f := range s.plan.root().Files {
		for _, block := range f.Blocks {
			if block.Type != "variable" {
				for a := range block.AllAttributes {
					note(a)
				}
			}
		}
	}
	return s.variableReads
}

// variablesBehind names the variables of the root module that stand on the lines which a traced value comes from.
func (s *side) variablesBehind(value eval.Value) (names []string) {
	causes := value.Causes()
	for name, spans := range s.references() {
		if slices.ContainsFunc(spans, func(at diag.Span) bool { return covers(causes, at) }) {
			names = append(names, name)
		}
	}
	return names
}

func variableBlocks(m *tfconfig.Module) (blocks []*parser.Block) {
	for _, f := range m.Files {
		for _, block := range f.Blocks {
			if block.Type == "variable" {
				blocks = append(blocks, block)
			}
		}
	}
	return blocks
}

func (s *side) description(variable string) string {
	for _, block := range variableBlocks(s.plan.root()) {
		if block.Label() == variable {
			text, _ := constant(block.Attribute("description")).AsString()
			return text
		}
	}
	return ""
}
