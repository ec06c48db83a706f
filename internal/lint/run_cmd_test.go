package lint_test

import (
	"testing"

	"tglint/internal/eval"
	"tglint/internal/lint"
	"tglint/internal/testtree"
	"tglint/internal/tgconfig"
)

func TestRunCmdOfAKnownCommandIsSettledAndSecret(t *testing.T) {
	dir := testtree.New(t, testtree.Txtar(`
-- app/terragrunt.hcl --
inputs = { v = run_cmd("--terragrunt-quiet", "${get_terragrunt_dir()}/stage.py", "now") }
`))
	_, result := testtree.Lint(t, dir, lint.Options{})
	context := tgconfig.Context{Env: testtree.Env(nil), Commands: []tgconfig.KnownCommand{{Argv: []string{"stage.py"}, Prints: "prod\n"}}}
	evaluation := tgconfig.NewLoader(result.Simulation.Files, context).Evaluate(result.Units[0].Dir, nil)
	v, _ := evaluation.Inputs.Attribute("v")
	testtree.Equal(t, v.PartialString(), "prod")
	testtree.Equal(t, v.Provenance().Has(eval.Secret), true)
	testtree.Equal(t, len(evaluation.Unit.Undecided), 0)
}
