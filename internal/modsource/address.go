// Package modsource knows the addresses of modules and stack units, and where the user's cache keeps the remote ones.
// It starts no process and opens no connection.
package modsource

import (
	"cmp"
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"tglint/internal/partial"
	"tglint/internal/redact"
)

// Kind says how a source is had.
type Kind int

// The kinds of source.
const (
	Local Kind = iota
	Git
	Registry
	// Archive is an HTTP address: an archive, or a page that points at the real source.
	Archive
	// Unsupported is remote, but cannot be fetched: S3, GCS, OCI and their like.
	Unsupported
)

// Address is a parsed source. No exported field holds a credential, and any may hold a partial.Unknown.
type Address struct {
	Kind Kind
	// Written is the text before // and ?, less any login. A source map matches it.
	Written string
	// URL is what git is given, where an archive is, or a registry's namespace/name/provider.
	// For a directory or a repository on disk it is the path, which may be relative: see From.
	URL string
	// Repository is the same for every spelling of one repository, registry module or archive, such as github.com/acme/modules.
	Repository string
	// Host has no port. It is "" on disk, and for the default registry.
	Host string
	// Ref is a git ref, or a registry's version or constraint. "" is the default branch or the latest version.
	Ref string
	// Subdir is the module's directory in the download.
	Subdir string
	// Scheme names an unsupported source, such as "s3".
	Scheme string
	// HasSecret is set by Locate if the source contains a value from the environment.
	HasSecret bool

	// login and query are as written, and may hold credentials.
	login, query string
}

var (
	forcedPattern   = regexp.MustCompile(`^([A-Za-z0-9]+)::`)
	schemePattern   = regexp.MustCompile(`^([A-Za-z][A-Za-z0-9+]+)://`)
	hostPattern     = regexp.MustCompile(`^[\w-]+(\.[\w-]+)*\.(com|org|io|net|dev)/`)
	registryPattern = regexp.MustCompile(`^(?:([\w-]+(?:\.[\w-]+)+(?::\d+)?|localhost:\d+)/)?(\w[\w-]*/\w[\w-]*/[0-9a-z]+)$`)
)

// Parse reads the source of a unit, or of a unit or stack in a stack file.
func Parse(text string) Address {
	// Most sources are plain paths, which need none of the patterns.
	if isPath := strings.HasPrefix(text, "/") || strings.HasPrefix(text, "../") || strings.HasPrefix(text, "./"); isPath {
		a := split(text)
		a.URL = a.Written
		return a
	}
	forced := ""
	if match := forcedPattern.FindStringSubmatch(text); match != nil {
		forced = match[1]
	}
	a := split(text)
	location := strings.TrimPrefix(a.Written, forced+"::")
	scheme := ""
	if match := schemePattern.FindStringSubmatch(location); match != nil {
		scheme = strings.ToLower(match[1])
	}
	switch kind := cmp.Or(forced, scheme); {
	case kind == "git" && codeCommitPattern.MatchString(location):
		a.setCodeCommit(location)
	case kind == "git" && forcedPattern.MatchString(location):
		// In git::NAME::ADDRESS, NAME is a program that git would start.
		a.Kind, a.URL, a.Repository, a.Scheme = Unsupported, location, location, forcedPattern.FindStringSubmatch(location)[1]
	case kind == "git" || kind == "ssh" || forced == "" && a.looksLikeGit(location):
		a.setGit(location)
	case kind == "tfr":
		host, module, _ := strings.Cut(strings.TrimPrefix(location, "tfr://"), "/")
		a.setRegistry(host, module, a.Parameter("version"))
	case isHTTP(kind) && isHTTP(scheme):
		a.setArchive(location)
	case kind == "file" || kind == "" && !hostPattern.MatchString(location):
		a.URL = strings.TrimPrefix(location, "file://")
	default:
		a.Kind, a.URL, a.Repository, a.Scheme = Unsupported, location, location, cmp.Or(kind, bucketScheme(location))
	}
	return a
}

// ParseModuleCall reads the source and version of a module block, where a registry's address has no scheme.
func ParseModuleCall(source, version string) Address {
	a := split(source)
	match := registryPattern.FindStringSubmatch(a.Written)
	if match == nil || a.query != "" || isForge(match[1]) {
		return Parse(source)
	}
	a.setRegistry(match[1], match[2], version)
	return a
}

// split takes apart url//subdir?query. The login goes first, since a password may hold a // or a ?.
func split(text string) Address {
	var a Address
	if bare := redact.WithoutLogin(text); bare != text {
		start := strings.Index(text, "://") + len("://")
		a.login, text = text[start:start+len(text)-len(bare)-1], bare
	}
	a.Written, a.query, _ = strings.Cut(text, "?")
	start := 0
	if scheme := strings.Index(a.Written, "://"); scheme >= 0 {
		start = scheme + len("://")
	}
	if at := strings.Index(a.Written[start:], "//"); at >= 0 {
		a.Written, a.Subdir = a.Written[:start+at], strings.Trim(a.Written[start+at:], "/")
	}
	return a
}

