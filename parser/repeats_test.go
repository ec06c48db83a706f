package parser

import (
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

// checkRepeats parses a text often enough for its blocks to be copied, each time at another place in another file.
func checkRepeats(t *testing.T, r *Repeats, src string) {
	t.Helper()
	for _, before := range []string{"", "\n", "# about\nfirst {\n}\n", ""} {
		name, text := strings.Repeat("a", 1+len(before))+".hcl", []byte(before+src)
		want, wantErr := Parse(name, text)
		got, gotErr := r.Parse(name, text)
		if want != nil && got != nil {
			got.Range.Start = want.Range.Start
		}
		if !reflect.DeepEqual(got, want) || !reflect.DeepEqual(gotErr, wantErr) {
			t.Fatalf("%q parses to\n%+v, %v\nand with repeats to\n%+v, %v", text, want, wantErr, got, gotErr)
		}
	}
}

var awkwardSections = []string{
	"a = {\n}\nb = {\n}\n", "a = {\n}\na = {\n}\n", "a {\r\n  b = \"é${c.d[0][e]}\"\r\n}\r\n\r\n# note\r\nf {\r\n}", "a {\n}\n# last",
	"a = <<E\n{\n}\n# text\nE\nb {\n}\n", "a {\n  b = <<-E\n    x ${y}\n  E\n}\n", "/* a {\n}\n*/\nb {\n}\n", "a {\nb {\n}\n}\n", "a = (\n{\n}\n)\n",
	"\ufeffa {\n}\n", "a {\n}\n\ufeffb {\n}\n", "a {\n}\n}\n", "a {\n  b = c[*].d\n  e = -(1)\n}\n", "# caf\xe9\na {\n}\n", "#\r#\na {\n}\n",
	"a {\n  b = { for k, v in f(x...).y : (k) => v... if k == 1 }\n  c = d ? [] : \"${e}\"\n}\n", "a {\n  b = { for k, v in x : k => v }\n}\n",
}

func TestRepeatsChangeNoSyntax(t *testing.T) {
	var r Repeats
	for _, src := range awkwardSections {
		checkRepeats(t, &r, src)
	}
	configs := 0
	err := filepath.WalkDir("../fixtures", func(path string, _ fs.DirEntry, err error) error {
		if err == nil && filepath.Ext(path) == ".hcl" {
			var content []byte
			content, err = os.ReadFile(path)
			checkRepeats(t, &r, string(content))
			configs++
		}
		return err
	})
	if err != nil || configs < 500 {
		t.Fatalf("%d configs were read: %v", configs, err)
	}
}

func TestARepeatedBlockIsNotParsedAgain(t *testing.T) {
	src := []byte("dependency \"vpc\" {\n  config_path  = \"../vpc\"\n  mock_outputs = { id = \"mock\", zones = [\"a\", \"b\"] }\n}\n")
	var r Repeats
	_, _ = r.Parse("a.hcl", src)
	copying, parsing := testing.AllocsPerRun(1, func() { _, _ = r.Parse("a.hcl", src) }), testing.AllocsPerRun(1, func() { _, _ = Parse("a.hcl", src) })
	if copying > parsing/2 {
		t.Errorf("a copy takes %v allocations, and to parse %v", copying, parsing)
	}
}
