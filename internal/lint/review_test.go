package lint_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"tglint/internal/lint"
	"tglint/internal/simulate"
	"tglint/internal/testtree"
)

const (
	stateRoot = `remote_state {
  backend  = "s3"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config   = { bucket = "state", key = "${path_relative_to_include()}.tfstate" }
}
`
	includeRoot = "include \"root\" {\n  path = find_in_parent_folders(\"root.hcl\")\n}\n"
	planOnly    = "mock_outputs_allowed_terraform_commands = [\"plan\"]\n"
	waitsForDB  = "dependencies {\n  paths = [\"../db\"]\n}\n"
	dbOutputs   = `jsondecode(run_cmd("terragrunt", "output", "-json", "--working-dir", "../db"))`
	dbState     = "data \"terraform_remote_state\" \"db\" {\n  backend = \"s3\"\n  config = { bucket = \"state\", key = \"db.tfstate\" }\n}\n"
)

func merging(strategy, mocks string) string {
	return fmt.Sprintf("mock_outputs = %s\n%smock_outputs_merge_strategy_with_state = %q\n", mocks, planOnly, strategy)
}

// pair is a producer db and a consumer app, whose module takes the variable v.
type pair struct{ db, dbInputs, block, value, app, appCode string }

func (p pair) files() testtree.Files {
	if p.app == "" {
		p.app = fmt.Sprintf("dependency \"db\" {\nconfig_path = \"../db\"\n%s}\ninputs = { v = %s }\n", p.block, strings.ReplaceAll(p.value, "OUT", "dependency.db.outputs"))
	}
	if p.appCode == "" {
		p.appCode = "variable \"v\" { type = any }\n"
	}
	return testtree.Files{
		"root.hcl": stateRoot, "app/terragrunt.hcl": includeRoot + p.app, "app/main.tf": p.appCode,
		"db/terragrunt.hcl": includeRoot + "inputs = { " + p.dbInputs + " }\n",
		"db/main.tf":        "resource \"terraform_data\" \"db\" {}\noutput \"id\" { value = terraform_data.db.id }\n" + p.db,
	}
}

func out(name, value string) string { return fmt.Sprintf("output %q { value = %s }\n", name, value) }

func early(value string) string {
	return waitsForDB + "locals { v = " + value + " }\ninputs = { v = local.v }\n"
}

func reviewOf(t *testing.T, base, head testtree.Files, options lint.Options) (*lint.Session, *lint.Result) {
	t.Helper()
	dir, commit := testtree.Change(t, base, head)
	options.Base = commit
	return testtree.Lint(t, dir, options)
}

// verdicts lists the findings of the rules that need a base.
func verdicts(r *lint.Result) string {
	var lines []string
	for _, f := range r.Findings {
		if f.Rule == "output-not-applied" || f.Rule == "stale-output" || f.Rule == "state-moved" {
			lines = append(lines, fmt.Sprintf("%s %s", f.Severity, f.Rule))
		}
	}
	return strings.Join(lines, ", ")
}

