package tfeval

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"tglint/internal/eval"
	"tglint/internal/tfconfig"
	"tglint/parser"
)

// The arguments and blocks that Terraform reads itself, and passes to no provider or module.
var (
	resourceMetaArguments = []string{"count", "for_each", "depends_on", "provider", "lifecycle", "provisioner", "connection"}
	callMetaArguments     = []string{"count", "for_each", "depends_on", "providers", "source", "version", "lifecycle"}
	providerMetaArguments = []string{"alias", "for_each", "version"}

	provisionerMetaArguments = []string{"when", "on_failure", "connection"}
)

// body evaluates a block into an object. The nested blocks of each type become a list, as in a plan.
func (s *scope) body(block *parser.Block, metaArguments []string) eval.Value {
	arguments := eval.NewObjectBuilder(len(block.Attributes) + len(block.Blocks))
	s.addArguments(&arguments, block, func(name string) bool { return !slices.Contains(metaArguments, name) })
	return arguments.Object()
}

func (s *scope) addArguments(arguments *eval.ObjectBuilder, block *parser.Block, isWanted func(name string) bool) {
	for _, a := range block.Attributes {
		if isWanted(a.Name) {
			argument := s.attribute(a)
			arguments.Set(a.Name, argument)
			s.noteWholeStates(argument, a.Range)
		}
	}
	for _, nested := range block.Blocks {
		name := tfconfig.NestedType(nested)
		if !isWanted(name) {
			continue
		}
		blocks := s.nestedBlocks(nested)
		if earlier, isRepeated := arguments.Get(name); isRepeated {
			blocks = concatBlocks(earlier, blocks)
		}
		arguments.Set(name, blocks)
	}
}

func concatBlocks(earlier, later eval.Value) eval.Value {
	first, isFirstKnown := earlier.Elements()
	second, isSecondKnown := later.Elements()
	if !isFirstKnown || !isSecondKnown {
		return eval.Unknown(eval.ProvenanceOf(earlier, later)).Identified(earlier.Identity().Join(later.Identity()))
	}
	return eval.Tuple(append(first, second...))
}

// nestedBlocks returns a list of the block itself, or of those that a dynamic block makes.
func (s *scope) nestedBlocks(block *parser.Block) eval.Value {
	content := block.Block("content")
	if block.Type != "dynamic" || content == nil {
		return eval.Tuple([]eval.Value{s.body(block, nil)})
	}
	iterator := block.Label()
	if a := block.Attribute("iterator"); a != nil {
		iterator = cmp.Or(hcl.ExprAsKeyword(a.Expr), iterator)
	}
	var collection eval.Value
	ofCollection := s.readsOf(func() { collection = s.compute(block.Attribute("for_each")) })
	if collection.IsNull() || collection.Type().IsPrimitiveType() {
		message := fmt.Sprintf("for_each of the dynamic block %q must be a collection, not %s", block.Label(), collection.Describe())
		s.fail(Failure{Span: block.Attribute("for_each").Expr.Range(), Message: message, Provenance: collection.Provenance().Control()})
	}
	keys, values, isKnown := collection.Entries()
	if s.dynamicBlocks == nil {
		s = new(*s)
		s.dynamicBlocks = new(int)
	}
	if !isKnown || !s.mayNest(block.Attribute("for_each"), len(keys)) {
		inner := s.with(iterator, anyEntry(collection, cty.DynamicPseudoType))
		inner.mayNotExist, inner.isNeverEvaluated = true, true
		anyBlock := inner.body(content, nil)
		return eval.Unknown(eval.ProvenanceOf(collection, anyBlock)).Identified(collection.Identity().Join(anyBlock.Identity()))
	}
	blocks := make([]eval.Value, len(keys))
	for i := range blocks {
		entry := eval.Object(map[string]eval.Value{"key": keys[i], "value": values[i]})
		blocks[i] = s.instance(indexID(i), iterator, entry, ofCollection).body(content, nil)
	}
	return eval.Tuple(blocks).With(collection.OwnProvenance().Control())
}
