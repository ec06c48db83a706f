package git

import "strings"

// Remote is another repository that a checkout knows by name.
type Remote struct{ Name, URL string }

// Remotes lists the remotes, once for each of their URLs.
func (r *Repository) Remotes() (remotes []Remote) {
	for _, key := range []string{"url", "pushurl"} {
		for _, s := range r.settings {
			if name, isURL := s.subsection("remote", key); isURL {
				remotes = append(remotes, Remote{name, s.value})
			}
		}
	}
	return remotes
}

// RemoteFor returns the remote that a revision such as upstream/main names, or else origin, or else the first. It is "" if there is none.
func (r *Repository) RemoteFor(revision string) (name string) {
	for _, remote := range r.Remotes() {
		if strings.HasPrefix(strings.TrimPrefix(revision, "refs/remotes/"), remote.Name+"/") {
			return remote.Name
		}
		if name == "" || remote.Name == "origin" {
			name = remote.Name
		}
	}
	return name
}

// IsHash reports whether a ref may be a commit's hash, abbreviated or not.
func IsHash(ref string) bool { return hashPattern.MatchString(ref) }
