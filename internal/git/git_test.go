package git_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
	"github.com/go-git/go-git/v5/storage/filesystem"

	"tglint/internal/git"
	"tglint/internal/source"
	"tglint/internal/testtree"
)

type files = testtree.Files

// snapshot shows a checkout to a user whose home is the folder "home" beside it.
func snapshot(dir string) *source.Snapshot {
	env := testtree.Env(map[string]string{"HOME": filepath.Join(filepath.Dir(dir), "home"), "GIT_CONFIG_NOSYSTEM": "1"})
	return source.New(source.Disk{}, source.Root{Dir: dir, IsRepository: true}, nil).WithEnv(env)
}

func open(t *testing.T, dir string) *git.Repository {
	t.Helper()
	r, err := git.OpenCheckout(dir, snapshot(dir).Getenv)
	testtree.Must(t, err)
	return r
}

func compare(t *testing.T, dir, revision string) (*git.Tree, git.Differences) {
	t.Helper()
	r := open(t, dir)
	commit, err := r.MergeBase(revision, "HEAD")
	testtree.Must(t, err)
	tree, err := r.AsCheckedOut(commit)
	testtree.Must(t, err)
	differences, err := git.Compare(tree, snapshot(dir))
	testtree.Must(t, err)
	return tree, differences
}

func names(dir string, paths []string) string {
	var relative []string
	for _, path := range paths {
		relative = append(relative, source.Relative(dir, path))
	}
	return strings.Join(relative, " ")
}

func read(t *testing.T, tree *git.Tree, path string) string {
	t.Helper()
	stream, _, err := tree.Open(path)
	testtree.Must(t, err)
	content, err := io.ReadAll(stream)
	testtree.Must(t, errors.Join(err, stream.Close()))
	return string(content)
}

func TestIsIgnored(t *testing.T) {
	dir := testtree.New(t, files{
		".gitignore":      "\ufeff*.tfstate\r\n.state/\r\n# note\r\nout/**\n!out/keep\n[!a]x\n{a,b}\n!wanted.bak\n",
		"boot/.gitignore": "!*.tfstate\n", ".git/info/exclude": "mine\n", "inner/.git": "", "../home/.config/git/ignore": "*.bak\n",
	})
	for name, want := range map[string]bool{
		"a/x.tfstate": true, "boot/x.tfstate": false, "boot/.state/x.tfstate": true, "a/mine": true, "a/main.tf": false, "inner/x.tfstate": false,
		"out/x": true, "out/keep": false, "ax": false, "bx": true, "a": false, "{a,b}": true, "a/x.bak": true, "wanted.bak": false,
	} {
		if git.IsIgnored(snapshot(dir), filepath.Join(dir, name)) != want {
			t.Errorf("%s: ignored is not %t", name, want)
		}
	}
}

func TestTheUsersConfigNamesTheIgnoreFile(t *testing.T) {
	const namesIt = "[core]\nexcludesFile = ~/ignore\n"
	for config, want := range map[string]bool{
		"":                         false,
		namesIt:                    true,
		"[include]\npath = more\n": true,
		"[includeIf \"gitdir:repo/\"]\npath = ~/more\n":     true,
		"[includeIf \"gitdir:other/\"]\npath = more\n":      false,
		"[includeIf \"onbranch:ma*\"]\npath = more\n":       true,
		"[include]\npath = .gitconfig\npath = .gitconfig\n": false,
	} {
		dir := testtree.New(t, files{"../home/.gitconfig": config, "../home/more": namesIt, "../home/ignore": "x\n", ".git/HEAD": "ref: refs/heads/main\n"})
		if git.IsIgnored(snapshot(dir), filepath.Join(dir, "x")) != want {
			t.Errorf("with %q, ignored is not %t", config, want)
		}
	}
}

func TestIsLeftOut(t *testing.T) {
	dir := testtree.New(t, files{
		".git/config": "[core]\nsparseCheckout\n", ".git/info/sparse-checkout": "/*\n!/*/\n/live/\n!/live/*/\n/live/dev/\n/lib/\n",
		".gitmodules":           "[submodule \"a\"]\npath = lib/absent\n[submodule \"b\"]\npath = lib/present\n[submodule \"c\"]\npath = ..\n",
		"lib/present/.git/HEAD": "", "lib/present/.gitmodules": "[submodule \"n\"]\npath = nested\n",
	})
	for name, want := range map[string]bool{
		"root.hcl": false, "live/env.hcl": false, "live/dev/a/main.tf": false, "live/prod/main.tf": true, "other/main.tf": true,
		"lib/absent/main.tf": true, "lib/present/main.tf": false, "lib/present/nested/main.tf": true,
	} {
		if git.IsLeftOut(snapshot(dir), filepath.Join(dir, name)) != want {
			t.Errorf("%s: left out is not %t", name, want)
		}
	}
	omissions, err := git.LeftOut(snapshot(dir))
	testtree.Must(t, err)
	testtree.Equal(t, names(dir, omissions.Submodules), "lib/absent lib/present/nested")
	testtree.Equal(t, [2]bool{git.IsComplete(snapshot(dir)), git.IsComplete(snapshot(testtree.New(t)))}, [2]bool{false, true})
}

