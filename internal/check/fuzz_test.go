package check_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/check"
	"tglint/internal/diag"
	"tglint/internal/lint"
	"tglint/internal/settings"
	"tglint/internal/testtree"
)

// FuzzCheck runs a condition beside its negation, with an expression of its own in the message.
func FuzzCheck(f *testing.F) {
	for _, seed := range [][2]string{
		{`try(unit.inputs.size, 0) < 5`, `unit.path`},
		{`unit.inputs.key == "" || length(unit.inputs.token) > 3`, `upper(unit.inputs.key)`},
		{`alltrue([for r in unit.resources : r.arguments.size < 9 if r.type == "disk"])`, `jsonencode(unit)`},
		{`!anytrue([for d in unit.dependencies : startswith(d.path, "d")])`, `join(",", unit.dependencies[*].name)`},
		{`length([for u in units : u if u.source != null && u.source.ref == try(unit.source.ref, "")]) == 0`, `units[0].inputs`},
		{`can(regex("^v\\d", unit.source.ref)) ? unit.state.backend == "s3" : false`, `{ for k, v in unit.inputs : v => k... }`},
		{`contains(keys(merge(unit.inputs, unit.outputs)), "id")`, `lookup(unit.inputs, "db_password", null)`},
		{`tonumber(unit.inputs.db_password) > 0`, `format("%v", values(unit.inputs))`},
		{`unit.inptus.a`, `"m"`},
	} {
		f.Add(seed[0], seed[1])
	}
	f.Fuzz(func(t *testing.T, condition, shown string) {
		if !isExpression(condition) || !isExpression(shown) {
			return
		}
		const form = "check %q {\ncondition = %s(\n%s\n)\nerror_message = \"got ${\n%s\n}\"\n}\n"
		checks := fmt.Sprintf(form, "is", "", condition, shown) + fmt.Sprintf(form, "not", "!", condition, shown)
		dir := testtree.New(t, tree, testtree.Files{settings.FileName: checks})
		result, err := lintWithChecks(t, dir)
		if _, isMistake := errors.AsType[*settings.Error](err); isMistake {
			return
		}
		testtree.Must(t, err)
		testtree.Equal(t, strings.Join(result.Crashes, "\n"), "")
		for _, secret := range []string{"s3cr3t", "hunter2", "opensesame"} {
			if !strings.Contains(strings.ToLower(checks), secret) {
				testtree.Lacks(t, strings.ToLower(fmt.Sprintf("%+v %+v", result.Findings, result.AllUndecided())), secret)
			}
		}
		for _, u := range result.Units {
			if passesAllChecks(result, u.Dir) {
				t.Errorf("%s passes both a condition and its negation", u.Name)
			}
		}
	})
}

func isExpression(text string) bool {
	const longest = 400
	if len(text) > longest {
		return false
	}
	_, diags := hclsyntax.ParseExpression([]byte(text), "", hcl.InitialPos)
	return !diags.HasErrors()
}

func lintWithChecks(t *testing.T, dir string) (*lint.Result, error) {
	t.Helper()
	session, err := lint.Open(lint.Options{WorkDir: dir, Paths: []string{"."}, Env: testtree.Env(nil), Variables: options.Variables})
	if err != nil {
		return nil, err
	}
	return session.Run(t.Context())
}

func passesAllChecks(result *lint.Result, dir string) bool {
	for _, f := range result.ByUnit()[dir] {
		if strings.HasPrefix(f.Rule, check.Prefix) {
			return false
		}
	}
	for _, open := range result.AllUndecided() {
		if open.Reason == diag.Check && slices.Contains(open.Units, dir) {
			return false
		}
	}
	return true
}
