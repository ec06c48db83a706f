package lint_test

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"tglint/internal/lint"
	"tglint/internal/modsource"
	"tglint/internal/source"
	"tglint/internal/testtree"
	"tglint/internal/tgconfig"
)

const (
	modulesURL = "git::https://example.com/acme/modules.git"
	misread    = "unknown-output prod/app/terragrunt.hcl:2"
)

// stage is a producer with a source, and a consumer that reads one of its outputs.
func stage(name, from, output string) testtree.Files {
	return testtree.Files{
		name + "/net/terragrunt.hcl": `terraform { source = "` + from + `" }`,
		name + "/app/terragrunt.hcl": "dependency \"net\" { config_path = \"../net\" }\ninputs = { v = dependency.net.outputs." + output + " }\n",
		name + "/app/main.tf":        `variable "v" {}`,
	}
}

func declaring(output string) string { return `output "` + output + `" { value = "x" }` }

// released is a repository whose module lib/net has the output old at v1, new on main, and next in the working tree.
func released(t *testing.T, origin string) (dir, v1, main string) {
	t.Helper()
	dir = testtree.New(t, testtree.Files{"lib/net/main.tf": declaring("old")})
	v1 = testtree.Commit(t, dir)
	testtree.Write(t, dir, testtree.Files{"lib/net/main.tf": declaring("new")})
	main = testtree.Commit(t, dir)
	testtree.Write(t, dir, testtree.Files{
		"lib/net/main.tf": declaring("next"), ".git/refs/tags/v1": v1 + "\n", ".git/config": "[remote \"origin\"]\n\turl = " + origin + "\n",
	})
	return dir, v1, main
}

// netOf returns the output that the module of prod/net has, with a question mark if it is in doubt.
func netOf(dir string, result *lint.Result) string {
	m := result.Simulation.Unit(filepath.Join(dir, "prod/net")).Module
	if m.Assumption != "" {
		return strings.Join(m.OutputNames(), " ") + "?"
	}
	return strings.Join(m.OutputNames(), " ")
}

func TestThisRepositoryIsReadAtTheRef(t *testing.T) {
	const own, fork = "git@example.com:acme/modules.git", "https://example.com/someone/modules"
	for _, c := range []struct{ origin, from, want string }{
		{own, modulesURL + "//lib/net?ref=v1", "old"},
		{own, modulesURL + "//lib/net?ref=main", "new"},
		{own, modulesURL + "//lib/net", "next"},
		{own, modulesURL + "//lib/net?ref=v9", ""},
		{own, modulesURL + "//lib/net?ref=../../config", ""},
		{own, modulesURL + `//lib/net?ref=${get_env("REF")}`, "next?"},
		{own, `git::https://example.com/${get_env("REPO")}.git//lib/net?ref=v1`, ""},
		{own, "git::https://example.com/acme/other.git//lib/net?ref=v1", ""},
		{own, "git::https://example.com/acme/other.git//lib/net?ref=COMMIT", "old"},
		{own, modulesURL + `//${get_env("DIR")}/n${get_env("REST")}?ref=v1`, "old?"},
		{own, `../../lib//${get_env("DIR")}`, "next?"},
		{own, `../../lib//x${get_env("DIR")}`, ""},
		{own, "git::../..//lib/net?ref=v1", "old"},
		{own, "git::file://${get_repo_root()}//lib/net?ref=v1", "old"},
		{"work:acme/modules", modulesURL + "//lib/net?ref=main", "new"},
		{"/mirrors/acme_modules.git", modulesURL + "//lib/net?ref=main", "new"},
		{fork, modulesURL + "//lib/net?ref=v1", "old"},
		{fork, modulesURL + "//lib/net?ref=main", "new?"},
		{fork, modulesURL + "//lib/other?ref=v1", ""},
	} {
		t.Run(c.origin+" "+c.from, func(t *testing.T) {
			dir, v1, _ := released(t, c.origin)
			testtree.Write(t, dir, stage("prod", strings.Replace(c.from, "COMMIT", v1, 1), "old"))
			session, result := testtree.Lint(t, dir, lint.Options{})
			testtree.Equal(t, netOf(dir, result), c.want)
			testtree.Lacks(t, testtree.Findings(session, result), "module-not-found")
		})
	}
}

