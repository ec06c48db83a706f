package source

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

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

// FindUp returns the nearest directory, from dir upward, that holds name.
func (f *Snapshot) FindUp(dir, name string) (string, bool) {
	for more := true; more; dir, more = Parent(dir) {
		if f.Has(dir, name) != Missing {
			return dir, true
		}
	}
	return "", false
}

// IsUnit reports whether dir holds a unit's config.
func (f *Snapshot) IsUnit(dir string) bool {
	return f.holdsFile(dir, terragrunt.UnitFile) || f.holdsFile(dir, terragrunt.UnitJSONFile)
}

// IsStack reports whether dir holds a stack file.
func (f *Snapshot) IsStack(dir string) bool { return f.holdsFile(dir, terragrunt.StackFile) }

// An irregular file counts, so that it is reported and not passed over.
func (f *Snapshot) holdsFile(dir, name string) bool {
	kind := f.Has(dir, name)
	return kind == File || kind == Irregular
}

// Discovery is what lies below a directory. Each list is sorted.
type Discovery struct {
	Units, Stacks, Unreadable []string
}

// Discover walks dir as Terragrunt does: into hidden directories, but not
// through symlinks or into caches.
func (f *Snapshot) Discover(dir string) Discovery {
	var found Discovery
	for level := []string{dir}; len(level) > 0; {
		Parallel(len(level), func(i int) { f.list(level[i]) })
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
	entries, err := f.List(dir)
	if err != nil {
		found.Unreadable = append(found.Unreadable, dir)
	}
	if f.IsUnit(dir) {
		found.Units = append(found.Units, dir)
	}
	if f.IsStack(dir) {
		found.Stacks = append(found.Stacks, dir)
	}
	for _, e := range entries {
		if e.Kind == Dir && e.target == "" && e.Name != terragrunt.CacheDir && e.Name != ".terraform" && e.Name != ".git" {
			below = append(below, filepath.Join(dir, e.Name))
		}
	}
	return below
}

// Parallel calls work for each index below n, on every core.
func Parallel(n int, work func(i int)) {
	if n == 1 {
		work(0)
		return
	}
	var next atomic.Int64
	var wg sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) {
		wg.Go(func() {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				work(i)
			}
		})
	}
	wg.Wait()
}
