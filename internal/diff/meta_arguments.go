package diff

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/eval"
	"tglint/internal/tfconfig"
	"tglint/parser"
)

// compareMetaArguments takes the resource's block and the calls around it, each of them once.
func (u *unitComparison) compareMetaArguments(c instanceChange, isDone map[string]bool) {
	old := patternOf(c.before.Address)
	for outer := 0; outer < min(len(old), len(c.at)); outer++ {
		address := c.at[:len(c.at)-outer]
		before, after := u.before.plan.block(old[:len(old)-outer]), u.after.plan.block(address)
		if before == after || before == nil || after == nil {
			continue
		}
		if name := address.withAnyKeys().String(); !isDone[name] {
			isDone[name] = true
			u.add(Setting, name, metaArguments(before), metaArguments(after))
		}
	}
}

// metaArguments holds what a resource or a module block tells Terraform itself, where that can change a plan.
func metaArguments(block *parser.Block) eval.Value {
	arguments := values{}
	lifecycle := block.Block("lifecycle")
	for _, a := range []*parser.Attribute{
		block.Attribute("provider"), block.Attribute("providers"), lifecycle.Attribute("ignore_changes"), lifecycle.Attribute("replace_triggered_by"),
	} {
		if a != nil {
			arguments[a.Name] = writtenAt(eval.String(strings.Join(referencesIn(a.Expr), ", ")), a)
		}
	}
	for _, name := range []string{"prevent_destroy", "create_before_destroy"} {
		if isSet, _ := constant(lifecycle.Attribute(name)).AsBool(); isSet {
			arguments[name] = writtenAt(eval.Bool(true), lifecycle.Attribute(name))
		}
	}
	return eval.Object(arguments)
}

// referencesIn writes the references in a meta-argument. Old code and JSON put them in quotes.
func referencesIn(expr hclsyntax.Expression) (references []string) {
	switch e := expr.(type) {
	case *hclsyntax.TupleConsExpr:
		for _, element := range e.Exprs {
			references = append(references, referencesIn(element)...)
		}
	case *hclsyntax.ObjectConsExpr:
		for _, item := range e.Items {
			references = append(references, strings.Join(append(referencesIn(item.KeyExpr), referencesIn(item.ValueExpr)...), " = "))
		}
	case *hclsyntax.ObjectConsKeyExpr:
		return referencesIn(e.Wrapped)
	case *hclsyntax.TemplateExpr:
		if e.IsStringLiteral() {
			return referencesIn(e.Parts[0])
		}
	default:
		if steps, isReference := tfconfig.Traversal(expr, unknownKey); isReference {
			return []string{referenceText(steps)}
		}
	}
	return references
}

// withoutIgnored drops what ignore_changes keeps out of an update.
func withoutIgnored(differences []Difference, block *parser.Block) []Difference {
	a := block.Block("lifecycle").Attribute("ignore_changes")
	if a == nil {
		return differences
	}
	ignored := referencesIn(a.Expr)
	return slices.DeleteFunc(differences, func(d Difference) bool {
		return slices.ContainsFunc(ignored, func(path string) bool {
			rest, isWithin := strings.CutPrefix(d.Path, "."+path)
			return path == "all" || isWithin && (rest == "" || rest[0] == '.' || rest[0] == '[')
		})
	})
}

// referenceText writes a reference as the path of a Difference is written.
func referenceText(steps hcl.Traversal) string {
	var text strings.Builder
	text.WriteString(steps.RootName())
	for i := 1; i < len(steps); i++ {
		if name, isNamed := eval.StepName(steps, i); isNamed {
			text.WriteString(eval.KeySuffix(name))
		} else {
			text.WriteString(tfconfig.KeyAt(steps, i).String())
		}
	}
	return text.String()
}
