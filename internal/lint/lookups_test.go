package lint_test

import (
	"fmt"
	"strings"
	"testing"

	"tglint/internal/lint"
	"tglint/internal/testtree"
)

const (
	createsQueue = `resource "aws_sqs_queue" "q" { name = "jobs" }` + "\n"
	findsQueue   = `data "aws_sqs_queue" "q" { name = "jobs" }` + "\n"
	createsRole  = `resource "aws_iam_role" "r" { name = "ci" }` + "\n"
	findsRole    = `data "aws_iam_role" "r" { name = "ci" }` + "\n"
	createsNet   = `resource "aws_subnet" "s" { tags = { Tier = "private", Env = "a" } }` + "\n"
)

func providerWith(name, settings string) string {
	return fmt.Sprintf("provider %q {\n%s\n}\n", name, settings)
}

func assumes(account string) string {
	return providerWith("aws", fmt.Sprintf(`assume_role { role_arn = "arn:aws:iam::%s:role/x" }`, account))
}

func filtersSubnets(name, value string) string {
	return fmt.Sprintf("data \"aws_subnets\" \"s\" {\nfilter {\nname = %q\nvalues = [%q]\n}\n}\n", name, value)
}

// lintModules gives each module an empty config, unless it has one.
func lintModules(t *testing.T, modules map[string]string, more files) string {
	t.Helper()
	tree := files{}
	for dir, code := range modules {
		tree[dir+"/main.tf"], tree[dir+"/terragrunt.hcl"] = code, ""
	}
	return testtree.Findings(testtree.Lint(t, testtree.New(t, tree, more), lint.Options{}))
}

func TestALookupFindsOnlyWhatHasItsNameAndPlace(t *testing.T) {
	region := func(name string) string { return providerWith("aws", fmt.Sprintf("region = %q", name)) }
	subscription := func(id string) string { return providerWith("azurerm", fmt.Sprintf("subscription_id = %q", id)) }
	const (
		group   = `"azurerm_resource_group" "g" { name = "rg" }` + "\n"
		network = "\"google_compute_network\" \"n\" {\nname = \"n\"\nproject = %q\n}\n"
		zone    = `data "aws_route53_zone" "z" { name = "a.test." }`
	)
	for name, c := range map[string]struct {
		reader, producer string
		finds            bool
	}{
		"the same name":           {findsQueue, createsQueue, true},
		"another type":            {findsQueue, `resource "aws_sns_topic" "q" { name = "jobs" }`, false},
		"no instance":             {findsQueue, "resource \"aws_sqs_queue\" \"q\" {\ncount = 0\nname = \"jobs\"\n}", false},
		"an imported object":      {findsQueue, createsQueue + "import {\nto = aws_sqs_queue.q\nid = \"x\"\n}", false},
		"another region":          {findsQueue + region("eu-west-1"), createsQueue + region("us-east-1"), false},
		"a role has no region":    {findsRole + region("eu-west-1"), createsRole + region("us-east-1"), true},
		"the same account":        {findsRole + assumes("1"), createsRole + providerWith("aws", `allowed_account_ids = ["1"]`), true},
		"another account":         {findsRole + assumes("1"), createsRole + assumes("2"), false},
		"one account is named":    {findsRole + assumes("1"), createsRole, false},
		"a bucket has no account": {`data "aws_s3_bucket" "b" { bucket = "b" }` + "\n" + assumes("1"), `resource "aws_s3_bucket" "b" { bucket = "b" }`, true},
		"the same subscription":   {"data " + group + subscription("1"), "resource " + group + subscription("1"), true},
		"another subscription":    {"data " + group + subscription("1"), "resource " + group + subscription("2"), false},
		"the same project":        {"data " + fmt.Sprintf(network, "p"), `resource "google_compute_network" "n" { name = "n" }` + "\n" + providerWith("google", `project = "p"`), true},
		"another project":         {"data " + fmt.Sprintf(network, "p"), "resource " + fmt.Sprintf(network, "q"), false},
		"a public zone":           {zone, `resource "aws_route53_zone" "z" { name = "a.test" }`, true},
		"a private zone":          {zone, "resource \"aws_route53_zone\" \"z\" {\nname = \"a.test\"\nvpc { vpc_id = \"v\" }\n}", false},
		"a filter on a tag":       {filtersSubnets("tag:Tier", "private"), createsNet, true},
		"a default tag":           {filtersSubnets("tag:Team", "t"), createsNet + providerWith("aws", `default_tags { tags = { Team = "t" } }`), true},
		"another filter":          {filtersSubnets("vpc-id", "private"), createsNet, false},
		"one tag of two":          {`data "aws_subnets" "s" { tags = { Tier = "private", Env = "b" } }`, createsNet, false},
	} {
		t.Run(name, func(t *testing.T) {
			want := map[bool]string{true: "warning unordered-lookup a/main.tf:1"}[c.finds]
			testtree.Equal(t, lintModules(t, map[string]string{"a": c.reader, "p": c.producer}, nil), want)
		})
	}
}