func TestReviewOfReads(t *testing.T) {
	const fails, fallsBack, stale = "warning output-not-applied", "info output-not-applied", "error stale-output"
	id, port := pair{value: "OUT.id"}, out("port", "1")
	oneKey, twoKeys := out("m", "{ a = 1 }"), out("m", "{ a = 1, b = 2 }")
	optional := "variable \"on\" { type = bool }\n" + out("ip", `var.on ? "ip" : null`)
	named := "variable \"name\" { type = string }\nvariable \"tag\" { type = string }\n" +
		"resource \"aws_s3_bucket\" \"b\" {\nbucket = var.name\ntags = { t = var.tag }\n}\n" + out("name", "aws_s3_bucket.b.bucket") + out("arn", "aws_s3_bucket.b.arn")
	old, renamed, retagged := `name = "a", tag = "a"`, `name = "b", tag = "a"`, `name = "a", tag = "b"`
	both := func(p pair, before, after string) [2]pair {
		q := p
		p.dbInputs, q.dbInputs = before, after
		return [2]pair{p, q}
	}
	stateReader := func(expr string) string {
		return dbState + out("got", strings.ReplaceAll(expr, "OUT", "data.terraform_remote_state.db.outputs"))
	}
	nested := func(b string) pair {
		return pair{db: out("m", `{ a = "a", b = "`+b+`" }`), app: early("try(" + dbOutputs + `.m.value.a, "")`)}
	}
	for name, c := range map[string]struct {
		sides [2]pair
		want  string
	}{
		"shallow merge, mock forgotten": {[2]pair{id, {db: port, block: merging("shallow", `{ id = "x" }`), value: "OUT.port"}}, fails},
		"mocks not allowed for plan":    {[2]pair{id, {db: port, block: strings.Replace(merging("shallow", "{ port = 1 }"), `"plan"`, `"validate"`, 1), value: "OUT.port"}}, fails},
		"older merge setting":           {[2]pair{id, {db: port, block: "mock_outputs = { port = 1 }\nmock_outputs_merge_with_state = true\n" + planOnly, value: "OUT.port"}}, ""},
		"new key, deep merge":           {[2]pair{{db: oneKey, value: "OUT.m.a"}, {db: twoKeys, block: merging("deep_map_only", "{ m = { b = 0 } }"), value: "OUT.m.b"}}, ""},
		"new key by lookup":             {[2]pair{{db: oneKey, value: "OUT.m.a"}, {db: twoKeys, value: `lookup(OUT.m, "b", 0)`}}, fallsBack},
		"new output by lookup":          {[2]pair{id, {db: port, value: `lookup(OUT, "port", 0)`}}, fallsBack},
		"new key, computed":             {[2]pair{{db: oneKey, value: "OUT.m.a"}, {db: twoKeys, value: `OUT.m[lower("B")]`}}, fails},
		"new key, in a loop":            {[2]pair{{db: oneKey, value: "OUT.m.a"}, {db: twoKeys, value: `[for k in ["a", "b"] : OUT.m[k]]`}}, fails},
		"new key, computed and mocked":  {[2]pair{{db: oneKey, value: "OUT.m.a"}, {db: twoKeys, block: merging("deep_map_only", "{ m = { b = 0 } }"), value: `OUT.m[lower("B")]`}}, ""},
		"new output behind can":         {[2]pair{id, {db: port, value: "can(OUT.port) ? OUT.port : 0"}}, fallsBack},
		"new element":                   {[2]pair{{db: out("l", "[1]"), value: "OUT.l[0]"}, {db: out("l", "[1, 2]"), value: "OUT.l[1]"}}, fails},
		"new key, whole map passed on":  {[2]pair{{db: oneKey, value: "OUT.m"}, {db: twoKeys, value: "OUT.m"}}, ""},
		"branch not taken":              {[2]pair{id, {db: port, value: "false ? OUT.port : 0"}}, ""},
		"no longer null":                {[2]pair{{db: optional, dbInputs: "on = false", value: "OUT.id"}, {db: optional, dbInputs: "on = true", value: "OUT.ip"}}, fails},
		"no longer null, under try":     {both(pair{db: optional, value: `try(OUT.ip, "")`}, "on = false", "on = true"), ""},
		"new key, looked up all along":  {[2]pair{{db: oneKey, value: `lookup(OUT.m, "b", 0)`}, {db: twoKeys, value: `lookup(OUT.m, "b", 0)`}}, ""},
		"remote state, tried all along": {[2]pair{{app: waitsForDB, appCode: stateReader("try(OUT.port, 0)")}, {db: port, app: waitsForDB, appCode: stateReader("try(OUT.port, 0)")}}, ""},
		"string becomes object":         {[2]pair{{db: out("e", `"h"`), value: "OUT.e"}, {db: out("e", `{ host = "h" }`), value: "OUT.e.host"}}, fails},
		"identifier becomes object":     {[2]pair{{db: out("e", "terraform_data.db.id"), value: "OUT.e"}, {db: out("e", `{ host = "h" }`), value: "OUT.e.host"}}, fails},
		"string becomes list, joined":   {[2]pair{{db: out("e", `"h"`), value: "OUT.e"}, {db: out("e", `["h"]`), value: `join(",", OUT.e)`}}, fails},
		"string becomes list, typed": {[2]pair{
			{db: out("e", `"h"`), value: "OUT.e"}, {db: out("e", `["h"]`), value: "OUT.e", appCode: "variable \"v\" { type = list(string) }\n"},
		}, fails},
		"misspelt on both sides":        {[2]pair{id, {db: port, value: "OUT.prot"}}, ""},
		"base module does not parse":    {[2]pair{{db: "output {{", value: "OUT.id"}, {db: port, value: "OUT.port"}}, ""},
		"base config does not parse":    {[2]pair{{dbInputs: "{{", value: "OUT.id"}, {db: port, value: "OUT.port"}}, ""},
		"remote state under try":        {[2]pair{{app: waitsForDB, appCode: stateReader("OUT.id")}, {db: port, app: waitsForDB, appCode: stateReader("try(OUT.port, 0)")}}, fallsBack},
		"new output by run_cmd, inputs": {[2]pair{id, {db: port, app: waitsForDB + "inputs = { v = " + dbOutputs + ".port.value }\n"}}, fails},
		"new output by raw run_cmd":     {[2]pair{id, {db: port, app: early(`run_cmd("terragrunt", "output", "-raw", "port", "--working-dir", "../db")`)}}, fails},

		"argument of a resource":      {both(pair{db: named, app: early("try(" + dbOutputs + `.name.value, "")`)}, old, renamed), stale},
		"another argument":            {both(pair{db: named, app: early("try(" + dbOutputs + `.name.value, "")`)}, old, retagged), ""},
		"computed attribute":          {both(pair{db: named, app: early("try(" + dbOutputs + `.arn.value, "")`)}, old, retagged), ""},
		"another key of the output":   {[2]pair{nested("old"), nested("new")}, ""},
		"through jq":                  {both(pair{db: named, app: early(`run_cmd("sh", "-c", "cd ../db && terragrunt output -json | jq -r .name.value")`)}, old, renamed), stale},
		"another output through jq":   {both(pair{db: named, app: early(`run_cmd("sh", "-c", "cd ../db && terragrunt output -json | jq -r .id.value")`)}, old, renamed), ""},
		"remote state with no edge":   {both(pair{db: named, app: "\n", appCode: stateReader("OUT.name")}, old, renamed), stale},
		"remote state, another value": {both(pair{db: named, app: "\n", appCode: stateReader("OUT.id")}, old, renamed), ""},
		"value moves into a local": {[2]pair{
			{db: out("e", `"h"`), app: early(dbOutputs + ".e.value")}, {db: "locals { e = \"h\" }\n" + out("e", "local.e"), app: early(dbOutputs + ".e.value")},
		}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			_, result := reviewOf(t, c.sides[0].files(), c.sides[1].files(), lint.Options{})
			testtree.Equal(t, verdicts(result), c.want)
		})
	}
}

