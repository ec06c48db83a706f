package tgconfig_test

import (
	"strings"
	"testing"

	"tglint/internal/lint"
	"tglint/internal/testtree"
)

// Each expression picks a key from { ok = 1 }, so that any other result is an error.
func TestFileFunctions(t *testing.T) {
	files := testtree.Files{
		"app/main.tf":  `output "a" { value = 1 }`,
		"app/ok.txt":   "ok",
		"app/name.tpl": "${lower(name)}",
	}
	for expression, fails := range map[string]bool{
		`file("ok.txt")`:                            false,
		`file("name.tpl")`:                          true,
		`base64decode(filebase64("ok.txt"))`:        false,
		`templatefile("name.tpl", { name = "OK" })`: false,
		`templatefile("name.tpl", { name = "NO" })`: true,
		`templatefile("name.tpl", {})`:              true,
	} {
		config := testtree.Files{"app/terragrunt.hcl": "locals {\n  a = { ok = 1 }[" + expression + "]\n}\n"}
		findings := testtree.Findings(testtree.Lint(t, testtree.New(t, files, config), lint.Options{}))
		if strings.Contains(findings, "error ") != fails {
			t.Errorf("%s: want an error: %t; got %q", expression, fails, findings)
		}
	}
}
