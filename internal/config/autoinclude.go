package config

import (
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tglint/internal/eval"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
)

// addAutoInclude lays the autoinclude block of the unit's stack, or the file generated from it, over a config.
// It is a config of its own: it has its own includes, and sees none of the unit's blocks.
func (c *config) addAutoInclude() {
	if !c.Unit.Version.Has(terragrunt.StackDependenciesExperiment) {
		return
	}
	path := filepath.Join(c.dir, terragrunt.AutoIncludeFile)
	auto := &config{run: c.run, kind: c.kind, dir: c.dir, caller: c.caller, via: c.via, beneath: c}
	p, _ := c.placementOf(c.dir)
	switch block := p.block.Block("autoinclude"); {
	case block != nil && p.block.Type == "unit":
		auto.own = auto.newLayer(&document{path: p.file, body: block}, path)
		auto.own.generation = &generation{stack: c.stackAt(p.stack).own}
	case c.fs.Has(c.dir, terragrunt.AutoIncludeFile) == source.File:
		auto.own = auto.newLayer(c.sharedDocument(c.fs.Target(path)), path)
	default:
		return
	}
	auto.addIncludes()
	c.auto = auto
}

// withoutReplacedInputs turns each of the unit's inputs that its autoinclude replaces into a branch not taken.
// Terragrunt evaluates it, but forgives it an attribute that is not there.
func (c *config) withoutReplacedInputs(inputs hclsyntax.Expression) hclsyntax.Expression {
	object, isObject := inputs.(*hclsyntax.ObjectConsExpr)
	if !isObject {
		return inputs
	}
	replaced := c.auto.wholeView(&scope{layer: c.auto.own, place: atRunTime}).inputs()
	_, hasValues := c.givenValues()
	rewritten := *object
	rewritten.Items = slices.Clone(object.Items)
	for i, item := range object.Items {
		name, _ := eval.LiteralKey(item.KeyExpr)
		// With no values at all it is the variable that is missing, which is not forgiven.
		if _, isReplaced := replaced.Attribute(name); isReplaced && (hasValues || !mentions(item.ValueExpr, "values")) {
			rewritten.Items[i].ValueExpr = notTaken(item.ValueExpr)
		}
	}
	return &rewritten
}

func notTaken(expr hclsyntax.Expression) hclsyntax.Expression {
	at := expr.Range()
	return &hclsyntax.ConditionalExpr{
		Condition:   &hclsyntax.LiteralValueExpr{Val: cty.False, SrcRange: at},
		TrueResult:  expr,
		FalseResult: &hclsyntax.LiteralValueExpr{Val: cty.NullVal(cty.DynamicPseudoType), SrcRange: at},
		SrcRange:    at,
	}
}

// replacedDependencies lists the unit's own blocks that its autoinclude replaces.
func (c *config) replacedDependencies() (replaced []*Dependency) {
	if c.auto == nil {
		return nil
	}
	for _, d := range c.own.ownDependencies().list {
		if c.auto.mergedDependencies().byLabel[d.Label] != nil {
			replaced = append(replaced, d)
		}
	}
	return replaced
}