func with(files, more testtree.Files) testtree.Files {
	files = maps.Clone(files)
	maps.Copy(files, more)
	maps.DeleteFunc(files, func(_, content string) bool { return content == "" })
	return files
}

func TestStaleValueIsFollowedThroughDependencies(t *testing.T) {
	tree := func(name string) testtree.Files {
		files := pair{db: "variable \"name\" { type = string }\nresource \"terraform_data\" \"n\" { input = var.name }\n" + out("name", "terraform_data.n.output"), app: early(dbOutputs + ".name.value")}.files()
		return with(files, testtree.Files{
			"db/terragrunt.hcl":  includeRoot + "dependency \"net\" { config_path = \"../net\" }\ninputs = { name = upper(dependency.net.outputs.name) }\n",
			"net/terragrunt.hcl": includeRoot, "net/main.tf": out("name", `"`+name+`"`),
			"app/main.tf":        "variable \"v\" { type = string }\n" + out("v", "var.v"),
			"web/terragrunt.hcl": includeRoot + "dependency \"app\" { config_path = \"../app\" }\ninputs = { v = dependency.app.outputs.v }\n",
			"web/main.tf":        "variable \"v\" { type = string }\n",
		})
	}
	session, result := reviewOf(t, tree("old"), tree("new"), lint.Options{})
	testtree.Equal(t, testtree.Findings(session, result), "error stale-output app/terragrunt.hcl:7")
	e, err := session.Explain(t.Context(), result, "web", simulate.Scenario{})
	testtree.Must(t, err)
	input := e.Inputs()[0]
	applied, planned := e.Change.Before(input)
	testtree.Equal(t, fmt.Sprintf("%s %s %s %s", applied.JSON(), planned.JSON(), input.First.JSON(), input.Second.JSON()), `"OLD" "OLD" "OLD" "NEW"`)
}

