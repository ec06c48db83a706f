package tfconfig

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/partial"
	"tglint/internal/terragrunt"
	"tglint/parser"
)

// position says where an expression stands, and so what it may refer to.
type position struct {
	// title is that of the block at the top level.
	title string
	// owner is the address that depends on what the expression refers to, or "". metaOwner takes its place in count,
	// for_each and depends_on of a module call, whose other arguments each have their own dependencies.
	owner, metaOwner           string
	hasCount, hasEach, hasSelf bool
	// mayHaveNoInstance is set in a block with count, for_each or enabled.
	mayHaveNoInstance    bool
	inDestroyProvisioner bool
	// bound lists the variables of for expressions and the iterators of dynamic blocks, the innermost last.
	bound []string
	// check is the enclosing check block, or nil.
	check *parser.Block
	// provider is the address of the enclosing provider configuration, or "".
	provider string
	// isConditional is set where Terraform may not evaluate the expression, and isCaught within try or can.
	isConditional, isCaught bool
}

func (at position) binding(names ...string) position {
	at.bound = append(slices.Clip(at.bound), names...)
	return at
}

func (v *validator) checkTopBlock(block *parser.Block, at position) {
	schema := fileSchema.blocks[block.Type]
	if schema == nil {
		help := v.suggest(block.Type, slices.Collect(maps.Keys(fileSchema.blocks)), "")
		if fileSchema.blocks["terraform"].blocks[block.Type] != nil {
			help = "move it into a terraform block"
		}
		v.add(Error{Span: block.Header, Key: block.Type, Message: "Terraform has no " + block.Type + " block at the top level of a file", Help: help})
		return
	}
	at.title = title(block)
	if schema.arguments["for_each"].kind == metaExpression {
		at.hasCount, at.hasEach = block.Attribute("count") != nil, block.Attribute("for_each") != nil
		at.mayHaveNoInstance = Repetition(block) != nil
	}
	for _, label := range block.Labels {
		if !hclsyntax.ValidIdentifier(label) {
			v.add(Error{
				Span: block.Header, Key: at.title, Message: fmt.Sprintf("%q is not a valid name for a %s block", label, block.Type),
				Help: "start with a letter or an underscore, and use only letters, digits, underscores and dashes",
			})
		}
	}
	v.checkBlock(block, schema, at)
}

func (v *validator) checkLabels(block *parser.Block, schema *blockSchema) {
	if len(block.Labels) == len(schema.labels) || schema == providerDefinedBlock {
		return
	}
	want := title(&parser.Block{Type: block.Type, Labels: schema.labels})
	v.add(Error{Span: block.Header, Key: title(block) + " labels", Message: title(block) + " has the wrong number of labels", Help: "write " + want + " { ... }"})
}

func (v *validator) checkBlock(block *parser.Block, schema *blockSchema, at position) {
	v.checkLabels(block, schema)
	if schema.only != terragrunt.AnyEngine {
		v.add(onlyIn(schema.only, "the "+block.Type+" block here", block.Header))
	}
	if schema.isUnchecked {
		return
	}
	var meant []string
	for _, a := range block.Attributes {
		if argument, isKnown := schema.arguments[a.Name]; isKnown || schema.isOpen {
			v.checkArgument(a, argument, at)
		} else {
			meant = append(meant, v.reportUnknownArgument(a, block, schema, at))
		}
	}
	for _, name := range schema.missingArguments(block) {
		if !slices.Contains(meant, name) {
			v.add(Error{Span: block.Header, Key: at.title + " lacks " + name, Message: fmt.Sprintf("%s lacks the argument %q", title(block), name)})
		}
	}
	for _, inner := range block.Blocks {
		v.checkNestedBlock(inner, block, schema, at)
	}
}

