package tfconfig

import (
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tglint/internal/eval"
	"tglint/internal/partial"
	"tglint/internal/source"
	"tglint/parser"
)

// blockList gathers the blocks of one type, each once, with override files merged in.
type blockList[K comparable] struct {
	blocks []*parser.Block
	// files holds the file that first declares each.
	files     []*File
	positions map[K]int
}

func (l *blockList[K]) add(f *File, key K, block *parser.Block) {
	i, isDeclared := l.positions[key]
	switch {
	case !isDeclared:
		if l.positions == nil {
			l.positions = map[K]int{}
		}
		l.positions[key] = len(l.blocks)
		l.blocks, l.files = append(l.blocks, block), append(l.files, f)
	case f.IsOverride():
		l.blocks[i] = overridden(l.blocks[i], block)
	default:
		l.blocks[i], l.files[i] = block, f
	}
}

// overridden merges a block of an override file into its original. An argument replaces that of its name, and nested
// blocks replace all of their type. Only lifecycle is merged argument by argument.
func overridden(original, override *parser.Block) *parser.Block {
	merged := *original
	merged.Attributes = slices.DeleteFunc(slices.Clone(original.Attributes), func(a *parser.Attribute) bool { return override.Attribute(a.Name) != nil })
	merged.Attributes = append(merged.Attributes, override.Attributes...)
	merged.Blocks = slices.DeleteFunc(slices.Clone(original.Blocks), func(old *parser.Block) bool {
		return slices.ContainsFunc(override.Blocks, func(b *parser.Block) bool { return NestedType(b) == NestedType(old) })
	})
	for _, block := range override.Blocks {
		if old := original.Block("lifecycle"); old != nil && block.Type == "lifecycle" {
			block = overridden(old, block)
		}
		merged.Blocks = append(merged.Blocks, block)
	}
	return &merged
}

// NestedType returns the type of a nested block, or that of the blocks which a dynamic one makes.
func NestedType(block *parser.Block) string {
	if block.Type == "dynamic" {
		return block.Label()
	}
	return block.Type
}

// declarer gathers the blocks of a module's files.
type declarer struct {
	*Declarations
	variableBlocks, outputBlocks, callBlocks blockList[string]
	resourceBlocks                           blockList[ResourceAddress]
}

// declare takes files in the order of loading.
func declare(files []*File) *Declarations {
	d := declarer{Declarations: &Declarations{
		locals: map[string]*parser.Attribute{}, outputs: map[string]*Output{}, resources: map[ResourceAddress]*Resource{}, calls: map[string]*Call{},
	}}
	for _, f := range files {
		if f.DeclaresNames() {
			d.files = append(d.files, f)
		}
		for _, block := range f.Blocks {
			d.add(f, block)
		}
	}
	d.Locals = slices.DeleteFunc(d.Locals, func(a *parser.Attribute) bool { return d.locals[a.Name] != a })
	d.Variables = newVariables(d.variableBlocks.blocks, d.variableBlocks.files, jsonVariables(files))
	for _, block := range d.outputBlocks.blocks {
		output := &Output{block.Label(), isLiteral(block, "sensitive", cty.True), block}
		d.Outputs, d.outputs[output.Name] = append(d.Outputs, output), output
	}
	for _, block := range d.resourceBlocks.blocks {
		resource := &Resource{resourceAddress(block), block}
		d.Resources, d.resources[resource.Address] = append(d.Resources, resource), resource
	}
	for _, block := range d.callBlocks.blocks {
		call := &Call{Name: block.Label(), Block: block}
		d.Calls, d.calls[call.Name] = append(d.Calls, call), call
	}
	d.Declarations.variableBlocks, d.validated = d.variableBlocks.blocks, sync.OnceValue(d.validate)
	d.callFlow, d.behindOutputs = sync.OnceValue(d.findCallFlow), &source.Cache[string, map[string]bool]{}
	return d.Declarations
}

func (d *declarer) add(f *File, block *parser.Block) {
	if slices.ContainsFunc(block.Labels, func(label string) bool { return !partial.IsKnown(label) }) {
		return
	}
	switch block.Type {
	case "variable":
		d.variableBlocks.add(f, block.Label(), block)
	case "output":
		d.outputBlocks.add(f, block.Label(), block)
	case "module":
		d.callBlocks.add(f, block.Label(), block)
	case string(Managed), string(Data), string(Ephemeral):
		if len(block.Labels) == 2 {
			d.resourceBlocks.add(f, resourceAddress(block), block)
		}
	case "locals":
		for _, a := range block.Attributes {
			d.Locals, d.locals[a.Name] = append(d.Locals, a), a
		}
	case "moved":
		d.Moved = append(d.Moved, block)
	case "import":
		d.Imports = append(d.Imports, block)
	case "removed":
		d.Removed = append(d.Removed, block)
	}
}

func resourceAddress(block *parser.Block) ResourceAddress {
	return ResourceAddress{Mode(block.Type), block.Labels[0], block.Labels[1]}
}

func isLiteral(block *parser.Block, name string, want cty.Value) bool {
	if a := block.Attribute(name); a != nil {
		literal, ok := a.Expr.(*hclsyntax.LiteralValueExpr)
		return ok && literal.Val.Type() == cty.Bool && literal.Val.RawEquals(want)
	}
	return false
}

func literalText(block *parser.Block, name string) (text string) {
	if a := block.Attribute(name); a != nil {
		text, _ = eval.LiteralKey(a.Expr)
	}
	return text
}
