package rules_test

import (
	"regexp"
	"strings"
	"testing"

	"tglint/internal/lint"
	"tglint/internal/testtree"
	"tglint/rules"
)

var example = regexp.MustCompile("(?s)```hcl\n(.*?)```")

func TestExamples(t *testing.T) {
	for _, rule := range rules.All() {
		t.Run(rule.Name(), func(t *testing.T) {
			examples := example.FindAllStringSubmatch(rule.Page(), -1)
			findings := func(text string) string {
				dir, options := testtree.New(t, testtree.VPC), lint.Options{Enable: []string{rule.Name()}}
				if rule.NeedsBase() {
					testtree.Write(t, dir, testtree.Split(examples[0][1]))
					options.Base = testtree.Commit(t, dir)
				}
				testtree.Write(t, dir, testtree.Split(text))
				return testtree.Findings(testtree.Lint(t, dir, options))
			}
			bad := findings(examples[len(examples)-2][1])
			if !strings.HasPrefix(bad, rule.Severity().String()+" "+rule.Name()+" ") || strings.Contains(bad, "\n") {
				t.Errorf("the bad example must give this rule's finding alone, and gives:\n%s", bad)
			}
			testtree.Equal(t, findings(examples[len(examples)-1][1]), "")
		})
	}
}
