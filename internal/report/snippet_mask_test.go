package report

import (
	"strings"
	"testing"

	"tglint/internal/testtree"
)

func TestMaskLeavesKeywordsAndAddresses(t *testing.T) {
	// Each @ is a byte of a value, and nothing else may get a star.
	for _, config := range []string{
		`locals { allowed_terraform_commands = ["plan", "apply"] }`,
		`locals { passwords = ["@@@@", "@@@@@"] }`,
		`remote_state { config = { bucket = "states", key = "${local.name}/terraform.tfstate", secret_key = "@@@" } }`,
		`locals { config = { key = "@@@" } }`,
		`inputs = { config = { key = "@@@" } }`,
		"terraform {\n  before_hook \"a\" { execute = [\"./login.sh\", \"--token\", \"@@@\"] }\n}",
	} {
		masked := maskValues("terragrunt.hcl", []byte(config))
		testtree.Equal(t, string(masked), strings.ReplaceAll(config, "@", "*"))
	}
}
