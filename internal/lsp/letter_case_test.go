package lsp

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tglint/internal/lint"
	"tglint/internal/testtree"
)

func TestAURIMayBeTypedInAnotherCase(t *testing.T) {
	const outputs = `output "id" { value = 1 }`
	dir := testtree.New(t, testtree.Files{
		"Net/terragrunt.hcl": "",
		"Net/main.tf":        outputs,
		"App/terragrunt.hcl": "dependency \"net\" { config_path = \"../Net\" }\ninputs = { a = dependency.net.outputs.id }",
	})
	root := formatFileURI(filepath.ToSlash(filepath.Join(filepath.Dir(dir), strings.ToUpper(filepath.Base(dir)))))
	noVariables := func(string) (string, bool) { return "", false }
	s := newServer(lint.Options{Env: noVariables}, "", testtree.FoldingDisk{})
	s.initialize(initializeParams{RootURI: root})

	// The buffer has a line more than the file, so the rename works only if it stands for that file.
	var params documentParams
	params.TextDocument.URI, params.TextDocument.Text = root+"/net/MAIN.tf", "\n"+outputs
	params.Position, params.NewName = position{Line: 1, Character: 9}, "net_id"
	s.didOpen(params)
	edit, err := s.rename(params)
	testtree.Must(t, err)
	testtree.Equal(t, strings.Join(slices.Sorted(maps.Keys(edit.Changes)), " "), root+"/App/terragrunt.hcl "+root+"/net/MAIN.tf")
	testtree.Equal(t, len(s.workspaces), 1)

	testtree.Must(t, os.RemoveAll(filepath.Join(dir, "Net")))
	s.didClose(params)
	testtree.Equal(t, len(s.documents), 0)
}
