package lsp_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tglint/internal/lsptest"
	"tglint/internal/modsource"
	"tglint/internal/testtree"
)

const (
	netModule = "output \"id\" {\n  value = 1\n}\n"
	readsNet  = "dependency \"net\" {\n  config_path = \"../net\"\n}\ninputs = { a = dependency.net.outputs.id }\n"
	gitHead   = "ref: refs/heads/main\n"
)

// liveTree is a repository in dir whose unit net has a source.
func liveTree(dir, source string) testtree.Files {
	return testtree.Files{
		dir + "/.git/HEAD":          gitHead,
		dir + "/net/terragrunt.hcl": fmt.Sprintf("terraform {\n  source = %q\n}\n", source),
		dir + "/app/terragrunt.hcl": readsNet,
	}
}

// outsideRepository writes files below a directory that no repository holds.
func outsideRepository(t *testing.T, sets ...testtree.Files) string {
	t.Helper()
	dir := testtree.New(t, sets...)
	testtree.Must(t, os.RemoveAll(filepath.Join(dir, ".git")))
	return dir
}

func startIn(t *testing.T, dir string, folders ...string) *lsptest.Client {
	t.Helper()
	c := lsptest.Connect(t, dir, nil)
	c.InitializeFolders(folders...)
	return c
}

// renamedFiles renames what is after some text, and lists the files that change. It returns a refusal as it is.
func renamedFiles(t *testing.T, c *lsptest.Client, path, after string) string {
	t.Helper()
	reply := c.At("rename", path, after, `"newName": "fresh"`)
	var result struct{ Changes map[string][]edit }
	if testtree.Must(t, json.Unmarshal([]byte(reply), &result)); result.Changes == nil {
		return reply
	}
	return strings.ReplaceAll(strings.Join(slices.Sorted(maps.Keys(result.Changes)), " "), c.URI(".")+"/", "")
}

func TestModulesInASubmodule(t *testing.T) {
	c := lsptest.Start(t, testtree.New(t, testtree.Files{
		".gitmodules":  "[submodule \"modules\"]\n\tpath = modules\n\turl = https://example.com/modules.git\n",
		"modules/.git": "gitdir: ../.git/modules/modules\n", "modules/net/main.tf": netModule,
		"net/terragrunt.hcl": `terraform { source = "../modules//net" }`, "app/terragrunt.hcl": readsNet,
	}))
	c.Edit("modules/net/main.tf", `output "other" { value = 1 }`)
	testtree.Equal(t, shown(c), "unknown-output app/terragrunt.hcl:4")
	c.Edit("modules/net/main.tf", netModule)
	testtree.Equal(t, renamedFiles(t, c, "modules/net/main.tf", `"i`), "app/terragrunt.hcl modules/net/main.tf")
}

func TestModulesInAnotherRepository(t *testing.T) {
	const module, allowed = "modules/net/main.tf", `allow_paths = ["../modules"]`
	files := testtree.Files{"modules/.git/HEAD": gitHead, module: netModule, "dev/.tglint.hcl": allowed, "prod/.tglint.hcl": allowed}
	for _, folders := range [][]string{{"dev", "prod", "modules"}, {"modules", "prod", "dev"}, {"dev", "prod"}, {"."}} {
		t.Run(strings.Join(folders, "+")+"_", func(t *testing.T) {
			dir := outsideRepository(t, files, liveTree("dev", "../../modules//net"), liveTree("prod", "../../modules//net"))
			c := startIn(t, dir, folders...)
			c.Edit(module, `output "other" { value = 1 }`)
			testtree.Equal(t, shown(c), "unknown-output dev/app/terragrunt.hcl:4\nunknown-output prod/app/terragrunt.hcl:4")
			c.Edit(module, netModule)
			c.Edit("dev/app/terragrunt.hcl", readsNet)
			const all = "dev/app/terragrunt.hcl " + module + " prod/app/terragrunt.hcl"
			testtree.Equal(t, renamedFiles(t, c, module, `"i`), all)
			testtree.Equal(t, renamedFiles(t, c, "dev/app/terragrunt.hcl", "outputs.i"), all)
			testtree.Equal(t, strings.Count(c.At("references", module, `"i`), `"uri"`), 2)

			testtree.Write(t, dir, testtree.Files{"prod/.tglint.hcl": ""})
			testtree.Contains(t, renamedFiles(t, c, module, `"i`), "prod/net/terragrunt.hcl:2 uses its module", "allow_paths")
			testtree.Write(t, dir, testtree.Files{"prod/.tglint.hcl": "bad ="})
			testtree.Contains(t, renamedFiles(t, c, module, `"i`), "prod may use it, but the tree cannot be checked")
		})
	}
}

