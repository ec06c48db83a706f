package tgconfig_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"tglint/internal/source"
	"tglint/internal/testtree"
	"tglint/internal/tgconfig"
)

const sharedRoot = `
locals {
  env      = read_terragrunt_config(find_in_parent_folders("env.hcl"))
  settings = yamldecode(file("settings.yaml"))
  region   = get_env("REGION", "none")
  name     = basename(get_terragrunt_dir())
  label    = "${local.env.locals.name}-${local.name}"
  own      = try(read_terragrunt_config("own.hcl").locals.size, 0)
  caller   = read_terragrunt_config(find_in_parent_folders("caller.hcl")).locals.name
  guarded  = try(local.nope, "fallback")
  account  = get_aws_account_id()
  broken   = local.settings.nope
}
inputs = {
  env = local.env.locals.name, team = local.settings.team, region = local.region, label = local.label,
  own = local.own, caller = local.caller, key = path_relative_to_include(), guarded = local.guarded
}`

func TestAUnitIsTheSameAfterItsSiblings(t *testing.T) {
	const include = `include { path = find_in_parent_folders("root.hcl") }`
	dir := source.Canonical(testtree.New(t, testtree.Files{
		"root.hcl": sharedRoot, "settings.yaml": "team: web",
		"caller.hcl":            `locals { name = basename(get_original_terragrunt_dir()) }`,
		"dev/env.hcl":           `locals { name = "dev" }`,
		"prod/env.hcl":          `locals { name = "prod" }`,
		"dev/a/terragrunt.hcl":  include,
		"dev/b/terragrunt.hcl":  include,
		"dev/b/own.hcl":         `locals { size = 3 }`,
		"prod/a/terragrunt.hcl": include,
	}))
	newLoader := func() *tgconfig.Loader {
		files := source.New(source.Disk{}, source.Root{Dir: dir, IsRepository: true}, nil)
		return tgconfig.NewLoader(files, tgconfig.Context{Env: testtree.Env(nil)})
	}
	describe := func(e *tgconfig.Evaluation) string {
		return fmt.Sprintln(string(e.Inputs.JSON()), e.Unit.ReadSet.Files(), e.Unit.ReadSet.Variables(), e.Unit.Faults, e.Unit.Undecided)
	}
	shared := newLoader()
	for _, unit := range []string{"dev/a", "dev/b", "prod/a", "dev/a"} {
		unitDir := filepath.Join(dir, unit)
		testtree.Equal(t, describe(shared.Evaluate(unitDir, nil)), describe(newLoader().Evaluate(unitDir, nil)))
	}
	testtree.Contains(t, describe(shared.Evaluate(filepath.Join(dir, "dev/b"), nil)),
		`"caller":"b"`, `"key":"dev/b"`, `"label":"dev-b"`, `"own":3`, `"team":"web"`, "settings.yaml", "env.hcl", "[REGION ")
}
