package shell

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"tglint/internal/partial"
)

var scripts = map[string]string{
	"/r/get.sh":    "#!/usr/bin/env bash\r\nset -euo pipefail\r\nunit=${1:?}\r\nname=${2:-id}\r\ncd \"$(dirname \"${BASH_SOURCE[0]}\")/$unit\"\r\nterragrunt output -raw \"$name\"\r\n",
	"/r/lib.sh":    "output() { local dir=$1; shift; (cd \"$dir\" && tofu output -json \"$@\"); }\n",
	"/r/uses.sh":   "\ufeff#!/bin/sh\n# caf\xe9\n. \"${0%/*}/lib.sh\"\noutput \"$1\" | jq -r '.id.value // \"none\"'\n",
	"/r/switch.sh": "#!/bin/sh\ncase \"$1\" in\n  vpc) terragrunt output --working-dir ../vpc ;;\n  *) echo other ;;\nesac\n",
	"/r/loop.sh":   "#!/bin/sh\n\"$0\"\n\"$0\"\n\"$0\"\n",
	"/r/VERSION":   "v1.2.3\n",
	"/r/token":     "local only\n",
	"/r/tool.py":   "#!/usr/bin/env python3\nterragrunt output\n",
}

var host = Host{
	ReadFile: func(path string) ([]byte, error) {
		if text, ok := scripts[path]; ok {
			return []byte(text), nil
		}
		return nil, fs.ErrNotExist
	},
	Exists:    func(path string) bool { return scripts[path] != "" },
	RepoRoot:  "/r",
	IsIgnored: func(path string) bool { return path == "/r/token" },
	Resolve:   func(path string) string { return strings.Replace(path, "/r/link", "/r/real", 1) },
}

func summary(e Effects) string {
	var parts []string
	for _, read := range e.Reads {
		parts = append(parts, strings.TrimSpace(fmt.Sprintf("%s %s %s", read.Tool, read.Path, read.Output)))
	}
	for _, path := range e.Writes {
		parts = append(parts, "writes "+path)
	}
	if parts = append(parts, "prints "+e.Prints); e.Fails {
		parts[len(parts)-1] = "fails"
	}
	return strings.ReplaceAll(strings.Join(parts, "; "), partial.Unknown, "?")
}

