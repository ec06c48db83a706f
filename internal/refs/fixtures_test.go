package refs_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tglint/internal/lint"
	"tglint/internal/refs"
	"tglint/internal/simulate"
	"tglint/internal/source"
	"tglint/internal/testtree"
)

// tree is a linted and indexed directory.
type tree struct {
	*refs.Index
	dir     string
	session *lint.Session
	result  *lint.Result
}

func load(t *testing.T, dir string) *tree {
	t.Helper()
	session, result := testtree.Lint(t, dir, lint.Options{})
	var simulations []*simulate.Result
	for _, part := range result.ByEnvironment() {
		simulations = append(simulations, part.Simulation)
	}
	return &tree{refs.Build(simulations, session.Name), dir, session, result}
}

// renamed returns the files that a rename changes, by path.
func (tr *tree) renamed(t *testing.T, sites []*refs.Site, name string) map[string][]byte {
	t.Helper()
	files := map[string][]byte{}
	for _, site := range slices.Backward(sites) {
		if files[site.Path] == nil {
			files[site.Path] = []byte(testtree.Read(t, site.Path))
		}
		testtree.Equal(t, string(files[site.Path][site.Start:site.End]), site.Name)
		files[site.Path] = slices.Concat(files[site.Path][:site.Start], []byte(name), files[site.Path][site.End:])
	}
	return files
}

// outcome is the findings, the coverage and the values of all inputs, none of which a rename may change.
func outcome(session *lint.Session, result *lint.Result) string {
	coverage := result.Coverage()
	lines := []string{fmt.Sprintf("checked %d of %d", coverage.Checked, coverage.Reads)}
	for _, f := range result.Findings {
		lines = append(lines, fmt.Sprint(f.Severity, " ", f.Rule, " ", session.Name(f.At.Span.Filename), ":", f.At.Span.Start.Line, " ", f.Units))
	}
	for _, u := range result.Units {
		for _, input := range result.Simulation.Predict(u).Inputs() {
			lines = append(lines, fmt.Sprintf("%s: %s = %s, %s", u.Name, input.Name, input.First.JSON(), input.Second.JSON()))
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

// tryEveryRename returns how many names of each kind could be renamed.
func tryEveryRename(t *testing.T, dir string) map[refs.Kind]int {
	t.Helper()
	tr, tried, isDone := load(t, dir), map[refs.Kind]int{}, map[*refs.Site]bool{}
	want := outcome(tr.session, tr.result)
	for _, from := range tr.Sites() {
		name := from.Name + "_renamed"
		sites, err := tr.Rename(from, name)
		if err != nil || isDone[from] {
			continue
		}
		for _, site := range sites {
			isDone[site] = true
		}
		tried[from.Kind()]++
		if got := outcome(testtree.Lint(t, dir, lint.Options{Overlay: tr.renamed(t, sites, name)})); got != want {
			t.Errorf("renaming %s %s in %s gives:\n%s\nwant:\n%s", from.Kind(), from.Name, tr.session.Name(from.Path), got, want)
		}
	}
	return tried
}

func TestRenameLeavesEveryFixtureWithTheSameFindings(t *testing.T) {
	tried := map[refs.Kind]int{}
	changes, err := filepath.Glob(testtree.Project("fixtures", "changes", "*", "head"))
	testtree.Must(t, err)
	for _, dir := range append(testtree.CaseDirs(t), changes...) {
		t.Run(source.Relative(testtree.Project("fixtures"), dir), func(t *testing.T) {
			for kind, count := range tryEveryRename(t, testtree.New(t, testtree.Load(t, dir))) {
				tried[kind] += count
			}
		})
	}
	t.Log("renamed:", tried)
	for kind, floor := range map[refs.Kind]int{refs.Output: 800, refs.Label: 300, refs.Local: 220} {
		if tried[kind] < floor {
			t.Errorf("only %d of kind %s could be renamed, want at least %d", tried[kind], kind, floor)
		}
	}
}
