package shell

import (
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"tglint/internal/partial"
)

// treeOf is a repository at /r with some files, and a few units.
func treeOf(files []txtar.File) Host {
	texts := map[string][]byte{}
	for _, unit := range []string{"app", "vpc", "db", "live/prod/dns"} {
		texts["/r/"+unit+"/terragrunt.hcl"] = nil
	}
	for _, file := range files {
		texts["/r/"+file.Name] = file.Data
	}
	return Host{
		ReadFile: func(path string) ([]byte, error) {
			if text, ok := texts[path]; ok {
				return text, nil
			}
			return nil, fs.ErrNotExist
		},
		Exists: func(path string) bool {
			return slices.ContainsFunc(slices.Collect(maps.Keys(texts)), func(file string) bool { return strings.HasPrefix(file+"/", path+"/") })
		},
		IsIgnored: func(path string) bool { return strings.HasSuffix(path, ".cache") },
		Resolve:   func(path string) string { return path },
		RepoRoot:  "/r",
	}
}

// unitsRead lists the units whose state a command reads, with a ~ before those that are inferred.
func unitsRead(e Effects) string {
	var units []string
	for _, read := range e.Reads {
		name := partial.Show(strings.TrimPrefix(read.Path, "/r/"))
		if read.Inferred {
			name = "~" + name
		}
		if read.Tool != "" && read.ReadsState && !slices.Contains(units, name) {
			units = append(units, name)
		}
	}
	return strings.Join(units, " ")
}

// Each archive starts with lines of the form "command => units", which run in /r/app.
func TestScripts(t *testing.T) {
	for _, name := range []string{"shell", "python", "node", "runners"} {
		archive, err := txtar.ParseFile("testdata/" + name + ".txtar")
		if err != nil {
			t.Fatal(err)
		}
		asOnWindows := slices.Clone(archive.Files)
		for i, file := range asOnWindows {
			asOnWindows[i].Data = []byte("\ufeff" + strings.ReplaceAll(string(file.Data), "\n", "\r\n"))
		}
		for line := range strings.Lines(string(archive.Comment)) {
			script, want, _ := strings.Cut(line, "=>")
			for _, files := range [][]txtar.File{archive.Files, asOnWindows} {
				effects := Analyze(treeOf(files), "/r/app", []string{"sh", "-c", script})
				if got := unitsRead(effects); got != strings.TrimSpace(want) || effects.Excess != "" {
					t.Errorf("%s reads %q, want %q %s", script, got, strings.TrimSpace(want), effects.Excess)
					break
				}
			}
		}
	}
}

func FuzzWrappers(f *testing.F) {
	for _, name := range []string{"shell", "python", "node", "runners"} {
		archive, err := txtar.ParseFile("testdata/" + name + ".txtar")
		if err != nil {
			f.Fatal(err)
		}
		for _, file := range archive.Files {
			f.Add(file.Data)
		}
	}
	f.Fuzz(func(t *testing.T, code []byte) {
		tree := treeOf([]txtar.File{{Name: "x", Data: code}})
		for _, start := range []string{"bash ../x -u", "python3 ../x", "node ../x", "make -f ../x output", "just -f ../x output", "task -t ../x output"} {
			for _, read := range Analyze(tree, "/r/app", strings.Fields(start+" ../vpc")).Reads {
				if !read.Inferred && !strings.HasPrefix(start, "bash") {
					t.Fatalf("%s: the read of %s passes for certain", start, read.Path)
				}
			}
		}
	})
}
