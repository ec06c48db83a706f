package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tglint/internal/lint"
	"tglint/internal/testtree"
)

// writeWithLinks writes files, of which "-> TARGET" is a symlink and "" a deletion.
func writeWithLinks(t *testing.T, dir string, files testtree.Files) {
	t.Helper()
	for name, content := range files {
		path := filepath.Join(dir, name)
		testtree.Must(t, os.RemoveAll(path))
		if target, isLink := strings.CutPrefix(content, "-> "); isLink {
			testtree.Must(t, os.Symlink(target, path))
		} else if content != "" {
			testtree.Write(t, dir, testtree.Files{name: content})
		}
	}
}

func TestChangeCannotGrantItselfAccess(t *testing.T) {
	const (
		allows   = `allow_paths = ["../private"]`
		notUsed  = "its value of allow_paths is not used"
		leadsOut = "leads out of the repository"
	)
	reader := onVPC + `inputs = { v = dependency.vpc.outputs[file("../../private/name")] }`
	for name, c := range map[string]struct {
		base, head       testtree.Files
		dir, flags, says string
		isRead           bool
	}{
		"allowed by the base":      {base: testtree.Files{".tglint.hcl": allows}, isRead: true},
		"linked in the base":       {base: testtree.Files{"ci.hcl": allows, ".tglint.hcl": "-> ci.hcl"}, isRead: true},
		"config outside":           {base: testtree.Files{"../ci.hcl": `allow_paths = ["private"]`}, flags: "--config ../ci.hcl", isRead: true},
		"mapped by a flag":         {flags: "--source-map x=../private", isRead: true},
		"new settings":             {head: testtree.Files{".tglint.hcl": allows}, says: notUsed},
		"ignored settings":         {head: testtree.Files{".tglint.hcl": allows, ".gitignore": ".tglint.hcl"}, says: notUsed},
		"source_map":               {head: testtree.Files{".tglint.hcl": `source_map = { x = "../private" }`}, says: "source_map is not used"},
		"nearer settings":          {base: testtree.Files{".tglint.hcl": "\n"}, head: testtree.Files{"app/.tglint.hcl": `allow_paths = ["../.."]`}, dir: "app", says: notUsed},
		"new link":                 {base: testtree.Files{"ci.hcl": allows}, head: testtree.Files{".tglint.hcl": "-> ci.hcl"}, says: notUsed},
		"target of an old link":    {base: testtree.Files{"ci.hcl": "\n", ".tglint.hcl": "-> ci.hcl"}, head: testtree.Files{"ci.hcl": allows}, says: notUsed},
		"config inside":            {base: testtree.Files{"ci.hcl": "\n"}, head: testtree.Files{"ci.hcl": allows}, flags: "--config ci.hcl", says: notUsed},
		"config that leads inside": {base: testtree.Files{"../ci.hcl": "-> repo/ci.hcl"}, head: testtree.Files{"ci.hcl": `allow_paths = ["private"]`}, flags: "--config ../ci.hcl", says: notUsed},
		"settings linked outside":  {head: testtree.Files{".tglint.hcl": "-> ../private/settings"}, says: leadsOut},
		"allowed path relinked":    {base: testtree.Files{".tglint.hcl": `allow_paths = ["data"]`}, head: testtree.Files{"data": "-> ../private"}, says: leadsOut},
		"mapped path relinked":     {head: testtree.Files{"data": "-> ../private"}, flags: "--source-map x=data", says: leadsOut},
		"baseline outside":         {head: testtree.Files{".tglint.hcl": `baseline = "../private/name"`}, says: "outside the repository"},
		"base does not parse":      {base: testtree.Files{".tglint.hcl": "{{"}, head: testtree.Files{".tglint.hcl": allows}, says: "allow no path and no host"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := testtree.New(t, testtree.VPC, testtree.Files{
				"../private/name": "canary", "../private/settings": "canary = 1", "app/terragrunt.hcl": onVPC, "app/main.tf": `variable "v" {}`,
			})
			writeWithLinks(t, dir, c.base)
			testtree.Commit(t, dir)
			writeWithLinks(t, dir, c.head)
			testtree.Write(t, dir, testtree.Files{"app/terragrunt.hcl": reader})
			for _, command := range []string{"--base HEAD", "--base HEAD -f markdown", "--trusted-ref HEAD -f sarif"} {
				got := run(filepath.Join(dir, c.dir), command+" "+c.flags)
				testtree.Equal(t, strings.Contains(got.stdout+got.stderr, "canary"), c.isRead)
				testtree.Contains(t, got.stderr, c.says)
				testtree.Equal(t, got.stderr == "", c.isRead)
			}
			if c.says == notUsed {
				testtree.Contains(t, run(filepath.Join(dir, c.dir), "fetch --base HEAD "+c.flags).stderr, notUsed)
			}
		})
	}
}

