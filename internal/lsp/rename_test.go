package lsp_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"tglint/internal/lsptest"
	"tglint/internal/testtree"
)

type edit struct {
	Range   struct{ Start, End lsptest.Position }
	NewText string
}

// apply makes edits that each lie within a line, as an editor does: in UTF-16, and with no byte order mark.
func apply(text string, edits []edit) string {
	lines := strings.SplitAfter(strings.TrimPrefix(text, "\ufeff"), "\n")
	for _, e := range slices.Backward(edits) {
		line := utf16.Encode([]rune(lines[e.Range.Start.Line]))
		lines[e.Range.Start.Line] = string(utf16.Decode(line[:e.Range.Start.Character])) + e.NewText + string(utf16.Decode(line[e.Range.End.Character:]))
	}
	return strings.Join(lines, "")
}

func TestRenameEditsFilesAsPeopleSaveThem(t *testing.T) {
	const block = "dependency \"vpc\" {\r\n  config_path = \"../vpc\"\r\n}\r\n"
	files := testtree.Files{
		"vpc/terragrunt.hcl": "", "vpc/main.tf": "\ufeffoutput \"old\" {\r\n  value = 1\r\n}\r\n",
		"a/terragrunt.hcl":      "\ufeffinputs = { \"\U0001F600\" = dependency.vpc.outputs.old, b = dependency.vpc.outputs[\"old\"] }\r\n" + block,
		"b/terragrunt.hcl.json": "\ufeff" + `{"dependency": {"vpc": {"config_path": "../vpc", "mock_outputs": {"old": 1}}}, "inputs": {"é": "${dependency.vpc.outputs.old}"}}`,
		app:                     "",
	}
	c := lsptest.Start(t, testtree.New(t, files))
	files[app] = block + "\r\ninputs = { unsaved = dependency.vpc.outputs.old }\r\n"
	c.Edit(app, files[app])

	testtree.Equal(t, c.At("prepareRename", app, "outputs.o"), `{"range":{"start":{"line":4,"character":44},"end":{"line":4,"character":47}},"placeholder":"old"}`)
	for isIncluded, want := range map[bool]int{true: 6, false: 5} {
		testtree.Equal(t, strings.Count(c.At("references", app, "outputs.o", fmt.Sprintf(`"context": {"includeDeclaration": %t}`, isIncluded)), `"uri"`), want)
	}
	var result struct{ Changes map[string][]edit }
	testtree.Must(t, json.Unmarshal([]byte(c.At("rename", app, "outputs.o", `"newName": "newer"`)), &result))
	for path, text := range files {
		testtree.Equal(t, apply(text, result.Changes[c.URI(path)]), strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "old", "newer"))
	}
}

func TestRenameIsRefusedWithTheReason(t *testing.T) {
	c, _ := start(t)
	c.Edit(app, head+"inputs = {\n  a = dependency.db.outputs.host\n  b = dependency.vpc.outputs.id\n}\n")
	testtree.Contains(t, c.At("prepareRename", app, "outputs.h"), "-32803", "its module is remote")
	testtree.Equal(t, strings.Count(c.At("references", app, "outputs.h"), `"uri"`), 2)
	testtree.Contains(t, c.At("rename", app, "outputs.i", `"newName": "subnets"`), "-32803", "already taken, at vpc/main.tf:5")
	testtree.Equal(t, c.At("prepareRename", app, "inp")+c.At("references", app, "inp"), "null[]")
	testtree.Contains(t, c.At("rename", app, "inp", `"newName": "x"`), "-32803", "only an output")
	c.Edit(app, head+"inputs = {\n")
	testtree.Contains(t, c.At("rename", app, `dependency "v`, `"newName": "x"`), "-32803", "does not parse")
}

// A symlink stands in for a disk that ignores letter case: both lead from the name as typed to the name as stored.
func TestRenameAnswersInTheLetterCaseOfTheClient(t *testing.T) {
	dir := testtree.New(t, testtree.VPC, project)
	typed := filepath.Join(filepath.Dir(dir), strings.ToUpper(filepath.Base(dir)))
	if _, err := os.Stat(typed); errors.Is(err, fs.ErrNotExist) {
		testtree.Symlink(t, dir, typed)
	}
	c := lsptest.Start(t, typed)
	c.Edit(app, head+"inputs = { unsaved = dependency.vpc.outputs.id }\n")

	var result struct{ Changes map[string][]edit }
	testtree.Must(t, json.Unmarshal([]byte(c.At("rename", app, "outputs.i", `"newName": "newer"`)), &result))
	testtree.Equal(t, strings.Join(slices.Sorted(maps.Keys(result.Changes)), " "), c.URI(app)+" "+c.URI("vpc/main.tf"))
}
