package terragrunt

import "testing"

func TestEnginesFromPin(t *testing.T) {
	for _, test := range []struct {
		name, content string
		want          EnginePins
	}{
		{".opentofu-version", "1.10.0\n", EnginePins{OpenTofu: true}},
		{".terraform-version", "latest\n", EnginePins{Terraform: true}},
		{".tool-versions", "opentofu 1.9.0\n# terraform 1.5.7\nterraform-docs 0.19.0\n", EnginePins{OpenTofu: true}},
		{".tool-versions", "opentofu 1.9.0\r\nterraform 1.5.7\r\n", EnginePins{OpenTofu: true, Terraform: true}},
		{"mise.toml", "[tools]\n\"aqua:opentofu/opentofu\" = \"1.9\"\n[tasks]\nterraform = \"x\"\n", EnginePins{OpenTofu: true}},
		{".mise/config.toml", "[tools]\nterraform = { version = \"1.9\" }\n", EnginePins{Terraform: true}},
		{"mise.toml", "[tools\nterraform = \"1.9\"\n", EnginePins{}},
		{"aqua.yaml", "packages:\n- name: hashicorp/terraform@v1.9.0\n- name: opentofu/tofu-ls@v0.1.0\n", EnginePins{Terraform: true}},
	} {
		if got := EnginesFromPin(test.name, []byte(test.content)); got != test.want {
			t.Errorf("%s with %q: got %+v, want %+v", test.name, test.content, got, test.want)
		}
	}
}

func TestPinnedEngine(t *testing.T) {
	old := exactly(Change{0, 51, 9})
	for _, test := range []struct {
		pins    EnginePins
		release Release
		want    Engine
	}{
		{EnginePins{}, Latest, AnyEngine},
		{EnginePins{OpenTofu: true}, Latest, OpenTofu},
		{EnginePins{Terraform: true}, Latest, Terraform},
		{EnginePins{OpenTofu: true, Terraform: true}, Latest, AnyEngine},
		{EnginePins{}, old, Terraform},
		{EnginePins{OpenTofu: true}, old, AnyEngine},
	} {
		if got := test.pins.Engine(test.release); got != test.want {
			t.Errorf("%+v under %s: got %v, want %v", test.pins, test.release, got, test.want)
		}
	}
}
