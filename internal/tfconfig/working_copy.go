package tfconfig

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"tglint/internal/modsource"
	"tglint/internal/partial"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
)

// WorkingCopy is the folder in which Terragrunt runs a unit: its source, the files beside its config on top of that,
// and then the generated files. It exists only here, so each path in it is followed back to a file of the tree.
type WorkingCopy struct {
	UnitDir string
	// Source is zero for a unit that has none, or whose source cannot be read.
	Source modsource.Place
	// InPlace is set if the unit runs in its own directory, as one with no source did before Terragrunt 1.0.
	InPlace bool
	// Include and Exclude are the patterns of include_in_copy and exclude_from_copy.
	Include, Exclude []string
	Generated        []Generated
	Engine           terragrunt.Engine

	// top and ownFiles are worked out when they are first needed.
	top       string
	ownFiles  *[]*File
	downloads []download
}

// download is a remote module that `init` puts in the working copy.
type download struct{ dir, origin string }

// Download places a remote module where `init` would, for a call such as "eks.kms", and returns the module's directory.
func (w *WorkingCopy) Download(call string, place modsource.Place) string {
	dir := filepath.Join(w.Dir(), ".terraform", "modules", call)
	w.downloads = append(w.downloads, download{dir, place.Root})
	return filepath.Join(dir, source.Relative(place.Root, place.Dir))
}

func (w *WorkingCopy) downloadAt(path string) int {
	return slices.IndexFunc(w.downloads, func(d download) bool { return source.Within(path, d.dir) })
}

// Top returns the folder that the whole source is copied to. In truth, its last two names are hashes.
func (w *WorkingCopy) Top() string {
	if w.InPlace {
		return w.UnitDir
	}
	if w.top == "" {
		w.top = strings.TrimSuffix(w.UnitDir, string(filepath.Separator)) + copyBelowUnit
	}
	return w.top
}

var copyBelowUnit = filepath.FromSlash("/" + terragrunt.CacheDir + "/unit/source")

// Dir returns the folder that Terraform runs in.
func (w *WorkingCopy) Dir() string {
	if w.Source.Dir == "" || !source.Within(w.Source.Dir, w.Source.Root) {
		return w.Top()
	}
	return w.Top() + w.Source.Dir[len(w.Source.Root):]
}

// Holds reports whether a path lies in a copy, and so is no file of the tree.
func (w *WorkingCopy) Holds(path string) bool {
	return !w.InPlace && source.Within(path, w.Top()) || w.downloadAt(path) >= 0
}

// Origins lists the paths of the tree that are copied to a path, the topmost first. A path outside the copy is its own origin.
func (w *WorkingCopy) Origins(path string) (origins []string) {
	if !w.Holds(path) {
		return []string{path}
	}
	if i := w.downloadAt(path); i >= 0 {
		return []string{w.downloads[i].origin + path[len(w.downloads[i].dir):]}
	}
	if dir := w.Dir(); source.Within(path, dir) {
		origins = append(make([]string, 0, 2), w.UnitDir+path[len(dir):])
		if w.Source.Dir != "" && w.Source.Dir != w.UnitDir {
			origins = append(origins, w.Source.Dir+path[len(dir):])
		}
	} else if w.Source.Dir != "" {
		origins = append(origins, w.Source.Root+path[len(w.Top()):])
	}
	return origins
}

// IsCopied reports whether an origin of a path gets there. exclude_from_copy keeps it out, unless it is downloaded.
func (w *WorkingCopy) IsCopied(path, origin string) bool {
	if len(w.Exclude) == 0 || !w.Holds(path) {
		return true
	}
	return !slices.ContainsFunc(w.localRoots(origin), func(root string) bool { return matchesAny(w.Exclude, source.Relative(root, origin)) })
}

// IsHidden reports whether Terragrunt leaves an origin out of the copy for a dot at the start of a name.
func (w *WorkingCopy) IsHidden(path, origin string) bool {
	roots := w.localRoots(origin)
	return w.Holds(path) && len(roots) > 0 && !slices.ContainsFunc(roots, func(root string) bool {
		name := source.Relative(root, origin)
		isDotted := name != "." && strings.Contains("/"+name, "/.") && !slices.Contains(alwaysCopied, filepath.Base(name))
		return !isDotted || matchesAny(w.Include, name)
	})
}

var alwaysCopied = []string{".terraform.lock.hcl", ".tflint.hcl"}

// localRoots lists the folders that Terragrunt copies, rather than downloads, and that hold a path.
func (w *WorkingCopy) localRoots(origin string) []string {
	roots := []string{w.UnitDir}
	if w.Source.Dir != "" && !w.Source.Address.IsRemote() {
		roots = append(roots, w.Source.Root)
	}
	return slices.DeleteFunc(roots, func(root string) bool { return !source.Within(origin, root) })
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		pattern = filepath.ToSlash(filepath.Clean(pattern))
		return doublestar.MatchUnvalidated(pattern, name) || doublestar.MatchUnvalidated(pattern+"/**", name)
	})
}

// CopiedFrom returns the file or folder of the tree that ends up at a path, if there is one.
func (w *WorkingCopy) CopiedFrom(files *source.Reader, path string) (string, bool) {
	for _, origin := range w.Origins(path) {
		if files.Kind(origin) != source.Missing && w.IsCopied(path, origin) && !w.IsHidden(path, origin) {
			return origin, true
		}
	}
	return "", false
}

// GeneratedIn lists the generated files that land in a directory.
func (w *WorkingCopy) GeneratedIn(dir string) (files []Generated) {
	for _, g := range w.Generated {
		if !filepath.IsAbs(g.Name) && w.folderOf(g) == dir {
			files = append(files, g)
		}
	}
	return files
}

func (w *WorkingCopy) folderOf(g Generated) string {
	if !strings.Contains(g.Name, "/") {
		return w.Dir()
	}
	return filepath.Join(w.Dir(), path.Dir(g.Name))
}

// GeneratedAt returns the generated file at a path, or nil.
func (w *WorkingCopy) GeneratedAt(path string) *Generated {
	for i, g := range w.Generated {
		if !filepath.IsAbs(g.Name) && filepath.Join(w.Dir(), g.Name) == path {
			return &w.Generated[i]
		}
	}
	return nil
}

// MayGenerateBelow reports whether a generated file may lie at or below a path.
func (w *WorkingCopy) MayGenerateBelow(dir string) bool {
	return w.GeneratesUnknownName() || slices.ContainsFunc(w.Generated, func(g Generated) bool { return source.Within(source.Join(w.Dir(), g.Name), dir) })
}

// GeneratesUnknownName reports whether a generated file may land anywhere.
func (w *WorkingCopy) GeneratesUnknownName() bool {
	return slices.ContainsFunc(w.Generated, func(g Generated) bool { return !partial.IsKnown(g.Name) })
}