func TestALookupStaysInItsEnvironment(t *testing.T) {
	for name, c := range map[string]struct {
		modules map[string]string
		more    files
		want    string
	}{
		"each has its own": {
			modules: map[string]string{"dev/a": findsRole, "dev/p": createsRole, "prod/a": findsRole, "prod/p": createsRole},
			more:    files{"dev/a/terragrunt.hcl": waitsFor("../p")},
			want:    "warning unordered-lookup prod/a/main.tf:1",
		},
		"only another has it":    {modules: map[string]string{"dev/a": findsRole, "prod/p": createsRole}},
		"folders of accounts":    {modules: map[string]string{"blue/a": findsRole, "green/p": createsRole}},
		"one account for both":   {modules: map[string]string{"dev/a": findsRole + assumes("1"), "prod/p": createsRole + assumes("1")}, want: "warning unordered-lookup dev/a/main.tf:1"},
		"layers of one":          {modules: map[string]string{"prod/apps/a": findsRole, "prod/iam/p": createsRole}, want: "warning unordered-lookup prod/apps/a/main.tf:1"},
		"two may be meant":       {modules: map[string]string{"a": findsRole, "p": createsRole, "q": createsRole}},
		"Terragrunt takes roles": {modules: map[string]string{"a": findsRole, "p": createsRole}, more: files{"a/terragrunt.hcl": `iam_role = "arn:aws:iam::1:role/x"`}},
		"a name from an output": {
			modules: map[string]string{"a": findsQueue, "names": `output "id" { value = "jobs" }`, "p": takesV + `resource "aws_sqs_queue" "q" { name = var.v }`},
			more:    files{"p/terragrunt.hcl": readerOf("../names")},
			want:    "warning unordered-lookup a/main.tf:1",
		},
	} {
		t.Run(name, func(t *testing.T) { testtree.Equal(t, lintModules(t, c.modules, c.more), c.want) })
	}
}

// subnetsIn returns a lookup of the private subnets of a VPC, and a subnet there.
func subnetsIn(vpc string) (lookup, subnet string) {
	const tags = `tags = { Tier = "private" }`
	return fmt.Sprintf("data \"aws_subnets\" \"s\" {\nfilter {\nname = \"vpc-id\"\nvalues = [%s]\n}\n%s\n}\n", vpc, tags) + takesV,
		fmt.Sprintf("resource \"aws_subnet\" \"s\" {\nvpc_id = %s\n%s\n}\n", vpc, tags) + takesV
}

const createsVPC = `resource "aws_vpc" "v" {}` + "\n" + `output "id" { value = aws_vpc.v.id }` + "\n" + `output "other" { value = aws_vpc.v.owner_id }`

func TestALookupWithinAParentFindsOnlyWhatLiesThere(t *testing.T) {
	findsVPC := func(label, name string) string {
		return fmt.Sprintf("data \"aws_vpc\" %q { tags = { Name = %q } }\n", label, name)
	}
	// Each side is an expression for the id, more code, and the config.
	type side [3]string
	fromVPC, named := side{"var.v", "", readerOf("../vpc")}, side{"data.aws_vpc.a.id", findsVPC("a", "main"), ""}
	for name, c := range map[string]struct {
		reader, producer side
		finds            bool
	}{
		"the same text":         {side{`"vpc-1"`}, side{`"vpc-1"`}, true},
		"another text":          {side{`"vpc-1"`}, side{`"vpc-2"`}, false},
		"the same output":       {fromVPC, fromVPC, true},
		"another output":        {fromVPC, side{"var.v", "", blockOn("../vpc") + input("dependency.d.outputs.other")}, false},
		"another unit":          {fromVPC, side{"var.v", "", readerOf("../peer")}, false},
		"the same lookup":       {named, side{"data.aws_vpc.b.id", findsVPC("b", "main"), ""}, true},
		"another lookup":        {named, side{"data.aws_vpc.a.id", findsVPC("a", "edge"), ""}, false},
		"ids that are not told": {side{"var.v", "", input(`get_env("A")`)}, side{"var.v", "", input(`get_env("A")`)}, false},
	} {
		t.Run(name, func(t *testing.T) {
			lookup, _ := subnetsIn(c.reader[0])
			_, subnet := subnetsIn(c.producer[0])
			modules := map[string]string{"a": lookup + c.reader[1], "p": subnet + c.producer[1], "vpc": createsVPC, "peer": createsVPC}
			got := lintModules(t, modules, files{"a/terragrunt.hcl": c.reader[2], "p/terragrunt.hcl": c.producer[2]})
			testtree.Equal(t, got, map[bool]string{true: "warning unordered-lookup a/main.tf:1"}[c.finds])
		})
	}
}

