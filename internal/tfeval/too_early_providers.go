package tfeval

import (
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/tfconfig"
	"tglint/parser"
)

// providerConfig is the configuration that a resource uses. The block is nil if the module has none for it.
type providerConfig struct {
	blockIn
	address string
}

// providerConfig follows the provider of a resource up through the calls, to the module that configures it.
func (r *resourceScope) providerConfig() providerConfig {
	address := providerName(r.Address.Resource.Type)
	if a := r.Block.Attribute("provider"); a != nil {
		address = providerAddress(a.Expr)
	}
	for m := r.moduleInstance; ; m = m.caller.moduleInstance {
		if block := m.providerBlock(address); block != nil || m.call == nil {
			return providerConfig{blockIn{m, block}, address}
		}
		address = passedProvider(m.call, address)
	}
}

// providerAddress reads a reference such as aws.west. One with a key names no single configuration, so its place stands for it.
func providerAddress(expr hclsyntax.Expression) string {
	steps, diags := hcl.AbsTraversalForExpr(expr)
	if diags.HasErrors() || len(steps) > 2 {
		return expr.Range().String()
	}
	if alias, hasAlias := eval.StepName(steps, 1); hasAlias {
		return steps.RootName() + "." + alias
	}
	return steps.RootName()
}

func (m *moduleInstance) providerBlock(address string) *parser.Block {
	for _, block := range m.Providers {
		name, settings := block.Label(), len(block.Attributes)+len(block.Blocks)
		if a := block.Attribute("alias"); a != nil {
			alias, _ := eval.LiteralKey(a.Expr)
			name, settings = name+"."+alias, settings-1
		}
		// An empty block in a called module only asks for the caller's configuration.
		if name == address && settings > 0 {
			return block
		}
	}
	return nil
}

// passedProvider returns the caller's name for a provider of a called module.
func passedProvider(call *tfconfig.Call, address string) string {
	a := call.Attribute("providers")
	if a == nil {
		return address
	}
	if passed, isObject := a.Expr.(*hclsyntax.ObjectConsExpr); isObject {
		for _, item := range passed.Items {
			if providerAddress(item.KeyExpr) == address {
				return providerAddress(item.ValueExpr)
			}
		}
	}
	return address
}

func (s *earlySearch) findEarlyProviders() {
	for _, r := range s.instances {
		facts := providers[providerName(r.Address.Resource.Type)]
		if facts.server == "" && facts.configFile == "" {
			continue
		}
		config := r.providerConfig()
		if config.block == nil || config.block.Attribute("for_each") != nil {
			continue
		}
		for _, name := range facts.server.list() {
			s.checkServer(r, config, config.block.Attribute(name))
		}
		for _, name := range facts.configFile.list() {
			s.checkConfigFile(r, config, config.block.Attribute(name))
		}
	}
}

// needsServer reports whether the plan surely has the provider ask its server about an instance.
func (s *earlySearch) needsServer(r *resourceScope) bool {
	resource := r.Address.Resource
	if r.expansion(r.Block).cause.Has(unsure) || r.isInUnsureCall() {
		return false
	}
	if resource.Mode == tfconfig.Data {
		isOffline := providers[providerName(resource.Type)].server == "" || slices.Contains(offlineDataSources.list(), resource.Type)
		return !isOffline && r.isReadAtPlan(s.planned)
	}
	return resourceTypes[resource.Type].needsServer && r.instanceIn(s.planned) != nil
}

func (s *earlySearch) checkServer(r *resourceScope, config providerConfig, setting *parser.Attribute) {
	if !config.module.scope().readsObject(setting) || !s.needsServer(r) {
		return
	}
	m := config.module.in(s.planned)
	if address := m.local(setting); address.IsAfterApply() && !address.Provenance().Has(unsure) {
		user := diag.Label{Span: r.Locate(r.Block.Header), Message: r.nameOf(r.Address.Resource)}
		s.add(m, TooEarly{Kind: UnknownServer, Span: setting.Range, Reader: setting.Name, Subject: user.Message, Awaited: awaitedIn(address.Awaits()), Way: []diag.Label{user}})
	}
}

func (s *earlySearch) checkConfigFile(r *resourceScope, config providerConfig, setting *parser.Attribute) {
	if setting == nil {
		return
	}
	written := config.module.local(setting)
	file, isResolved := s.resolve(written)
	if !isResolved || written.Provenance().Has(unsure) {
		return
	}
	read := pathRead{path: file, isSecret: written.Provenance().Has(eval.Secret)}
	for _, writer := range s.writersOf(read) {
		// A provider that refers to the writer starts after it in the apply.
		if isNeededAtPlan := s.needsServer(r); isNeededAtPlan || !config.module.mayDependOn(config.block, writer) {
			s.add(config.module, TooEarly{
				Kind: UnwrittenProviderConfig, Span: setting.Range, Reader: setting.Name, Subject: s.shownPath(read),
				Awaited: []eval.Awaited{writer.awaited()}, WorksOnSecondApply: !isNeededAtPlan,
			})
		}
	}
}

// findUninstalledKinds finds the manifests whose API group comes from a chart or a definition of the same apply.
func (s *earlySearch) findUninstalledKinds() {
	installers := map[string]*resourceScope{}
	for _, r := range s.instances {
		for _, group := range r.installedAPIGroups() {
			if s.isCreated(r) {
				installers[group] = r
			}
		}
	}
	for _, r := range s.instances {
		apiVersion := r.manifestText("apiVersion")
		if installer := installers[path.Dir(apiVersion)]; installer != nil && s.needsServer(r) && installer.mayDefine(r.manifestText("kind")) {
			subject := strings.TrimSpace(apiVersion + " " + r.manifestText("kind"))
			s.add(r.moduleInstance, TooEarly{Kind: UninstalledKind, Span: r.Block.Header, Subject: subject, Awaited: []eval.Awaited{installer.awaited()}})
		}
	}
}

func (r *resourceScope) installedAPIGroups() []string {
	if r.Address.Resource.Type == "helm_release" {
		chart, _ := r.argument("chart").AsString()
		return chartAPIGroups[path.Base(chart)].list()
	}
	if group := r.manifestText("spec", "group"); group != "" && r.manifestText("kind") == "CustomResourceDefinition" {
		return []string{group}
	}
	return nil
}

// mayDefine is false for the definition of another kind in the same group.
func (r *resourceScope) mayDefine(kind string) bool {
	return r.Address.Resource.Type == "helm_release" || r.manifestText("spec", "names", "kind") == kind
}

// manifestText returns a part of a kubernetes_manifest, or "" if that is not known or may not be shown.
func (r *resourceScope) manifestText(keys ...string) string {
	if r.Address.Resource.Type != "kubernetes_manifest" {
		return ""
	}
	part := r.argument("manifest")
	for _, key := range keys {
		var isThere bool
		if part, isThere = part.Attribute(key); !isThere {
			return ""
		}
	}
	if text, isKnown := part.AsString(); isKnown && !part.Provenance().Has(unsure|eval.Secret) {
		return text
	}
	return ""
}
