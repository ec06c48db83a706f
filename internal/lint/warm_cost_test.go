package lint_test

import (
	"testing"

	"tglint/internal/limit"
	"tglint/internal/lint"
	"tglint/internal/testtree"
)

// The steps of each costly unit, in thousands, and the most of them that a tree with a few other units can afford.
const costlySteps = 1700

var affordable = limit.StepsOfRun(0) / (costlySteps * 1000)

func TestAWarmRunIsRefusedIfAColdOneIs(t *testing.T) {
	for name, costly := range map[string]testtree.Files{
		"load":       {"u@/": input(burn(costlySteps, "1"))},
		"shared":     {"u@/": input(`read_terragrunt_config("a.hcl")`), "u@/a.hcl": input(burn(costlySteps, "1"))},
		"simulation": {"u@/": reader(burn(costlySteps, "dependency.p.outputs.id")), "p@/": ""},
	} {
		t.Run(name, func(t *testing.T) {
			c := newCheckout(t, spelledOut(copies(affordable, costly)))
			testtree.Lacks(t, c.index(), "limit")
			c.write(spelledOut(copies(affordable+3, costly)))
			text, _ := c.output(lint.Options{Paths: []string{"idle"}}, true)
			testtree.Contains(t, text, "more steps than the limit")
		})
	}
}

func TestSharedWorkCountsOnceInAWarmRun(t *testing.T) {
	readers := copies(2*affordable, testtree.Files{"u@/": input(`read_terragrunt_config("../a.hcl")`)})
	c := newCheckout(t, spelledOut(readers, testtree.Files{"a.hcl": input(burn(costlySteps, "1"))}))
	c.index()
	_, loaded := c.output(lint.Options{Paths: []string{"u000"}}, true)
	testtree.Equal(t, loaded, 1)
}