// A line that starts with $ is given to sh -c.
var commands = [][2]string{
	{"terragrunt output -json --working-dir ../vpc", "terragrunt /r/vpc; prints {}"},
	{"terragrunt --terragrunt-working-dir=../vpc output -json id", "terragrunt /r/vpc id; fails"},
	{"terragrunt run --log-level error --working-dir ../vpc -- output -raw id", "terragrunt /r/vpc id; prints " + NoOutputsWarning},
	{"terragrunt output --config ../vpc/terragrunt.hcl -json", "terragrunt /r/vpc; prints {}"},
	{"/usr/bin/tofu -chdir=../vpc state pull", "tofu /r/vpc; prints "},
	{"terraform -chdir=/r/vpc show -json", `terraform /r/vpc; prints {"format_version":"1.0"}`},
	{"terraform output -json -state=../vpc/terraform.tfstate", "/r/vpc/terraform.tfstate; prints {}"},
	{"aws-vault exec prod -- env TG_WORKING_DIR=../vpc timeout 30 terragrunt output -json", "terragrunt /r/vpc; prints {}"},
	{"terraform show plan.out", "prints ?"},
	{"tofu version -json", "prints ?"},
	{"terragrunt output --help", "prints ?"},
	{"echo see terragrunt output", "prints see terragrunt output"},
	{"git rev-parse --show-toplevel", "prints /r"},
	{"$ cd ../vpc && terragrunt output -json | jq -r .id.value", "terragrunt /r/vpc; prints null"},
	{"$ cd ../vpc; terragrunt output -json id 2>/dev/null || echo none", "terragrunt /r/vpc id; prints none"},
	{"$ cd ../vpc; terragrunt output -json id || true", "terragrunt /r/vpc id; prints "},
	{"$ (cd ../vpc; pwd >/dev/null); terragrunt output -json", "terragrunt /r/app; prints {}"},
	{"$ cd $ELSEWHERE && terragrunt output -json", "terragrunt ?; prints {}"},
	{"$ for u in a b; do terragrunt output -json --working-dir ../$u; done", "terragrunt /r/a; terragrunt /r/b; prints {}\n{}"},
	{"$ set -e; terragrunt output -json id --working-dir ../a; terragrunt output -json id --working-dir ../b", "terragrunt /r/a id; terragrunt /r/b id; fails"},
	{"$ if [ -f ../vpc/id.txt ]; then cat ../vpc/id.txt; fi", "/r/vpc/id.txt; prints ?"},
	{"$ tofu output -raw id | tee ../id.txt > /r/copy", "tofu /r/app id; writes /r/copy; writes /r/id.txt; prints "},
	{"$ cd src && zip -qr ../fn . -x '*.md'", "writes /r/app/fn.zip; prints ?"},
	{"zip -P word fn.zip src", "prints ?"},
	{"tar -czf fn.tgz src", "writes /r/app/fn.tgz; prints ?"},
	{"tar -xzf fn.tgz", "prints ?"},
	{"go build -o bootstrap .", "writes /r/app/bootstrap; prints ?"},
	{"ssh-keygen -t rsa -f key", "writes /r/app/key; writes /r/app/key.pub; prints ?"},
	{"pip install -r needs.txt --target=pkg", "writes /r/app/pkg/*; prints ?"},
	{"aws s3 cp s3://b/k in.tfvars", "writes /r/app/in.tfvars; prints ?"},
	{"aws s3 cp out.json s3://b/k.json", "prints ?"},
	{"kubectl get pods -o json", "prints ?"},
	{"$ # terragrunt output\necho 'terragrunt output'", "prints terragrunt output"},
	{"$ echo \"unclosed", "prints ?"},
	{`$ v=a/b.c/d.tar.gz; echo ${v%.*} ${v%%.*} ${v#*/} "${v##*/}" ${v%x*} ${v%.[a-h]?} ${v#}`, "prints a/b.c/d.tar a/b b.c/d.tar.gz d.tar.gz a/b.c/d.tar.gz a/b.c/d.tar a/b.c/d.tar.gz"},
	{`$ v='ab*'; p='b*'; echo "${v%"*"}" "${v%\*}" "${v%%$p}" "${v#"$p"}" "${v%$OTHER}"`, "prints ab ab a ab* ?"},
	{`$ [[ prod/app == prod* ]] && echo a; [[ prod == "p*" ]] || echo b; [[ x != [!x] ]] && echo c; [[ 7 = [[:digit:]] ]] && echo d`, "prints a\nb\nc\nd"},
	{`$ if [[ $STAGE == prod* ]]; then echo a; fi`, "prints ?"},
	{`$ case a/b in "*") echo star ;; [!a]*) echo other ;; x | a*b) echo match ;; esac`, "prints match"},
	{`git rev-parse --show-prefix`, "prints app/"},
	{`git rev-parse --show-cdup`, "prints ../"},
	{`git -C .. rev-parse --show-prefix`, "prints "},
	{`git -C /other rev-parse --show-toplevel`, "prints ?"},
	{`git rev-parse HEAD`, "prints ?"},
	{`realpath ../link/a`, "prints /r/real/a"},
	{`realpath -s ../link/a`, "prints /r/link/a"},
	{`realpath --relative-to=/r/vpc .`, "prints ../app"},
	{`realpath --relative-to /r .`, "prints app"},
	{`readlink -f ../link`, "prints /r/real"},
	{`readlink ../link`, "prints ?"},
	{`$ cd ../link; pwd -P`, "prints /r/real"},
	{`basename a/b.tf .tf`, "prints b"},
	{`basename -s .tf a/b.tf`, "prints b"},
	{`dirname a/../b/`, "prints a/.."},
	{`dirname /a`, "prints /"},
	{`dirname a`, "prints ."},
	{`cat ../VERSION`, "prints v1.2.3"},
	{`cat ../token`, "prints ?"},
	{`cat -n ../VERSION`, "prints ?"},
	{`$ tr -d 'v\n' < ../VERSION`, "prints 1.2.3"},
	{`$ echo a/b-c | tr '/-' _ | tr '[:lower:]' '[:upper:]'`, "prints A_B_C"},
	{`$ echo aab | tr -s a`, "prints ?"},
	{`$ echo $X | tr a b`, "prints ?"},
	{`$ pwd | cut -d/ -f3`, "prints app"},
	{`$ echo a.b.c.d | cut -d . -f 1,3-`, "prints a.c.d"},
	{`$ echo abcdef | cut -c-3`, "prints abc"},
	{`$ echo a-b-c | sed s/-/_/`, "prints a_b-c"},
	{`$ echo a-b-c | sed -e 's|-|&&|g'`, "prints a--b--c"},
	{`$ echo 'v1+x' | sed 's/^v\(.*\)+x$/\1/'`, "prints 1"},
	{`$ echo ab | sed -E 's/(a)(b)/\2\1/'`, "prints ba"},
	{`$ echo a | sed -n p`, "prints ?"},
	{`$ echo a | sed 's/a/\U&/'`, "prints ?"},
	{`$ echo -e 'a\nb\nc' | head -n 2 | tail -1`, "prints b"},
	{"../get.sh vpc", "terragrunt /r/vpc id; prints " + NoOutputsWarning},
	{"bash ../uses.sh ../vpc", "tofu /r/vpc; prints none"},
	{"../switch.sh vpc", "terragrunt /r/vpc; prints " + NoOutputsWarning},
	{"../switch.sh db", "prints other"},
	{"../loop.sh", "prints ?"},
	{"../tool.py", "prints ?"},
}

func TestAnalyze(t *testing.T) {
	for _, c := range commands {
		argv := strings.Fields(c[0])
		if script, ok := strings.CutPrefix(c[0], "$ "); ok {
			argv = []string{"sh", "-c", script}
		}
		got := summary(Analyze(host, "/r/app", argv))
		if c[0] == "../loop.sh" {
			got = strings.TrimRight(got, "?") + "?"
		}
		if got != c[1] {
			t.Errorf("%s\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

func TestOldReleasesIgnoreWorkingDir(t *testing.T) {
	old := host
	old.IgnoresWorkingDir = true
	if got := Analyze(old, "/r/app", strings.Fields("terragrunt output --working-dir ../vpc")).Reads[0].Path; got != "/r/app" {
		t.Errorf("the command reads %s", got)
	}
}

func FuzzAnalyze(f *testing.F) {
	for _, c := range commands {
		f.Add(strings.TrimPrefix(c[0], "$ "))
	}
	for _, script := range scripts {
		f.Add(script)
	}
	f.Fuzz(func(t *testing.T, script string) {
		effects := Analyze(host, "/r/app", []string{"bash", "-ec", script, "name", "../vpc"})
		for _, read := range effects.Reads {
			if read.Path != partial.Unknown && !strings.HasPrefix(read.Path, "/") {
				t.Fatalf("the path %q is neither absolute nor unknown", read.Path)
			}
		}
	})
}
