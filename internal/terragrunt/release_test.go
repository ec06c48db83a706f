package terragrunt

import (
	"errors"
	"testing"
)

func TestPublishedEndsWithSurveyed(t *testing.T) {
	if all := published(); all[len(all)-1] != Surveyed || len(lastPatches[0]) != 100 {
		t.Errorf("the list ends with %s", all[len(all)-1])
	}
}

func TestFromConstraint(t *testing.T) {
	for constraint, want := range map[string]string{
		">= 0.50": "0.50.0 1.1.3", "!= 1.1.3": "0.0.0 1.1.2", ">= 0.50, < 0.86.0": "0.50.0 0.85.1", "< 1.0": "0.0.0 0.99.5",
		"~> 0.67.1": "0.67.1 0.67.16", "~> 0.85": "0.85.0 0.99.5", "= v0.85.1": "0.85.1 0.85.1", "0.85": "0.85.0 0.85.0",
		"> 1.0.8": "1.1.0 1.1.3", ">= 1.4": "1.4.0 1.4.0", "> 1.4.0": "1.4.1 1.4.1", "> 2, < 1": "none", "new": "none",
	} {
		got := "none"
		if v, ok := FromConstraint(constraint); ok {
			got = v.oldest.String() + " " + v.String()
		}
		if got != want {
			t.Errorf("%q gives %s, want %s", constraint, got, want)
		}
	}
}

func TestFromPin(t *testing.T) {
	for _, c := range [][3]string{
		{".terragrunt-version", "\ufeffv0.85.1\r\n", "0.85.1"},
		{".terragrunt-version", "latest\n", "1.1.3"},
		{".terragrunt-version", "latest:^0.67\n", "0.67.16"},
		{".terragrunt-version", `latest:^1\.4\.`, "1.4.1"},
		{".terragrunt-version", "latest:(", "unread"},
		{".terragrunt-version", ">= 0.60, < 0.68\n", "0.67.16"},
		{".terragrunt-version", "newest\n", "unread"},
		{".terragrunt-version", "\n", "unread"},
		{".tgswitchrc", "0.67.16\n", "0.67.16"},
		{".tgswitch.toml", "bin = \"/bin/terragrunt\"\nversion = \"0.85.1\"\n", "0.85.1"},
		{".tgswitch.toml", "bin = \"/bin/terragrunt\"\n", "none"},
		{".tool-versions", "# terragrunt 0.1\nopentofu 1.9.0\nterragrunt 0.67.16 0.85.1\n", "0.67.16"},
		{".tool-versions", "aqua:gruntwork-io/terragrunt 0.85.1\n", "0.85.1"},
		{".tool-versions", "terragrunt system\n", "unread"},
		{".tool-versions", "terragrunt-ls 0.1.0\n", "none"},
		{"mise.toml", "[env]\nterragrunt = \"1\"\n[tools]\nterragrunt = \"0.85\"\n", "0.85"},
		{"mise.toml", "[tools]\n\"aqua:gruntwork-io/terragrunt\" = { version = \"0.90.0\" }\n", "0.90.0"},
		{"mise.toml", "[tools]\nterragrunt = [\"1.0.6\", \"0.85\"]\n", "1.0.6"},
		{"mise.toml", "[tools\nterragrunt = \"1\"", "unread"},
		{"mise.toml", "[tools\n", "none"},
		{"aqua.yaml", "packages:\n- name: gruntwork-io/terragrunt@v0.85.1\n", "0.85.1"},
	} {
		v, err := FromPin(c[0], []byte(c[1]))
		got := v.String()
		if errors.Is(err, ErrNoPin) {
			got = "none"
		} else if err != nil {
			got = "unread"
		}
		if got != c[2] {
			t.Errorf("%q in %s gives %s, want %s", c[1], c[0], got, c[2])
		}
	}
}

func TestOpenVersions(t *testing.T) {
	minor, _ := ParseRelease("0.90")
	if !minor.Has(NoCacheFlag) || minor.SurelyHas(NoCacheFlag) || minor.Has(SkipRemoved) {
		t.Error("0.90 stands for its newest patch release, and is sure only of its oldest")
	}
}
