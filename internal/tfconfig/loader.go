package tfconfig

import (
	"cmp"
	"encoding/binary"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"tglint/internal/source"
	"tglint/internal/terragrunt"
)

// Loader reads modules for one unit.
type Loader struct {
	FS    *source.Reader
	Cache *Cache
}

// Cache holds the files that units share, so that each is parsed once. The zero value is ready to use.
type Cache struct {
	dirs source.Memo[string, []*File]
	// files spares parsing all of a directory again after an edit to one file.
	files        source.Memo[string, *File]
	own          source.Recent[*File]
	generated    source.Cache[Generated, *File]
	declarations source.Cache[string, *Declarations]
}

// maxCached bounds the caches where each unit generates text of its own.
const maxCached = 1024

// Inherit takes over what a change leaves of the files of an earlier snapshot.
func (c *Cache) Inherit(earlier *Cache, change *source.Change) {
	c.dirs.Inherit(&earlier.dirs, change)
	c.files.Inherit(&earlier.files, change)
}

// Load assembles the module in a directory of the working copy, or in any other directory.
func (l Loader) Load(w *WorkingCopy, dir string) *Module {
	var files []*File
	for _, origin := range slices.Backward(w.Origins(dir)) {
		for _, f := range l.FilesIn(w, origin) {
			if len(w.Exclude) == 0 || w.IsCopied(dir, filepath.Join(origin, f.Name)) {
				files = layOver(files, f)
			}
		}
	}
	for _, g := range w.GeneratedIn(dir) {
		name := path.Base(g.Name)
		exists := slices.ContainsFunc(files, func(f *File) bool { return f.Name == name })
		if IsCode(name) && (!exists || !g.KeepsExisting) {
			files = layOver(files, l.generatedFile(g))
		}
	}
	files = inLoadOrder(filesFor(w.Engine, files))
	return newModule(files, l.declarations(files))
}

// FilesIn returns the code that lies in a directory. A unit's own is kept only for a while, since no other unit needs it.
func (l Loader) FilesIn(w *WorkingCopy, dir string) []*File {
	if dir == w.UnitDir {
		if w.ownFiles == nil {
			w.ownFiles = new(l.readDir(dir, l.ownFile))
		}
		return *w.ownFiles
	}
	target := l.FS.Target(dir)
	if l.FS.Kind(target) != source.Dir {
		return nil
	}
	return l.Cache.dirs.Get(l.FS, target, func() []*File { return l.readDir(target, l.sharedFile) })
}

func (l Loader) readDir(dir string, read func(path string) *File) (files []*File) {
	for _, entry := range l.FS.List(dir, IsCode) {
		if entry.Kind != source.Dir {
			files = append(files, read(filepath.Join(dir, entry.Name)))
		}
	}
	return files
}

func (l Loader) sharedFile(path string) *File {
	return l.Cache.files.Get(l.FS, path, func() *File {
		f := l.readFile(path, parseFile)
		f.share()
		return f
	})
}

func (l Loader) ownFile(path string) *File {
	return l.readFile(path, func(name, target string, content []byte) *File {
		return l.Cache.own.Get(filepath.Join(target, name), content, func() *File { return parseFile(name, target, content) })
	})
}

func (l Loader) readFile(path string, parse func(name, target string, content []byte) *File) *File {
	name, target := filepath.Base(path), l.FS.NoteFile(path)
	content, err := l.FS.Read(target)
	if err != nil {
		return &File{Name: name, Path: target, Unread: err}
	}
	return parse(name, target, content)
}

// layOver copies a file into a directory, where it replaces that of its name.
func layOver(files []*File, above *File) []*File {
	if !above.IsTentative {
		files = slices.DeleteFunc(files, func(f *File) bool { return f.Name == above.Name })
	}
	return append(files, above)
}

// filesFor keeps the files that an engine loads. OpenTofu takes main.tofu in place of main.tf, and Terraform ignores it.
// If the engine is not known, the names of both count.
func filesFor(engine terragrunt.Engine, files []*File) []*File {
	isTofu := func(f *File) bool {
		_, extension, _ := splitName(f.Name)
		return strings.HasPrefix(extension, ".tofu")
	}
	if engine == terragrunt.Terraform || !slices.ContainsFunc(files, isTofu) {
		return slices.DeleteFunc(files, isTofu)
	}
	var loaded []*File
	for _, f := range files {
		stem, extension, _ := splitName(f.Name)
		twin := stem + strings.Replace(extension, ".tf", ".tofu", 1)
		switch {
		case isTofu(f) || !slices.ContainsFunc(files, func(other *File) bool { return other.Name == twin }):
			loaded = append(loaded, f)
		case engine != terragrunt.OpenTofu:
			loaded = append(loaded, f.interfaceOnly())
		}
	}
	return loaded
}

// interfaceOnly returns the file as one that may be passed over. Its variables and outputs are accepted, and it creates nothing.
func (f *File) interfaceOnly() *File {
	tentative := &File{Name: f.Name, Path: f.Path, GeneratedBy: f.GeneratedBy, IsTentative: true}
	for _, block := range f.Blocks {
		if block.Type == "variable" || block.Type == "output" {
			tentative.Blocks = append(tentative.Blocks, block)
		}
	}
	return tentative
}

// inLoadOrder puts the files whose blocks win last.
func inLoadOrder(files []*File) []*File {
	rank := func(f *File) int {
		switch {
		case f.IsOverride():
			return 2
		case f.IsTentative && f.Path != "":
			return 0
		}
		return 1
	}
	slices.SortStableFunc(files, func(a, b *File) int {
		if rank(a) == 2 && rank(b) == 2 {
			return cmp.Compare(a.Name, b.Name)
		}
		return cmp.Compare(rank(a), rank(b))
	})
	return files
}

// IsShared reports whether other units can have the same Declarations.
func (m *Module) IsShared() bool { return areShared(m.Files) }

func areShared(files []*File) bool {
	return !slices.ContainsFunc(files, func(f *File) bool { return f.DeclaresNames() && f.serial == 0 })
}

func (l Loader) declarations(files []*File) *Declarations {
	if !areShared(files) {
		return declare(files)
	}
	var key []byte
	for _, f := range files {
		if f.DeclaresNames() {
			key = binary.AppendUvarint(key, f.serial)
		}
	}
	l.Cache.declarations.Trim(maxCached)
	return l.Cache.declarations.Get(string(key), func() *Declarations { return declare(files) })
}