func TestWhatTheBaseHasAppliedIsFound(t *testing.T) {
	const mocked = "dependency \"d\" {\nconfig_path = \"../p\"\nmock_outputs = { id = \"m\" }\nmock_outputs_allowed_terraform_commands = [\"plan\"]\n}\n"
	producer, reader := files{"p/": "", "p/main.tf": createsQueue}, files{"a/": "", "a/main.tf": findsQueue}
	vpc := files{"p/": "", "p/main.tf": createsVPC}
	asksForMock := files{"a/": mocked + input("dependency.d.outputs.id"), "a/main.tf": takesV + `data "aws_vpc" "v" { id = var.v }`}
	for name, c := range map[string]struct {
		base, change files
		want         string
	}{
		"a new reader":        {spelledOut(producer), reader, "info unordered-lookup a/main.tf:1"},
		"a new object":        {files{"p/": ""}, spelledOut(producer, reader), "warning unordered-lookup a/main.tf:1"},
		"an edge is deleted":  {spelledOut(producer, reader, files{"a/": waitsFor("../p")}), reader, "warning unordered-lookup a/main.tf:1"},
		"an applied producer": {spelledOut(vpc), asksForMock, "info mock-reaches-lookup a/terragrunt.hcl:3"},
		"a new producer":      {files{"q/": ""}, spelledOut(vpc, asksForMock), "warning mock-reaches-lookup a/terragrunt.hcl:3"},
	} {
		t.Run(name, func(t *testing.T) {
			dir, commit := testtree.Change(t, spelledOut(c.base), spelledOut(c.base, c.change))
			testtree.Equal(t, testtree.Findings(testtree.Lint(t, dir, lint.Options{Base: commit})), c.want)
		})
	}
}

func TestLookupsInEveryUnitCostEachTheSame(t *testing.T) {
	lookup, subnet := subnetsIn(`"vpc-@"`)
	pair := files{"e@/a/terragrunt.hcl": "", "e@/a/main.tf": findsQueue + lookup, "e@/p/terragrunt.hcl": "", "e@/p/main.tf": createsQueue + subnet}
	if few, many := allocated(t, copies(100, pair)), allocated(t, copies(400, pair)); many > 5*few {
		t.Errorf("four times the units take %d bytes, against %d", many, few)
	}
}

func TestAMockIsReportedOnlyWhereAPlanAsksAboutIt(t *testing.T) {
	const (
		block    = "dependency \"d\" {\nconfig_path = \"../p\"\nmock_outputs = { id = %q }\nmock_outputs_allowed_terraform_commands = [\"plan\"]\n}\n"
		bucket   = `resource "aws_s3_bucket" "b" {}` + "\n"
		generate = "generate \"p\" {\npath = \"p.tf\"\nif_exists = \"overwrite\"\ncontents = \"provider \\\"aws\\\" { region = \\\"${dependency.d.outputs.id}\\\" }\"\n}\n"
	)
	for name, c := range map[string]struct {
		code, mock, config string
		isReported         bool
	}{
		"Azure":              {`data "azurerm_resource_group" "g" { name = "rg-${var.v}" }`, "m", "", true},
		"any Azure type":     {`data "azurerm_batch_account" "g" { name = var.v }`, "m", "", true},
		"an Azure list":      {`data "azurerm_resources" "g" { name = var.v }`, "m", "", false},
		"Google":             {`data "google_project" "p" { project_id = var.v }`, "m", "", true},
		"a list":             {`data "aws_subnets" "s" { tags = { Name = var.v } }`, "m", "", false},
		"only a condition":   {`data "aws_iam_role" "r" { name = var.v == "" ? "a" : "b" }`, "m", "", false},
		"a role":             {bucket + providerWith("aws", "assume_role { role_arn = var.v }"), "m", "", true},
		"an unused provider": {providerWith("aws", "assume_role { role_arn = var.v }"), "m", "", false},
		"default tags":       {bucket + providerWith("aws", "default_tags { tags = { a = var.v } }"), "m", "", false},
		"a real region":      {bucket + providerWith("aws", "region = var.v"), "eu-west-1", "", false},
		"generated code":     {bucket, "m", generate, true},
		"a generated lookup": {"", "m", strings.Replace(generate, `provider \"aws\" { region`, `data \"aws_vpc\" \"v\" { id`, 1), true},
		"generated tags":     {bucket, "m", strings.Replace(generate, `{ region`, `{ note`, 1), false},
		"a manifest":         {`resource "kubernetes_manifest" "m" {}` + "\n" + providerWith("kubernetes", "host = var.v"), "m", "", true},
		"a typed resource":   {`resource "kubernetes_namespace" "n" {}` + "\n" + providerWith("kubernetes", "host = var.v"), "m", "", false},
	} {
		t.Run(name, func(t *testing.T) {
			modules := map[string]string{"a": takesV + c.code, "p": "resource \"terraform_data\" \"d\" {}\noutput \"id\" { value = terraform_data.d.id }"}
			config := fmt.Sprintf(block, c.mock) + c.config + input("dependency.d.outputs.id")
			want := map[bool]string{true: "warning mock-reaches-lookup a/terragrunt.hcl:3"}[c.isReported]
			testtree.Equal(t, lintModules(t, modules, files{"a/terragrunt.hcl": config}), want)
		})
	}
}

