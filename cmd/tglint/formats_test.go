package main

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"tglint/internal/testtree"
)

var compiler = jsonschema.NewCompiler()

func validate(t *testing.T, name, text string) {
	t.Helper()
	schema, err := compiler.Compile(testtree.Project("docs", "schemas", name+".schema.json"))
	testtree.Must(t, err)
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	testtree.Must(t, err)
	testtree.Must(t, schema.Validate(document))
}

func eachFixture(t *testing.T, check func(t *testing.T, dir string)) {
	t.Helper()
	for _, dir := range testtree.CaseDirs(t) {
		t.Run(filepath.Base(dir), func(t *testing.T) { check(t, testtree.New(t, testtree.Load(t, dir))) })
	}
}

func TestJSONFollowsItsSchemas(t *testing.T) {
	validate(t, "rules", run(t.TempDir(), "rules -f json").stdout)
	eachFixture(t, func(t *testing.T, dir string) {
		t.Helper()
		validate(t, "lint", run(dir, "-f json").stdout)
		validate(t, "list", run(dir, "list -f json").stdout)
		validate(t, "gitlab", run(dir, "-f gitlab").stdout)
		text := run(dir, "graph -f json").stdout
		validate(t, "graph", text)
		var graph struct{ Units []struct{ Path string } }
		testtree.Must(t, json.Unmarshal([]byte(text), &graph))
		for _, unit := range graph.Units {
			validate(t, "explain", run(dir, "explain -f json "+unit.Path).stdout)
		}
	})
}

// checkSARIF validates a log against the OASIS schema, which the library embeds.
func checkSARIF(text string) error {
	var log sarif.Report
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&log); err != nil {
		return err
	}
	// The library writes the log out again with zero values for what is optional, and objects to those.
	for _, complaint := range schemaComplaint.FindAllStringSubmatch(fmt.Sprint(log.Validate()), -1) {
		if hasPath(json.RawMessage(text), strings.Split(complaint[1], ".")) {
			return errors.New(complaint[0])
		}
	}
	return nil
}

var schemaComplaint = regexp.MustCompile(`(?m)(?:^ |\[)([\w$.()]+): .*`)

func hasPath(value json.RawMessage, path []string) bool {
	if len(path) == 0 || path[0] == "(root)" {
		return value != nil
	}
	var object map[string]json.RawMessage
	var list []json.RawMessage
	if i, err := strconv.Atoi(path[0]); err == nil && json.Unmarshal(value, &list) == nil {
		return hasPath(list[i], path[1:])
	}
	return json.Unmarshal(value, &object) == nil && hasPath(object[path[0]], path[1:])
}

func TestSARIFFollowsItsSchema(t *testing.T) {
	text := run(fixture(t, "dns-child-zones"), "-f sarif").stdout
	testtree.Contains(t, text, `"version": "2.1.0"`, `"codeFlows"`, `"partialFingerprints"`, `"markdown"`)
	for right, wrong := range map[string]string{
		`"startLine": 16`: `"startLine": 0`, `"level": "error"`: `"level": "bad"`, `"codeFlows"`: `"flows"`, `"name": "tglint"`: `"fullName": "tglint"`,
	} {
		testtree.Equal(t, checkSARIF(strings.ReplaceAll(text, right, wrong)) != nil, true)
	}
	testtree.Must(t, checkSARIF(run(hostileTree(t), "-f sarif").stdout))
	for _, name := range []string{
		"file-static", "dns-child-zones", "cycle-mixed", "mock-no-allowed-list", "backend-mdns-host", "run-cmd-locals-script",
		"stack-values-run-cmd", "read-config-dep-poisons-sibling", "unknown-output",
	} {
		testtree.Must(t, checkSARIF(run(fixture(t, name), "-f sarif").stdout))
	}
}

// hostileName is a legal directory name that is markup in every format.
const hostileName = "a\"]; <b>&amp;\\ %0A::x,[y](z)\x1b[31m\n::error::"

func hostileTree(t *testing.T) string {
	t.Helper()
	return testtree.New(t, testtree.VPC, testtree.Files{
		hostileName + "/terragrunt.hcl": "inputs = { \"\\u001b[2J\" = run_cmd(\"terragrunt\", \"output\", \"--working-dir\", \"../vpc\") } # \x1b]0;x\x07 \u202e\n",
	})
}

