package source

import (
	"io"
	"path/filepath"
	"slices"

	"tglint/internal/terragrunt"
)

// Reader reads a snapshot for one piece of work, and records a ReadSet. It is not safe for concurrent use.
type Reader struct {
	files *Snapshot
	set   *ReadSet
	// outer holds the sets of the work that is waiting for a recorded part.
	outer []*ReadSet
	// latest is the directory that was looked into last, which mostly is the next too.
	latest *listing
}

// NewReader returns a reader that has read nothing.
func (f *Snapshot) NewReader() *Reader { return &Reader{files: f, set: &ReadSet{}} }

// Finish returns what has been read so far. Later reads go to a new set.
func (r *Reader) Finish() *ReadSet {
	set := r.set
	set.probes, set.listings, set.included = slices.Clone(set.probes), slices.Clone(set.listings), slices.Clone(set.included)
	r.set = &ReadSet{}
	return set
}

// Files lists, in order, the files that have been read or looked for so far.
func (r *Reader) Files() []string { return r.set.Files() }

// SoFar returns all that has been read up to now, even from within a recorded part.
func (r *Reader) SoFar() *ReadSet { return &ReadSet{included: append(slices.Clone(r.outer), r.set)} }

// Record returns what a part of the work reads, which counts for the whole too.
func (r *Reader) Record(work func()) *ReadSet {
	return r.record(work, func(*ReadSet) bool { return true })
}

// RecordIfAny is Record for work that mostly reads nothing. It then returns nil, and adds nothing to the whole.
func (r *Reader) RecordIfAny(work func()) *ReadSet { return r.record(work, (*ReadSet).holdsAnything) }

func (r *Reader) record(work func(), isKept func(*ReadSet) bool) (reads *ReadSet) {
	whole, part := r.set, &ReadSet{}
	r.set, r.outer = part, append(r.outer, whole)
	defer func() {
		if r.set, r.outer = whole, r.outer[:len(r.outer)-1]; isKept(part) {
			reads = part
			r.Include(part)
		}
	}()
	work()
	return nil
}

// Include records that the work uses the result of other work.
func (r *Reader) Include(other *ReadSet) {
	r.set.included = appendNew(r.set.included, other)
	r.set.private = r.set.private || other.private
}

// NotePrivate records that the work depends on who asked for it, so that no other may be given its result.
func (r *Reader) NotePrivate() { r.set.private = true }

// NoteVariable records a look at the environment.
func (r *Reader) NoteVariable(name string) { r.set.variables = appendNew(r.set.variables, name) }

// NoteOpaque records that no value shows the content of a file that has been noted, or of a folder that has been searched.
// That holds for what is encrypted, packed or uploaded.
func (r *Reader) NoteOpaque(path string) {
	target, _ := r.files.resolve(path)
	r.set.opaque = appendNew(r.set.opaque, target)
}

// NoteFile records that the work depends on the content of a file, and returns its target.
func (r *Reader) NoteFile(path string) string {
	target, _ := r.noteFile(path)
	return target
}

func (r *Reader) noteFile(path string) (string, Kind) {
	target, kind := r.files.resolve(path)
	if target != path || kind != File {
		r.resolve(path)
	}
	r.set.contents = appendNew(r.set.contents, target)
	return target, kind
}

func (r *Reader) resolve(path string) (string, Kind) {
	dir, name := split(path)
	if name == "" {
		return path, Dir
	}
	return r.files.resolveIn(r.probe(dir, name), name, path)
}

func (r *Reader) listing(dir string) *listing {
	if r.latest == nil || r.latest.path != dir {
		r.latest = r.files.list(dir)
	}
	return r.latest
}

func (r *Reader) probe(dir, name string) *listing {
	l := r.listing(dir)
	r.set.probes = appendNew(r.set.probes, newProbe(l, name, 0))
	return l
}

// Root is Snapshot.Root.
func (r *Reader) Root() Root { return r.files.root }

// Read is Snapshot.Read.
func (r *Reader) Read(path string) ([]byte, error) { return r.files.read(r.noteFile(path)) }

