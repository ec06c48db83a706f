// Package settings reads .tglint.hcl.
package settings

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"tglint/internal/diag"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
	"tglint/internal/tgconfig"
)

// FileName is what the settings file is called.
const FileName = ".tglint.hcl"

// Settings are the content of a settings file. The zero value is the default.
type Settings struct {
	// Path is the file, or "". The paths below are absolute; globs are relative to the file's directory.
	Path              string
	TerragruntVersion *terragrunt.Release
	FailOn, Baseline  string
	Exclude           []string
	// Deployed and Templates overrule the evidence on whether a config is applied where it lies.
	Deployed, Templates []string
	AllowPaths          []string
	SourceMap, Env      map[string]string
	Features            map[string]string
	Commands            []tgconfig.KnownCommand
	Environments        []Environment
	// MovedStates are globs of the units whose state has been migrated or destroyed. See MovedStatesSince.
	MovedStates []string
	// FailUnder is the percentage of output reads that must be checked, or nil.
	FailUnder *float64
	// FetchHosts are globs of the hosts that may be fetched from. Nil allows all.
	FetchHosts []string
	// Rules holds the rules that the file names. One that it names without a severity is on, at its default.
	Rules        map[string]*diag.Severity
	Overrides    []Override
	MockCommands []string
	Checks       []*Check
}

// Environment is one way in which the tree is run.
type Environment struct {
	Name string
	// Paths are globs of the units that it applies to. Nil means all.
	Paths         []string
	Env, Features map[string]string
	Commands      []tgconfig.KnownCommand
}

// Override sets severities for some paths.
type Override struct {
	Paths []string
	Rules map[string]diag.Severity
}

// Find returns the nearest settings file from dir upward, or "".
func Find(dir string) string {
	for more := true; more; dir, more = source.Parent(dir) {
		if _, err := os.Lstat(filepath.Join(dir, FileName)); err == nil {
			return filepath.Join(dir, FileName)
		}
	}
	return ""
}

// Excludes reports whether a file or a unit's directory is left unchecked.
func (s *Settings) Excludes(path string) bool { return s.Matches(s.Exclude, path) }

// Matches reports whether a path, or a directory above it, matches one of the globs.
func (s *Settings) Matches(globs []string, path string) bool {
	if len(globs) == 0 {
		return false
	}
	relative := source.Relative(filepath.Dir(s.Path), path)
	return slices.ContainsFunc(globs, func(glob string) bool {
		glob = strings.Trim(strings.TrimPrefix(glob, "./"), "/")
		return doublestar.MatchUnvalidated(glob, relative) || doublestar.MatchUnvalidated(glob+"/**", relative)
	})
}
