package tfconfig

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/partial"
	"tglint/internal/terragrunt"
	"tglint/parser"
)

// builtInAttributes lists what follows each of the names that Terraform itself provides.
var builtInAttributes = map[string][]string{
	"count": {"index"}, "each": {"key", "value"}, "path": {"module", "root", "cwd"},
	"terraform": {"workspace", "applying"}, "tofu": {"workspace", "applying"},
}

// checkReference checks that a reference names something. Terraform does that before it evaluates, so try does not help.
func (v *validator) checkReference(reference hcl.Traversal, at position) {
	root, name := reference.RootName(), attributeAt(reference, 1)
	if slices.Contains(at.bound, root) || !partial.IsKnown(root) || !partial.IsKnown(name) {
		return
	}
	switch {
	case root == "self":
		if !at.hasSelf {
			v.addReference(reference[:1], at, Error{Message: "self is available only in a provisioner, a connection or a postcondition"})
		}
	case builtInAttributes[root] != nil:
		v.checkBuiltIn(reference, at)
	case root == "var" || root == "local" || root == "module":
		v.checkNamedValue(reference, at)
	default:
		v.checkResourceReference(reference, at)
	}
}

// addReference fills in and adds an error about a reference, which is of the kind UndeclaredReference.
func (v *validator) addReference(reference hcl.Traversal, at position, e Error) {
	e.Kind, e.Span, e.Key, e.Provider = UndeclaredReference, reference.SourceRange(), dotted(reference), at.provider
	v.add(e)
}

func (v *validator) checkBuiltIn(reference hcl.Traversal, at position) {
	reference = reference[:min(2, len(reference))]
	root, name := reference.RootName(), dotted(reference)
	switch {
	case !slices.Contains(builtInAttributes[root], attributeAt(reference, 1)):
		v.addReference(reference, at, Error{
			Message: "Terraform has no " + name, Help: "write " + root + "." + strings.Join(builtInAttributes[root], " or "+root+"."),
		})
	case root == "count" && !at.hasCount:
		v.addReference(reference, at, Error{Message: "count.index is available only within a block that has count", Help: helpForRepetition(at)})
	case root == "each" && !at.hasEach:
		v.addReference(reference, at, Error{Message: name + " is available only within a block that has for_each", Help: helpForRepetition(at)})
	case root == "tofu":
		v.add(onlyIn(terragrunt.OpenTofu, name, reference.SourceRange()))
	case name == "each.value":
		v.checkOutsideDestroy(reference, at)
	}
}

func helpForRepetition(at position) string {
	switch {
	case len(at.bound) > 0:
		return "did you mean " + at.bound[len(at.bound)-1] + "?"
	case at.hasCount:
		return "this block has count, so use count.index"
	case at.hasEach:
		return "this block has for_each, so use each.key or each.value"
	}
	return ""
}

func (v *validator) checkOutsideDestroy(reference hcl.Traversal, at position) {
	if at.inDestroyProvisioner {
		v.add(Error{
			Span: reference.SourceRange(), Key: "destroy " + dotted(reference),
			Message: "a provisioner with when = destroy cannot refer to " + dotted(reference),
			Help:    "keep the value in an argument of the resource, and read it through self",
		})
	}
}

func (v *validator) checkNamedValue(reference hcl.Traversal, at position) {
	reference = reference[:min(2, len(reference))]
	root, name := reference.RootName(), attributeAt(reference, 1)
	switch {
	case name == "":
		v.addReference(reference, at, Error{Message: root + " cannot be read as a whole or by an index", Help: "write " + root + ".NAME"})
	case root == "var" && v.Variables.Find(name) == nil:
		v.reportUndeclared(reference, at, fmt.Sprintf("variable %q", name))
	case root == "local" && v.Local(name) == nil:
		v.reportUndeclared(reference, at, fmt.Sprintf("local %q", name))
	case root == "module" && v.Call(name) == nil:
		v.reportUndeclared(reference, at, fmt.Sprintf("module %q", name))
	default:
		v.checkOutsideDestroy(reference, at)
		if root != "var" {
			v.references.add(at.owner, root+"."+name, reference.SourceRange())
		}
	}
}

// splitResource returns the address that a reference names, and the rest. The address has no Name if the reference is too short.
func splitResource(reference hcl.Traversal) (address ResourceAddress, head, rest hcl.Traversal) {
	address, steps := ReferredResource(reference)
	if attributeAt(reference, steps-1) == "" || attributeAt(reference, steps-2) == "" {
		address.Name = ""
	}
	steps = min(steps, len(reference))
	return address, reference[:steps], reference[steps:]
}

func (v *validator) checkResourceReference(reference hcl.Traversal, at position) {
	address, head, rest := splitResource(reference)
	resource := v.Resource(address)
	switch {
	case resource != nil:
		v.checkOutsideDestroy(head, at)
		v.checkInstanceKey(resource, head, rest, at)
		// One instance may refer to another of its block by a literal key only where the plan has just that other one.
		if at.owner != address.String() || attributeAt(rest, 0) != "" || len(rest) == 0 {
			v.references.add(at.owner, address.String(), head.SourceRange())
		}
	case isScopedData(address, at.check), !partial.IsKnown(address.Name):
	case address.Type == "dependency" && attributeAt(rest, 0) == "outputs" && !filepath.IsAbs(head.SourceRange().Filename):
		// In generated code, that is a mistake in the config: see DependencyReferences.
	case isJSON(head.SourceRange()) && (address.Name == "key" || address.Name == "value"):
		// In JSON syntax, only the provider's schema shows a dynamic block within another block.
	case address.Name == "":
		v.addReference(head, at, Error{Message: dotted(head) + " names nothing: a reference has a prefix and a name, as in var.name", Help: v.helpForReference(reference, at, "to write text, put it in quotes")})
	case address.Mode == Managed && !strings.Contains(address.Type, "_") || address.Name == "value" || address.Name == "key":
		v.reportUndeclared(reference, at, fmt.Sprintf("iterator or resource type %q", address.Type))
	default:
		v.reportUndeclared(reference, at, fmt.Sprintf("%s %q %q", address.Mode, address.Type, address.Name))
	}
}

