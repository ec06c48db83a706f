package modsource

import "testing"

func TestCanonicalURL(t *testing.T) {
	for written, want := range map[string][2]string{
		"git@github.com:acme/modules.git":            {"git::ssh://git@github.com/acme/modules.git"},
		"git::git@github.com:acme/modules.git":       {"git::ssh://git@github.com/acme/modules.git"},
		"github.com/acme/modules":                    {"git::https://github.com/acme/modules.git"},
		"https://github.com/acme/modules.git":        {"git::https://github.com/acme/modules.git"},
		"github.com/acme/modules/vpc":                {"git::https://github.com/acme/modules.git", "vpc"},
		"git::https://example.com/acme/modules.git":  {"git::https://example.com/acme/modules.git"},
		"git::ssh://git@github.com/acme/modules.git": {"git::ssh://git@github.com/acme/modules.git"},
		"tfr:///terraform-aws-modules/vpc/aws":       {"tfr:///terraform-aws-modules/vpc/aws"},
	} {
		if a := Parse(written + "?ref=v1"); [2]string{a.canonicalURL(), a.Subdir} != want {
			t.Errorf("%s gives %s and %q, want %v", written, a.canonicalURL(), a.Subdir, want)
		}
	}
}