func TestTwoFoldersOfOneRepositorySayEachThingOnce(t *testing.T) {
	c := startIn(t, testtree.New(t, testtree.Files{
		"root.hcl": "", "dev/a/terragrunt.hcl": `include { path = "../../root.hcl" }`, "prod/a/terragrunt.hcl": `include { path = "../../root.hcl" }`,
	}), "dev", "prod")
	c.Edit("root.hcl", "inputs = { a = local.typo }")
	testtree.Equal(t, len(c.Diagnostics["root.hcl"]), 1)
	c.Edit("root.hcl", "")
	testtree.Equal(t, shown(c), "")
}

func TestRenameAndReadersOutsideUnits(t *testing.T) {
	dir := testtree.New(t, testtree.Files{
		"net/terragrunt.hcl": "remote_state {\n  backend = \"s3\"\n  config  = { bucket = \"b\", key = \"net\" }\n}\n", "net/main.tf": netModule,
		"legacy/main.tf": `data "terraform_remote_state" "net" {
  backend = "s3"
  config  = { bucket = "b", key = "net" }
}
output "a" { value = data.terraform_remote_state.net.outputs.id }`,
	})
	c := lsptest.Start(t, dir)
	c.Edit("net/main.tf", netModule)
	testtree.Equal(t, renamedFiles(t, c, "net/main.tf", `"i`), "legacy/main.tf net/main.tf")
	for name, script := range map[string]string{
		"deploy":      "#!/bin/sh\nterragrunt output -raw id\n",
		"split.sh":    "cd net\nterragrunt output \\\n  -raw id\n",
		"dump.sh":     "terragrunt output -json >all.json\njq -r .id.value all.json\n",
		"net_test.go": "package test\nvar id = terraform.Output(t, options, \"id\")\n",
	} {
		testtree.Write(t, dir, testtree.Files{name: script})
		testtree.Contains(t, renamedFiles(t, c, "net/main.tf", `"i`), "a script may ask for it, at "+name+":2")
		testtree.Must(t, os.Remove(filepath.Join(dir, name)))
	}
}

func TestAModuleOutsideTheOpenFolderStartsNoSecondLint(t *testing.T) {
	dir := testtree.New(t, testtree.Files{
		"modules/net/main.tf": netModule, "live/net/terragrunt.hcl": `terraform { source = "../../modules//net" }`,
		"live/app/terragrunt.hcl": readsNet + "locals { a = local.typo }\n",
		"live/.tglint.hcl":        "rule \"invalid-config\" {\n  severity = \"off\"\n}\n",
	})
	c := startIn(t, dir, "live")
	c.Edit("live/app/terragrunt.hcl", testtree.Read(t, dir, "live/app/terragrunt.hcl"))
	testtree.Contains(t, c.At("definition", "live/app/terragrunt.hcl", "outputs.i"), c.URI("modules/net/main.tf"))
	c.Edit("modules/net/main.tf", netModule)
	testtree.Equal(t, shown(c), "")
	testtree.Equal(t, strings.Join(slices.Collect(maps.Keys(c.Coverage)), " "), c.URI("live"))
}

func TestATreeOutsideTheFoldersGoesWithItsLastFile(t *testing.T) {
	c := startIn(t, outsideRepository(t, liveTree("own", "."), liveTree("other", ".")), "own")
	c.Edit("own/net/main.tf", netModule)
	c.Edit("other/net/main.tf", `output "other" { value = 1 }`)
	testtree.Equal(t, shown(c), "unknown-output other/app/terragrunt.hcl:4")
	c.Close("other/net/main.tf")
	c.Edit("own/net/main.tf", netModule)
	testtree.Equal(t, shown(c), "")
}

func TestATabThatOutlivesItsFileDoesNotCount(t *testing.T) {
	const config = "# The network.\n"
	for text, want := range map[string]string{config: "dependency-not-found app/terragrunt.hcl:2", config + "# unsaved\n": ""} {
		dir := testtree.New(t, testtree.Files{"net/terragrunt.hcl": config, "net/main.tf": netModule, "app/terragrunt.hcl": readsNet})
		c := lsptest.Start(t, dir)
		c.Edit("net/terragrunt.hcl", text)
		afterChange := func() string {
			c.Notify("workspace/didChangeWatchedFiles", "{}")
			c.Edit("app/terragrunt.hcl", readsNet)
			return shown(c)
		}
		testtree.Must(t, os.Remove(filepath.Join(dir, "net", "terragrunt.hcl")))
		testtree.Equal(t, afterChange(), want)
		testtree.Write(t, dir, testtree.Files{"net/terragrunt.hcl": config})
		testtree.Equal(t, afterChange(), "")
	}
}

