package rules_test

import "tglint/rules"

// What commit d19342b exported must still compile, with the same types.
// Rule.Check is left out: it takes internal types, so no outside program can call it.
var (
	_ func() []*rules.Rule     = rules.All
	_ func(string) *rules.Rule = rules.Lookup
	_ func() []string          = rules.Names
	_ func(*rules.Rule) string = (*rules.Rule).Name
	_ func(*rules.Rule) bool   = (*rules.Rule).OnByDefault
	_ func(*rules.Rule) string = (*rules.Rule).Page
	_ func(*rules.Rule) string = (*rules.Rule).Severity
	_ func(*rules.Rule) string = (*rules.Rule).Summary
	_ *[]string                = &new(rules.Options).MockCommands
)