func isScopedData(address ResourceAddress, check *parser.Block) bool {
	data := check.Block("data")
	return data != nil && len(data.Labels) == 2 && resourceAddress(data) == address
}

func (v *validator) checkInstanceKey(resource *Resource, head, rest hcl.Traversal, at position) {
	if len(rest) == 0 {
		return
	}
	e := Error{Span: hcl.RangeBetween(head.SourceRange(), rest[0].SourceRange()), Key: resource.Address.String() + " instance", Provider: at.provider}
	hasKey, repetition := attributeAt(rest, 0) == "", Repetition(resource.Block)
	switch isRepeated := repetition != nil && repetition.Name != "enabled"; {
	case isRepeated && !hasKey:
		example := map[string]string{"count": "[0]", "for_each": `["KEY"]`}[repetition.Name]
		e.Message = fmt.Sprintf("%s has %s, but is read without an index", resource.Address, repetition.Name)
		e.Help = fmt.Sprintf("name an instance, as in %s%s.%s", resource.Address, example, attributeAt(rest, 0))
		v.add(e)
	case !isRepeated && hasKey:
		e.Message, e.Help = fmt.Sprintf("%s has neither count nor for_each, but is read with an index", resource.Address), "remove the index"
		v.add(e)
	}
}

func (v *validator) reportUndeclared(reference hcl.Traversal, at position, what string) {
	_, head, _ := splitResource(reference)
	v.addReference(head, at, Error{
		Message: "the module declares no " + what, Undeclared: strings.TrimPrefix(dotted(head), "resource."),
		Help: v.helpForReference(reference, at, "declare it, or remove the reference"),
	})
}

// helpForReference names what a reference likely meant: the same name with another prefix, or a similar one.
func (v *validator) helpForReference(reference hcl.Traversal, at position, otherwise string) string {
	if len(v.errors) > maxSuggestions {
		return otherwise
	}
	address, head, _ := splitResource(reference)
	written, root, addresses := dotted(head), reference.RootName(), v.addresses()
	if (address.Name == "value" || address.Name == "key") && len(at.bound) > 0 {
		return "did you mean " + at.bound[len(at.bound)-1] + "." + address.Name + "?"
	}
	if help := v.suggest(written, append(addresses, at.bound...), ""); help != "" {
		return help
	}
	bare := root
	if root == "var" || root == "local" || root == "module" {
		bare = address.Name
	}
	for _, candidate := range []string{"var." + bare, "local." + bare, "module." + bare, "data." + written, strings.TrimPrefix(written, "data.")} {
		if slices.Contains(addresses, candidate) {
			return "did you mean " + candidate + "?"
		}
	}
	sameType := slices.DeleteFunc(slices.Clone(v.Resources), func(r *Resource) bool { return r.Address.Mode != address.Mode || r.Address.Type != address.Type })
	if len(sameType) == 1 {
		return "did you mean " + sameType[0].Address.String() + "?"
	}
	return otherwise
}

// addresses lists all that a reference can name, such as var.name and aws_vpc.main.
func (d *Declarations) addresses() (all []string) {
	for _, name := range d.Variables.Names {
		all = append(all, "var."+name)
	}
	for _, name := range slices.Sorted(maps.Keys(d.locals)) {
		all = append(all, "local."+name)
	}
	for _, call := range d.Calls {
		all = append(all, "module."+call.Name)
	}
	for _, resource := range d.Resources {
		all = append(all, resource.Address.String())
	}
	return all
}

func (v *validator) checkDependsOn(a *parser.Attribute, at position) {
	e := Error{Span: a.Expr.Range(), Key: at.title + " depends_on", Message: "depends_on must be a plain list of references"}
	list, isList := a.Expr.(*hclsyntax.TupleConsExpr)
	if !isList {
		e.Help = "write depends_on = [ ... ], with no function or condition"
		v.add(e)
		return
	}
	for _, expr := range list.Exprs {
		reference, isStatic := staticReference(expr)
		if e.Span = expr.Range(); !isStatic {
			e.Help = "name the whole resource or module, with no computed index, splat or condition"
			v.add(e)
			continue
		}
		address, head, rest := splitResource(reference)
		if v.Resource(address) != nil && (attributeAt(rest, 0) != "" || len(rest) > 1) {
			v.add(Error{Span: e.Span, Key: e.Key, Message: "depends_on must name a whole resource, not an attribute of it", Help: "write " + dotted(head)})
			continue
		}
		v.checkReference(reference, at)
	}
}

// checkTrigger checks one reference in replace_triggered_by.
func (v *validator) checkTrigger(reference hcl.Traversal, block *parser.Block) {
	switch root := reference.RootName(); root {
	case "count", "each":
	case "var", "local", "module":
		v.add(Error{
			Span: reference.SourceRange(), Key: title(block) + " replace_triggered_by",
			Message: "replace_triggered_by takes only resources, not " + dotted(reference),
			Help:    "pass the value to a terraform_data resource, and name that",
		})
	default:
		_, head, _ := splitResource(reference)
		v.checkReference(head, position{})
	}
}
