// Package rules holds tglint's rules and their manual pages. A rule puts
// the results of a simulation into words; it works nothing out and touches no file.
package rules

import (
	"slices"

	"tglint/internal/diag"
	"tglint/internal/ignore"
	"tglint/internal/simulate"
	"tglint/internal/source"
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
	missingInput,
	overriddenInput,
	inputTypeMismatch,
	sharedState,
	outputNotApplied,
	staleOutput,
	stateMoved,
	dependencyNotFound,
	moduleNotFound,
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
	check   func(*pass)
	// checkChange stands in its place for a rule that needs a base.
	checkChange func(*pass)
	// checkIgnores is for the rule that speaks after the others, about the comments that hid nothing.
	checkIgnores func(*pass, []ignore.Idle)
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
}

// Check returns one finding for each unit at fault.
func (r *Rule) Check(result *simulate.Result, options Options) []diag.Finding {
	p := &pass{Result: result, rule: r, options: options}
	if r.check != nil {
		r.check(p)
		p.bringHome()
		p.shortenPaths()
	}
	return p.findings
}

// CheckIgnores is Check for the ignore comments that hid none of the rules' findings.
func (r *Rule) CheckIgnores(result *simulate.Result, idle []ignore.Idle) []diag.Finding {
	p := &pass{Result: result, rule: r}
	if r.checkIgnores != nil {
		// Nobody here can remove a comment from a remote file.
		// One for a rule that needs a base may serve another change than this one.
		r.checkIgnores(p, slices.DeleteFunc(slices.Clone(idle), func(i ignore.Idle) bool {
			named := Lookup(i.Rule)
			return source.InRevision(i.Span.Filename) || named != nil && named.NeedsBase()
		}))
	}
	return p.findings
}

// JudgesIgnores reports whether the rule's findings are about ignore comments.
func (r *Rule) JudgesIgnores() bool { return r.checkIgnores != nil }

// CouldTell reports whether the rule would have found something, had it been there.
func (r *Rule) CouldTell(question simulate.Question) bool { return question.IsDecided(r.looksAt) }
