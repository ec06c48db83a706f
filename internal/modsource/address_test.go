package modsource

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"tglint/internal/partial"
)

// fields are Kind, URL, Repository, Host, Ref and Subdir.
func fields(a Address) string {
	kind := []string{"local", "git", "registry", "archive", "unsupported:" + a.Scheme}[a.Kind]
	return strings.Join([]string{kind, a.URL, a.Repository, a.Host, a.Ref, a.Subdir}, "|")
}

func TestParse(t *testing.T) {
	const overSSH, overHTTPS = "git|ssh://git@github.com/acme/m.git|github.com/acme/m|github.com|", "git|https://github.com/acme/m.git|github.com/acme/m|github.com|"
	for text, want := range map[string]string{
		"git@github.com:acme/m.git//vpc?ref=v1":            overSSH + "v1|vpc",
		"git::git@github.com:/acme/m.git":                  overSSH + "|",
		"git::ssh://git@github.com/acme/m.git//?ref=a/b":   overSSH + "a/b|",
		"git::ssh://git@github.com:acme/m.git":             overSSH + "|",
		"ssh://git@github.com/acme/m.git?depth=1&ref=v1":   overSSH + "v1|",
		"github.com/acme/m/a/b?ref=v1":                     overHTTPS + "v1|a/b",
		"git::github.com/acme/m.git//a":                    overHTTPS + "|a",
		"https://github.com/acme/m//a":                     overHTTPS + "|a",
		"git::https://me:p//w?d@github.com/acme/m.git//a":  overHTTPS + "|a",
		"git::https://gitlab.com/a/b/c//d":                 "git|https://gitlab.com/a/b/c|gitlab.com/a/b/c|gitlab.com||d",
		"git::ssh://git@Git.example:2222/m.git":            "git|ssh://git@Git.example:2222/m.git|git.example:2222/m|git.example||",
		"git::../repo//vpc?ref=v1":                         "git|/live/repo|/live/repo||v1|vpc",
		"git::file:///srv/repo//vpc":                       "git|/srv/repo|/srv/repo|||vpc",
		"git::codecommit::eu-west-1://m//vpc?ref=v1":       "git|codecommit::eu-west-1://m|git-codecommit.eu-west-1.amazonaws.com/v1/repos/m|git-codecommit.eu-west-1.amazonaws.com|v1|vpc",
		"git::codecommit://ops@m":                          "git|codecommit://m|git-codecommit.amazonaws.com/v1/repos/ops/m|git-codecommit.amazonaws.com||",
		"git::other::a/m":                                  "unsupported:other|other::a/m|other::a/m|||",
		"tfr:///acme/vpc/aws//modules/a?version=1.0.0":     "registry|acme/vpc/aws|/acme/vpc/aws||1.0.0|modules/a",
		"tfr://r.example:8443/acme/vpc/aws?version=~> 1.0": "registry|acme/vpc/aws|r.example:8443/acme/vpc/aws|r.example|~> 1.0|",
		"https://github.com/acme/m/archive/v1.zip//*":      "archive|https://github.com/acme/m/archive/v1.zip|github.com/acme/m/archive/v1.zip|github.com||*",
		"s3::https://s3.example/b/m.zip":                   "unsupported:s3|https://s3.example/b/m.zip|https://s3.example/b/m.zip|||",
		"b.s3.amazonaws.com/m.zip":                         "unsupported:s3|b.s3.amazonaws.com/m.zip|b.s3.amazonaws.com/m.zip|||",
		"oci://r.example/m?tag=1":                          "unsupported:oci|oci://r.example/m|oci://r.example/m|||",
		"../modules//vpc":                                  "local|../modules||||vpc",
		"file:///modules/vpc":                              "local|/modules/vpc||||",
		"acme/vpc/aws":                                     "local|acme/vpc/aws||||",
	} {
		if got := fields(Parse(text).From("/live/app")); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestParseModuleCall(t *testing.T) {
	for text, want := range map[string]string{
		"acme/vpc/aws//modules/a": "registry|acme/vpc/aws|/acme/vpc/aws||~> 1|modules/a",
		"r.example/acme/vpc/aws":  "registry|acme/vpc/aws|r.example/acme/vpc/aws|r.example|~> 1|",
		"github.com/acme/m/vpc":   "git|https://github.com/acme/m.git|github.com/acme/m|github.com||vpc",
		"./a/b":                   "local|./a/b||||",
	} {
		if got := fields(ParseModuleCall(text, "~> 1")); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestOnlyACredentialMayBeUnknown(t *testing.T) {
	for text, want := range map[string]bool{
		"git::https://%s@git.example/m.git?ref=v1":     true,
		"git::ssh://git@git.example/m?sshkey=%s":       true,
		"https://files.example/m.zip?token=%s":         true,
		"https://files.example/get?archive=zip&key=%s": false,
		"git::https://git.example/m.git?ref=%s":        false,
		"git::https://git.example/m.git?%s":            false,
		"git::https://git.example/m.git//%s":           false,
		"tfr:///acme/vpc/aws?%s":                       false,
	} {
		if got := Parse(fmt.Sprintf(text, partial.Unknown)).IsKnown(); got != want {
			t.Errorf("%s: known is %t", text, got)
		}
	}
}

func TestCredentialsAreKeptApart(t *testing.T) {
	a := Parse("git::https://me:hunter2@git.example/m.git?ref=v1&sshkey=hunter3")
	if shown := fmt.Sprintf("%v %+v %#v %s", a, a, a, fields(a)+a.Written); strings.Contains(shown, "hunter") {
		t.Errorf("shows %s", shown)
	}
	if a.Login() != "me:hunter2" || a.Parameter("sshkey") != "hunter3" {
		t.Errorf("keeps %q and %q", a.Login(), a.Query())
	}
}

func TestOneEntryForEachRepositoryAndRef(t *testing.T) {
	groups := [][]string{
		{"git@github.com:acme/m.git//a?ref=v1", "github.com/Acme/m/b?ref=v1", "git::https://t@github.com/acme/m?depth=1&ref=v1"},
		{"github.com/acme/m?ref=v2"},
		{"https://files.example/m.zip?token=a", "https://files.example/m.zip"},
		{"https://files.example/m.zip?v=2"},
		{"tfr:///acme/m/aws?version=1.0.0", "tfr://r.example/acme/m/aws//a?version=1.0.0"},
	}
	cache, seen := Cache{Dir: "/cache", DefaultRegistry: "r.example"}, map[string]bool{}
	for _, group := range groups {
		for _, text := range group {
			seen[cache.EntryDir(Parse(text))] = true
			if cache.EntryDir(Parse(text)) != cache.EntryDir(Parse(group[0])) {
				t.Errorf("%s and %s have two entries", text, group[0])
			}
		}
	}
	if len(seen) != len(groups) {
		t.Errorf("entries: %v", seen)
	}
}

func TestSubmodule(t *testing.T) {
	for _, c := range []struct{ parent, url, want, login string }{
		{"git::https://me:pw@git.example/a/m.git", "../lib.git", "https://git.example/a/lib.git", "me:pw"},
		{"git::https://me:pw@git.example/a/m.git", "../../../other.example/lib", "https://git.example/other.example/lib", "me:pw"},
		{"git::https://me:pw@git.example/a/m.git", "https://other.example/lib.git", "https://other.example/lib.git", ""},
		{"git@git.example:a/m.git", "./lib", "ssh://git@git.example/a/m.git/lib", ""},
		{"git::file:///srv/m", "../lib", filepath.FromSlash("/srv/lib"), ""},
		{"git::codecommit::eu-west-1://ops@m", "../lib", "codecommit::eu-west-1://lib", "ops"},
	} {
		if got := Parse(c.parent).Submodule(c.url, "abc"); got.URL != c.want || got.Login() != c.login || got.Ref != "abc" {
			t.Errorf("%s in %s is %s, with the login %q", c.url, c.parent, got, got.Login())
		}
	}
}
