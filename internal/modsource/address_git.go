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
	// codeCommitPattern is codecommit::REGION://NAME or codecommit://NAME, less the profile that may stand before the name.
	codeCommitPattern = regexp.MustCompile(`^codecommit(?:::([a-z0-9-]+))?://([\w.-]+)$`)
	defaultPorts      = map[string]string{"https": ":443", "http": ":80", "ssh": ":22", "git": ":9418"}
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

// setGit expands the short forms as Terragrunt does, so that the same insteadOf rules of git apply.
func (a *Address) setGit(location string) {
	a.Kind, a.URL, a.Ref = Git, location, a.gitRef()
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

func (a Address) gitRef() string {
	ref := a.Parameter("ref")
	if ref == "" && (partial.StartsUnknown(a.query) || strings.Contains(a.query, "&"+partial.Unknown)) {
		return partial.Unknown
	}
	return ref
}

// setCodeCommit reads an address of git-remote-codecommit. With no region, the user's AWS profile picks one.
func (a *Address) setCodeCommit(location string) {
	match := codeCommitPattern.FindStringSubmatch(location)
	region, name := match[1], match[2]
	a.Kind, a.URL, a.Ref, a.Host = Git, location, a.gitRef(), "git-codecommit.amazonaws.com"
	if region != "" {
		a.Host = "git-codecommit." + region + ".amazonaws.com"
	}
	// Each profile may be another account, with its own repository of that name.
	profile, _, _ := strings.Cut(a.login, ":")
	a.Repository = path.Join(a.Host, "v1/repos", profile, name)
}

// IsCodeCommit reports whether git reaches the repository through git-remote-codecommit. Login is then the AWS profile.
func (a Address) IsCodeCommit() bool { return a.Kind == Git && codeCommitPattern.MatchString(a.URL) }

// Submodule returns the address of a commit of a repository's submodule, given its URL in .gitmodules.
func (a Address) Submodule(url, commit string) Address {
	module := parseRemote(url)
	if isRelative(url) {
		module = parseRemote(a.join(url))
		module.login = a.login
	}
	module.Ref = commit
	return module
}

func isRelative(path string) bool {
	return strings.HasPrefix(path, "./") || strings.HasPrefix(path, "../")
}

// origin returns the start of a repository's URL, up to where its path or name begins.
func (a Address) origin() string {
	scheme, rest, _ := strings.Cut(a.URL, "://")
	if a.IsCodeCommit() {
		return scheme + "://"
	}
	authority, _, _ := strings.Cut(rest, "/")
	return scheme + "://" + authority + "/"
}

// join resolves a relative URL as git does, which takes the repository for a directory.
func (a Address) join(relative string) string {
	if a.IsOnDisk() {
		return filepath.Join(a.URL, relative)
	}
	return a.origin() + path.Join("/", strings.TrimPrefix(a.URL, a.origin()), relative)[1:]
}
