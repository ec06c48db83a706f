package lsp_test

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"tglint/internal/lint"
	"tglint/internal/lsp"
	"tglint/internal/lsptest"
	"tglint/internal/testtree"
)

func TestNothingIsServedBeforeInitialize(t *testing.T) {
	c := lsptest.Connect(t, testtree.New(t, testtree.VPC, project), nil)
	c.Type(app, "inputs = {")
	testtree.Contains(t, c.At("hover", app, "inputs"), "-32002")
	testtree.Contains(t, c.Request("shutdown", "null"), "-32002")
	testtree.Contains(t, c.Initialize(`"capabilities": {"textDocument": {"rename": {"prepareSupport": true}}}`), `"renameProvider":{"prepareProvider":true}`)
	testtree.Contains(t, c.Initialize(`"capabilities": {}`), "-32600")
	c.Edit("vpc/terragrunt.hcl", "")
	testtree.Equal(t, shown(c), "")
}

func TestServerEndsWithItsClient(t *testing.T) {
	ended := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^$")
	testtree.Must(t, ended.Run())
	for name, c := range map[string]struct {
		inFlag, inInitialize int
		ends                 bool
	}{"flag": {ended.Process.Pid, 0, true}, "initialize": {0, ended.Process.Pid, true}, "alive": {os.Getpid(), os.Getpid(), false}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			in, to := io.Pipe()
			defer func() { _ = to.Close() }()
			done := make(chan bool, 1)
			go func() { done <- lsp.Serve(in, io.Discard, lint.Options{}, "test", c.inFlag) }()
			body := fmt.Sprintf(`{"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"processId": %d}}`, c.inInitialize)
			_, _ = fmt.Fprintf(to, "Content-Length: %d\r\n\r\n%s", len(body), body)
			patience := map[bool]time.Duration{true: time.Minute, false: 3 * time.Second}[c.ends]
			select {
			case <-done:
				testtree.Equal(t, c.ends, true)
			case <-time.After(patience):
				testtree.Equal(t, c.ends, false)
			}
		})
	}
}

func TestCodeActionsHonourOnly(t *testing.T) {
	c, _ := start(t)
	c.Edit(app, head+"inputs = {\n  v = dependency.vpc.output.id\n}\n")
	for only, want := range map[string]int{`["quickfix"]`: 2, `["refactor", "quickfix"]`: 2, `["source.fixAll"]`: 0, `["quickfix.other"]`: 0} {
		testtree.Equal(t, strings.Count(c.At("codeAction", app, "vpc.out", `"context": {"only": `+only+`}`), `"title"`), want)
	}
}

func TestBrokenSetupIsOneDiagnostic(t *testing.T) {
	const withBaseline = `baseline = "known.json"`
	for want, files := range map[string]testtree.Files{
		" .tglint.hcl:2": {".tglint.hcl": "\nbad ="},
		" .tglint.hcl:1": {".tglint.hcl": withBaseline},
		" known.json:1":  {".tglint.hcl": withBaseline, "known.json": "{"},
	} {
		dir := testtree.New(t, testtree.VPC, project, files)
		c := lsptest.Start(t, dir)
		for i := range 3 {
			c.Edit(app, head+strings.Repeat("#", i))
		}
		testtree.Equal(t, shown(c), want)
		testtree.Contains(t, c.At("rename", app, `dependency "v`, `"newName": "x"`), "-32803")
		testtree.Write(t, dir, testtree.Files{".tglint.hcl": ""})
		c.Notify("workspace/didChangeWatchedFiles", "{}")
		c.Edit(app, head)
		testtree.Equal(t, shown(c), "")
		testtree.Equal(t, len(c.PopUps), 1)
	}
}

func TestMistakeInTheSettingsFollowsTheBuffer(t *testing.T) {
	for _, saved := range []string{"", "bad ="} {
		c := lsptest.Start(t, testtree.New(t, testtree.VPC, testtree.Files{".tglint.hcl": saved}))
		c.Edit(".tglint.hcl", "\n\nexclued = []\n")
		testtree.Equal(t, shown(c), " .tglint.hcl:3")
		c.Edit(".tglint.hcl", "exclude = []\n")
		testtree.Equal(t, shown(c), "")
		testtree.Equal(t, len(c.PopUps) > 0, saved != "")
	}
}

func TestFolderWithoutUnitsIsQuiet(t *testing.T) {
	c := lsptest.Start(t, testtree.New(t))
	c.Edit("main.tf", `output "a" { value = 1 }`)
	testtree.Equal(t, shown(c)+strings.Join(c.PopUps, ""), "")
}

func TestEditsUseTheClientsSpellingOfAFolder(t *testing.T) {
	link := filepath.Join(t.TempDir(), "a link")
	testtree.Symlink(t, testtree.New(t, testtree.VPC, project), link)
	c := lsptest.Start(t, link)
	c.Edit(app, head+"inputs = { a = dependency.vpc.outputs.id }\n")
	testtree.Contains(t, c.At("rename", app, "outputs.i", `"newName": "x"`), c.URI(app), c.URI("vpc/main.tf"))
}

func TestHoversMaskSecrets(t *testing.T) {
	const secret = "hunter2-hunter2"
	files := testtree.Files{"vpc/key.tf": "output \"key\" {\n  value = \"" + secret + "\"\n  sensitive = true\n}\n", "my app\u00e9/main.tf": `variable "password" { sensitive = true }`}
	c := lsptest.Connect(t, testtree.New(t, testtree.VPC, project, files), map[string]string{"TOKEN": secret})
	c.Initialize(`"capabilities": {}`)
	c.Edit(app, strings.Replace(head, `name = "app"`, `token = get_env("TOKEN")`, 1)+`inputs = {
  header   = "Bearer ${local.token}"
  nested   = { list = [local.token] }
  key      = dependency.vpc.outputs.key
  password = "`+secret+`"
  url      = "https://user:`+secret+`@example.com/"
}
`)
	for _, after := range []string{"  tok", "local.tok", "  hea", "  nes", "  ke", "outputs.ke", "  pass", "  ur"} {
		hover := c.At("hover", app, after)
		testtree.Contains(t, hover, "second apply")
		testtree.Lacks(t, hover, "hunter2")
	}
}
