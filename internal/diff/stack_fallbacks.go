package diff

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/tfconfig"
	"tglint/parser"
)

// describeFallback finds an input for which try or lookup now misses a value of the stack.
func (u *unitComparison) describeFallback(d *DroppedInput, before, after input) bool {
	call, isFallback := fallbackCall(after.given)
	if _, wasFallback := fallbackCall(before.given); !isFallback || wasFallback || u.After.PlacedAt.Filename == "" {
		return false
	}
	if eval.Compare(before.given, after.given) != eval.Different {
		return false
	}
	d.Kind, d.At, d.Source, d.WantedKey = FallsBack, u.After.PlacedAt, after.given.SetAt(), u.after.keyWantedBy(call)
	passed := u.after.evaluation.StackValues()
	withOldValue := slices.DeleteFunc(passed.PublicKeys(), func(key string) bool {
		value, _ := passed.Attribute(key)
		return !isSame(value, before.given)
	})
	if len(withOldValue) == 1 {
		d.Replacement = withOldValue[0]
	} else if d.WantedKey != "" {
		d.Replacement = diag.Nearest(d.WantedKey, passed.PublicKeys())
	}
	if value, isPassed := passed.Attribute(d.Replacement); isPassed && u.isOwnFile(value.SetAt().Filename) {
		d.At = value.SetAt()
	}
	return true
}

// fallbackCall returns the name of the try or lookup call that a value is written in, if there is one.
func fallbackCall(v eval.Value) (diag.Span, bool) {
	if steps := v.Trace(); len(steps) > 1 && (steps[1].Name == "try()" || steps[1].Name == "lookup()") {
		return steps[1].Span, true
	}
	return diag.Span{}, false
}

// keyWantedBy returns the key that a call first looks for, as in try(values.size, 20) or lookup(values, "size", 20), or "".
func (s *side) keyWantedBy(name diag.Span) (key string) {
	content, _ := s.Files.Read(name.Filename)
	body, fault := parser.Parse(name.Filename, content)
	if fault != nil {
		return ""
	}
	for a := range body.AllAttributes {
		_ = hclsyntax.VisitAll(a.Expr, func(node hclsyntax.Node) hcl.Diagnostics {
			if call, isCall := node.(*hclsyntax.FunctionCallExpr); isCall && call.NameRange == name && len(call.Args) > 1 {
				key = keyOfValues(call)
			}
			return nil
		})
	}
	return key
}

func keyOfValues(call *hclsyntax.FunctionCallExpr) (key string) {
	reference, isReference := tfconfig.Traversal(call.Args[0], unknownKey)
	switch {
	case !isReference || reference.RootName() != "values":
	case call.Name == "lookup" && len(reference) == 1:
		key, _ = constant(&parser.Attribute{Expr: call.Args[1]}).AsString()
	case call.Name == "try" && len(reference) == 2:
		key, _ = eval.StepName(reference, 1)
	}
	return key
}
