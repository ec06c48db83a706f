//go:build real

package git_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tglint/internal/git"
	"tglint/internal/realtools"
	"tglint/internal/source"
	"tglint/internal/testtree"
)

// shell runs a script in a checkout, as the user that snapshot has in mind.
func shell(t *testing.T, dir, script string) string {
	t.Helper()
	cmd := realtools.Command(t, dir, "bash", "-ec", `ci() { git add -A; git commit -qm x --allow-empty; }; `+script)
	cmd.Env = append(cmd.Env, "HOME="+snapshot(dir).Getenv("HOME"), "XDG_CONFIG_HOME=", "GIT_CONFIG_NOSYSTEM=1")
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, &stderr)
	}
	return string(out)
}

const userConfig = "[user]\nname = test\nemail = test@example.com\n[init]\ndefaultBranch = main\n[protocol \"file\"]\nallow = always\n"

// origin has a branch that parted from main, and main has moved on since.
const origin = `git init -q; mkdir -p dev/a prod/a prod/b
for f in dev/a/main.tf prod/a/main.tf prod/a/old.tf prod/b/main.tf top.hcl; do printf 'one\ntwo\n' >$f; done
for i in 1 2 3 4; do ci; done
git checkout -qb topic; echo three >>dev/a/main.tf; echo three >>prod/a/main.tf; git rm -q prod/a/old.tf; ci
git checkout -q main; echo three >>top.hcl; ci; git checkout -q topic`

func TestRealCheckoutsReadAsGitReadsThem(t *testing.T) {
	const rewrite = "git ls-files -z | xargs -0 rm; git checkout -q .; touch -d '1 hour ago' top.hcl */*/*"
	for name, c := range map[string]struct{ clone, then, base string }{
		"plain":             {then: "echo x >new; rm top.hcl; mkdir empty"},
		"shallow":           {clone: "--depth 2 --no-single-branch"},
		"shallow parent":    {clone: "--depth 2", base: "HEAD^"},
		"maintenance":       {then: "echo x >new; ci; git maintenance run --task=loose-objects --task=incremental-repack --task=commit-graph --task=pack-refs; git prune-packed"},
		"sparse":            {then: "git sparse-checkout set dev"},
		"sparse index":      {then: "git sparse-checkout set --sparse-index dev"},
		"sparse leftovers":  {then: "git sparse-checkout set --sparse-index dev; mkdir -p prod/b; echo x >prod/b/new"},
		"sparse patterns":   {then: "git sparse-checkout set --no-cone '*.hcl' /prod/b"},
		"sparse work tree":  {then: "git checkout -q --detach; mv ../repo ../first; cd ../first; git worktree add -q ../repo topic; cd ../repo; git sparse-checkout set --sparse-index dev"},
		"split index":       {then: "seq 200 | xargs touch; git add .; git config splitIndex.maxPercentChange 100; git update-index --split-index; git rm -qf 1 2 150; echo x >>top.hcl; echo x >new; git add ."},
		"split and sparse":  {then: "git config splitIndex.maxPercentChange 100; git update-index --split-index; git sparse-checkout set dev"},
		"index version 4":   {then: "git config feature.manyFiles true; git update-index --index-version 4; git sparse-checkout set --sparse-index dev"},
		"autocrlf":          {clone: "-c core.autocrlf=true", then: rewrite},
		"global autocrlf":   {then: "git config --global core.autocrlf yes; " + rewrite},
		"autocrlf input":    {then: `git config core.autocrlf input; printf 'one\r\ntwo\r\n' >top.hcl`},
		"core.eol":          {then: "git config core.eol crlf; echo '* text=auto' >.git/info/attributes; " + rewrite},
		"eol attribute":     {then: "echo '*.tf text eol=crlf' >.gitattributes; echo 'b/* -text' >prod/.gitattributes; " + rewrite},
		"no conversion":     {then: `printf 'one\r\ntwo\r\n' >top.hcl`},
		"excludesFile":      {then: "git config --global core.excludesFile '~/ignore'; echo '*.bak' >~/ignore; touch a.bak dev/b.bak new"},
		"default ignore":    {then: "mkdir -p ~/.config/git .idea; echo .idea/ >~/.config/git/ignore; touch .idea/x"},
		"info/exclude":      {then: "echo 'mine*' >.git/info/exclude; touch mine mine2; git add -f mine2"},
		"upstream":          {then: "git branch -qu origin/main", base: "@{u}"},
		"local upstream":    {then: "git branch -q trunk origin/main; git branch -qu trunk", base: "topic@{upstream}~1"},
		"old-style section": {then: `git branch -q --unset-upstream; printf '[user]\nname = Ren\351\n[branch.topic]\nremote = origin\nmerge = refs/heads/main\n' >>.git/config`, base: "@{u}"},
		"reflog":            {then: "git checkout -q main; git checkout -q topic", base: "HEAD@{1}"},
		"previous branch":   {then: "git checkout -q main; git checkout -q topic", base: "@{-1}"},
		"FETCH_HEAD":        {then: "git fetch -q origin main", base: "FETCH_HEAD"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := testtree.New(t, files{"../home/.gitconfig": userConfig, "../origin/.keep": ""})
			shell(t, dir, "cd ../origin; "+origin+"; cd ..; rm -r repo; git clone -q "+c.clone+" file://$PWD/origin repo; cd repo; "+c.then)
			if c.base == "" {
				c.base = "origin/main"
			}
			base, err := open(t, dir).MergeBase(c.base, "HEAD")
			testtree.Must(t, err)
			tree, differences := compare(t, dir, c.base)
			omissions, err := git.LeftOut(snapshot(dir))
			testtree.Must(t, err)
			testtree.Equal(t, base.String()+"\n", shell(t, dir, "git merge-base '"+c.base+"' HEAD"))

			got := slices.Sorted(slices.Values(slices.Concat(differences.Changed, differences.LeftOut.Files)))
			want := shell(t, dir, "(git diff --no-renames --name-only "+base.String()+"; git ls-files --others --exclude-standard) | LC_ALL=C sort")
			testtree.Equal(t, names(dir, got), strings.Join(strings.Fields(want), " "))

			skipped := strings.Fields(shell(t, dir, "git ls-files -t | sed -n 's/^S //p'"))
			testtree.Equal(t, names(dir, omissions.Files), strings.Join(skipped, " "))
			for name := range strings.FieldsSeq(shell(t, dir, "git ls-files")) {
				testtree.Equal(t, fmt.Sprint(name, git.IsLeftOut(snapshot(dir), filepath.Join(dir, name))), fmt.Sprint(name, slices.Contains(skipped, name)))
			}
			for _, name := range []string{"dev/a/main.tf", "prod/a/old.tf", "prod/b/main.tf"} {
				testtree.Equal(t, read(t, tree, filepath.Join(dir, name)), shell(t, dir, "git cat-file --filters "+base.String()+":"+name))
			}
		})
	}
}

