package source_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tglint/internal/git"
	"tglint/internal/source"
	"tglint/internal/testtree"
)

func open(dir string) *source.Snapshot {
	return source.New(source.Disk{Watch: true}, source.Root{Dir: dir, IsRepository: true}, nil)
}

func text(files *source.Snapshot, path string) string {
	content, err := files.Read(path)
	if err != nil {
		return err.Error()
	}
	return string(content)
}

func TestASnapshotNeverChanges(t *testing.T) {
	dir := testtree.New(t, testtree.Files{"a": "disk"})
	a, b, files := filepath.Join(dir, "a"), filepath.Join(dir, "new/b"), open(dir)
	testtree.Equal(t, text(files, a), "disk")
	testtree.Equal(t, files.Refreshed(), files)

	testtree.Write(t, dir, testtree.Files{"a": "saved"})
	buffered, refreshed := files.WithBuffer(a, []byte("buffer")).WithBuffer(b, []byte{}), files.Refreshed()
	mounted := buffered.WithMounts(map[string]string{filepath.Join(dir, "x/y"): filepath.Dir(b)})
	testtree.Equal(t, [3]string{text(files, a), text(buffered, a), text(refreshed, a)}, [3]string{"disk", "buffer", "saved"})
	testtree.Equal(t, text(buffered.WithBuffer(a, nil), a), "disk")
	testtree.Equal(t, [2]source.Kind{files.Kind(b), buffered.Kind(b)}, [2]source.Kind{source.Missing, source.File})
	testtree.Equal(t, mounted.Target(filepath.Join(dir, "x/y/b")), b)
	testtree.Equal(t, buffered.Has(dir, "x"), source.Missing)
}

func TestWhatTouchesAReadSet(t *testing.T) {
	dir := testtree.New(t, testtree.Files{"env.hcl": "", "live/app/main.tf": "", "data/real": "", "unread": ""})
	testtree.Must(t, os.Symlink("../data/real", filepath.Join(dir, "live/link")))
	files, app := open(dir), filepath.Join(dir, "live/app")
	var memo source.Memo[string, int]
	first, r := files.NewReader(), files.NewReader()
	memo.Get(first, "link", func() int {
		first.NoteVariable("HOME")
		_, _ = first.Read(filepath.Join(dir, "live/link"))
		return 1
	})
	testtree.Equal(t, memo.Get(r, "link", func() int { return 2 }), 1)
	r.FindUp(app, "env.hcl")
	r.List(app, func(name string) bool { return strings.HasSuffix(name, ".tf") })
	reads := r.Finish()
	testtree.Equal(t, strings.Join(reads.Variables(), " "), "HOME")
	testtree.Equal(t, strings.Join(reads.Files(), " "), filepath.Join(dir, "data/real"))

	for name, touches := range map[string]bool{
		"data/real": true, "live/env.hcl": true, "live/app/new.tf": true,
		"env.hcl": false, "unread": false, "data/env.hcl": false, "live/app/.main.tf.swp": false,
	} {
		change := files.WithBuffer(filepath.Join(dir, name), []byte("new")).ChangeSince(files)
		var next source.Memo[string, int]
		next.Inherit(&memo, change)
		if change.Touches(reads) != touches || (len(next.Keys()) == 0) != (name == "data/real") {
			t.Errorf("%s: touches is not %t, or the memo keeps %v", name, touches, next.Keys())
		}
	}
}

func TestAGitTreeCanBeShownAtAnyPath(t *testing.T) {
	other, dir := testtree.New(t, testtree.Files{"vpc/main.tf": "first"}), testtree.New(t)
	testtree.Must(t, os.Symlink("vpc", filepath.Join(other, "alias")))
	testtree.Commit(t, other)
	testtree.Write(t, other, testtree.Files{"vpc/main.tf": "second", "later": ""})
	testtree.Commit(t, other)

	repository, err := git.Open(other)
	testtree.Must(t, err)
	commit, err := repository.Resolve("main~1")
	testtree.Must(t, err)
	at := filepath.Join(dir, "remote/modules")
	tree, err := repository.Tree(commit, at)
	testtree.Must(t, err)
	for _, files := range []*source.Snapshot{open(dir).WithTree(tree, at), source.New(tree, source.Root{Dir: at}, nil)} {
		testtree.Equal(t, text(files, filepath.Join(at, "alias/main.tf")), "first")
		testtree.Equal(t, files.Has(at, "later"), source.Missing)
	}
	testtree.Must(t, tree.Err())
	for _, revision := range []string{"main~2", "main^2", "nope", "", "abcd", "../config"} {
		if _, err := repository.Resolve(revision); err == nil {
			t.Errorf("%q resolves", revision)
		}
	}
}
