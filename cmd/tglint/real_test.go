//go:build real

package main

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"tglint/internal/realtools"
	"tglint/internal/testtree"
)

func git(t *testing.T, dir string, args ...string) string {
	t.Helper()
	return realtools.Run(t, dir, "git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
}

// hookRepository commits the work tree as it stands, so that pre-commit builds what is being tested.
func hookRepository(t *testing.T) (url, revision string) {
	t.Helper()
	dir := t.TempDir()
	for name := range strings.Lines(git(t, testtree.Project(), "ls-files", "--cached", "--others", "--exclude-standard", ":!fixtures")) {
		if content, err := os.ReadFile(testtree.Project(strings.TrimSpace(name))); err == nil {
			testtree.Write(t, dir, testtree.Files{strings.TrimSpace(name): string(content)})
		}
	}
	git(t, dir, "init", "-q")
	git(t, dir, "add", ".")
	git(t, dir, "commit", "-qm", "snapshot")
	return "file://" + dir, strings.TrimSpace(git(t, dir, "rev-parse", "HEAD"))
}

func TestRealPreCommit(t *testing.T) {
	url, revision := hookRepository(t)
	t.Setenv("PRE_COMMIT_HOME", t.TempDir())
	t.Setenv("GOMODCACHE", strings.TrimSpace(realtools.Run(t, ".", "go", "env", "GOMODCACHE")))
	for _, hook := range []string{"tglint", "tglint-system"} {
		t.Run(hook, func(t *testing.T) {
			if hook == "tglint-system" {
				t.Setenv("PATH", filepath.Dir(realtools.Build(t))+string(os.PathListSeparator)+os.Getenv("PATH"))
			}
			dir := fixture(t, "mock-plan-validate-only")
			config := strings.NewReplacer("https://github.com/OWNER/tglint", url, "REVISION", revision, "id: tglint", "id: "+hook).
				Replace(testtree.Read(t, testtree.Project("docs", "recipes", "pre-commit-config.yaml")))
			testtree.Write(t, dir, testtree.Files{".pre-commit-config.yaml": config})
			git(t, dir, "init", "-q")
			realtools.Run(t, dir, "pre-commit", "install")
			commit := func(passes bool, want string) {
				t.Helper()
				git(t, dir, "add", "-A")
				out, err := realtools.Command(t, dir, "git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "change").CombinedOutput()
				testtree.Equal(t, err == nil, passes)
				testtree.Contains(t, string(out), want)
				git(t, dir, "reset", "-q", "--hard")
			}
			commit(true, "No findings in 2 units")
			git(t, dir, "gc", "-q")

			testtree.Write(t, dir, testtree.Files{"parent/main.tf": `output "renamed" { value = 1 }`})
			commit(false, "unknown-output")

			testtree.Must(t, os.RemoveAll(filepath.Join(dir, "parent")))
			commit(false, "dependency-not-found")

			testtree.Write(t, dir, testtree.Case(t, "mock-no-allowed-list"))
			commit(true, "warning[mock-allowed-on-apply]")

			testtree.Write(t, dir, testtree.Files{"README.md": "text"})
			commit(true, "Passed")
		})
	}
}

func TestRealActionlint(t *testing.T) {
	dir := testtree.New(t, testtree.Files{"action.yml": testtree.Read(t, testtree.Project("action.yml"))})
	for _, name := range []string{"github.yml", "github-code-scanning.yml"} {
		recipe := testtree.Read(t, testtree.Project("docs", "recipes", name))
		// As a local action, its inputs and metadata are checked too.
		testtree.Write(t, dir, testtree.Files{
			".github/workflows/" + name: recipe, ".github/workflows/local-" + name: strings.ReplaceAll(recipe, "OWNER/tglint@main", "./"),
		})
	}
	realtools.Run(t, dir, "actionlint")
}

func TestRealReleaseArchive(t *testing.T) {
	dist, unpacked := t.TempDir(), t.TempDir()
	t.Setenv("DIST", dist)
	realtools.Run(t, testtree.Project(), "tools/release", "1.2.3", runtime.GOOS+"/"+runtime.GOARCH)
	realtools.Run(t, unpacked, "tar", "-xzf", filepath.Join(dist, "tglint_1.2.3_"+runtime.GOOS+"_"+runtime.GOARCH+".tar.gz"))
	binary := filepath.Join(unpacked, "tglint")
	testtree.Equal(t, realtools.Run(t, unpacked, binary, "--version"), "tglint 1.2.3\n")
	testtree.Contains(t, realtools.Run(t, fixture(t, "dns-child-zones"), binary, "--fail-on", "none"), "error[run-cmd-too-early]")
}

// This compiles every library again, so only tools/release-check runs it.
func TestArchiveForWindows(t *testing.T) {
	dist := t.TempDir()
	t.Setenv("DIST", dist)
	realtools.Run(t, testtree.Project(), "tools/release", "1.2.3", "windows/amd64")
	testtree.Contains(t, testtree.Read(t, dist, "tglint_1.2.3_windows_amd64.zip"), "tglint.exe")
}

func TestRealShellCompletion(t *testing.T) {
	t.Setenv("PATH", filepath.Dir(realtools.Build(t))+string(os.PathListSeparator)+os.Getenv("PATH"))
	dir := t.TempDir()
	// The functions stand in for those of bash-completion and of compinit, which need a terminal.
	for shell, ask := range map[string]string{
		"bash": `_get_comp_words_by_ref() { words=(tglint --format sa) cword=2 cur=sa prev=--format; }; compopt() { :; }
			source ./script; __start_tglint; echo "${COMPREPLY[@]}"`,
		"zsh":  `compdef() { :; }; _describe() { echo $completions; }; source ./script; words=(tglint --format sa); CURRENT=3; _tglint`,
		"fish": `source ./script; complete -C 'tglint --format sa'`,
	} {
		testtree.Write(t, dir, testtree.Files{"script": run(dir, "completion "+shell).stdout})
		testtree.Contains(t, realtools.Run(t, dir, shell, "-c", ask), "sarif")
	}
}

func TestRealGraphviz(t *testing.T) {
	dir := hostileTree(t)
	testtree.Write(t, dir, testtree.Files{"graph.dot": run(dir, "graph -f dot").stdout})
	picture := realtools.Run(t, dir, "dot", "-Tsvg", "graph.dot")
	testtree.Equal(t, strings.Count(picture, `class="node"`), 2)
	testtree.Contains(t, picture, `stroke="red" stroke-dasharray`)
}

func TestRealUnreadableFiles(t *testing.T) {
	dir := testtree.New(t, testtree.Case(t, "dns-child-zones"), testtree.Files{"closed/a/terragrunt.hcl": "", "locked/terragrunt.hcl": ""})
	for _, path := range []string{"closed", "locked/terragrunt.hcl"} {
		testtree.Must(t, os.Chmod(filepath.Join(dir, path), 0))
		t.Cleanup(func() { _ = os.Chmod(filepath.Join(dir, path), 0o700) })
	}
	// In a user namespace with no mapping, even root may not pass over file modes.
	out := realtools.Run(t, dir, "unshare", "--user", realtools.Build(t), "-f", "short", "--fail-on", "none")
	testtree.Contains(t, out, "closed:1:1: error[invalid-config]: not checked: the directory cannot be read: permission denied",
		"locked/terragrunt.hcl:1:1: error[invalid-config]: not checked: the file cannot be read: permission denied", "run-cmd-too-early")
}

func TestRealNeovim(t *testing.T) {
	t.Setenv("PATH", filepath.Dir(realtools.Build(t))+string(os.PathListSeparator)+os.Getenv("PATH"))
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	dir := fixture(t, "dns-child-zones")
	out := realtools.Run(t, dir, "nvim", "--headless", "-n", "-i", "NONE", "-u", testtree.Project("docs", "recipes", "neovim.lua"), "-l", testtree.Project("cmd", "tglint", "testdata", "drive.lua"))
	testtree.Contains(t, out, "diagnostic: run-cmd-too-early at 16", "first apply:  fallback: null", "mended: 0 left", "completion: zone_ids", "jump: main.tf:10",
		"references: main.tf:10 terragrunt.hcl:12 terragrunt.hcl:27", "refused: \"zone ids\" is not a valid name",
		`renamed: output "zones" {`, "renamed: mock_outputs = { zones =", "dependency.dns_parent.outputs.zones[", "after the rename: 0 left")
	testtree.Equal(t, testtree.Read(t, dir, "prod/dns-child/terragrunt.hcl"), testtree.Case(t, "dns-child-zones-fixed")["prod/dns-child/terragrunt.hcl"])
}
