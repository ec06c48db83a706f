package settings

import (
	"regexp"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/check"
	"tglint/internal/diag"
	"tglint/parser"
	"tglint/rules"
)

// Check is a check block.
type Check struct {
	*check.Check
	Rule *rules.Rule
	// Paths are globs of the units that it applies to. Nil means all.
	Paths []string
	// Requirements are the operands of the condition's outermost &&, each without its comments and spaces.
	Requirements []string
}

// checkName keeps out what would split the name in a flag or in an ignore comment.
var checkName = regexp.MustCompile(`^[A-Za-z0-9_]+(-[A-Za-z0-9_]+)*$`)

func (r *reader) check(block *parser.Block, content []byte) {
	r.expect(block, []string{"description", "paths", "severity", "condition", "error_message"})
	name, condition, message := block.Label(), block.Attribute("condition"), block.Attribute("error_message")
	switch {
	case len(block.Labels) != 1 || !checkName.MatchString(name):
		r.fail(block.Header, `a check block needs a name of letters, digits, - and _, as in check "has-owner"`)
	case r.CheckNamed(check.Prefix+name) != nil:
		r.fail(block.Header, "there are two checks named "+Quote(name))
	case condition == nil || message == nil:
		r.fail(block.Header, "a check block needs condition and error_message")
	}
	if r.err != nil {
		return
	}
	c, severity, description := &Check{}, diag.Error, ""
	if a := block.Attribute("paths"); a != nil {
		c.Paths = r.globs(a)
	}
	if a := block.Attribute("severity"); a != nil {
		severity = r.severity(r.text(a), a.Expr.Range())
	}
	if a := block.Attribute("description"); a != nil {
		description = r.text(a)
	}
	for _, operand := range check.Conjuncts(condition.Expr) {
		c.Requirements = append(c.Requirements, tokensOf(operand.Range().SliceBytes(content)))
	}
	c.Rule = rules.ForCheck(check.Prefix+name, severity, description, string(block.Range.SliceBytes(content)))
	var mistake *check.Mistake
	if c.Check, mistake = check.Compile(name, condition.Expr, message.Expr); mistake != nil {
		r.fail(mistake.Span, mistake.Message)
		return
	}
	r.Checks = append(r.Checks, c)
}

func tokensOf(expression []byte) (text string) {
	tokens, _ := hclsyntax.LexExpression(expression, "", diag.StartOf("").Start)
	for _, token := range tokens {
		if token.Type != hclsyntax.TokenComment && token.Type != hclsyntax.TokenNewline {
			text += string(token.Bytes) + "\x00"
		}
	}
	return text
}

// CheckNamed returns the check block that a rule's name stands for, or nil.
func (s *Settings) CheckNamed(rule string) *Check {
	if i := slices.IndexFunc(s.Checks, func(c *Check) bool { return c.Name == rule }); i >= 0 {
		return s.Checks[i]
	}
	return nil
}

// Covers reports whether a check's paths take in the unit in a directory.
func (s *Settings) Covers(c *Check, dir string) bool {
	return c.Paths == nil || s.Matches(c.Paths, dir)
}

// AllRules lists tglint's own rules, and then the checks.
func (s *Settings) AllRules() []*rules.Rule {
	all := rules.All()
	for _, c := range s.Checks {
		all = append(all, c.Rule)
	}
	return all
}

// RuleNames lists the names of AllRules.
func (s *Settings) RuleNames() []string {
	names := rules.Names()
	for _, c := range s.Checks {
		names = append(names, c.Name)
	}
	return names
}

// Rule returns the rule or the check of a name, or nil.
func (s *Settings) Rule(name string) *rules.Rule {
	if c := s.CheckNamed(name); c != nil {
		return c.Rule
	}
	return rules.Lookup(name)
}
