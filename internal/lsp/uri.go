package lsp

import (
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"tglint/internal/source"
)

const onWindows = runtime.GOOS == "windows"

// file is what a URI names, in the letter case that the disk stores.
type file struct {
	// opened is the name in its directory, which may be a symlink or the copy of a remote file. path is the file behind it.
	opened, path string
}

func (s *server) fileOf(uri string) (file, bool) {
	// Once its file is deleted, the disk no longer tells the case of an open document.
	for _, doc := range s.documents {
		if doc.uri == uri {
			return doc.file, true
		}
	}
	slashed, isFile := parseFileURI(uri, onWindows)
	if !isFile {
		return file{}, false
	}
	typed := filepath.FromSlash(slashed)
	opened := source.InStoredCase(s.disk, filepath.Join(source.CanonicalOn(s.disk, filepath.Dir(typed)), filepath.Base(typed)))
	if original, isCopy := s.remoteFiles[opened]; isCopy {
		return file{opened, original.path}, true
	}
	return file{opened, source.CanonicalOn(s.disk, opened)}, true
}

// url.Parse refuses the escape in a host such as wsl%24, which is how editors write \\wsl$.
var (
	fileURI   = regexp.MustCompile(`(?i)^file:(?://([^/?#]*))?(/[^?#]*)?`)
	drivePath = regexp.MustCompile(`^/[a-zA-Z]:(/|$)`)
)

// parseFileURI returns a clean absolute path with forward slashes. Only Windows has paths that name a server.
func parseFileURI(uri string, isWindows bool) (slashed string, isFile bool) {
	parts := fileURI.FindStringSubmatch(uri)
	if parts == nil {
		return "", false
	}
	host, hostErr := url.PathUnescape(parts[1])
	slashed, pathErr := url.PathUnescape(parts[2])
	if hostErr != nil || pathErr != nil || slashed == "" {
		return "", false
	}
	isLocal := host == "" || strings.EqualFold(host, "localhost")
	switch {
	case !isWindows:
		return path.Clean(slashed), isLocal
	case isLocal && drivePath.MatchString(slashed):
		return strings.ToUpper(slashed[1:3]) + path.Clean("/"+slashed[3:]), true
	case host != "":
		return uncPath(host + slashed)
	case strings.HasPrefix(slashed, "//"): // Some clients write file:////server/share.
		return uncPath(strings.TrimLeft(slashed, "/"))
	}
	return "", false
}

// uncPath takes server/share/rest. Windows ignores the case of the first two, and no listing tells their stored case.
func uncPath(address string) (string, bool) {
	server, rest, _ := strings.Cut(address, "/")
	share, rest, _ := strings.Cut(rest, "/")
	return strings.ToLower("//"+server+"/"+share) + path.Clean("/"+rest), server != "" && share != ""
}

// formatFileURI is the reverse of parseFileURI.
func formatFileURI(slashed string) string {
	if address, isUNC := strings.CutPrefix(slashed, "//"); isUNC {
		server, rest, _ := strings.Cut(address, "/")
		return (&url.URL{Scheme: "file", Host: server, Path: "/" + rest}).String()
	}
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(slashed, "/")}).String()
}

// uriOf prefers the client's own URI, which may lead through a symlink or be in another letter case.
func (s *server) uriOf(path string) string {
	if doc := s.documentOf(path); doc != nil {
		return doc.uri
	}
	for _, folder := range s.client.folders {
		if path == folder.dir {
			return folder.uri
		}
		if source.Within(path, folder.dir) {
			return strings.TrimSuffix(folder.uri, "/") + (&url.URL{Path: "/" + source.Relative(folder.dir, path)}).EscapedPath()
		}
	}
	return formatFileURI(filepath.ToSlash(path))
}

// urisOf lists each URI under which a file is open, or else its own.
func (s *server) urisOf(path string) (uris []string) {
	for _, doc := range s.documents {
		if doc.path == path {
			uris = append(uris, doc.uri)
		}
	}
	if len(uris) == 0 {
		return []string{s.uriOf(path)}
	}
	return uris
}
