package terragrunt

import "testing"

func show(v Release, ok bool) string {
	if !ok {
		return "none"
	}
	return v.String()
}

func TestFromConstraint(t *testing.T) {
	for constraint, want := range map[string]string{
		">= 0.50": "none", "!= 0.60.0": "none", ">= 0.50, < 0.86.0": "0.85", "< 1.0": "0.x", "<= 0.67.16": "0.67.16",
		"~> 0.85.1": "0.85", "~> 0.85": "0.x", "= v0.85.1": "0.85.1", "0.85.1": "0.85.1", "< 0.85.3": "0.85.2", "< 3": "none",
	} {
		if got := show(FromConstraint(constraint)); got != want {
			t.Errorf("%q gives %s, want %s", constraint, got, want)
		}
	}
}

func TestFromPin(t *testing.T) {
	for _, c := range [][3]string{
		{".terragrunt-version", "\ufeffv0.85.1\r\n", "0.85.1"},
		{".terragrunt-version", "latest\n", "1.1.3"},
		{".terragrunt-version", "min-required\n", "none"},
		{".tool-versions", "# terragrunt 0.1\nopentofu 1.9.0\nterragrunt 0.67.16 0.85.1\n", "0.67.16"},
		{"mise.toml", "[env]\nterragrunt = \"1\"\n[tools]\nterragrunt = \"0.85\"\n", "0.85"},
		{"mise.toml", "[tools]\n\"aqua:gruntwork-io/terragrunt\" = { version = \"0.90.0\" }\n", "0.90.0"},
		{"mise.toml", "[tools]\nterragrunt = [\"1.0.6\", \"0.85\"]\n", "1.0.6"},
		{"mise.toml", "[tools\n", "none"},
	} {
		if got := show(FromPin(c[0], []byte(c[1]))); got != c[2] {
			t.Errorf("%q gives %s, want %s", c[1], got, c[2])
		}
	}
}

func TestOpenVersions(t *testing.T) {
	minor, _ := ParseRelease("0.90")
	if !minor.Has(NoCacheFlag) || minor.SurelyHas(NoCacheFlag) || minor.Has(SkipRemoved) {
		t.Error("0.90 stands for its newest patch release, and is sure only of its oldest")
	}
}