func TestFetchHostsComeFromTheBase(t *testing.T) {
	const one, all = `fetch_hosts = ["a.test"]`, `fetch_hosts = ["*"]`
	for _, c := range []struct{ base, head, trusted, want string }{
		{one, all, "", `[]string{"a.test"}`},
		{one, "", "", `[]string{"a.test"}`},
		{"", all, "", `[]string(nil)`},
		{"{{", all, "", `[]string{}`},
		{one, all, "none", `[]string{}`},
	} {
		dir := testtree.New(t, testtree.VPC)
		writeWithLinks(t, dir, testtree.Files{".tglint.hcl": c.base})
		commit := testtree.Commit(t, dir)
		writeWithLinks(t, dir, testtree.Files{".tglint.hcl": c.head})
		session, err := lint.Open(lint.Options{WorkDir: dir, Base: commit, TrustedRef: c.trusted, Env: testtree.Env(nil)})
		testtree.Must(t, err)
		testtree.Equal(t, fmt.Sprintf("%#v", session.Settings.FetchHosts), c.want)
	}
}

func TestEachSideHasItsOwnRelease(t *testing.T) {
	const pin, file, before, after = ".terragrunt-version", ".tglint.hcl", "0.88.1", "1.0.6"
	setting := func(release string) string { return `terragrunt_version = "` + release + `"` }
	constrained := func(release string) string {
		return "skip = false\nterragrunt_version_constraint = \"= " + release + "\""
	}
	frozen := testtree.Files{pin: before, file: setting(before)}
	for name, c := range map[string]struct {
		base, head  testtree.Files
		flags, says string
		status      int
	}{
		"pin":                  {base: testtree.Files{pin: before}, head: testtree.Files{pin: after}, status: 1},
		"setting":              {base: testtree.Files{file: setting(before)}, head: testtree.Files{file: setting(after)}, status: 1},
		"both":                 {base: frozen, head: testtree.Files{pin: after, file: setting(after)}, status: 1},
		"setting is added":     {base: testtree.Files{pin: before}, head: testtree.Files{file: setting(after)}, says: "wins with 1.0.6", status: 1},
		"setting is deleted":   {base: frozen, head: testtree.Files{pin: after, file: ""}, status: 1},
		"copied pin moves":     {base: frozen, head: testtree.Files{pin: after}, says: "repeats the old pin", status: 1},
		"nearer pin":           {base: frozen, head: testtree.Files{"a/" + pin: after}, says: "repeats the old pin", status: 1},
		"copied pin goes":      {base: frozen, head: testtree.Files{pin: ""}},
		"setting is no copy":   {base: testtree.Files{pin: "0.90.0", file: setting(before)}, head: testtree.Files{pin: after}, says: "wins with 0.88.1"},
		"flag sets both sides": {base: frozen, head: testtree.Files{pin: after}, flags: "--terragrunt-version " + after},
		"copied constraint moves": {
			base: testtree.Files{"a/terragrunt.hcl": constrained(before), file: setting(before)},
			head: testtree.Files{"a/terragrunt.hcl": constrained(after)}, says: "repeats the old pin", status: 1,
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir := testtree.New(t, testtree.Files{"a/terragrunt.hcl": "skip = false", "a/main.tf": "\n"}, c.base)
			testtree.Commit(t, dir)
			writeWithLinks(t, dir, c.head)
			got := run(dir, "--base HEAD "+c.flags)
			testtree.Equal(t, got.status, c.status)
			testtree.Contains(t, got.stderr, c.says)
			testtree.Equal(t, got.stderr == "", c.says == "")
		})
	}
}

func TestOnlyTheChangeAcknowledgesAMove(t *testing.T) {
	for name, c := range map[string]struct{ base, head, flags, want string }{
		"added":            {base: `[]`, head: `["db"]`, want: "No "},
		"old":              {base: `["db"]`, head: `["db"]`, want: "list it once more"},
		"old glob":         {base: `["*"]`, head: `["other", "*"]`, want: "list it once more"},
		"rewritten":        {base: `["db"]`, head: `["./db/"]`, want: "list it once more"},
		"listed again":     {base: `["db"]`, head: `["db", "db"]`, want: "No "},
		"beside a glob":    {base: `["*"]`, head: `["*", "db"]`, want: "No "},
		"outside settings": {base: `[]`, head: `[]`, flags: "--config ../ci.hcl", want: "state-moved"},
		"beside those":     {base: `[]`, head: `["db"]`, flags: "--config ../ci.hcl", want: "No "},
	} {
		t.Run(name, func(t *testing.T) {
			dir := testtree.New(t, testtree.VPC, testtree.Files{
				".tglint.hcl": "moved_states = " + c.base, "../ci.hcl": `moved_states = ["repo/db"]`,
				"db/main.tf":        "terraform {\n  backend \"s3\" {}\n}\nresource \"terraform_data\" \"db\" {}",
				"db/terragrunt.hcl": "remote_state {\n  backend = \"s3\"\n  config = { bucket = \"b\", key = \"db\" }\n}",
			})
			testtree.Commit(t, dir)
			writeWithLinks(t, dir, testtree.Files{".tglint.hcl": "moved_states = " + c.head, "db": ""})
			got := run(dir, "--base HEAD "+c.flags).stdout
			testtree.Contains(t, got, c.want)
			testtree.Equal(t, strings.Contains(got, "state-moved"), c.want != "No ")
		})
	}
}
