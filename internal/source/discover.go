package source

import (
	"os"
	"path/filepath"
	"slices"

	"tglint/internal/limit"
	"tglint/internal/terragrunt"
)

// Root is the top of a tree.
type Root struct {
	Dir string
	// IsRepository is false where Dir is a guess, for want of a .git.
	IsRepository bool
}

// FindRoot returns the repository around dir. Without one it takes the highest
// directory that holds a root config, or else dir.
func FindRoot(dir string) Root {
	guess := dir
	for more := true; more; dir, more = Parent(dir) {
		if exists(dir, ".git") {
			return Root{Dir: dir, IsRepository: true}
		}
		if exists(dir, "root.hcl") || exists(dir, terragrunt.UnitFile) || exists(dir, ".tglint.hcl") {
			guess = dir
		}
	}
	return Root{Dir: guess}
}

func exists(dir, name string) bool {
	_, err := os.Lstat(filepath.Join(dir, name))
	return err == nil
}

// IsUnit reports whether dir holds a unit's config.
func (f *Snapshot) IsUnit(dir string) bool {
	return isConfig(f.Has(dir, terragrunt.UnitFile)) || isConfig(f.Has(dir, terragrunt.UnitJSONFile))
}

// IsStack reports whether dir holds a stack file.
func (f *Snapshot) IsStack(dir string) bool { return isConfig(f.Has(dir, terragrunt.StackFile)) }

// An irregular file counts, so that it is reported and not passed over.
func isConfig(kind Kind) bool { return kind == File || kind == Irregular }

// Discovery is what lies below a directory. Each list is sorted.
type Discovery struct {
	Units, Stacks, Unreadable []string
}

// Discover walks dir as Terragrunt does: into hidden directories, but not
// through symlinks or into caches.
func (f *Snapshot) Discover(dir string) Discovery {
	var found Discovery
	for level := []string{dir}; len(level) > 0; {
		limit.Parallel(len(level), func(i int) { f.list(level[i]) })
		var next []string
		for _, dir := range level {
			next = append(next, f.visit(dir, &found)...)
		}
		level = next
	}
	slices.Sort(found.Units)
	slices.Sort(found.Stacks)
	slices.Sort(found.Unreadable)
	return found
}

func (f *Snapshot) visit(dir string, found *Discovery) (below []string) {
	l := f.list(dir)
	holds := func(name string) bool { return isConfig(find(l.entries, name).Kind) }
	if l.err != nil {
		found.Unreadable = append(found.Unreadable, dir)
	}
	if holds(terragrunt.UnitFile) || holds(terragrunt.UnitJSONFile) {
		found.Units = append(found.Units, dir)
	}
	if holds(terragrunt.StackFile) {
		found.Stacks = append(found.Stacks, dir)
	}
	for _, e := range l.entries {
		if e.Kind != Dir || e.target != "" || IsPassedOver(e.Name) {
			continue
		}
		// A CI job may keep the user's cache inside its checkout.
		if path := filepath.Join(dir, e.Name); path != f.cacheDir {
			below = append(below, path)
		}
	}
	return below
}

// IsPassedOver reports whether discovery stays out of directories of this name.
func IsPassedOver(name string) bool {
	return name == terragrunt.CacheDir || name == ".terraform" || name == ".git"
}
