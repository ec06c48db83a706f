package tfconfig

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/partial"
	"tglint/internal/terragrunt"
	"tglint/parser"
)

// providerUse is where a resource or a module call names a provider configuration, such as aws or aws.east.
type providerUse struct {
	address string
	span    diag.Span
	// isPassedOn is set in the providers argument of a call.
	isPassedOn bool
}

func (u providerUse) hasAlias() bool { return strings.Contains(u.address, ".") }

// providerAddress reads a reference to a provider configuration, or returns "". OpenTofu allows an index after it.
func providerAddress(expr hclsyntax.Expression) string {
	switch e := expr.(type) {
	case *hclsyntax.IndexExpr:
		expr = e.Collection
	case *hclsyntax.ObjectConsKeyExpr:
		expr = e.Wrapped
	}
	steps, _ := staticReference(expr)
	return dotted(steps)
}

func configurationAddress(provider *parser.Block) string {
	if alias := literalText(provider, "alias"); alias != "" {
		return provider.Label() + "." + alias
	}
	if provider.Attribute("alias") != nil {
		return provider.Label() + "." + partial.Unknown
	}
	return provider.Label()
}

func (v *validator) noteProviderOf(resource *parser.Block) {
	if a := resource.Attribute("provider"); a != nil {
		v.noteProviderIn(a)
		return
	}
	implied, _, _ := strings.Cut(resource.Labels[0], "_")
	if !slices.ContainsFunc(v.providerUses, func(u providerUse) bool { return u.address == implied && !u.isPassedOn }) {
		v.providerUses = append(v.providerUses, providerUse{address: implied, span: resource.Header})
	}
}

func (v *validator) noteProviderIn(a *parser.Attribute) {
	if a == nil {
		return
	}
	address := providerAddress(a.Expr)
	if address != "" && strings.Count(address, ".") <= 1 && !strings.HasPrefix(address, "var.") {
		v.providerUses = append(v.providerUses, providerUse{address: address, span: a.Expr.Range()})
	} else if !isJSON(a.Range) {
		v.add(Error{Span: a.Expr.Range(), Key: "provider", Message: "provider must name a configuration, such as aws.east", Help: "Terraform evaluates no expression here"})
	}
}

// UsesProvider reports whether a resource of the module itself uses a provider configuration, such as aws.east.
func (d *Declarations) UsesProvider(address string) bool {
	return slices.ContainsFunc(d.validated().providerUses, func(u providerUse) bool { return u.address == address && !u.isPassedOn })
}

// PassedProviders maps each configuration that the called module is given to that of the caller.
func (c *Call) PassedProviders() map[string]string {
	passed := map[string]string{}
	for _, item := range c.providerItems() {
		passed[providerAddress(item.KeyExpr)] = providerAddress(item.ValueExpr)
	}
	return passed
}

func (c *Call) providerItems() []hclsyntax.ObjectConsItem {
	return objectItems(c.Attribute("providers"))
}

// objectItems returns nil unless there is an argument, and it is written as an object.
func objectItems(a *parser.Attribute) []hclsyntax.ObjectConsItem {
	if a != nil {
		if object, isObject := a.Expr.(*hclsyntax.ObjectConsExpr); isObject {
			return object.Items
		}
	}
	return nil
}

// checkSetUp checks the provider and terraform blocks, which often differ from unit to unit.
func (v *validator) checkSetUp(m *Module, how Validation) {
	v.checkSetUpDuplicates(m)
	for _, provider := range m.Providers {
		v.checkTopBlock(provider, position{provider: configurationAddress(provider)})
	}
	for _, settings := range m.Settings {
		v.checkTopBlock(settings, position{})
		if requirements := settings.Block("required_providers"); requirements != nil {
			v.checkRequirements(requirements)
		}
	}
	if !how.IsRoot {
		return
	}
	if backend := m.Backend(); backend != nil {
		for _, a := range backend.Attributes {
			v.checkConstant(a, title(backend), terragrunt.Terraform)
		}
	}
	for _, use := range m.validated().providerUses {
		if use.hasAlias() && !m.mayConfigure(use.address) && !slices.Contains(m.configurationAliases(), use.address) {
			v.reportUnconfigured(m, use)
		}
	}
}