func TestAFolderThatATagLacksIsNotFound(t *testing.T) {
	dir, _, _ := released(t, "https://example.com/acme/modules")
	testtree.Write(t, dir, stage("prod", modulesURL+"//lib/nett?ref=v1", "old"))
	session, result := testtree.Lint(t, dir, lint.Options{})
	testtree.Equal(t, testtree.Findings(session, result), "error module-not-found prod/net/terragrunt.hcl:1")
	testtree.Equal(t, result.Findings[0].Help, "did you mean example.com/acme/modules@v1/lib/net?")
}

func TestABranchThatMovesReachesASession(t *testing.T) {
	dir, v1, main := released(t, "https://example.com/acme/modules")
	testtree.Write(t, dir, stage("prod", modulesURL+"//lib/net?ref=main", "old"))
	session, result := testtree.Lint(t, dir, lint.Options{Watch: true})
	testtree.Equal(t, testtree.Findings(session, result), "error "+misread)
	testtree.Equal(t, result.Branches()[0], tgconfig.Branch{Name: "example.com/acme/modules@main", ReadAt: main})

	testtree.Write(t, dir, testtree.Files{".git/refs/remotes/origin/main": v1 + "\n"})
	testtree.Equal(t, rerun(t, session), "")
}

func rerun(t *testing.T, session *lint.Session) string {
	t.Helper()
	testtree.Equal(t, session.Refresh(), true)
	result, err := session.Run(t.Context())
	testtree.Must(t, err)
	return testtree.Findings(session, result)
}

func TestAMappedCloneIsReadAtEachRef(t *testing.T) {
	clone, _, _ := released(t, "https://example.com/acme/modules")
	dir := testtree.New(t, stage("prod", modulesURL+"//lib/net?ref=v1", "new"), stage("test", modulesURL+"//lib/net?ref=main", "new"))
	session, result := testtree.Lint(t, dir, lint.Options{SourceMap: map[string]string{modulesURL: clone}})
	testtree.Equal(t, testtree.Findings(session, result), "error "+misread)
	testtree.Equal(t, len(result.Simulation.Unit(filepath.Join(dir, "prod/net")).RemoteSources), 0)
}

func TestAPlainMapIsAssumptionedWhileRefsDiffer(t *testing.T) {
	dir := testtree.New(t, testtree.Files{"checkout/net/main.tf": declaring("new")},
		stage("prod", modulesURL+"//net?ref=v1", "old"), stage("test", modulesURL+"//net?ref=v1", "new"))
	session, result := testtree.Lint(t, dir, lint.Options{Watch: true, SourceMap: map[string]string{modulesURL: "checkout"}})
	testtree.Equal(t, testtree.Findings(session, result), "error "+misread)
	testtree.Write(t, dir, stage("test", modulesURL+"//net?ref=v2", "new"))
	testtree.Contains(t, rerun(t, session), misread)
	result, err := session.Run(t.Context())
	testtree.Must(t, err)
	testtree.Equal(t, netOf(dir, result), "new?")
	testtree.Write(t, dir, stage("test", modulesURL+"//net?ref=v1", "new"))
	testtree.Equal(t, rerun(t, session), "error "+misread)
	result, err = session.Run(t.Context())
	testtree.Must(t, err)
	testtree.Equal(t, netOf(dir, result), "new")
}

func TestTheHintWorksWithoutASubdirectory(t *testing.T) {
	for from, url := range map[string]string{modulesURL + "?ref=v1": modulesURL, "tfr:///acme/net/aws?version=1.0.0": "tfr:///acme/net/aws", "s3::https://example.com/net.zip": "s3::https://example.com/net.zip"} {
		dir := testtree.New(t, testtree.Files{"checkout/main.tf": declaring("new")}, stage("prod", from, "old"))
		_, result := testtree.Lint(t, dir, lint.Options{})
		hint := result.Undecided()[0].Message
		testtree.Contains(t, hint, "--source-map "+url+"=DIR")
		testtree.Equal(t, strings.Contains(hint, "tglint fetch"), !strings.HasPrefix(from, "s3"))
		testtree.Equal(t, testtree.Findings(testtree.Lint(t, dir, lint.Options{SourceMap: map[string]string{url: "checkout"}})), "error "+misread)
	}
}