func (s *blockSchema) missingArguments(block *parser.Block) (names []string) {
	for name, argument := range s.arguments {
		if argument.isRequired && block.Attribute(name) == nil {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// reportUnknownArgument returns the argument that was likely meant, or "".
func (v *validator) reportUnknownArgument(a *parser.Attribute, block *parser.Block, schema *blockSchema, at position) string {
	names := slices.Sorted(maps.Keys(schema.arguments))
	help := v.suggest(a.Name, names, "its arguments are "+strings.Join(names, ", "))
	if schema.blocks[a.Name] != nil {
		help = "write it as a block, without the ="
	}
	v.add(Error{Span: a.NameRange, Key: at.title + " " + a.Name, Message: fmt.Sprintf("%s takes no argument %q", title(block), a.Name), Help: help})
	return v.nearest(a.Name, names)
}

func (v *validator) checkNestedBlock(block, outer *parser.Block, outerSchema *blockSchema, at position) {
	schema := outerSchema.blocks[block.Type]
	switch {
	case schema == nil && outerSchema.allowsAnyBlock:
		schema = providerDefinedBlock
	case schema == nil:
		help := v.suggest(block.Type, slices.Collect(maps.Keys(outerSchema.blocks)), "")
		if _, isArgument := outerSchema.arguments[block.Type]; isArgument || outerSchema.isOpen && len(block.Labels) == 0 {
			help = "to set an argument, write " + block.Type + " = { ... }"
		}
		v.add(Error{Span: block.Header, Key: at.title + " " + block.Type, Message: fmt.Sprintf("%s takes no %s block", title(outer), block.Type), Help: help})
		return
	case schema.isSingle && outer.Block(block.Type) != block:
		v.add(Error{Span: block.Header, Key: at.title + " " + block.Type, Message: fmt.Sprintf("%s has a second %s block", title(outer), block.Type), Help: "merge the two"})
	}
	if a := block.Attribute("condition"); schema == conditionBlock && block.Type != "validation" && a != nil && len(a.Expr.Variables()) == 0 {
		message := fmt.Sprintf("the condition of a %s block must refer to something", block.Type)
		v.add(Error{Span: a.Expr.Range(), Key: at.title + " " + block.Type, Message: message, Help: "test a variable, a local or a resource"})
	}
	switch {
	case schema == dynamicBlock:
		v.checkDynamic(block, outerSchema, at)
	case outerSchema == dynamicBlock:
		outerAssumption := v.assumption
		v.assumption = EmptyDynamicBlock
		v.checkBlock(block, schema, at.binding(IteratorOf(outer)))
		v.assumption = outerAssumption
	case schema == provisionerBlock:
		v.checkKeyword(block.Attribute("when"), "create", "destroy")
		v.checkKeyword(block.Attribute("on_failure"), "continue", "fail")
		at.hasSelf, at.owner, at.inDestroyProvisioner = true, "", keyword(block.Attribute("when")) == "destroy"
		v.checkBlock(block, schema, at)
	case schema == connectionBlock || block.Type == "postcondition":
		at.hasSelf, at.owner = true, ""
		v.checkBlock(block, schema, at)
	default:
		v.checkBlock(block, schema, at)
	}
}

// EmptyDynamicBlock is the assumption of an error in the content of a dynamic block. Terraform looks at that only to make a block of it.
const EmptyDynamicBlock = "the for_each of the dynamic block is always empty"

func (v *validator) checkDynamic(block *parser.Block, outerSchema *blockSchema, at position) {
	key := at.title + " " + title(block)
	if label := block.Label(); outerSchema == resourceBlock && (label == "lifecycle" || label == "provisioner") {
		v.add(Error{Span: block.Header, Key: key, Message: "a " + label + " block cannot be dynamic", Help: "write the block out"})
		return
	}
	if len(block.Blocks) == 0 || len(block.Blocks) > 1 && block.Blocks[0].Type == block.Blocks[1].Type {
		v.add(Error{Span: block.Header, Key: key, Message: title(block) + " must hold exactly one content block"})
		return
	}
	v.checkBlock(block, dynamicBlock, at.binding(labelsIterator(block)...))
}

// labelsIterator returns the iterator of a dynamic block if its labels argument may use it.
func labelsIterator(block *parser.Block) []string {
	if block.Attribute("labels") == nil {
		return nil
	}
	return []string{IteratorOf(block)}
}

// IteratorOf returns the name under which a dynamic block gives its content each element.
func IteratorOf(dynamic *parser.Block) string {
	if a := dynamic.Attribute("iterator"); a != nil {
		return keyword(a)
	}
	return dynamic.Label()
}

// keyword returns the one word that an argument holds, quoted or not. It is "" for anything else, and for nil.
func keyword(a *parser.Attribute) string {
	if a != nil {
		if steps, ok := staticReference(a.Expr); ok && len(steps) == 1 {
			return steps.RootName()
		}
	}
	return ""
}

func (v *validator) checkKeyword(a *parser.Attribute, words ...string) {
	if a != nil && !slices.Contains(words, keyword(a)) {
		v.add(Error{Span: a.Expr.Range(), Key: a.Name, Message: fmt.Sprintf("%s must be %s", a.Name, strings.Join(words, " or "))})
	}
}

func (v *validator) checkArgument(a *parser.Attribute, schema argumentSchema, at position) {
	if schema.only != terragrunt.AnyEngine {
		v.add(onlyIn(schema.only, "the argument "+a.Name+" here", a.NameRange))
	}
	if at.metaOwner != "" && (schema.kind == metaExpression || schema.kind == dependencies) {
		at.owner = at.metaOwner
	}
	switch schema.kind {
	case expression:
		v.checkExpression(a.Expr, at)
	case metaExpression:
		at.hasCount, at.hasEach, at.mayHaveNoInstance = false, false, false
		v.checkExpression(a.Expr, at)
	case constant:
		v.checkConstant(a, at.title, terragrunt.AnyEngine)
	case constantInTerraform:
		v.checkConstant(a, at.title, terragrunt.Terraform)
		v.checkExpression(a.Expr, at)
	case dependencies:
		v.checkDependsOn(a, at)
	case attributeNames:
		v.checkIgnoreChanges(a, at)
	case reserved:
		v.add(Error{Span: a.NameRange, Key: at.title + " " + a.Name, Message: fmt.Sprintf("%s takes no argument %q", at.title, a.Name)})
	case unevaluated:
	}
}

// checkConstant passes over JSON syntax, in which such an argument is no template.
func (v *validator) checkConstant(a *parser.Attribute, owner string, refusedBy terragrunt.Engine) {
	use, what := firstNonConstant(a.Expr)
	if what == "" || isJSON(a.Range) || !partial.IsKnown(what) {
		return
	}
	e := Error{
		Span: use, Key: owner + " " + a.Name, refusedBy: refusedBy, Help: "write the value out",
		Message: fmt.Sprintf("%s of %s must be a constant, but uses %s", a.Name, owner, what),
	}
	switch a.Name {
	case "description":
		e.Help = "write $${ for a literal ${"
	case "default":
		e.Help = "write the value out, or default to null and compute it in a local"
	}
	v.add(e)
}

func (v *validator) checkIgnoreChanges(a *parser.Attribute, at position) {
	isName := func(expr hclsyntax.Expression) bool { _, ok := staticReference(expr); return ok }
	list, isList := a.Expr.(*hclsyntax.TupleConsExpr)
	if keyword(a) == "all" || isList && !slices.ContainsFunc(list.Exprs, func(expr hclsyntax.Expression) bool { return !isName(expr) && !isQuoted(expr) }) {
		return
	}
	v.add(Error{
		Span: a.Expr.Range(), Key: at.title + " ignore_changes", Message: "ignore_changes must be all, or a plain list of attribute names",
		Help: "Terraform evaluates no expression here",
	})
}

// checkResource checks what the schema cannot say of a resource or a data source.
func (v *validator) checkResource(block *parser.Block) {
	v.checkRepetition(block)
	v.noteProviderOf(block)
	if a := block.Block("lifecycle").Attribute("replace_triggered_by"); a != nil {
		for _, reference := range a.Expr.Variables() {
			v.checkTrigger(reference, block)
		}
	}
}

func (v *validator) checkRepetition(block *parser.Block) {
	set := []*parser.Attribute{block.Attribute("count"), block.Attribute("for_each"), block.Block("lifecycle").Attribute("enabled")}
	if set = slices.DeleteFunc(set, func(a *parser.Attribute) bool { return a == nil }); len(set) > 1 && !v.hasOverrides() {
		v.add(Error{
			Span: set[1].NameRange, Key: title(block) + " " + set[1].Name, Help: "keep one of them",
			Message: fmt.Sprintf("%s has both %s and %s", title(block), set[0].Name, set[1].Name),
		})
	}
}

func (d *Declarations) hasOverrides() bool { return slices.ContainsFunc(d.files, (*File).IsOverride) }
