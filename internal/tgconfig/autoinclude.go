package tgconfig

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tglint/internal/diag"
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
	path := source.Child(c.dir, terragrunt.AutoIncludeFile)
	auto := &config{run: c.run, kind: c.kind, dir: c.dir, caller: c.caller, via: c.via, beneath: c}
	p, _ := c.placementOf(c.dir)
	switch block := p.block.Block("autoinclude"); {
	case block != nil && p.block.Type == "unit":
		doc := &document{path: p.file, body: block}
		doc.countAttributes()
		auto.own = auto.newLayer(doc, path)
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
	switch e := inputs.(type) {
	case *hclsyntax.ObjectConsExpr:
		return edited(e, func(e *hclsyntax.ObjectConsExpr) { e.Items = c.withoutReplacedItems(e.Items) })
	case *hclsyntax.FunctionCallExpr:
		if e.Name == "merge" {
			return edited(e, func(e *hclsyntax.FunctionCallExpr) {
				e.Args = slices.Clone(e.Args)
				for i, arg := range e.Args {
					e.Args[i] = c.withoutReplacedInputs(arg)
				}
			})
		}
	}
	return inputs
}

func (c *config) withoutReplacedItems(items []hclsyntax.ObjectConsItem) []hclsyntax.ObjectConsItem {
	replaced := c.auto.wholeView(&scope{layer: c.auto.own, place: atRunTime}).inputs()
	_, hasValues := c.givenValues()
	items = slices.Clone(items)
	for i, item := range items {
		name, _ := eval.LiteralKey(item.KeyExpr)
		// With no values at all it is the variable that is missing, which is not forgiven.
		if _, isReplaced := replaced.Attribute(name); isReplaced && (hasValues || !mentions(item.ValueExpr, "values")) {
			items[i].ValueExpr = notTaken(item.ValueExpr)
		}
	}
	return items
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

// checkAutoInclude reports what is wrong with an autoinclude in this unit, whatever its stack makes of it.
// A release that only the unit's own constraint names is not known to the stack.
func (c *config) checkAutoInclude(isPinned bool) {
	switch {
	case c.auto == nil:
	case c.Unit.Version.Has(terragrunt.StackDependencies):
		c.checkGenerateNamesOfAutoInclude()
	case !isPinned && c.auto.own.generation != nil:
		c.lacksAutoInclude(c.auto.own.doc.body)
	}
}

// An autoinclude is merged shallowly, and such a merge refuses two generate blocks of one name.
func (c *config) checkGenerateNamesOfAutoInclude() {
	for block := range c.auto.own.doc.blocks("generate") {
		for _, l := range c.layers {
			for other := range l.doc.blocks("generate") {
				if other.Label() == block.Label() && l.strategy != "deep" && l.strategy != "no_merge" && c.Unit.Excluded == nil {
					c.fault(Fault{
						Kind: Invalid, Span: block.Header, Subject: "generate " + block.Label(),
						Detail:  fmt.Sprintf("the unit has a generate block named %q too, and an autoinclude cannot replace one", block.Label()),
						Related: []diag.Label{{Span: other.Header, Message: "the unit's"}},
					})
				}
			}
		}
	}
}