// Open is Snapshot.Open.
func (r *Reader) Open(path string) (io.ReadCloser, error) { return r.files.open(r.noteFile(path)) }

// Kind is Snapshot.Kind.
func (r *Reader) Kind(path string) Kind {
	_, kind := r.resolve(path)
	return kind
}

// Target is Snapshot.Target.
func (r *Reader) Target(path string) string {
	target, _ := r.resolve(path)
	return target
}

// Has is Snapshot.Has.
func (r *Reader) Has(dir, name string) Kind {
	if !isPlainName(name) {
		return r.Kind(filepath.Join(dir, name))
	}
	return find(r.probe(dir, name).entries, name).Kind
}

// IsUnitOrStack reports whether dir holds a unit's config or a stack file.
func (r *Reader) IsUnitOrStack(dir string) bool {
	return isConfig(r.Has(dir, terragrunt.UnitFile)) || isConfig(r.Has(dir, terragrunt.UnitJSONFile)) || isConfig(r.Has(dir, terragrunt.StackFile))
}

// MayRead is Snapshot.MayRead.
func (r *Reader) MayRead(path string) bool { return r.files.mayRead(r.Target(path)) }

// MayEnter is Snapshot.MayEnter.
func (r *Reader) MayEnter(dir string) bool { return !r.files.root.IsRepository || r.MayRead(dir) }

// List returns the entries of a directory whose names a filter accepts. Others may come and go without touching the read set.
func (r *Reader) List(dir string, accepts func(name string) bool) []Entry {
	return r.list(listed{r.listing(dir), filter{accepts: accepts}})
}

// IsEmptyDir is Snapshot.IsEmptyDir.
func (r *Reader) IsEmptyDir(dir string) bool { return len(r.List(dir, AnyName)) == 0 }

// HasSubfolder reports whether a directory holds one that is not hidden. It records no read, so no result may depend on it.
func (r *Reader) HasSubfolder(dir string) bool {
	return slices.ContainsFunc(r.listing(dir).entries, func(e Entry) bool { return e.Kind == Dir && e.Name[0] != '.' })
}

// Names is a few names to look for in many directories.
type Names struct{ filter filter }

// NamesOf returns a set for ListNamed.
func NamesOf(names ...string) Names {
	return Names{filter{storable: &storableFilter{names: names}, accepts: func(name string) bool { return slices.Contains(names, name) }}}
}

// ListNamed is List with a filter that a ReadTable can store.
func (r *Reader) ListNamed(dir string, names Names) []Entry {
	return r.list(listed{r.listing(dir), names.filter})
}

// ListWithExtensions is List for a filter that accepts only names with one of some extensions. A ReadTable then passes over other new names.
func (r *Reader) ListWithExtensions(dir string, extensions []string, accepts func(name string) bool) []Entry {
	acceptsBoth := func(name string) bool { return slices.Contains(extensions, filepath.Ext(name)) && accepts(name) }
	return r.list(listed{r.listing(dir), filter{acceptsBoth, &storableFilter{extensions: extensions}}})
}

func (r *Reader) list(l listed) []Entry {
	r.set.listings = append(r.set.listings, l)
	var entries []Entry
	for _, entry := range l.dir.entries {
		if l.accepts(entry.Name) {
			entries = append(entries, entry)
		}
	}
	return entries
}

// AnyName is the filter that accepts every name.
func AnyName(string) bool { return true }

// FindUp returns the nearest directory, from dir upward, that holds name.
func (r *Reader) FindUp(dir, name string) (string, bool) {
	if !isPlainName(name) {
		for more := true; more; dir, more = Parent(dir) {
			if r.Has(dir, name) != Missing {
				return dir, true
			}
		}
		return "", false
	}
	start, above := r.listing(dir), 0
	defer func() { r.set.probes = appendNew(r.set.probes, newProbe(start, name, above)) }()
	for l := start; l != nil; l, above = l.parent, above+1 {
		if find(l.entries, name).Kind != Missing {
			return l.path, true
		}
	}
	return "", false
}
