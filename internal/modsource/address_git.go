package modsource

import (
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"tglint/internal/partial"
)

var (
	// scpPattern also takes ssh://git@host:path, where what follows the colon is no port.
	scpPattern   = regexp.MustCompile(`^(?:([\w.-]+@[\w.-]+):/?|ssh://([\w.-]+@[\w.-]+):(?:/|(\d*[^\d/])))(.*)$`)
	forgePattern = regexp.MustCompile(`^(?:https?://)?((?:github\.com|gitlab\.com|bitbucket\.org)/[^/]+/(?:.+?\.git|[^/]+))(?:/(.*))?$`)
	urlPattern   = regexp.MustCompile(`^([A-Za-z0-9+]+)://(?:[^/@]*@)?([^/]*)(.*)$`)
	defaultPorts = map[string]string{"https": ":443", "http": ":80", "ssh": ":22", "git": ":9418"}
)

func isForge(host string) bool { return host == "github.com" || host == "bitbucket.org" }

// looksLikeGit reports whether a source without git:: is a repository.
func (a Address) looksLikeGit(location string) bool {
	if scpPattern.MatchString(location) {
		return true
	}
	scheme, _, _ := strings.Cut(location, "://")
	return a.Format() == "" && (forgePattern.MatchString(location) || isHTTP(scheme) && strings.HasSuffix(location, ".git"))
}

// setGit spells out the short forms as Terragrunt does, so that the same insteadOf rules of git apply.
func (a *Address) setGit(location string) {
	a.Kind, a.URL, a.Ref = Git, location, a.Parameter("ref")
	if a.Ref == "" && (partial.StartsUnknown(a.query) || strings.Contains(a.query, "&"+partial.Unknown)) {
		a.Ref = partial.Unknown
	}
	isSpeltOut := strings.HasPrefix(a.Written, "git::http")
	if match := scpPattern.FindStringSubmatch(location); match != nil {
		a.URL = "ssh://" + match[1] + match[2] + "/" + match[3] + match[4]
	} else if match := forgePattern.FindStringSubmatch(location); match != nil && !isSpeltOut {
		a.URL, a.Subdir = "https://"+strings.TrimSuffix(match[1], ".git")+".git", path.Join(match[2], a.Subdir)
	}
	match := urlPattern.FindStringSubmatch(a.URL)
	if match == nil || match[1] == "file" {
		a.URL = filepath.Clean(strings.TrimPrefix(a.URL, "file://"))
		a.Repository = a.URL
		return
	}
	authority := strings.TrimSuffix(strings.ToLower(match[2]), defaultPorts[match[1]])
	a.Host = withoutPort(authority)
	a.Repository = authority + strings.TrimSuffix(strings.TrimSuffix(match[3], "/"), ".git")
	if isForge(a.Host) {
		a.Repository = strings.ToLower(a.Repository)
	}
}
