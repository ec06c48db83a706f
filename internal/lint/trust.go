package lint

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/settings"
	"tglint/internal/source"
)

// trustNone is the value of Options.TrustedRef with which no settings grant access.
const trustNone = "none"

// openTrusted returns the setup that may grant access, or nil if the working tree is trusted itself.
func (s *Session) openTrusted() (*baseSetup, error) {
	switch ref := cmp.Or(s.options.TrustedRef, s.options.Base); ref {
	case "":
		return nil, nil
	case s.options.Base:
		opened, err := s.comparisonWith(ref)
		if err != nil {
			return nil, err
		}
		s.opened = opened
		return opened.setup, nil
	case trustNone:
		return s.readBaseSetup(emptyTree{}), nil
	default:
		opened, err := s.comparisonWith(ref)
		if err != nil {
			return nil, fmt.Errorf("--trusted-ref is read like --base, and %w", err)
		}
		return opened.setup, nil
	}
}

// useTrustedAccess replaces the settings that grant access, so that a change cannot grant itself any.
func (s *Session) useTrustedAccess() {
	own, trusted := s.Settings, s.trusted.settings
	if s.trusted.err != nil {
		s.notify("the settings of the base cannot be read, so they allow no path and no host: %v", s.trusted.err)
	}
	if unused := differingAccess(own, trusted); len(unused) > 0 {
		s.notify("a change cannot grant itself access, so its value of %s is not used", diag.List(unused, len(unused)))
	}
	own.AllowPaths, own.SourceMap, own.FetchHosts = trusted.AllowPaths, trusted.SourceMap, trusted.FetchHosts
	// A base that is not known may have limited the hosts.
	if s.trusted.err != nil || s.options.TrustedRef == trustNone && trusted.Path == "" {
		own.FetchHosts = []string{}
	}
}

func differingAccess(a, b *settings.Settings) (keys []string) {
	if !slices.Equal(a.AllowPaths, b.AllowPaths) {
		keys = append(keys, "allow_paths")
	}
	if !maps.Equal(a.SourceMap, b.SourceMap) {
		keys = append(keys, "source_map")
	}
	if !slices.Equal(a.FetchHosts, b.FetchHosts) || (a.FetchHosts == nil) != (b.FetchHosts == nil) {
		keys = append(keys, "fetch_hosts")
	}
	return keys
}

// allowedDirs lists the directories that may be read.
func (s *Session) allowedDirs() (allowed []string) {
	var given []string
	for _, path := range s.options.Paths {
		given = append(given, source.Join(s.options.WorkDir, path))
	}
	if !slices.ContainsFunc(given, s.isRedirected) {
		allowed = slices.Clone(s.roots)
	}
	for _, dir := range slices.Concat(s.Settings.AllowPaths, slices.Sorted(maps.Values(s.writtenSourceMap()))) {
		switch {
		case !filepath.IsAbs(dir):
		case s.isRedirected(dir):
			s.notify("%s is not read: %v", s.Name(dir), errRedirected)
		default:
			allowed = append(allowed, dir)
		}
	}
	return allowed
}

func (s *Session) isRedirected(path string) bool {
	return s.trusted != nil && s.trusted.isRedirected(path)
}

// checkBaselinePath refuses a baseline that the change points out of the checkout, since errors and fixed entries quote it.
func (s *Session) checkBaselinePath() error {
	switch {
	case s.trusted == nil:
		return nil
	case s.options.Baseline != "":
		return s.refuseRedirected(source.Join(s.options.WorkDir, s.options.Baseline))
	case s.Settings.Baseline == s.trusted.settings.Baseline:
		return s.refuseRedirected(s.Settings.Baseline)
	case !s.fs.MayRead(source.Canonical(s.Settings.Baseline)):
		return source.ErrOutside
	}
	return nil
}

func (s *Session) refuseRedirected(path string) error {
	if s.isRedirected(path) {
		return errRedirected
	}
	return nil
}

var errRedirected = errors.New("a symlink that the base does not have leads out of the repository")

// emptyTree is a checkout with no files.
type emptyTree struct{}

func (emptyTree) Stat(string) source.Entry                  { return source.Entry{Kind: source.Missing} }
func (emptyTree) List(string) ([]source.Entry, error)       { return nil, nil }
func (emptyTree) Open(string) (io.ReadCloser, int64, error) { return nil, 0, fs.ErrNotExist }
