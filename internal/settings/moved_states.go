package settings

import (
	"path"
	"path/filepath"
	"strings"
)

// MovedStatesSince returns settings with only the entries of moved_states that earlier ones, which may be nil, lack.
// An entry that is listed once more than before is new, which acknowledges a second move of one path.
func (s *Settings) MovedStatesSince(earlier *Settings) *Settings {
	old := map[string]int{}
	if earlier != nil {
		for _, glob := range earlier.MovedStates {
			old[earlier.absoluteGlob(glob)]++
		}
	}
	added := &Settings{Path: s.Path}
	for _, glob := range s.MovedStates {
		key := s.absoluteGlob(glob)
		if old[key] > 0 {
			old[key]--
		} else {
			added.MovedStates = append(added.MovedStates, glob)
		}
	}
	return added
}

// absoluteGlob is the same for two ways to write one entry, also in two settings files.
func (s *Settings) absoluteGlob(glob string) string {
	return strings.TrimSuffix(path.Join(filepath.ToSlash(filepath.Dir(s.Path)), glob), "/**")
}
