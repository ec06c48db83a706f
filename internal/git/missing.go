package git

import "slices"

// MissingError says that a repository lacks an object, as a partial or a shallow clone may.
type MissingError struct {
	// In is the repository or the submodule that lacks it.
	In *Repository
	// Commit is set if the object is the commit of a submodule.
	Commit Commit
	cause  error
}

func (e *MissingError) Error() string { return e.cause.Error() }
func (e *MissingError) Unwrap() error { return e.cause }

// IsPartial reports whether the clone was made with a filter, and so gets some objects only when git needs them.
func (r *Repository) IsPartial() bool {
	return slices.ContainsFunc(r.settings, func(s setting) bool {
		_, isPromisor := s.subsection("remote", "promisor")
		return isPromisor && isTrue(s.value) || s.key == "extensions.partialclone"
	})
}
