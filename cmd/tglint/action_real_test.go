//go:build real

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tglint/internal/fetchtest"
	"tglint/internal/realtools"
	"tglint/internal/testtree"
)

// actionScript returns the action's last step, and the file that it takes for the job's summary.
func actionScript(t *testing.T) (script, summary string) {
	t.Helper()
	_, script, _ = strings.Cut(testtree.Read(t, testtree.Project("action.yml")), "run: |\n")
	summary = filepath.Join(t.TempDir(), "summary.md")
	t.Setenv("GITHUB_STEP_SUMMARY", summary)
	return script, summary
}

func TestRealActionInAWorkingDirectory(t *testing.T) {
	script, _ := actionScript(t)
	dir := testtree.New(t, testtree.Files{"live/a/terragrunt.hcl": "inputs = { v = local.nope }"})
	t.Setenv("RUNNER_TEMP", filepath.Dir(realtools.Build(t)))
	t.Setenv("GITHUB_WORKSPACE", dir)
	t.Setenv("TGLINT_ARGS", "--color never\r\n\n--fail-on\nnone\n")
	t.Setenv("TGLINT_SARIF", "logs/tglint.sarif")
	testtree.Contains(t, realtools.Run(t, filepath.Join(dir, "live"), "bash", "-eo", "pipefail", "-c", script), "::error file=live/a/terragrunt.hcl,")
	testtree.Contains(t, testtree.Read(t, dir, "logs/tglint.sarif"), `"uri": "live/a/terragrunt.hcl"`)
}

func TestRealActionFetches(t *testing.T) {
	action := testtree.Read(t, testtree.Project("action.yml"))
	script, _ := actionScript(t)
	server, temp := fetchtest.NewServer(t), filepath.Dir(realtools.Build(t))
	server.File("/m.zip", fetchtest.Zip(t, fetchtest.Module("id")))
	dir := testtree.New(t, pair("prod", server.URL+"/m.zip", "idd"), testtree.Files{"gone/terragrunt.hcl": sourced(server.URL + "/gone.zip")})
	for name, value := range map[string]string{"RUNNER_TEMP": temp, "SSL_CERT_FILE": server.CertFile, "TGLINT_ARGS": "--fail-on none", "TGLINT_FETCH": "true"} {
		t.Setenv(name, value)
	}
	testtree.Contains(t, realtools.Run(t, dir, "bash", "-eo", "pipefail", "-c", script), "::error file=prod/app/terragrunt.hcl,", "gone.zip", "::warning title=tglint::Not every")
	testtree.Contains(t, action, "path: ${{ runner.temp }}/tglint-cache/tglint/sources\n")
	testtree.Contains(t, realtools.Run(t, temp, "find", "tglint-cache/tglint/sources"), "/main.tf")
}

func TestRealActionFindsTheBaseOfAShallowCheckout(t *testing.T) {
	script, summary := actionScript(t)
	origin := testtree.New(t, testtree.Files{"old/terragrunt.hcl": "inputs = { v = local.nope }"})
	commit := func() {
		git(t, origin, "add", "-A")
		git(t, origin, "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-qm", "change")
	}
	git(t, origin, "init", "-q")
	git(t, origin, "checkout", "-qb", "target")
	commit()
	git(t, origin, "checkout", "-qb", "change")
	testtree.Write(t, origin, testtree.Files{"new/terragrunt.hcl": "inputs = { v = local.gone }"})
	commit()
	t.Setenv("RUNNER_TEMP", filepath.Dir(realtools.Build(t)))
	t.Setenv("TGLINT_ARGS", "--fail-on none")
	for _, c := range []struct {
		input, event   string
		hasBase, warns bool
	}{
		{input: "auto", event: "origin/target", hasBase: true},
		{input: "target", hasBase: true},
		{input: "HEAD~1", hasBase: true},
		{input: "auto"},
		{input: "none", event: "origin/target"},
		{input: "auto", event: "origin/gone", warns: true},
	} {
		dir := t.TempDir()
		git(t, dir, "clone", "-q", "--depth=1", "file://"+origin, ".")
		t.Setenv("TGLINT_BASE", c.input)
		t.Setenv("TGLINT_EVENT_BASE", c.event)
		log, page := realtools.Run(t, dir, "bash", "-eo", "pipefail", "-c", script), testtree.Read(t, summary)
		testtree.Contains(t, log, "::error file=new/")
		testtree.Contains(t, page, "`new/terragrunt.hcl:1`")
		testtree.Equal(t, strings.Contains(log, "::error file=old/"), !c.hasBase)
		testtree.Equal(t, strings.Contains(page, "Apply order"), c.hasBase)
		testtree.Equal(t, strings.Contains(log, "::warning title=tglint::The base") && strings.Contains(page, "The base could not"), c.warns)
		testtree.Must(t, os.Remove(summary))
	}
}

func TestRealMatrixWorkflow(t *testing.T) {
	realtools.Run(t, t.TempDir(), "actionlint", testtree.Project("docs", "recipes", "github-matrix.yml"))
}
