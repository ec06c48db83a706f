package datafile_test

import (
	"path/filepath"
	"strings"
	"testing"

	"tglint/internal/datafile"
	"tglint/internal/eval"
	"tglint/internal/limit"
	"tglint/internal/source"
	"tglint/internal/testtree"
	"tglint/internal/tfconfig"
	"tglint/parser"
)

func snapshotOf(dir string) *source.Snapshot {
	return source.New(source.Disk{}, source.Root{Dir: dir, IsRepository: true}, nil)
}

func readerOf(files *source.Snapshot, cache *datafile.Cache) datafile.Reader {
	return datafile.Reader{FS: files.NewReader(), Cache: cache, ShowPath: func(path string, _ eval.Value) string { return filepath.Base(path) }}
}

// call returns the result of a function as JSON, or else its problem. variables is an HCL object.
func call(t *testing.T, r datafile.Reader, function, name, variables string) string {
	t.Helper()
	body, fault := parser.Parse("call.hcl", []byte("variables = "+variables))
	if fault != nil {
		t.Fatal(fault)
	}
	ev := eval.New(&eval.Shared{})
	c := eval.Call{Name: function, Args: []eval.Value{eval.String(name), tfconfig.Constant(ev, body.Attribute("variables").Expr)}}
	noFunctions := func(eval.Call) (eval.Value, bool) { return eval.Value{}, false }
	var result eval.Value
	if problems := ev.Collect(func() { result = r.Call(ev, c, filepath.Join(r.FS.Root().Dir, name), noFunctions) }); len(problems) > 0 {
		return map[bool]string{true: "fails: ", false: "undecided: "}[problems[0].Fails()] + problems[0].Message
	}
	if !result.IsKnown() {
		return "unknown"
	}
	return string(result.JSON())
}

func TestFunctionsReadAFileAsTerraformDoes(t *testing.T) {
	dir := testtree.New(t, testtree.Files{
		"abc": "abc", "binary": "\xff\xfe", "folder/x": "", "huge": strings.Repeat("x", limit.DataBytes+1),
		"loop.tpl": "%{ for n in names }${upper(n)};%{ endfor }", "broken.tpl": "a\n${", "self.tpl": `${templatefile("self.tpl", {})}`,
		"a.tfvars": "size = 1 + 1", "a.tfvars.json": `{"size": 2}`,
	})
	for _, c := range []struct{ function, file, variables, want string }{
		{"file", "abc", "{}", `"abc"`},
		{"filebase64", "abc", "{}", `"YWJj"`},
		{"filemd5", "abc", "{}", `"900150983cd24fb0d6963f7d28e17f72"`},
		{"filesha1", "abc", "{}", `"a9993e364706816aba3e25717850c26c9cd0d89d"`},
		{"filebase64sha256", "abc", "{}", `"ungWv48Bz+pBQUDeXa4iI7ADYaOWF3qctBD/YfIAFa0="`},
		{"file", "binary", "{}", "fails: file() is given a file that is not UTF-8"},
		{"filebase64", "binary", "{}", `"//4="`},
		{"file", "folder", "{}", "fails: file() is given a directory"},
		{"filemd5", "folder", "{}", "fails: filemd5() is given a directory"},
		{"file", "huge", "{}", "undecided: huge is not read"},
		{"filemd5", "huge", "{}", `"`},
		{"templatefile", "loop.tpl", `{ names = ["a", "b"] }`, `"A;B;"`},
		{"templatefile", "loop.tpl", "{}", `fails: loop.tpl needs a variable named "names"`},
		{"templatefile", "broken.tpl", "{}", "fails: templatefile() fails on broken.tpl:2"},
		{"templatefile", "self.tpl", "{}", "unknown"},
		{"read_tfvars_file", "a.tfvars", "{}", `"{\"size\":2}"`},
		{"read_tfvars_file", "a.tfvars.json", "{}", `"{\"size\": 2}"`},
	} {
		t.Run(c.function+" "+c.file, func(t *testing.T) {
			if got := call(t, readerOf(snapshotOf(dir), &datafile.Cache{}), c.function, c.file, c.variables); !strings.HasPrefix(got, c.want) {
				t.Errorf("got %.200s, want %s", got, c.want)
			}
		})
	}
}

func TestSearchMatchesAsFilesetDoes(t *testing.T) {
	dir := testtree.New(t, testtree.Files{"a.yaml": "", "b.json": "", "sub/c.yaml": "", "sub/deep/d.yaml": "", ".terragrunt-cache/e.yaml": ""})
	for pattern, want := range map[string]string{
		"*.yaml":        `["a.yaml"]`,
		"*.{yaml,json}": `["a.yaml","b.json"]`,
		"*/*.yaml":      `["sub/c.yaml"]`,
		"**/*.yaml":     `["a.yaml","sub/c.yaml","sub/deep/d.yaml"]`,
		"sub":           `[]`,
	} {
		t.Run(pattern, func(t *testing.T) {
			found := readerOf(snapshotOf(dir), &datafile.Cache{}).Search(datafile.Search{Dir: dir, Base: dir, Pattern: pattern}).Set
			testtree.Equal(t, string(found.JSON()), want)
			// A real run may have files that the checkout lacks.
			testtree.Equal(t, found.Provenance().Has(eval.Assumed), want == "[]")
		})
	}
}

func TestACachedResultLastsUntilItsFileChanges(t *testing.T) {
	for name, c := range map[string]struct{ function, padding string }{
		"small file": {"file", ""}, "large file": {"file", strings.Repeat(" ", 100<<10)}, "digest": {"filemd5", ""}, "template": {"templatefile", ""},
	} {
		t.Run(name, func(t *testing.T) {
			dir := testtree.New(t, testtree.Files{"edited": "old" + c.padding, "kept": "old" + c.padding})
			earlier, later := &datafile.Cache{}, &datafile.Cache{}
			files := snapshotOf(dir)
			old := call(t, readerOf(files, earlier), c.function, "edited", "{}")
			call(t, readerOf(files, earlier), c.function, "kept", "{}")

			// The cache is told of one edit only, so the other file shows what it has kept.
			testtree.Write(t, dir, testtree.Files{"edited": "new" + c.padding, "kept": "new" + c.padding})
			later.Inherit(earlier, source.EditOf(filepath.Join(dir, "edited")))
			reader := readerOf(snapshotOf(dir), later)
			testtree.Equal(t, call(t, reader, c.function, "edited", "{}") == old, false)
			testtree.Equal(t, call(t, reader, c.function, "kept", "{}") == old, true)
		})
	}
}
