package refs_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"tglint/internal/refs"
)

func TestUsages(t *testing.T) {
	const state = `data "terraform_remote_state" "net" {
  backend = "s3"
  config  = { bucket = "b", key = "net" }
}
`
	for name, c := range map[string]struct {
		archive string
		want    []string
	}{
		"branches that are not taken": {mocked(`{ other = 1 }`) + `inputs = {
  a = true ? dependency.net.outputs.old : lookup(dependency.net.outputs, "other", "")
  b = true ? 0 : length(dependency.net.outputs)
  c = [for dependency in [{ net = { outputs = { old = 1 } } }] : dependency.net.outputs.old]
}`, []string{"app/terragrunt.hcl:6 one old a", "app/terragrunt.hcl:6 one other dormant", "app/terragrunt.hcl:7 all dormant"}},
		"test in a loop": {
			reader + "inputs = { a = [for d in dependency : d.outputs.old if can(d.outputs)] }",
			[]string{"app/terragrunt.hcl:2 all a", "app/terragrunt.hcl:2 one old a"},
		},
		"remote state behind a local": {app + "-- app/main.tf --\n" + state + `locals { net = data.terraform_remote_state.net.outputs }
output "a" { value = local.net.old }
output "b" { value = data.terraform_remote_state.net.outputs }`, []string{"app/main.tf:6 one old output.a", "app/main.tf:7 all output.b"}},
		"source and files beside the config": {
			app + "terraform { source = \"../modules/app\" }\n-- modules/app/main.tf --\n" + state + "-- app/more.tf --\nlocals { a = data.terraform_remote_state.net.outputs.old }",
			[]string{"app/more.tf:1 one old local.a"},
		},
		"called module": {
			app + "-- app/main.tf --\nmodule \"a\" { source = \"./a\" }\n-- app/a/main.tf --\n" + state + "locals { a = data.terraform_remote_state.net.outputs.old }",
			[]string{"app/a/main.tf:5 one old local.a"},
		},
		"generated remote state": {
			app + generating("state.tf", "overwrite", state+"locals { a = data.terraform_remote_state.net.outputs.other }") + "-- app/main.tf --\nlocals { b = data.terraform_remote_state.net.outputs.old }",
			[]string{"app/main.tf:1 one old local.b", "app/terragrunt.hcl:1 one other local.a"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			tr := plant(t, withProducer(c.archive))
			var got []string
			for _, u := range refs.Usages(tr.result.Simulation, tr.result.Simulation.Units) {
				words := []string{fmt.Sprint(tr.session.Name(u.Span.Filename), ":", u.Span.Start.Line), string(u.Extent), u.Output}
				for _, use := range u.Reaches {
					words = append(words, use.Name)
				}
				if u.IsDormant {
					words = append(words, "dormant")
				}
				got = append(got, strings.Join(strings.Fields(strings.Join(words, " ")), " "))
			}
			slices.Sort(got)
			if !slices.Equal(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
