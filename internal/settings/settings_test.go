package settings

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestExcludeCoversWhatLiesBelow(t *testing.T) {
	dir := t.TempDir()
	glob, _ := GlobFor(dir, filepath.Join(dir, "old[1]"))
	s, err := Parse(filepath.Join(dir, FileName), []byte("exclude = "+QuoteList([]string{glob, "**/tmp"})+"\n"))
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]bool{"old[1]/app": true, "old1/app": false, "live/tmp/app": true, "live/app": false} {
		if got := s.Excludes(filepath.Join(dir, path)); got != want {
			t.Errorf("%s: got %t, want %t", path, got, want)
		}
	}
}

func TestQuotedTextReadsBack(t *testing.T) {
	const value = "a \"${b}\" %{c} \\ \n"
	s, err := Parse(FileName, []byte("env = { A = "+Quote(value)+" }\n"))
	if err != nil || s.Env["A"] != value {
		t.Errorf("got %+v, %v", s, err)
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for content, want := range map[string]string{
		"\nexclud = []\n":            ":2: ",
		"exclud = []\n":              `"exclude"`,
		"env {\n}\n":                 "env is not a block",
		"version = 2\nnewer = 1\n":   "version 1",
		"rule \"no-such-rule\" {}\n": "no-such-rule",
		"fail_on = \"sometimes\"\n":  "warning",
	} {
		if _, err := Parse(FileName, []byte(content)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want an error with %q", content, err, want)
		}
	}
}
