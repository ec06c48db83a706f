package main

import (
	"strings"
	"testing"

	"tglint/internal/partial"
	"tglint/internal/testtree"
)

// Each config has a string with an unknown part, written here as UNKNOWN, in a place that messages quote. A semicolon ends a line.
var configsWithUnknownText = []string{
	`terraform { source = "git::https://example.test/m.git//UNKNOWN?ref=UNKNOWN" }`,
	`terraform { source = "../modules/UNKNOWN" }`,
	`dependency "x" { config_path = "../UNKNOWN" }`,
	`dependencies { paths = ["../UNKNOWN"] }`,
	`include { path = "../UNKNOWN.hcl" }`,
	`inputs = { v = "a-UNKNOWN", "k-UNKNOWN" = 1, j = jsonencode({ a = "UNKNOWN" }), f = file("UNKNOWN.txt") }`,
	`inputs = { v = tonumber(["UNKNOWN"]) }`,
	`inputs = { v = run_cmd("terragrunt", "output", "--working-dir", "../vpc", "-raw", "UNKNOWN") }`,
	`inputs = { v = run_cmd("terragrunt", "output", "--working-dir", "../UNKNOWN") }`,
	`inputs = { v = run_cmd("UNKNOWN"), w = get_env("UNKNOWN"), x = read_terragrunt_config("UNKNOWN") }`,
	`remote_state {;backend = "s3";config = { bucket = "b-UNKNOWN", key = "UNKNOWN/state" };}`,
	`remote_state {;backend = "local";config = {;path = "UNKNOWN/state" };}`,
	`generate "g" {;path = "UNKNOWN.tf";if_exists = "error";contents = "UNKNOWN";}`,
	`generate "g" {;path = "g.tf";if_exists = "error";contents = "provider \"aws\" { region = \"UNKNOWN\" }\nresource \"a_b\" \"c\" { d = \"UNKNOWN\" }";}`,
	`generate "g" {;path = "g.tf";if_exists = "error";contents = "resource \"a_b\" \"UNKNOWN\" {}\noutput \"UNKNOWN\" { value = var.UNKNOWN }";}`,
	`terraform {;before_hook "h" {;commands = ["apply"];execute = ["sh", "-c", "terragrunt output --working-dir ../vpc > UNKNOWN"];};}`,
	`terraform {;extra_arguments "a" {;commands = ["apply"];arguments = ["-var", "UNKNOWN=1"];required_var_files = ["UNKNOWN"];};}`,
}

func TestTheMarkOfUnknownTextReachesNoOutput(t *testing.T) {
	expand := strings.NewReplacer("UNKNOWN", `${run_cmd("some-tool")}`, ";", "\n")
	for _, config := range configsWithUnknownText {
		t.Run(config, func(t *testing.T) {
			t.Parallel()
			base := testtree.Files{"app/terragrunt.hcl": "", "app/main.tf": `variable "v" { type = string }`}
			dir, commit := committed(t, testtree.VPC, base)
			testtree.Write(t, dir, testtree.Files{"app/terragrunt.hcl": expand.Replace(config)})
			for _, line := range []string{
				"-v", "-f json", "-f sarif", "-f markdown --base " + commit, "explain -v app", "explain -f json app", "graph", "graph -f json",
				"list", "list -f json", "diff --base " + commit, "diff -f json --base " + commit, "affected -f json --base " + commit,
			} {
				got := run(dir, line)
				testtree.Equal(t, got.status == exitTrouble, false)
				testtree.Lacks(t, got.stdout, "argument definition", "block definition") // The config must parse.
				testtree.Equal(t, linesWith(got.stdout+got.stderr, partial.Unknown), "")
			}
		})
	}
}
