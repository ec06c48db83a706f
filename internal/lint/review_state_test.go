package lint_test

import (
	"fmt"
	"strings"
	"testing"

	"tglint/internal/lint"
	"tglint/internal/testtree"
)

func backendRoot(backend, settings string) string {
	return fmt.Sprintf("remote_state {\nbackend = %q\ngenerate = { path = \"backend.tf\", if_exists = \"overwrite\" }\nconfig = { %s }\n}\n", backend, settings)
}

func generatedBackend(block string) string {
	return "generate \"backend\" {\npath = \"backend.tf\"\nif_exists = \"overwrite\"\ncontents = <<EOF\nterraform {\n" + block + "\n}\nEOF\n}\n"
}

func cloudRoot(header, workspace string) string {
	return generatedBackend(header + " {\norganization = \"acme\"\nworkspaces {\nname = \"" + workspace + "\"\n}\n}")
}

func extraArguments(command, setting string) string {
	return fmt.Sprintf("terraform {\nextra_arguments \"x\" {\ncommands = [%q]\n%s\n}\n}\n", command, setting)
}

func inWorkspace(name string) string {
	return extraArguments("apply", "env_vars = { TF_WORKSPACE = "+name+" }")
}

func beforeApply(execute string) string {
	return "terraform {\nbefore_hook \"x\" {\ncommands = [\"apply\"]\nexecute = [" + execute + "]\n}\n}\n"
}

// unitsBelow is a root.hcl, and units with one resource that include it.
func unitsBelow(root string, dirs ...string) testtree.Files {
	files := testtree.Files{"root.hcl": root, "pick.sh": "tofu workspace select \"$1\"\n"}
	for _, dir := range dirs {
		files[dir+"/terragrunt.hcl"], files[dir+"/main.tf"] = includeRoot, "resource \"terraform_data\" \"x\" {}\n"
	}
	return files
}

// assertMove takes the severity and a part of the finding, or "" for no finding.
func assertMove(t *testing.T, base, head testtree.Files, severity, want string) {
	t.Helper()
	_, result := reviewOf(t, base, head, lint.Options{Variables: map[string]string{"SET": "hunter2"}})
	if severity == "" {
		testtree.Equal(t, verdicts(result), "")
		return
	}
	testtree.Equal(t, verdicts(result), severity+" state-moved")
	testtree.Contains(t, fmt.Sprint(result.Findings), want)
	testtree.Lacks(t, fmt.Sprint(result.Findings), "hunter2")
}

func TestChangedBackendMovesState(t *testing.T) {
	s3 := func(settings string) string { return backendRoot("s3", settings) }
	pg := func(connection string) string { return backendRoot("pg", `conn_str = "`+connection+`"`) }
	fixed := s3(`bucket = "b", key = "k"`)
	selecting := func(name string) string { return fixed + beforeApply(`"tofu", "workspace", "select", "`+name+`"`) }
	byScript := func(name string) string {
		return fixed + beforeApply(`"${get_parent_terragrunt_dir()}/pick.sh", "`+name+`"`)
	}
	bucket := func(name string) string { return s3(`key = "k", bucket = "` + name + `"`) }
	for name, c := range map[string]struct{ base, head, severity, want string }{
		"another workspace":      {fixed + inWorkspace(`"blue"`), fixed + inWorkspace(`"green"`), "warning", "from s3://b/env:/blue/k to s3://b/env:/green/k"},
		"a first workspace":      {fixed, fixed + inWorkspace(`"blue"`), "warning", "from s3://b/k to s3://b/env:/blue/k"},
		"workspace of a hook":    {selecting("blue"), selecting("green"), "warning", "to s3://b/env:/green/k"},
		"workspace of a script":  {byScript("blue"), byScript("green"), "warning", "to s3://b/env:/green/k"},
		"same workspace":         {selecting("blue"), fixed + inWorkspace(`"blue"`), "", ""},
		"workspace in a path":    {fixed, fixed + extraArguments("plan", `arguments = ["-out=/workspace/plan"]`), "", ""},
		"workspace variable":     {fixed + inWorkspace(`get_env("A")`), fixed + inWorkspace(`get_env("B")`), "warning", "may move"},
		"key given to init":      {fixed, fixed + extraArguments("init", `arguments = ["-backend-config=key=new"]`), "warning", "to s3://b/new"},
		"another partition":      {fixed, s3(`bucket = "b", key = "k", region = "cn-north-1"`), "warning", "to s3://b/k on aws-cn"},
		"another region":         {fixed, s3(`bucket = "b", key = "k", region = "eu-west-1"`), "", ""},
		"another endpoint":       {fixed, s3(`bucket = "b", key = "k", endpoint = "minio.example"`), "warning", "unless both addresses lead to the same server"},
		"backend dropped":        {fixed, "\n", "warning", "to a local file"},
		"key from a command":     {fixed, s3(`bucket = "b", key = run_cmd("key")`), "warning", "may move from s3://b/k to s3://b/…"},
		"bucket from a lookup":   {bucket("b-1"), bucket("b-${get_aws_account_id()}"), "info", "may move"},
		"cloud workspace":        {cloudRoot("cloud", "a"), cloudRoot("cloud", "b"), "warning", "to remote://app.terraform.io/acme/b"},
		"from remote to cloud":   {cloudRoot(`backend "remote"`, "a"), cloudRoot("cloud", "a"), "", ""},
		"TLS for pg":             {pg("postgres://h/a"), pg("postgres://h/a?sslmode=require"), "", ""},
		"password of pg":         {pg("postgres://u:hunter2@h/a"), pg(`postgres://u:${get_env("SET")}@h/b`), "warning", "to pg://h/b/"},
		"default of a variable":  {bucket(`${get_env("UNSET", "")}east`), bucket(`${get_env("UNSET", "west")}`), "warning", "from s3://east/k to s3://west/k"},
		"value of a variable":    {fixed, bucket(`${get_env("SET")}-west`), "warning", "to s3://(sensitive)-west/k"},
		"changed value":          {fixed, bucket(`${upper(get_env("SET"))}`), "warning", "to s3://(sensitive)/k"},
		"value in generated key": {cloudRoot("cloud", "a"), cloudRoot("cloud", `${get_env("SET")}`), "warning", "/acme/(sensitive)"},
		"value as the workspace": {fixed, fixed + inWorkspace(`get_env("SET")`), "warning", "(sensitive)/k"},
	} {
		t.Run(name, func(t *testing.T) {
			assertMove(t, unitsBelow(c.base, "db"), unitsBelow(c.head, "db"), c.severity, c.want)
		})
	}
}