func TestReviewOfStates(t *testing.T) {
	base := pair{app: "\n"}.files()
	deleted := with(base, testtree.Files{"db/terragrunt.hcl": "", "db/main.tf": ""})
	renamed := with(deleted, testtree.Files{"store/terragrunt.hcl": base["db/terragrunt.hcl"], "store/main.tf": base["db/main.tf"]})
	settings := func(glob string) testtree.Files {
		return testtree.Files{".tglint.hcl": `moved_states = ["` + glob + `"]`}
	}
	reader := testtree.Files{"app/main.tf": dbState}
	switchedOff := testtree.Files{"db/main.tf": "resource \"terraform_data\" \"db\" { count = 0 }\n"}
	secret := strings.Replace(stateRoot, `"state"`, `get_env("BUCKET")`, 1)
	for name, c := range map[string]struct {
		base, head testtree.Files
		want       string
	}{
		"renamed":                {base, renamed, "the state of store (was db) moves from s3://state/db.tfstate to s3://state/store.tfstate"},
		"deleted":                {base, deleted, "db is deleted, but its state stays at s3://state/db.tfstate"},
		"deleted and still read": {with(base, reader), with(deleted, reader), "still reads the old state in app"},
		"bucket from a variable": {base, with(base, testtree.Files{"root.hcl": secret}), "to s3://(sensitive)/db.tfstate"},
		"old name acknowledged":  {base, with(renamed, settings("db")), ""},
		"new name acknowledged":  {base, with(renamed, settings("store")), ""},
		"deletion acknowledged":  {base, with(deleted, settings("db")), ""},
		"module is not fetched":  {with(base, testtree.Files{"db/terragrunt.hcl": includeRoot + `terraform { source = "git::https://example.com/db.git?ref=v1" }`}), deleted, "db is deleted"},
		"no instances":           {with(base, switchedOff), deleted, ""},
		"another setting":        {base, with(base, testtree.Files{"root.hcl": strings.Replace(stateRoot, "bucket", "encrypt = true, bucket", 1)}), ""},
		"base does not parse":    {with(base, testtree.Files{"db/terragrunt.hcl": "{{"}), deleted, ""},
		"head does not parse":    {base, with(base, testtree.Files{"db/terragrunt.hcl": "{{"}), ""},
		"module cannot be read":  {with(base, testtree.Files{"db/main.tf": "resource {{"}), deleted, "db is deleted"},
	} {
		t.Run(name, func(t *testing.T) {
			_, result := reviewOf(t, c.base, c.head, lint.Options{Variables: map[string]string{"BUCKET": "hunter2"}})
			if c.want == "" {
				testtree.Equal(t, verdicts(result), "")
				return
			}
			testtree.Equal(t, verdicts(result), "warning state-moved")
			testtree.Contains(t, fmt.Sprint(result.Findings), c.want)
			testtree.Lacks(t, fmt.Sprint(result.Findings), "hunter2")
		})
	}
}

func TestFixOfUnappliedOutput(t *testing.T) {
	base := pair{db: out("m", "{ a = 1 }"), value: "OUT.id"}
	grown := out("m", "{ a = 1, b = [\"secret\"] }") + out("port", "5432") + out("opaque", "aws_x.y.z") + `resource "aws_x" "y" {}`
	for name, c := range map[string]struct{ block, value, want string }{
		"no mocks":      {"", "[OUT.id, OUT.port]", "mock_outputs = { id = \"mock-id\", port = 1 }\nmock_outputs_allowed_terraform_commands = [\"validate\", \"plan\"]\nmock_outputs_merge_strategy_with_state = \"shallow\""},
		"new key":       {merging("shallow", "{ m = { a = 0 } }"), "OUT.m.b", "{ m = { b = [\"mock-b\"], a = 0 } }\n" + planOnly + `mock_outputs_merge_strategy_with_state = "deep_map_only"`},
		"unknown shape": {"", "OUT.opaque", ""},
		"apply may use": {"mock_outputs = { port = 1 }\n", "OUT.port", ""},
	} {
		t.Run(name, func(t *testing.T) {
			session, result := reviewOf(t, base.files(), pair{db: grown, block: c.block, value: c.value}.files(), lint.Options{Disable: []string{"mock-allowed-on-apply"}})
			testtree.Equal(t, verdicts(result), "warning output-not-applied")
			fixes, err := session.FixAll(t.Context(), result, nil)
			testtree.Must(t, err)
			if c.want == "" {
				testtree.Equal(t, len(fixes.Changes), 0)
				return
			}
			testtree.Equal(t, testtree.Findings(session, fixes.Left), "")
			for _, change := range fixes.Changes {
				testtree.Contains(t, string(change.After), c.want)
			}
		})
	}
}