func (v *validator) reportUnconfigured(m *Module, use providerUse) {
	var configured []string
	for _, provider := range m.Providers {
		configured = append(configured, configurationAddress(provider))
	}
	name, alias, _ := strings.Cut(use.address, ".")
	e := Error{
		Kind: UndeclaredReference, Span: use.span, Key: "provider " + use.address, Undeclared: "provider " + use.address,
		Message: fmt.Sprintf("the module declares no provider %q with the alias %q", name, alias),
		Help:    v.suggest(use.address, configured, "declare or generate it, or remove the alias"),
	}
	if use.isPassedOn {
		e.Assumption = "the called module does not use it"
	}
	v.add(e)
}

// mayConfigure reports whether the module has, or may have, a provider block of an address.
func (m *Module) mayConfigure(address string) bool {
	return slices.ContainsFunc(m.Files, func(f *File) bool { return f.HidesSetUp || f.lostProvider }) ||
		slices.ContainsFunc(m.Providers, func(provider *parser.Block) bool { return partial.MayEqual(configurationAddress(provider), address) })
}

// configurationAliases lists the configurations that the module expects from its caller.
func (m *Module) configurationAliases() (addresses []string) {
	for _, settings := range m.Settings {
		requirements := settings.Block("required_providers")
		if requirements == nil {
			continue
		}
		for _, a := range requirements.Attributes {
			for _, item := range objectItems(a) {
				key, _ := eval.LiteralKey(item.KeyExpr)
				if list, isList := item.ValueExpr.(*hclsyntax.TupleConsExpr); isList && key == "configuration_aliases" {
					for _, expr := range list.Exprs {
						addresses = append(addresses, providerAddress(expr))
					}
				}
			}
		}
	}
	return addresses
}

var requirementKeys = []string{"source", "version", "configuration_aliases"}

func (v *validator) checkRequirements(requirements *parser.Block) {
	for _, inner := range requirements.Blocks {
		v.add(Error{Span: inner.Header, Key: "required_providers " + inner.Type, Message: "required_providers takes no blocks", Help: "write " + inner.Type + " = { ... }"})
	}
	for _, a := range requirements.Attributes {
		owner := fmt.Sprintf("the required provider %q", a.Name)
		for _, item := range objectItems(a) {
			switch key, _ := eval.LiteralKey(item.KeyExpr); key {
			case "configuration_aliases", "//":
			case "source", "version":
				v.checkConstant(&parser.Attribute{Name: key, Expr: item.ValueExpr, Range: a.Range}, owner, terragrunt.AnyEngine)
			default:
				v.add(Error{Span: item.KeyExpr.Range(), Key: owner + " " + key, Message: fmt.Sprintf("%s takes no key %q", owner, key), Help: v.suggest(key, requirementKeys, "")})
			}
		}
	}
}

func (v *validator) checkSetUpDuplicates(m *Module) {
	first := firstDeclarations{}
	for _, f := range m.Files {
		for _, block := range f.setUp {
			if !f.IsOverride() {
				for _, d := range setUpDeclarations(f, block) {
					first.declare(d, &v.errorList)
				}
			}
		}
	}
}

func setUpDeclarations(f *File, block *parser.Block) (all []declaration) {
	if block.Type == "provider" {
		return []declaration{{"the provider " + configurationAddress(block), block.Header, f}}
	}
	for _, inner := range block.Blocks {
		switch {
		case inner.Type == "required_providers" || inner.Type == "encryption":
			all = append(all, declaration{inner.Type, inner.Header, f})
		case (inner.Type == "backend" || inner.Type == "cloud") && partial.IsKnown(inner.Label()):
			all = append(all, declaration{"a backend", inner.Header, f})
		}
	}
	return all
}