func TestMovedOrDeletedUnitLeavesState(t *testing.T) {
	const unfetched = "terraform { source = \"git::https://example.com/db.git?ref=v1\" }\n"
	s3 := func(bucket, key string) string { return backendRoot("s3", "bucket = "+bucket+", key = "+key) }
	for name, c := range map[string]struct{ root, moved, deleted string }{
		"module is not fetched": {stateRoot + unfetched, "unless its module, which could not be read, creates nothing", "stays at s3://state/db.tfstate"},
		"key from a command":    {s3(`"b"`, `run_cmd("key", path_relative_to_include())`), "may move from s3://b/… to s3://b/…", "stays at s3://b/…"},
		"key from init":         {backendRoot("s3", `bucket = "b"`), "may move", "stays at s3://b/…"},
		"config from a command": {strings.Replace(backendRoot("s3", ""), "{  }", `jsondecode(run_cmd("state"))`, 1), "may move", "db is deleted"},
		"path from a command":   {backendRoot("local", `path = run_cmd("state")`), "may move", "db is deleted"},
		"bucket of the account": {s3("get_aws_account_id()", "path_relative_to_include()"), "moves from s3://…/db to s3://…/store", "stays at s3://…/db"},
	} {
		t.Run(name, func(t *testing.T) {
			base := unitsBelow(c.root, "app", "db")
			assertMove(t, base, unitsBelow(c.root, "app"), "warning", c.deleted)
			assertMove(t, base, unitsBelow(c.root, "app", "store"), "warning", c.moved)
			assertMove(t, base, unitsBelow(c.root+"# A comment.\n", "app", "db"), "", "")
		})
	}
	t.Run("bucket from a command", func(t *testing.T) {
		root := s3(`run_cmd("bucket")`, `"k"`)
		assertMove(t, unitsBelow(root, "app", "db"), unitsBelow(root, "app"), "warning", "stays at s3://…/k")
		assertMove(t, unitsBelow(root, "db"), unitsBelow(root, "store"), "info", "may move")
	})
	t.Run("key of one variable is kept", func(t *testing.T) {
		root := s3(`"b"`, `"${get_env("STAGE")}/db"`)
		assertMove(t, unitsBelow(root, "db"), unitsBelow(root, "store"), "", "")
	})
}

func TestUnitsThatShareAState(t *testing.T) {
	const shared = "error shared-state"
	fixed := backendRoot("s3", `bucket = "b", key = "k"`)
	fromFile := fixed + extraArguments("init", `arguments = ["-backend-config", "state.tfbackend"]`)
	keys := func(a, b string) testtree.Files {
		return testtree.Files{"a/state.tfbackend": `key = "` + a + `"`, "b/state.tfbackend": `key = "` + b + `"`}
	}
	for name, c := range map[string]struct {
		root  string
		files testtree.Files
		want  string
	}{
		"cloud block":            {cloudRoot("cloud", "w"), nil, shared},
		"remote backend":         {backendRoot("remote", `organization = "o", workspaces = { name = "w" }`), nil, shared},
		"cloud tags":             {generatedBackend("cloud {\norganization = \"o\"\nworkspaces {\ntags = [\"t\"]\n}\n}"), nil, ""},
		"workspace in a path":    {fixed + beforeApply(`"lint", "/workspace/${path_relative_to_include()}"`), nil, shared},
		"workspace of a script":  {fixed + beforeApply(`"${get_parent_terragrunt_dir()}/pick.sh", path_relative_to_include()`), nil, ""},
		"two partitions":         {backendRoot("s3", `bucket = "b", key = "k", region = path_relative_to_include() == "a" ? "us-east-1" : "cn-north-1"`), nil, ""},
		"pg of the environment":  {backendRoot("pg", `schema_name = "s"`), nil, "warning shared-state"},
		"pg of env_vars":         {backendRoot("pg", "") + extraArguments("apply", `env_vars = { PG_SCHEMA_NAME = path_relative_to_include() }`), nil, ""},
		"one key in two files":   {fromFile, keys("x", "x"), shared},
		"two keys in two files":  {fromFile, keys("x", "y"), ""},
		"files that are missing": {fromFile, nil, ""},
	} {
		t.Run(name, func(t *testing.T) {
			dir, _ := testtree.Change(t, unitsBelow(c.root), with(unitsBelow(c.root, "a", "b"), c.files))
			session, result := testtree.Lint(t, dir, lint.Options{})
			got, _, _ := strings.Cut(testtree.Findings(session, result), " root.hcl")
			testtree.Equal(t, got, c.want)
		})
	}
}
