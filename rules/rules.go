// Package rules holds tglint's rules and their manual pages. The simulation says what happens, and a rule
// says whether that is wrong. A rule is one file, with its condition beside its words, and a line in the list below.
//
// A rule is checked for one unit at a time, and changes nothing. Where another rule's finding says more about the same
// cause, it calls the function that holds that rule's condition, and keeps quiet.
package rules

import (
	"slices"

	"tglint/internal/diag"
	"tglint/internal/diff"
	"tglint/internal/ignore"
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
	unknownAtPlan,
	readBeforeCreate,
	providerTooEarly,
	unorderedLookup,
	silentFallback,
	mockAlwaysApplied,
	mockAllowedOnApply,
	mockMissingOutput,
	mockTypeMismatch,
	mockReachesLookup,
	mockInSavedPlan,
	mockMissingCommand,
	dependencyOutOfScope,
	unknownDependency,
	unknownOutput,
	nullOutput,
	outputsUnavailable,
	unknownInput,
	missingInput,
	overriddenInput,
	inputTypeMismatch,
	sharedState,
	outputNotApplied,
	staleOutput,
	stateMoved,
	resourceDestroyed,
	inputDropped,
	dependencyNotFound,
	moduleNotFound,
	undeclaredReference,
	invalidModule,
	moduleCallMismatch,
	moduleExpressionFails,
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
	// looksAt is what must be decided for the absence of a finding to mean anything.
	looksAt simulate.Subject
	// check is called for each deployed unit. With everyConfig, it is called for stack files and templates too.
	check       func(*pass, *unit)
	everyConfig bool
	// offers, if set, returns the names by which pass.unitsOffering finds a unit, such as the address of its state.
	offers func(*pass, *unit) []string
	// checkUnreadable is for a directory that cannot be searched for units.
	checkUnreadable func(dir string, err error) diag.Finding
	// checkChange takes the place of check in a rule that needs a base. It is also called for a unit that the change deletes.
	checkChange func(*pass, *simulate.Review, *unit)
	// checkIgnores is for the rule that speaks after the others, about the comments that hid nothing.
	checkIgnores func(*pass, ignore.Idle)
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

// Severity is that of the rule's findings unless the settings change it.
func (r *Rule) Severity() diag.Severity { return r.severity }

// OnByDefault is false for a rule that must be enabled.
func (r *Rule) OnByDefault() bool { return !r.optIn }

// Options tune the rules.
type Options struct {
	// MockCommands are those that mock-missing-command expects. Nil means its default.
	MockCommands []string
	// Harms returns what a change destroys and drops in a unit, or nil. It is set for the rules that need a base.
	Harms func(*simulate.Unit) *diff.Unit
	// Review is the change under --base, or nil.
	Review *simulate.Review
}

// JudgesIgnores reports whether the rule's findings are about ignore comments.
func (r *Rule) JudgesIgnores() bool { return r.checkIgnores != nil }

// CouldTell reports whether the rule would have found something, had it been there.
func (r *Rule) CouldTell(question simulate.Question) bool { return question.IsDecided(r.looksAt) }

// NeedsBase reports whether the rule judges a change, and so is silent without --base.
func (r *Rule) NeedsBase() bool { return r.checkChange != nil }
