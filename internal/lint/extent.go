package lint

import "tglint/internal/project"

// WorkDir returns the directory in which the run was started.
func (s *Session) WorkDir() string { return s.options.WorkDir }

// IsPartial reports whether the run is on files or on a change, and so sees only some units of a folder.
func (s *Session) IsPartial() bool {
	return len(s.files) > 0 || s.options.Changed != nil || s.options.Base != ""
}

// IsAskedFor reports whether a directory lies in one of those that the run was given.
func (s *Session) IsAskedFor(dir string) bool { return s.isBelowPaths(dir) }

// LeftOut stands for the units that a warm run did not load.
func (r *Result) LeftOut() []*project.Outline { return r.views[0].LeftOut }
