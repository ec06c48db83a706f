package lint

import (
	"cmp"
	"maps"
	"path/filepath"
	"strings"

	"tglint/internal/source"
)

// sourceMap returns the directory for each URL, with its symlinks resolved.
func (s *Session) sourceMap() map[string]string {
	all := s.writtenSourceMap()
	for url, dir := range all {
		if filepath.IsAbs(dir) {
			all[url] = source.Canonical(dir)
		}
	}
	return all
}

// writtenSourceMap joins the settings, Terragrunt's own variable and the flags; the later wins.
// A relative directory in the variable stays so, since Terragrunt resolves it from each unit.
func (s *Session) writtenSourceMap() map[string]string {
	all := map[string]string{}
	maps.Copy(all, s.Settings.SourceMap)
	current, _ := s.options.Env("TG_SOURCE_MAP")
	old, _ := s.options.Env("TERRAGRUNT_SOURCE_MAP")
	for entry := range strings.SplitSeq(cmp.Or(current, old), ",") {
		if url, dir, ok := SplitMapping(entry); ok {
			all[url] = dir
		}
	}
	for url, dir := range s.options.SourceMap {
		all[url] = source.Join(s.options.WorkDir, dir)
	}
	return all
}

// SplitMapping reads URL=DIR. The URL may hold an equals sign of its own.
func SplitMapping(entry string) (url, dir string, ok bool) {
	i := strings.LastIndex(entry, "=")
	if i <= 0 || i == len(entry)-1 {
		return "", "", false
	}
	return strings.TrimSpace(entry[:i]), strings.TrimSpace(entry[i+1:]), true
}
