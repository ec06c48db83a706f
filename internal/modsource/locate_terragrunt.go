package modsource

import (
	"crypto/sha1"
	"encoding/base64"
	"net/url"
	"path/filepath"
	"strings"

	"tglint/internal/partial"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
)

const versionFile = ".terragrunt-source-version"

// inTerragruntCache finds Terragrunt's download of this very URL and ref. It names
// the directory by a hash of the URL, and stores a hash of the query in it.
func (l Locator) inTerragruntCache(q Query) Place {
	query, err := url.ParseQuery(q.query)
	cache := filepath.Join(q.Dir, terragrunt.CacheDir)
	if err != nil || !partial.IsKnown(q.query) || l.Files.Kind(cache) != source.Dir {
		return Place{}
	}
	for _, entry := range l.Files.List(cache, source.AnyName) {
		download := filepath.Join(cache, entry.Name, cacheHash(q.canonicalURL()))
		if version, err := l.Files.Read(filepath.Join(download, versionFile)); err == nil && strings.TrimSpace(string(version)) == cacheHash(query.Encode()) {
			return below(download, q.Subdir)
		}
	}
	return Place{}
}

func cacheHash(text string) string {
	sum := sha1.Sum([]byte(text))
	return base64.RawURLEncoding.EncodeToString(sum[:])
}

// canonicalURL is the address as Terragrunt hashes it: with its login, and the short forms of git expanded.
func (a Address) canonicalURL() string {
	text := a.Written
	if a.Kind == Git && !a.IsOnDisk() && text != a.URL || a.Kind == Git && forgePattern.MatchString(text) {
		text = "git::" + a.URL
	}
	if a.login != "" {
		return strings.Replace(text, "://", "://"+a.login+"@", 1)
	}
	return text
}
