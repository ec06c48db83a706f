package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"tglint/internal/testtree"
)

// TestDocsOfDiff follows the pages of testdata/diff like those of the manual. Each makes one change after another to a tree.
func TestDocsOfDiff(t *testing.T) {
	paths, err := filepath.Glob(filepath.Join("testdata", "diff", "*.md"))
	testtree.Must(t, err)
	testtree.Equal(t, len(paths) > 0, true)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) { checkExamples(t, path) })
	}
}

func diffOf(t *testing.T, dir string, flags ...string) string {
	t.Helper()
	got := runWords(dir, nil, append([]string{"diff", "--base", "HEAD"}, flags...)...)
	testtree.Equal(t, got.status, exitClean)
	return got.stdout
}

func TestDiffShowsNoSecret(t *testing.T) {
	const tree = `
-- app/terragrunt.hcl --
terraform {
  before_hook "login" {
    commands = ["apply"]
    execute  = ["login", "--password", "SECRET"]
  }
  extra_arguments "vault" {
    commands  = ["apply"]
    arguments = ["-var", "db_password=SECRET"]
    env_vars  = { VAULT_TOKEN = "SECRET" }
  }
}
generate "provider" {
  path      = "provider.tf"
  if_exists = "overwrite"
  contents  = "provider \"postgresql\" {\n  host = \"HOST\"\n  password = \"SECRET\"\n}\n"
}
inputs = { api_token = "SECRET", url = "postgres://me:SECRET@db/app", users = { alice = "SECRET" } }
-- app/main.tf --
variable "api_token" {}
variable "url" {}
variable "db_password" {}
variable "users" {
  type      = map(string)
  sensitive = true
}
resource "aws_vpc" "main" {}
resource "aws_instance" "web" {
  user_data = "${var.api_token} ${aws_vpc.main.id}"
  document  = jsonencode({ a = var.api_token, b = var.url })
  settings  = [{ name = "auth.password", value = "SECRET" }]
  list      = [var.db_password, var.users.alice]
}
output "key" {
  value     = "SECRET"
  sensitive = true
}
`
	side := func(secret, host string) testtree.Files {
		return testtree.Txtar(strings.NewReplacer("SECRET", secret, "HOST", host).Replace(tree))
	}
	dir, _ := testtree.Change(t, side("hunter2", "first"), side("hunter3", "second"))
	for _, format := range []string{"text", "json", "markdown"} {
		out := diffOf(t, dir, "--verbose", "--format", format)
		testtree.Lacks(t, out, "hunter")
		testtree.Contains(t, out, "before_hook.login", "api_token", "user_data", "second", "sensitive")
	}
	validate(t, "diff", diffOf(t, dir, "--format", "json"))
}

func TestDiffOfASharedFileFitsOneScreen(t *testing.T) {
	side := func(prefix string) testtree.Files {
		files := testtree.Files{"root.hcl": fmt.Sprintf(`inputs = { name = "%s-${path_relative_to_include()}", owner = %[1]q }`, prefix)}
		for i := range 100 {
			dir := fmt.Sprintf("live/production/eu-west-1/service-%d/", i)
			files[dir+"terragrunt.hcl"] = `include { path = find_in_parent_folders("root.hcl") }`
			files[dir+"main.tf"] = fmt.Sprintf("variable \"name\" {}\nvariable \"owner\" {}\nresource \"aws_sqs_queue\" \"q%d\" { name = var.name }\n", i)
		}
		return files
	}
	dir, _ := testtree.Change(t, side("shop"), side("retail"))
	out := diffOf(t, dir)
	testtree.Contains(t, out, "~ input owner in all 100 units", "from root.hcl:1", "Changes in 100 of 100 units: 100 to update.")
	summary := runWords(dir, nil, "--base", "HEAD", "--format", "markdown").stdout
	testtree.Contains(t, summary, "### Changes", "```diff\n~ input ")
	if lines := strings.Count(out, "\n"); lines > 24 {
		t.Errorf("the diff has %d lines:\n%s", lines, out)
	}
}

// A search for successors that gave up on so many would call each of them deleted on purpose.
func TestDiffPairsManyRenamedInstances(t *testing.T) {
	side := func(name string) testtree.Files {
		return testtree.Files{"terragrunt.hcl": "", "main.tf": fmt.Sprintf("resource \"aws_sqs_queue\" %q {\n  count = 600\n  name = count.index\n}\n", name)}
	}
	dir, _ := testtree.Change(t, side("old"), side("new"))
	runWords(dir, nil, "--base", "HEAD", "--fix")
	testtree.Contains(t, diffOf(t, dir), "Changes in 1 of 1 unit: 600 to move.")
}

func TestDiffNeedsTwoSides(t *testing.T) {
	dir := testtree.New(t, testtree.VPC)
	for _, args := range [][]string{{"diff"}, {"diff", "vpc"}, {"diff", "vpc", "nowhere"}, {"diff", "vpc", "vpc/main.tf"}, {"affected", "--effective", "vpc/main.tf"}} {
		testtree.Equal(t, runWords(dir, nil, args...).status, exitTrouble)
	}
}
