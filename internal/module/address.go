package module

import (
	"cmp"
	"crypto/sha1"
	"encoding/base64"
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"tglint/internal/partial"
	"tglint/internal/redact"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
)

// address is a source split as Terragrunt splits it: `url//subdir?query`.
type address struct{ url, subdir, query string }

func parseAddress(text string) address {
	var a address
	text, a.query, _ = strings.Cut(text, "?")
	start := 0
	if scheme := strings.Index(text, "://"); scheme >= 0 {
		start = scheme + len("://")
	}
	if a.url = text; strings.Contains(text[start:], "//") {
		split := start + strings.Index(text[start:], "//")
		a.url, a.subdir = text[:split], text[split+2:]
	}
	return a
}

var remotePattern = regexp.MustCompile(`^(\w+::|[a-z][a-z0-9+]+://|[\w.-]+@[\w.-]+:|[\w-]+(\.[\w-]+)*\.(com|org|io|net|dev)/)`)

// Place is where a source's files are.
type Place struct {
	// Dir is "" if the files cannot be found offline.
	Dir    string
	Remote bool
	// URL is the part of a remote source that a source map matches, less any credentials.
	URL string
	// Subdir is the part after //.
	Subdir string
}

// Locate finds a source, written in the config in dir, on disk. The text may hold a partial.Unknown.
func (l *Loader) Locate(dir, text string) Place {
	text = strings.TrimPrefix(text, "file://")
	// The login goes first, since a password may hold the // or ? at which a source is split.
	written, a := parseAddress(text), parseAddress(redact.WithoutLogin(text))
	place := Place{Remote: remotePattern.MatchString(a.url), URL: a.url, Subdir: a.subdir}
	if !partial.IsKnown(a.url + a.subdir) {
		return place
	}
	// Terragrunt matches credentials too. A linter is not given them, so the bare URL serves as well.
	if mapped := cmp.Or(l.SourceMap[written.url], l.SourceMap[a.url]); mapped != "" {
		if a.subdir == "" {
			a.subdir = strings.TrimSuffix(path.Base(a.url), path.Ext(a.url))
		}
		place.Dir = filepath.Join(source.Join(dir, mapped), a.subdir)
	} else if !place.Remote {
		place.Dir = filepath.Join(source.Join(dir, a.url), a.subdir)
	} else if partial.IsKnown(a.query) {
		place.Dir = l.cached(dir, written)
	}
	return place
}

// ShowURL makes the URL of a Place fit for a message.
func ShowURL(url string) string { return partial.Show(redact.URLs(url)) }

const versionFile = ".terragrunt-source-version"

// cached finds a download of this very URL and ref. Terragrunt names the
// directory by a hash of the URL, and stores a hash of the query in it.
func (l *Loader) cached(dir string, a address) string {
	query, err := url.ParseQuery(a.query)
	cache := filepath.Join(dir, terragrunt.CacheDir)
	if err != nil || l.FS.Kind(cache) != source.Dir {
		return ""
	}
	canonical, subdir := canonicalURL(a.url)
	for _, entry := range l.FS.List(cache, source.AnyName) {
		download := filepath.Join(cache, entry.Name, cacheHash(canonical))
		if version, err := l.FS.Read(filepath.Join(download, versionFile)); err == nil && strings.TrimSpace(string(version)) == cacheHash(query.Encode()) {
			return filepath.Join(download, subdir, a.subdir)
		}
	}
	return ""
}

func cacheHash(text string) string {
	sum := sha1.Sum([]byte(text))
	return base64.RawURLEncoding.EncodeToString(sum[:])
}

var (
	scpPattern   = regexp.MustCompile(`^(?:git::)?([\w.-]+@[\w.-]+):/?([^/].*)$`)
	forgePattern = regexp.MustCompile(`^(?:https?://)?((?:github\.com|gitlab\.com|bitbucket\.org)/[^/]+/[^/]+?)(?:\.git)?(?:/(.*))?$`)
)

// canonicalURL spells out the short forms of a git address.
func canonicalURL(text string) (canonical, subdir string) {
	if match := scpPattern.FindStringSubmatch(text); match != nil {
		return "git::ssh://" + match[1] + "/" + match[2], ""
	}
	if match := forgePattern.FindStringSubmatch(strings.TrimPrefix(text, "git::")); match != nil && !strings.HasPrefix(text, "git::http") {
		return "git::https://" + match[1] + ".git", match[2]
	}
	return text, ""
}
