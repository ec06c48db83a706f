// Package rules holds tglint's rules and their manual pages. A rule reads facts
// and reports findings; it touches no file.
package rules

import (
	"slices"

	"tglint/internal/diag"
	"tglint/internal/simulate"
)

// all is in the order of the manual.
var all = []*Rule{
	runCmdTooEarly,
	unorderedRead,
	outputsTooEarly,
	lostOrdering,
	recursiveRunCmd,
	unorderedRemoteState,
	silentFallback,
	mockAlwaysApplied,
	mockAllowedOnApply,
	mockMissingOutput,
	mockTypeMismatch,
	mockInSavedPlan,
	mockMissingCommand,
	dependencyOutOfScope,
	unknownDependency,
	unknownOutput,
	nullOutput,
	outputsUnavailable,
	unknownInput,
	inputTypeMismatch,
	dependencyNotFound,
	dependencyCycle,
	duplicateDependency,
	unusedDependency,
	invalidConfig,
	backendMDNSHost,
	provisionerTeleportBastion,
	unusedIgnore,
}

// Rule is one kind of finding.
type Rule struct {
	name     string
	severity diag.Severity
	optIn    bool
	page     page
	check    func(*pass)
}

// All lists the rules.
func All() []*Rule { return slices.Clone(all) }

// Names lists the rules' names.
func Names() []string {
	names := make([]string, len(all))
	for i, rule := range all {
		names[i] = rule.name
	}
	return names
}

// Lookup returns the rule of a name, or nil.
func Lookup(name string) *Rule {
	for _, rule := range all {
		if rule.name == name {
			return rule
		}
	}
	return nil
}

// Name is what settings, flags and ignore comments call the rule.
func (r *Rule) Name() string { return r.name }

// Severity is "error", "warning" or "info": that of the rule's findings unless the settings change it.
func (r *Rule) Severity() string { return r.severity.String() }

// OnByDefault is false for a rule that must be enabled.
func (r *Rule) OnByDefault() bool { return !r.optIn }

// Options tune the rules.
type Options struct {
	// MockCommands are those that mock-missing-command expects. Nil means its default.
	MockCommands []string
}

// Check returns one finding for each unit at fault. It serves tglint itself,
// whose internal types it takes and returns.
func (r *Rule) Check(tree *simulate.Tree, options Options) []diag.Finding {
	p := &pass{Tree: tree, nodes: tree.Unsettled, rule: r, options: options}
	if r.check != nil {
		r.check(p)
	}
	return p.findings
}
