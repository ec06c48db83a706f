package tfconfig_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tglint/internal/modsource"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
	"tglint/internal/testtree"
	"tglint/internal/tfconfig"
)

func TestAModuleIsAssembledAsTerragruntDoes(t *testing.T) {
	output := func(name string) string { return `output "` + name + `" { value = 1 }` }
	dir := testtree.New(t, testtree.Files{
		"module/a.tf": output("source_a"), "module/b.tf": output("source_b"), "module/c.tf": output("source_c"),
		"module/c.tofu": output("tofu_c"), "module/.hidden.tf": output("hidden"), "unit/b.tf": output("unit_b"),
	})
	for _, c := range []struct {
		name string
		copy tfconfig.WorkingCopy
		want string
	}{
		{"the unit's file replaces the source's", tfconfig.WorkingCopy{Engine: terragrunt.Terraform}, "source_a source_c unit_b"},
		{"OpenTofu prefers .tofu", tfconfig.WorkingCopy{Engine: terragrunt.OpenTofu}, "source_a tofu_c unit_b"},
		{"exclude_from_copy", tfconfig.WorkingCopy{Engine: terragrunt.Terraform, Exclude: []string{"a.tf"}}, "source_c unit_b"},
		{"a generated file replaces both", tfconfig.WorkingCopy{Engine: terragrunt.Terraform, Generated: []tfconfig.Generated{
			{Name: "b.tf", Contents: output("generated_b")},
		}}, "generated_b source_a source_c"},
		{"unless it skips", tfconfig.WorkingCopy{Engine: terragrunt.Terraform, Generated: []tfconfig.Generated{
			{Name: "b.tf", Contents: output("generated_b"), KeepsExisting: true},
		}}, "source_a source_c unit_b"},
	} {
		t.Run(c.name, func(t *testing.T) {
			module := filepath.Join(dir, "module")
			c.copy.UnitDir, c.copy.Source = filepath.Join(dir, "unit"), modsource.Place{Root: module, Dir: module}
			files := source.New(source.Disk{}, source.Root{Dir: dir, IsRepository: true}, nil).NewReader()
			var names []string
			for _, declared := range (tfconfig.Loader{FS: files, Cache: &tfconfig.Cache{}}).Load(&c.copy, c.copy.Dir()).Outputs {
				names = append(names, declared.Name)
			}
			slices.Sort(names)
			testtree.Equal(t, strings.Join(names, " "), c.want)
		})
	}
}