func TestRealMergeBaseOfTangledHistories(t *testing.T) {
	const commits = 40
	random := rand.New(rand.NewPCG(1, 2))
	script := "git init -q; tree=$(git write-tree)\n"
	for i := range commits {
		parents := ""
		for range min(i, 1+random.IntN(2)) {
			parents += fmt.Sprint(" -p c", max(0, i-1-random.IntN(6)))
		}
		// Some clocks are wrong, and some commits share a second.
		script += fmt.Sprintf("git tag c%d $(GIT_COMMITTER_DATE='%d +0000' git commit-tree -m %d%s $tree)\n", i, 1700000000+i/2+random.IntN(5), i, parents)
	}
	dir := testtree.New(t, files{"../home/.gitconfig": userConfig})
	shell(t, dir, script)
	r := open(t, dir)
	for range 200 {
		one, other := fmt.Sprint("c", random.IntN(commits)), fmt.Sprint("c", random.IntN(commits))
		base, err := r.MergeBase(one, other)
		testtree.Must(t, err)
		testtree.Equal(t, one+other+" "+base.String()+"\n", one+other+" "+shell(t, dir, "git merge-base "+one+" "+other))
	}
}

func TestRealIgnorePatterns(t *testing.T) {
	paths := strings.Fields("a b/a b/c/a b/c/d.tf d.tf e/b/f x{1} .h/i")
	dir := testtree.New(t, files{"../home/.gitconfig": userConfig})
	shell(t, dir, "git init -q")
	for _, path := range paths {
		testtree.Write(t, dir, files{path: ""})
	}
	for _, list := range []string{"a", "/a", "a/", "b/", "/b", "b/*", "b/**", "**/c", "b/**/a", "*.tf", "[!a]", "[a-c]", "x{1}", "*\n!*/\n!*.tf", "b/**\n!b/a", "b\n!b/a", "a  ", "**", "?.tf", "*/a", "b**"} {
		testtree.Write(t, dir, files{".git/info/exclude": list + "\n"})
		var ignored []string
		for _, path := range slices.Sorted(slices.Values(paths)) {
			if git.IsIgnored(snapshot(dir), source.Join(dir, path)) {
				ignored = append(ignored, path+"\n")
			}
		}
		testtree.Equal(t, list+": "+strings.Join(ignored, ""), list+": "+shell(t, dir, "git ls-files --others --ignored --exclude-standard"))
	}
}
