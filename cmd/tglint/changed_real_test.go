//go:build real

package main

import (
	"path/filepath"
	"testing"

	"tglint/internal/testtree"
)

func commitWithGit(t *testing.T, sets ...testtree.Files) string {
	t.Helper()
	dir := testtree.New(t, sets...)
	git(t, dir, "init", "-q")
	git(t, dir, "add", ".")
	git(t, dir, "commit", "-qm", "first")
	return dir
}

func TestRealCheckoutsOfEveryKind(t *testing.T) {
	origin := commitWithGit(t, producerAndConsumer, brokenBystander)
	git(t, origin, "gc", "-q")
	for name, command := range map[string][]string{
		"shared":   {"clone", "-q", "--shared", origin},
		"shallow":  {"clone", "-q", "--depth", "1", "file://" + origin},
		"separate": {"clone", "-q", "--separate-git-dir", filepath.Join(t.TempDir(), "git"), origin},
		"worktree": {"worktree", "add", "-q"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := filepath.Join(t.TempDir(), name)
			git(t, origin, append(command, dir)...)
			testtree.Equal(t, run(dir, "--changed"), outcome{})
			git(t, dir, "rm", "-rq", "p")
			testtree.Equal(t, reportedUnits(run(dir, "-f short --changed")), "a")
		})
	}
}

func TestRealIndexSaysWhatIsDeleted(t *testing.T) {
	dir := commitWithGit(t, producerAndConsumer, brokenBystander)
	git(t, dir, "sparse-checkout", "set", "a", "z")
	testtree.Equal(t, run(dir, "--changed"), outcome{})
	git(t, dir, "sparse-checkout", "disable")

	index := map[string]string{"GIT_INDEX_FILE": ".git/other-index"}
	testtree.Write(t, dir, testtree.Files{".git/other-index": testtree.Read(t, dir, ".git/index")})
	git(t, dir, "rm", "-q", "--cached", "z/terragrunt.hcl")
	testtree.Equal(t, reportedUnits(run(dir, "-f short --changed")), "z")
	testtree.Equal(t, runWith(app{workDir: dir, env: testtree.Env(index)}, "--changed"), outcome{})

	git(t, dir, "update-index", "--split-index")
	testtree.Lacks(t, run(dir, "--changed").stderr, "every unit is linted")
	testtree.Equal(t, reportedUnits(run(dir, "-f short --changed")), "z")
}

func TestRealSubmoduleBump(t *testing.T) {
	modules := commitWithGit(t, testtree.Files{"vpc/main.tf": `output "id" { value = "x" }`})
	dir := commitWithGit(t, producerAndConsumer, brokenBystander, testtree.Files{"p/terragrunt.hcl": `terraform { source = "../mods//vpc" }`, "p/main.tf": ""})
	git(t, dir, "-c", "protocol.file.allow=always", "submodule", "add", "-q", modules, "mods")
	git(t, dir, "commit", "-qm", "modules")
	testtree.Write(t, dir, testtree.Files{"mods/vpc/main.tf": `output "renamed" { value = "x" }`})
	git(t, filepath.Join(dir, "mods"), "commit", "-qam", "rename")
	git(t, dir, "add", "mods")
	for _, line := range []string{"--changed mods", "mods/vpc/main.tf"} {
		testtree.Equal(t, reportedUnits(run(dir, "-f short "+line)), "a")
	}
	testtree.Equal(t, run(filepath.Join(dir, "mods"), "--changed"), outcome{})
}