func TestAMockThatIsOnlyPartOfAnotherIsNotAskedAbout(t *testing.T) {
	const config = `dependency "d" {
config_path = "../p"
mock_outputs = {
  id    = "https://test.example"
  other = "test"
}
mock_outputs_allowed_terraform_commands = ["plan"]
}
generate "p" {
path      = "p.tf"
if_exists = "overwrite"
contents  = <<EOT
provider "kubernetes" {
  host  = "${dependency.d.outputs.id}"
  token = "${dependency.d.outputs.other}"
}
EOT
}
`
	got := lintModules(t, map[string]string{"a": `data "kubernetes_secret" "s" {}`, "p": createsVPC}, files{"a/terragrunt.hcl": config})
	testtree.Equal(t, got, "warning mock-reaches-lookup a/terragrunt.hcl:4")
}

func TestAHookMayWriteWhatIsReadAfterIt(t *testing.T) {
	config := func(hook, target, rest string) string {
		return fmt.Sprintf("terraform {\nsource = \"../m\"\n%s \"h\" {\ncommands = [\"apply\"]\nexecute = [\"sh\", \"-c\", \"date > %s\"]\n}\n%s\n}\n", hook, target, rest)
	}
	passes := func(list string) string {
		return fmt.Sprintf("extra_arguments \"e\" {\ncommands = [\"apply\"]\n%s = [\"${get_terragrunt_dir()}/x.tfvars\"]\n}", list)
	}
	const beside = "${get_terragrunt_dir()}/"
	for name, c := range map[string]struct{ config, want string }{
		"an optional file":  {config("before_hook", beside+"x.tfvars", passes("optional_var_files")), "warning read-before-create a/terragrunt.hcl:9"},
		"a required file":   {config("before_hook", beside+"x.tfvars", passes("required_var_files")), ""},
		"the working copy":  {config("before_hook", "x.auto.tfvars", ""), ""},
		"beside the config": {config("before_hook", beside+"x.auto.tfvars", ""), "warning read-before-create a/terragrunt.hcl:5"},
		"through a local":   {config("before_hook", beside+"old.txt", "") + "locals { t = file(\"old.txt\") }\n" + input("local.t"), "warning read-before-create a/terragrunt.hcl:9"},
		"an absent file":    {config("before_hook", beside+"new.txt", "") + input(`file("new.txt")`), "error read-before-create a/terragrunt.hcl:9"},
		"under try":         {config("before_hook", beside+"new.txt", "") + input(`try(file("new.txt"), "")`), "warning read-before-create a/terragrunt.hcl:9"},
		"a listing":         {config("before_hook", beside+"new.json", "") + input(`fileset(".", "*.json")`), "warning read-before-create a/terragrunt.hcl:9"},
		"an untaken branch": {config("before_hook", beside+"old.txt", "") + input(`1 > 2 ? file("old.txt") : ""`), ""},
		"for the next run":  {config("after_hook", beside+"old.txt", "") + input(`file("old.txt")`), ""},
	} {
		t.Run(name, func(t *testing.T) {
			testtree.Equal(t, lintModules(t, nil, files{"a/terragrunt.hcl": c.config, "a/old.txt": "old", "m/main.tf": takesV}), c.want)
		})
	}
}
