package lint_test

import (
	"bytes"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tglint/internal/lint"
	"tglint/internal/report"
	"tglint/internal/testtree"
)

// In place of a file's content, gone stands for no file, and linkTo starts a symlink.
const gone, linkTo = "(gone)", "(link) "

// checkout is a tree with a cache, in which warm runs are held to cold ones.
type checkout struct {
	t          *testing.T
	dir, cache string
	// indexes holds the cache's files as a run on the whole tree left them.
	indexes testtree.Files
}

func newCheckout(t *testing.T, files testtree.Files) *checkout {
	t.Helper()
	c := &checkout{t: t, dir: testtree.New(t, testtree.Files{"idle/terragrunt.hcl": "", "idle/main.tf": plainModule}), cache: t.TempDir()}
	c.write(files)
	return c
}

func (c *checkout) write(files testtree.Files) {
	c.t.Helper()
	for name, content := range files {
		file := filepath.Join(c.dir, name)
		_ = os.Remove(file)
		switch target, isLink := strings.CutPrefix(content, linkTo); {
		case content == gone:
			_ = os.Remove(filepath.Dir(file)) // Git leaves no empty directory.
		case isLink:
			testtree.Must(c.t, os.MkdirAll(filepath.Dir(file), 0o755))
			testtree.Must(c.t, os.Symlink(target, file))
		default:
			testtree.Write(c.t, c.dir, testtree.Files{name: content})
		}
	}
}

// output returns all that a user can see of a run, and how many units it has loaded.
func (c *checkout) output(options lint.Options, usesCache bool) (text string, loaded int) {
	options.WorkDir, options.UsesCache = c.dir, usesCache
	options.Env = testtree.Env(map[string]string{"XDG_CACHE_HOME": c.cache})
	session, err := lint.Open(options)
	testtree.Must(c.t, err)
	result, err := session.Run(c.t.Context())
	if err != nil {
		return err.Error(), 0
	}
	var out bytes.Buffer
	printer := &report.Printer{Out: &out, Session: session, Verbose: true}
	printer.Text(result)
	printer.JSON(result)
	return out.String(), len(result.Simulation.Units)
}

func (c *checkout) indexDir() string { return filepath.Join(c.cache, "tglint", "trees") }

// index runs on the whole tree, and returns the output.
func (c *checkout) index() string {
	c.t.Helper()
	text, _ := c.output(lint.Options{Paths: []string{"."}}, true)
	c.indexes = testtree.Load(c.t, c.indexDir())
	return text
}

// compare starts from the index of the last run on the whole tree.
func (c *checkout) compare(selection lint.Options) {
	c.t.Helper()
	testtree.Write(c.t, c.indexDir(), c.indexes)
	cold, _ := c.output(selection, false)
	if warm, _ := c.output(selection, true); warm != cold {
		c.t.Fatalf("on %q, changed %q, a warm run gives\n%s\nand a cold one\n%s", selection.Paths, selection.Changed, warm, cold)
	}
}

// expectWarmth takes an index that is up to date.
func (c *checkout) expectWarmth() {
	c.t.Helper()
	if _, loaded := c.output(lint.Options{Paths: []string{"idle"}}, true); loaded != 1 {
		c.t.Errorf("a run on a unit that has to do with no other loads %d", loaded)
	}
}

// compareEach selects by itself each folder in which some files have a unit or a stack.
func (c *checkout) compareEach(files testtree.Files) {
	c.t.Helper()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if strings.HasPrefix(path.Base(name), "terragrunt.") && files[name] != gone {
			c.compare(lint.Options{Paths: []string{path.Dir(name)}})
		}
	}
}

// follow commits the tree, and then makes some of its files what they are in a set.
func (c *checkout) follow(after testtree.Files, names []string) {
	c.t.Helper()
	testtree.Commit(c.t, c.dir)
	old := c.index()
	for _, name := range names {
		content, exists := after[name]
		if !exists {
			content = gone
		}
		c.write(testtree.Files{name: content})
	}
	// The index first lags behind the tree, and then is ahead of the commit.
	for range 2 {
		c.compareEach(after)
		c.compare(lint.Options{Changed: names})
		if c.index() == old {
			c.t.Fatalf("the edit changes nothing of\n%s", old)
		}
	}
}