func TestAConfigThatEnvironmentsShareByASymlink(t *testing.T) {
	const (
		dev, prod = "dev/app/terragrunt.hcl", "prod/app/terragrunt.hcl"
		fixed     = "inputs = { env = basename(dirname(get_terragrunt_dir())) }\n"
		broken    = fixed + "locals { a = local.typo }\n"
	)
	dir := testtree.New(t, testtree.Files{"shared/app.hcl": broken, "dev/app/main.tf": "", "prod/app/main.tf": "", "other/terragrunt.hcl": ""})
	for _, link := range []string{dev, prod} {
		testtree.Symlink(t, filepath.FromSlash("../../shared/app.hcl"), filepath.Join(dir, link))
	}
	c := lsptest.Start(t, dir)
	c.Edit("other/terragrunt.hcl", "")
	testtree.Equal(t, shown(c), "invalid-config shared/app.hcl:2")
	c.Edit(dev, broken)
	c.Edit(prod, broken)
	testtree.Equal(t, shown(c), "invalid-config "+dev+":2\ninvalid-config "+prod+":2")
	c.Edit(prod, fixed)
	testtree.Equal(t, shown(c), "")
	c.Edit(dev, fixed)
	for path, env := range map[string]string{dev: "dev", prod: "prod"} {
		testtree.Contains(t, c.At("hover", path, "{ e"), "in "+env+"/app", `\"`+env+`\"`)
		testtree.Contains(t, explain(c, path, ""), `"unit":"`+env+`/app"`)
	}
	testtree.Equal(t, unitsOf(t, c, prod), "prod/app dev/app")
	testtree.Contains(t, explain(c, "shared/app.hcl", c.URI("prod/app")), `"unit":"prod/app"`)
}

func TestDefinitionInARemoteModule(t *testing.T) {
	const config = "terraform {\n  source = \"https://example.com/net.zip\"\n}\ninputs = { size = 1 }\n"
	env := map[string]string{"XDG_CACHE_HOME": t.TempDir()}
	module := testtree.Files{"main.tf": "# The entry.\n", "outputs.tf": "\n" + netModule, "variables.tf": "\n\nvariable \"size\" {}\n"}
	putInCache(t, env, "https://example.com/net.zip", module)
	c := lsptest.Connect(t, testtree.New(t, testtree.Files{"net/terragrunt.hcl": config, "app/terragrunt.hcl": readsNet}), env)
	c.InitializeFolders(".")
	c.Edit("net/terragrunt.hcl", config)
	c.Edit("app/terragrunt.hcl", readsNet)
	for _, from := range []struct {
		path, after, file string
		line              int
	}{
		{"app/terragrunt.hcl", "outputs.i", "outputs.tf", 1}, {"net/terragrunt.hcl", "https", "main.tf", 0}, {"net/terragrunt.hcl", "{ si", "variables.tf", 2},
	} {
		var found []struct {
			URI   string
			Range struct{ Start lsptest.Position }
		}
		testtree.Must(t, json.Unmarshal([]byte(c.At("definition", from.path, from.after)), &found))
		if len(found) != 1 {
			t.Fatalf("after %q: %v", from.after, found)
		}
		path := lsptest.PathOf(found[0].URI)
		testtree.Equal(t, testtree.Read(t, path), module[from.file])
		testtree.Equal(t, found[0].Range.Start.Line, from.line)
		info, err := os.Stat(path)
		testtree.Must(t, err)
		testtree.Equal(t, info.Mode()&0o222, fs.FileMode(0))

		// The copy starts no lint, and text typed into it changes nothing.
		c.Edit(path, "")
		testtree.Equal(t, shown(c), "")
		testtree.Equal(t, len(c.Coverage), 1)
	}
}

// putInCache leaves a module as `tglint fetch` does.
func putInCache(t *testing.T, env map[string]string, address string, module testtree.Files) {
	t.Helper()
	entry := modsource.UserCache(testtree.Env(env)).EntryDir(modsource.Parse(address))
	record, err := json.Marshal(modsource.Record{Resolved: "0123abcd", Tree: "tree", Entries: len(module)})
	testtree.Must(t, err)
	testtree.Write(t, entry, testtree.Files{modsource.RecordFile: string(record)})
	testtree.Write(t, filepath.Join(entry, "tree"), module)
}
