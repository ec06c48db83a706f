package git

// DefaultBranch names the branch that changes are merged into: the one that the remote's HEAD points to, or else main or
// master. The remote's goes before a local one, which may lag behind. It returns "" if there is none.
func (r *Repository) DefaultBranch() string {
	candidates := []string{"main", "master"}
	if remote := r.RemoteFor(""); remote != "" {
		candidates = append([]string{remote + "/HEAD", remote + "/main", remote + "/master"}, candidates...)
	}
	for _, name := range candidates {
		if _, err := r.Resolve(name); err == nil {
			return name
		}
	}
	return ""
}
