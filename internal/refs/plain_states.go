package refs

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/partial"
	"tglint/internal/source"
	"tglint/internal/tfeval"
)

// No unit evaluates a terraform_remote_state in a folder that only Terraform runs. Its address is taken as it is written.

// producersAsWritten returns the outputs that such a data source reads, or may read.
func (b *builder) producersAsWritten(s remoteState) value {
	argument := func(name string) eval.Value {
		if a := s.block.Attribute(name); a != nil {
			return s.module.writtenValue(a.Expr, maxLocalDepth)
		}
		return eval.Unknown(eval.Provenance{})
	}
	state := tfeval.NewBackend(argument("backend").PartialString(), argument("config"), func(string) diag.Span { return s.block.Header })
	if s.block.Attribute("workspace") != nil && argument("workspace").PartialString() != "default" {
		state.Key = partial.Unknown
	}
	if state.Type == "local" && partial.IsKnown(state.Key) {
		state.Key = source.Join(s.module.dir, state.Key)
	}
	if partial.IsKnown(state.Type) && partial.IsKnown(state.Key) && partial.IsKnown(state.Container) {
		if owners := b.unitsWithState(nil, state, mayBeSameState); len(owners) == 1 {
			return asValue(owners)
		}
	}
	isReader := func(o *outputs) bool { return o.code[0].path == s.module.dir }
	candidates := slices.Concat(b.unitsWithState(nil, state, mayEverBeSameState), b.plainRootModules())
	return value{&possibleOutputs{slices.DeleteFunc(candidates, isReader)}}
}

// maxLocalDepth bounds a chain of locals, which may be a cycle.
const maxLocalDepth = 4

// writtenValue returns the literal parts of a string or an object. All that a variable or a function gives is unknown.
func (m *module) writtenValue(expr hclsyntax.Expression, depth int) eval.Value {
	switch e := expr.(type) {
	case *hclsyntax.TemplateExpr:
		var text strings.Builder
		for _, part := range e.Parts {
			text.WriteString(m.writtenValue(part, depth).PartialString())
		}
		if text.Len() <= maxPathBytes {
			return eval.String(text.String())
		}
	case *hclsyntax.ObjectConsExpr:
		fields := map[string]eval.Value{}
		for _, item := range e.Items {
			if key, isLiteral := eval.LiteralKey(item.KeyExpr); isLiteral {
				fields[key] = m.writtenValue(item.ValueExpr, depth)
			}
		}
		return eval.Object(fields)
	case *hclsyntax.ScopeTraversalExpr:
		if len(e.Traversal) != 2 || e.Traversal.RootName() != "local" || depth == 0 {
			break
		}
		if name, _ := eval.StepName(e.Traversal, 1); m.Local(name) != nil {
			return m.writtenValue(m.Local(name).Expr, depth-1)
		}
	}
	return m.evaluate(expr)
}