// The plan of these passes, so they are for the rules that need no base. What counts is that they are new.
func TestReadThatOnlyTheAppliedStateAnswers(t *testing.T) {
	each := "variable \"names\" { type = set(string) }\nresource \"terraform_data\" \"n\" { for_each = var.names }\n" + out("ids", "{ for k, v in terraform_data.n : k => v.id }")
	merged := "mock_outputs = { port = 1 }\nmock_outputs_merge_strategy_with_state = \"shallow\"\n"
	for rule, sides := range map[string][2]pair{
		"unknown-output":      {{db: each, dbInputs: `names = ["a", "b"]`, value: "OUT.ids.b"}, {db: each, dbInputs: `names = ["a"]`, value: "OUT.ids.b"}},
		"mock-always-applied": {{db: out("port", "2"), block: merged, value: "OUT.port"}, {block: merged, value: "OUT.port"}},
	} {
		t.Run(rule, func(t *testing.T) {
			session, result := reviewOf(t, sides[0].files(), sides[1].files(), lint.Options{})
			testtree.Contains(t, testtree.Findings(session, result), " "+rule+" app/terragrunt.hcl")
			testtree.Equal(t, verdicts(result), "")
		})
	}
}

func TestChangeKeepsSecretsFromExplain(t *testing.T) {
	tree := func(value string) testtree.Files {
		return pair{db: "output \"key\" {\nvalue = \"" + value + "\"\nsensitive = true\n}\n", app: early(dbOutputs + ".key.value")}.files()
	}
	session, result := reviewOf(t, tree("hunter1"), tree("hunter2"), lint.Options{})
	e, err := session.Explain(t.Context(), result, "app", simulate.Scenario{})
	testtree.Must(t, err)
	input := e.Inputs()[0]
	applied, planned := e.Change.Before(input)
	testtree.Equal(t, verdicts(result), "error stale-output")
	testtree.Lacks(t, fmt.Sprintf("%s %s %s %s %v", applied.JSON(), planned.JSON(), input.First.JSON(), input.Second.JSON(), result.Findings), "hunter")
}

func TestReviewSuggestsTheOutputThatTookThePlace(t *testing.T) {
	const nothingLikeIt = "this change removes it, and adds nothing like it: bring it back, or stop reading it"
	neighbour := out("redis_group", `"b"`)
	for name, c := range map[string]struct{ base, head, value, want string }{
		"same value":         {out("rds_group", `"a"`), out("db", `"a"`) + out("rds_groups", `["c"]`), "OUT.rds_group", `did you mean "db"?`},
		"same unknown value": {out("rds_group", "terraform_data.db.output"), out("db", "terraform_data.db.output") + out("port", "1"), "OUT.rds_group", `did you mean "db"?`},
		"one for one":        {out("rds_group", `"a"`), out("db", `"c"`), "OUT.rds_group", `did you mean "db"?`},
		"a second name":      {out("rds_group", "terraform_data.db.id"), "", "OUT.rds_group", `did you mean "id"?`},
		"only removed":       {out("rds_group", `"a"`), "", "OUT.rds_group", nothingLikeIt},
		"a key":              {out("m", "{ port = 1, ports = [] }"), out("m", "{ number = 1, ports = [] }"), "OUT.m.port", `did you mean "number"?`},
		"a key, looked up":   {out("m", `{ for k in ["a", "x"] : k => k }`), out("m", `{ for k in ["x"] : k => k }`), `lookup(OUT.m, "a", "")`, nothingLikeIt},
	} {
		t.Run(name, func(t *testing.T) {
			_, result := reviewOf(t, pair{db: neighbour + c.base, value: c.value}.files(), pair{db: neighbour + c.head, value: c.value}.files(), lint.Options{})
			var helps []string
			for _, f := range result.Findings {
				if f.Rule == "unknown-output" {
					helps = append(helps, f.Help)
				}
			}
			testtree.Equal(t, strings.Join(helps, "\n"), c.want)
		})
	}
}
