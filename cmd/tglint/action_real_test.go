//go:build real

package main

import (
	"path/filepath"
	"strings"
	"testing"

	"tglint/internal/fetchtest"
	"tglint/internal/realtools"
	"tglint/internal/testtree"
)

func TestRealActionInAWorkingDirectory(t *testing.T) {
	_, script, _ := strings.Cut(testtree.Read(t, testtree.Project("action.yml")), "run: |\n")
	dir := testtree.New(t, testtree.Files{"live/a/terragrunt.hcl": "inputs = { v = local.nope }"})
	t.Setenv("RUNNER_TEMP", filepath.Dir(realtools.Build(t)))
	t.Setenv("GITHUB_WORKSPACE", dir)
	t.Setenv("TGLINT_ARGS", "--fail-on none")
	t.Setenv("TGLINT_SARIF", "logs/tglint.sarif")
	testtree.Contains(t, realtools.Run(t, filepath.Join(dir, "live"), "bash", "-eo", "pipefail", "-c", script), "::error file=live/a/terragrunt.hcl,")
	testtree.Contains(t, testtree.Read(t, dir, "logs/tglint.sarif"), `"uri": "live/a/terragrunt.hcl"`)
}

func TestRealActionFetches(t *testing.T) {
	action := testtree.Read(t, testtree.Project("action.yml"))
	_, script, _ := strings.Cut(action, "run: |\n")
	server, temp := fetchtest.NewServer(t), filepath.Dir(realtools.Build(t))
	server.File("/m.zip", fetchtest.Zip(t, fetchtest.Module("id")))
	dir := testtree.New(t, pair("prod", server.URL+"/m.zip", "idd"), testtree.Files{"gone/terragrunt.hcl": sourced(server.URL + "/gone.zip")})
	for name, value := range map[string]string{"RUNNER_TEMP": temp, "SSL_CERT_FILE": server.CertFile, "TGLINT_ARGS": "--fail-on none", "TGLINT_FETCH": "true"} {
		t.Setenv(name, value)
	}
	testtree.Contains(t, realtools.Run(t, dir, "bash", "-eo", "pipefail", "-c", script), "::error file=prod/app/terragrunt.hcl,", "gone.zip", "::warning title=tglint::Not every")
	testtree.Contains(t, action, "path: ${{ runner.temp }}/tglint-cache\n")
	testtree.Contains(t, realtools.Run(t, temp, "find", "tglint-cache"), "/main.tf")
}