func TestTextFromFilesStaysText(t *testing.T) {
	dir := hostileTree(t)
	for _, line := range []string{"", "-v", "-f short", "-f github", "-f junit", "-f markdown", "graph", "graph -f dot", "graph -f mermaid"} {
		got := run(dir, line)
		testtree.Contains(t, got.stdout, "0A")
		testtree.Lacks(t, got.stdout+got.stderr, "\x1b", "\x07", "\u202e", "\n::error::")
	}
	annotation := regexp.MustCompile(`^::error file=[^:,]+,line=1,endLine=1,col=\d+,endColumn=\d+,title=unordered-read::[^\n]+\n::notice [^\n]+\n$`)
	testtree.Equal(t, annotation.MatchString(run(dir, "-f github").stdout), true)
	testtree.Lacks(t, run(dir, "graph -f mermaid").stdout, "<b>", `a"`)
	testtree.Contains(t, run(dir, "graph -f dot").stdout, `label="a\"]; <b>&amp;amp;\\ `, `[style=dashed, label="run_cmd", color=red`)
	testtree.Contains(t, run(dir, "-f sarif").stdout, `\\[y\\](z)`, `"uri": "./a%22%5D;%20%3Cb%3E`)

	var report struct {
		Cases []struct {
			Failure *struct {
				Message string `xml:"message,attr"`
			} `xml:"failure"`
		} `xml:"testsuite>testcase"`
	}
	testtree.Must(t, xml.Unmarshal([]byte(run(dir, "-f junit").stdout), &report))
	testtree.Equal(t, len(report.Cases), 2)
	testtree.Contains(t, report.Cases[0].Failure.Message, "<b>&amp;")
}

func TestSecretsAreMasked(t *testing.T) {
	dir := testtree.New(t, testtree.VPC, testtree.Txtar(`
-- app/main.tf --
variable "password" { sensitive = true }
variable "mocked" { sensitive = true }
variable "early" {}
-- app/terragrunt.hcl --
locals {
  early = try(jsondecode(run_cmd("terragrunt", "output", "-json", "--working-dir", "../vpc")).id.value, get_env("TOKEN"))
}
dependency "vpc" {
  config_path  = "../vpc"
  skip_outputs = true
  mock_outputs = { id = "hunter-mock" }
}
dependency "lost" { config_path = "../${get_env("TOKEN")}" }
inputs = {
  password = "hunter-literal"
  mocked   = dependency.vpc.outputs.id
  early    = local.early
  nested   = { url = "https://${upper(get_env("TOKEN"))}@example.com", plain = "visible" }
  missing  = file(get_env("TOKEN"))
  failing  = { a = 1 }[get_env("TOKEN")]
  decoded  = base64decode(get_env("TOKEN"))
}
-- db/terragrunt.hcl --
terraform { source = "git::https://${get_env("TOKEN")}@example.com/m.git" }
`))
	for _, line := range []string{"-v", "-f json", "-f sarif", "-f github", "-f junit", "-f markdown", "explain app", "explain -f json app"} {
		got := runWith(app{workDir: dir, env: testtree.Env(map[string]string{"TOKEN": "hunter-env"})}, line)
		testtree.Contains(t, got.stdout, "(sensitive)", "mock-always-applied", "dependency-not-found")
		testtree.Lacks(t, strings.ToLower(got.stdout+got.stderr), "hunter")
	}
}

func TestFingerprintsAreStableAndDistinct(t *testing.T) {
	const config = "dependency \"vpc\" { config_path = \"../vpc\" }\ninputs = { a = dependency.vpc.outputs.x, b = dependency.vpc.outputs.x }\n"
	fingerprints := func(text string) []string {
		out := run(testtree.New(t, testtree.VPC, testtree.Files{"app/terragrunt.hcl": text}), "-f gitlab").stdout
		return regexp.MustCompile(`[0-9a-f]{32}`).FindAllString(out, -1)
	}
	before, after := fingerprints(config), fingerprints("\n\n"+config)
	testtree.Equal(t, [2]string(after), [2]string(before))
	testtree.Equal(t, before[0] == before[1], false)
}