func TestCompareListsWhatGitStatusWould(t *testing.T) {
	dir := testtree.New(t, files{".gitignore": "build/\n*.log\n", "same": "1", "edited": "1", "gone/file": "1"})
	testtree.Commit(t, dir)
	testtree.Must(t, errors.Join(os.RemoveAll(filepath.Join(dir, "gone")), os.Mkdir(filepath.Join(dir, "empty"), 0o755)))
	testtree.Write(t, dir, files{"edited": "2", "new/deep/file": "", "build/file": "", "logs/a.log": ""})
	_, differences := compare(t, dir, "HEAD")
	testtree.Equal(t, names(dir, differences.Changed), "edited gone new")
}

func TestLineEndings(t *testing.T) {
	for _, c := range []struct {
		config, attributes, onDisk, changed, base string
	}{
		{"", "", "a\r\n", "f", "a\n"},
		{"autocrlf = true", "", "a\r\n", "", "a\r\n"},
		{"autocrlf = true", "", "b\n", "f", "a\n"},
		{"autocrlf = true", "", "", "f", "a\r\n"},
		{"autocrlf = input", "", "b\r\n", "f", "a\r\n"},
		{"autocrlf = true", "f binary", "a\r\n", "f", "a\n"},
		{"eol = crlf", "* text=auto", "", "f", "a\r\n"},
		{"", "* -text\nf text eol=crlf", "a\r\n", "", "a\r\n"},
		{"", "f eol=crlf\n* -text", "a\r\n", "f", "a\n"},
	} {
		dir := testtree.New(t, files{"f": "a\n", ".gitattributes": c.attributes, "../home/.gitconfig": "[core]\n" + c.config})
		testtree.Commit(t, dir)
		testtree.Write(t, dir, files{"f": c.onDisk})
		tree, differences := compare(t, dir, "HEAD")
		if changed, base := names(dir, differences.Changed), read(t, tree, filepath.Join(dir, "f")); changed != c.changed || base != c.base {
			t.Errorf("%q: changed is %q, and the base holds %q", c, changed, base)
		}
	}
}

func TestMergeBaseOfAShallowCloneWithItsUpstream(t *testing.T) {
	dir := testtree.New(t)
	var commits []string
	for _, content := range []string{"1", "2", "3"} {
		testtree.Write(t, dir, files{"f": content})
		commits = append(commits, testtree.Commit(t, dir))
	}
	testtree.Must(t, os.Remove(filepath.Join(dir, ".git/objects", commits[0][:2], commits[0][2:])))
	testtree.Write(t, dir, files{
		".git/shallow": commits[1] + "\n", ".git/refs/remotes/up/trunk": commits[1] + "\n",
		".git/config": "[remote \"up\"]\nfetch = +refs/heads/*:refs/remotes/up/*\n[branch.main]\nremote = up\nmerge = refs/heads/trunk\n",
	})
	for _, revision := range []string{"HEAD^", "up/trunk", "@{u}", "main@{UPSTREAM}"} {
		base, err := open(t, dir).MergeBase(revision, "HEAD")
		testtree.Must(t, err)
		testtree.Equal(t, base.String(), commits[1])
	}
	_, err := open(t, dir).Resolve("other@{u}")
	testtree.Equal(t, errors.Is(err, git.ErrNoUpstream), true)
}

func TestAPackMayHaveAnyName(t *testing.T) {
	dir := testtree.New(t, files{"f": "content"})
	testtree.Commit(t, dir)
	storage := filesystem.NewStorage(osfs.New(filepath.Join(dir, ".git")), cache.NewObjectLRUDefault())
	var loose []plumbing.Hash
	testtree.Must(t, storage.ForEachObjectHash(func(hash plumbing.Hash) error {
		loose = append(loose, hash)
		return nil
	}))
	writer, err := storage.PackfileWriter()
	testtree.Must(t, err)
	pack, err := packfile.NewEncoder(writer, storage, false).Encode(loose, 0)
	testtree.Must(t, errors.Join(err, writer.Close()))
	for _, hash := range loose {
		testtree.Must(t, storage.DeleteLooseObject(hash))
	}
	packs := filepath.Join(dir, ".git/objects/pack")
	for _, extension := range []string{".pack", ".idx"} {
		testtree.Must(t, os.Rename(filepath.Join(packs, "pack-"+pack.String()+extension), filepath.Join(packs, "loose-1"+extension)))
	}
	tree, _ := compare(t, dir, "HEAD")
	testtree.Equal(t, read(t, tree, filepath.Join(dir, "f")), "content")
}