// userCache returns an environment whose cache does not exist yet, and a way to put a source in it.
func userCache(t *testing.T) (env func(string) (string, bool), put func(modsource.Address, testtree.Files)) {
	t.Helper()
	env = testtree.Env(map[string]string{"XDG_CACHE_HOME": filepath.Join(source.Canonical(t.TempDir()), "cache"), "REF": "hunter2"})
	return env, func(a modsource.Address, files testtree.Files) {
		entry := modsource.UserCache(env).EntryDir(a)
		record, err := json.Marshal(modsource.Record{Resolved: "0123456789abcdef", Tree: "tree"})
		testtree.Must(t, err)
		testtree.Write(t, filepath.Join(entry, "tree"), files)
		testtree.Write(t, entry, testtree.Files{modsource.RecordFile: string(record)})
	}
}

func TestAFetchReachesASessionAndWinsOverAMap(t *testing.T) {
	env, put := userCache(t)
	dir := testtree.New(t, testtree.Files{"checkout/net/main.tf": declaring("old")}, stage("prod", modulesURL+"//net?ref=v1", "old"))
	session, result := testtree.Lint(t, dir, lint.Options{Watch: true, Env: env, SourceMap: map[string]string{modulesURL: "checkout"}})
	testtree.Equal(t, testtree.Findings(session, result), "")
	put(result.Simulation.Unit(filepath.Join(dir, "prod/net")).RemoteSources[0], testtree.Files{"net/main.tf": declaring("new")})
	testtree.Equal(t, rerun(t, session), "error "+misread)
}

func TestEachRemoteCallIsFollowed(t *testing.T) {
	env, put := userCache(t)
	dir := testtree.New(t, stage("prod", "../../net", "ids.b"), testtree.Files{"net/main.tf": `
module "needed" {
  source  = "acme/ids/aws"
  version = "1.0.0"
}
module "other" { source = "acme/other/aws" }
output "ids" { value = module.needed.ids }
`})
	session, result := testtree.Lint(t, dir, lint.Options{Watch: true, Env: env})
	wanted := result.Simulation.Unit(filepath.Join(dir, "prod/net")).RemoteSources
	testtree.Equal(t, len(wanted), 2)
	testtree.Equal(t, wanted[0], modsource.ParseModuleCall("acme/ids/aws", "1.0.0"))
	testtree.Equal(t, wanted[1], modsource.ParseModuleCall("acme/other/aws", ""))
	put(wanted[0], testtree.Files{"main.tf": `output "ids" { value = { a = 1 } }`})
	testtree.Equal(t, rerun(t, session), "error "+misread)
}

func TestAFaultInARemoteUnitIsReportedAtItsSource(t *testing.T) {
	const unit = "dependency \"vpc\" { config_path = \"../../vpc\" }\ninputs = { v = dependency.vpc.output.id }"
	for _, c := range []struct{ ref, written, comment, shown string }{
		{"v1", "v1", "", "example.com/acme/modules@v1/app/terragrunt.hcl"},
		{"hunter2", `${get_env("REF")}`, "", "(sensitive)@0123456/app/terragrunt.hcl"},
		{"v1", "v1", " # tglint-ignore: unknown-output, unknown-dependency, invalid-config", ""},
	} {
		env, put := userCache(t)
		put(modsource.Parse(modulesURL+"?ref="+c.ref), testtree.Files{"app/terragrunt.hcl": unit + c.comment, "app/main.tf": `variable "v" {}`})
		stack := "unit \"app\" {\n  source = \"" + modulesURL + "//app?ref=" + c.written + "\"\n  path = \"app\"\n}\n"
		session, result := testtree.Lint(t, testtree.New(t, testtree.VPC, testtree.Files{"terragrunt.stack.hcl": stack}), lint.Options{Env: env})
		if c.shown == "" {
			testtree.Equal(t, testtree.Findings(session, result), "")
			continue
		}
		testtree.Equal(t, len(result.Findings), 1)
		testtree.Contains(t, testtree.Findings(session, result), "error ", " terragrunt.stack.hcl:2")
		testtree.Equal(t, session.Name(result.Findings[0].Related[0].Span.Filename), c.shown)
		testtree.Equal(t, result.Findings[0].SuggestedFix, nil)
	}
}

func TestOneMissingFolderIsOneFinding(t *testing.T) {
	dir := testtree.New(t, stage("prod", "../../gone//net", "id"), stage("test", "../../gone/other", "id"))
	session, result := testtree.Lint(t, dir, lint.Options{})
	testtree.Equal(t, testtree.Findings(session, result), "error module-not-found prod/net/terragrunt.hcl:1")
	testtree.Equal(t, len(result.Findings[0].Units), 2)
}
