package lint_test

import (
	"context"
	"errors"
	"path/filepath"
	"testing"

	"tglint/internal/lint"
	"tglint/internal/testtree"
)

func TestAnEditEvaluatesOnlyItsReaders(t *testing.T) {
	dir := tree(t, "# app/terragrunt.hcl\nDEP_VPC\ninputs = { v = dependency.vpc.outputs.id }\n# other/terragrunt.hcl\ninputs = {}\n")
	session, _ := testtree.Lint(t, dir, lint.Options{})
	session.Edit(filepath.Join(dir, "vpc/main.tf"), []byte(`output "renamed" { value = 1 }`))

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := session.Run(cancelled)
	testtree.Equal(t, errors.Is(err, context.Canceled), true)

	result, err := session.Run(t.Context())
	testtree.Must(t, err)
	testtree.Equal(t, testtree.Findings(session, result), "error unknown-output app/terragrunt.hcl:2")
	testtree.Equal(t, session.Evaluated, 3+1)
	testtree.Equal(t, len(result.Tree.Unsettled), 2)
}
