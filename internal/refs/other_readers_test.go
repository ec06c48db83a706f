package refs_test

import (
	"testing"

	"tglint/internal/testtree"
)

func plainReader(config, read string) string {
	return "-- legacy/main.tf --\ndata \"terraform_remote_state\" \"net\" {\n  backend = \"s3\"\n  config  = " + config +
		"\n}\noutput \"a\" { value = data.terraform_remote_state.net.outputs." + read + " }\n"
}

func TestRenameReachesAFolderThatOnlyTerraformRuns(t *testing.T) {
	for name, archive := range map[string]string{
		"literal":       plainReader(`{ bucket = "b", key = "net" }`, "old"),
		"local":         plainReader(`{ bucket = local.bucket, key = "net", region = var.region }`, "old") + `locals { bucket = "b" }`,
		"another state": plainReader(`{ bucket = "b", key = "foreign" }`, "OLD"),
		"another stem":  plainReader(`{ bucket = "b", key = "${var.env}/foreign" }`, "OLD"),
	} {
		t.Run(name, func(t *testing.T) { checkRename(t, withProducer(archive)) })
	}
}

func TestRenameIsRefusedForAReaderThatItCannotEdit(t *testing.T) {
	for archive, want := range map[string]string{
		plainReader(`{ bucket = "b", key = var.key }`, "old"):                                             "may read it, at legacy/main.tf:5",
		"-- bin/deploy --\n#!/bin/sh\nterragrunt output -raw old":                                         "at bin/deploy:2",
		"-- ci.sh --\ncd net\nterragrunt \\\n  output \\\r\n  -raw old":                                   "at ci.sh:2",
		"-- ci.sh --\nterragrunt output -json > out.json\necho done\njq -r .old out.json":                 "at ci.sh:3",
		"-- ci.yml --\nrun: terragrunt output -json >out.json\n-- use.sh --\njq '.old.value' out.json":    "at use.sh:1",
		"-- ci.sh --\nfor o in other old; do\n  terragrunt output -raw \"$o\"\ndone":                      "at ci.sh:1",
		"-- ci.sh --\n$TG output -raw old":                                                                "at ci.sh:1",
		"-- ci.py --\no = json.loads(run([\"terragrunt\", \"output\", \"-json\"]))\nprint(o[\"old\"])":    "at ci.py:2",
		"-- test/net_test.go --\npackage test\nvar id = terraform.Output(t, options, \"old\")":            "at test/net_test.go:2",
		"-- test/net_test.go --\npackage test\nvar all = terraform.OutputAll(t, o)\nvar a = all[\"old\"]": "at test/net_test.go:3",
	} {
		testtree.Contains(t, refusal(t, withProducer(archive), "modules/net/outputs.tf", "fresh"), want)
	}
}

func TestRenameIsNotRefusedForTheSameWordElsewhere(t *testing.T) {
	checkRename(t, withProducer(`-- README --
Run terragrunt output -raw OLD.
-- ci.sh --
terragrunt output -raw other
rm -r build.OLD
-- app.go --
var out, _ = exec.Command("ls", "OLD").Output()
-- chart.yaml --
name: {{ .OLD.value }}`))
}