func isHTTP(scheme string) bool { return scheme == "http" || scheme == "https" }

func bucketScheme(location string) string {
	switch host, _, _ := strings.Cut(location, "/"); {
	case strings.HasSuffix(host, ".amazonaws.com"):
		return "s3"
	case strings.HasSuffix(host, ".googleapis.com"):
		return "gcs"
	}
	return ""
}

func (a *Address) setRegistry(host, module, version string) {
	host = strings.TrimSuffix(strings.ToLower(host), ":443")
	a.Kind, a.URL, a.Host = Registry, strings.Trim(module, "/"), withoutPort(host)
	a.Repository, a.Ref = host+"/"+a.URL, strings.TrimSpace(version)
	if a.Ref == "" && !partial.IsKnown(a.query) {
		a.Ref = partial.Unknown
	}
}

// RegistryHost returns the host and port of a registry, or "" for the default one.
func (a Address) RegistryHost() string { return strings.TrimSuffix(a.Repository, "/"+a.URL) }

// WithVersion applies the version argument of a terraform block, which only a registry source without ?version= takes.
func (a Address) WithVersion(constraint string) Address {
	if a.Kind == Registry && a.Ref == "" {
		a.Ref = strings.TrimSpace(constraint)
	}
	return a
}

// Server returns the host and any port. It is "" on disk, and for the default registry.
func (a Address) Server() string {
	if a.Host == "" {
		return ""
	}
	server, _, _ := strings.Cut(a.Repository, "/")
	return strings.ToLower(server)
}

func (a *Address) setArchive(location string) {
	_, rest, _ := strings.Cut(location, "://")
	authority, _, _ := strings.Cut(rest, "/")
	a.Kind, a.URL, a.Repository, a.Host = Archive, location, rest, withoutPort(strings.ToLower(authority))
}

func withoutPort(authority string) string { return (&url.URL{Host: authority}).Hostname() }

var archiveFormats = []string{"tar.gz", "tar.bz2", "tar.xz", "tar.zst", "tgz", "tbz2", "txz", "tzst", "tar", "zip"}

// Format returns an archive's format, such as "zip", or "" if the address does not name one.
func (a Address) Format() string {
	if format := a.Parameter("archive"); format != "" && format != "false" {
		return format
	}
	return formatOf(a.Written)
}

func formatOf(name string) string {
	for _, format := range archiveFormats {
		if strings.HasSuffix(name, "."+format) {
			return format
		}
	}
	return ""
}

// Parameter returns one value of the query, which may be a credential.
func (a Address) Parameter(name string) string {
	if a.query == "" {
		return ""
	}
	values, _ := url.ParseQuery(a.query) // What can be read of a malformed query counts, as in net/url.
	return values.Get(name)
}

// Query returns the query as written. It may hold credentials, so it is never printed or stored.
func (a Address) Query() string { return a.query }

// Login returns the user and password as written, or "". It is never printed or stored.
func (a Address) Login() string { return a.login }

// IsRemote reports whether the source has to be downloaded or checked out.
func (a Address) IsRemote() bool { return a.Kind != Local }

// IsOnDisk reports whether the source is a git repository that is named by its path.
func (a Address) IsOnDisk() bool {
	return a.Kind == Git && !schemePattern.MatchString(a.URL) && !a.IsCodeCommit()
}

// IsKnown reports whether all that picks the files is known. A credential need not be.
func (a Address) IsKnown() bool { return partial.IsKnown(a.identity() + a.Subdir) }

// From resolves a repository's relative path against the directory of the config that names it.
func (a Address) From(dir string) Address {
	if a.IsOnDisk() && !filepath.IsAbs(a.URL) && !partial.StartsUnknown(a.URL) {
		a.URL = filepath.Join(dir, a.URL)
		a.Repository = a.URL
	}
	return a
}

// String names the source for a message, with no credential.
func (a Address) String() string {
	text := a.URL
	switch a.Kind {
	case Registry:
		text = "tfr://" + a.Repository
	case Unsupported:
		text = a.Written
	}
	if a.Subdir != "" {
		text += "//" + path.Clean(a.Subdir)
	}
	if a.Ref != "" && a.Kind == Registry {
		text += "?version=" + a.Ref
	} else if a.Ref != "" {
		text += "?ref=" + a.Ref
	}
	return partial.Show(redact.URLs(text))
}

// GoString keeps credentials out of %#v too.
func (a Address) GoString() string { return a.String() }

// identity is the same for the addresses that share a download. It is only ever hashed.
func (a Address) identity() string {
	parts := []string{a.Repository, a.Ref}
	if a.Kind == Archive {
		for parameter := range strings.SplitSeq(a.query, "&") {
			// Where the path names no file, what looks like a credential may be what picks it, as in ?key=vpc.zip.
			if isSecret := redact.URLs("?"+parameter) != "?"+parameter; parameter != "" && (!isSecret || formatOf(a.URL) == "") {
				parts = append(parts, parameter)
			}
		}
	}
	return strings.Join(parts, "\x00")
}
