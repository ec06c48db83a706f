package git

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"

	"tglint/internal/limit"
	"tglint/internal/source"
)

// Tree is the files of a commit as a source.Backend. It takes a submodule's from that submodule's checkout.
type Tree struct {
	dir     string
	top     *folder
	folders source.Cache[string, *folder]
	// convertsLineEndings is set if files are shown as the work tree would have them.
	convertsLineEndings bool

	mu  sync.Mutex
	err error
}

// folder is one tree object, in the repository that holds it.
type folder struct {
	repository *Repository
	// checkout is where the work tree has the folder.
	checkout string
	entries  map[string]object.TreeEntry
}

// Tree shows a commit's files at and below dir, which may be any path.
func (r *Repository) Tree(commit Commit, dir string) (*Tree, error) {
	top, err := r.topFolder(commit)
	if err != nil {
		return nil, fmt.Errorf("commit %.7s: %w", commit, err)
	}
	return &Tree{dir: dir, top: top}, nil
}

// AsCheckedOut shows a commit where the work tree lies, with the line endings that its files would have there.
func (r *Repository) AsCheckedOut(commit Commit) (*Tree, error) {
	tree, err := r.Tree(commit, r.Dir)
	if err != nil {
		return nil, err
	}
	tree.convertsLineEndings = true
	return tree, nil
}

func (r *Repository) topFolder(hash Commit) (*folder, error) {
	if hash.IsZero() {
		return &folder{}, nil
	}
	commit, err := r.commit(hash)
	if err != nil {
		return nil, &MissingError{In: r, Commit: hash, cause: err}
	}
	return r.folder(commit.TreeHash, r.Dir)
}

func (r *Repository) folder(hash plumbing.Hash, checkout string) (*folder, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	tree, err := object.GetTree(r.objects, hash)
	if err != nil {
		return nil, &MissingError{In: r, cause: err}
	}
	f := &folder{repository: r, checkout: checkout, entries: make(map[string]object.TreeEntry, len(tree.Entries))}
	for _, entry := range tree.Entries {
		// Git checks out no name that would lead out of its folder.
		if filepath.IsLocal(entry.Name) && filepath.Base(entry.Name) == entry.Name && entry.Name != "." {
			f.entries[entry.Name] = entry
		}
	}
	return f, nil
}

// Err returns the first failure to read an object, as in a partial clone. What failed has been shown as missing.
func (t *Tree) Err() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.err
}

func (t *Tree) fail(path string, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if err != nil {
		t.err = cmp.Or(t.err, fmt.Errorf("%s: %w", source.Relative(t.dir, path), err))
	}
}

// folder returns nil where there is no directory.
func (t *Tree) folder(dir string) *folder {
	if dir == t.dir {
		return t.top
	}
	return t.folders.Get(dir, func() (f *folder) {
		var err error
		switch parent, entry := t.entry(dir); entry.Mode {
		case filemode.Dir:
			f, err = parent.repository.folder(entry.Hash, filepath.Join(parent.checkout, entry.Name))
		case filemode.Submodule:
			f, err = parent.repository.submoduleFolder(filepath.Join(parent.checkout, entry.Name), entry.Hash)
		}
		t.fail(dir, err)
		return f
	})
}

// A submodule that is not checked out is an empty directory.
func (r *Repository) submoduleFolder(checkout string, commit Commit) (*folder, error) {
	if !isCheckout(checkout) {
		return &folder{}, nil
	}
	repository, err := OpenCheckout(checkout, r.getenv)
	if err != nil {
		return nil, err
	}
	return repository.topFolder(commit)
}

func (t *Tree) entry(path string) (*folder, object.TreeEntry) {
	if path != t.dir && source.Within(path, t.dir) {
		if parent := t.folder(filepath.Dir(path)); parent != nil {
			return parent, parent.entries[filepath.Base(path)]
		}
	}
	return nil, object.TreeEntry{}
}

// has reports whether the tree has a certain object at a path.
func (t *Tree) has(path string, hash plumbing.Hash) bool {
	_, entry := t.entry(path)
	return entry.Hash == hash
}

// Stat implements source.Backend.
func (t *Tree) Stat(path string) source.Entry {
	if source.Within(t.dir, path) {
		return source.Entry{Name: filepath.Base(path), Kind: source.Dir}
	}
	switch _, entry := t.entry(path); entry.Mode {
	case filemode.Empty:
		return source.Entry{}
	case filemode.Dir, filemode.Submodule:
		return source.Entry{Name: entry.Name, Kind: source.Dir}
	case filemode.Symlink:
		return source.Entry{Name: entry.Name, Kind: source.Irregular, Link: t.readLink(path)}
	default:
		return source.Entry{Name: entry.Name, Kind: source.File}
	}
}

func (t *Tree) readLink(path string) string {
	const maxLinkBytes = 4096
	content, _, err := t.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = content.Close() }()
	text, err := io.ReadAll(io.LimitReader(content, maxLinkBytes))
	t.fail(path, err)
	return string(text)
}

// List implements source.Backend. A directory above the tree holds only the way to it.
func (t *Tree) List(dir string) ([]source.Entry, error) {
	if dir != t.dir && source.Within(t.dir, dir) {
		name, _, _ := strings.Cut(source.Relative(dir, t.dir), "/")
		return []source.Entry{{Name: name, Kind: source.Dir}}, nil
	}
	f := t.folder(dir)
	if f == nil {
		return nil, fs.ErrNotExist
	}
	entries := make([]source.Entry, 0, len(f.entries))
	for name := range f.entries {
		entries = append(entries, t.Stat(filepath.Join(dir, name)))
	}
	slices.SortFunc(entries, func(a, b source.Entry) int { return strings.Compare(a.Name, b.Name) })
	return entries, nil
}

// Open implements source.Backend.
func (t *Tree) Open(path string) (io.ReadCloser, int64, error) {
	parent, entry := t.entry(path)
	if !entry.Mode.IsFile() {
		return nil, 0, fs.ErrNotExist
	}
	content, size, err := parent.repository.openBlob(entry.Hash)
	if err == nil && t.convertsLineEndings && entry.Mode != filemode.Symlink && size <= limit.DataBytes {
		content, size, err = parent.repository.withLineEndingsOf(path, content)
	}
	t.fail(path, err)
	return content, size, err
}

// withLineEndingsOf reads and closes a blob, and returns it as it would be checked out at a path.
func (r *Repository) withLineEndingsOf(path string, blob io.ReadCloser) (io.ReadCloser, int64, error) {
	defer func() { _ = blob.Close() }()
	content, err := io.ReadAll(blob)
	if c := r.conversionOf(path); c.isOn {
		content = c.checkedOut(content, r.read(path))
	}
	return io.NopCloser(bytes.NewReader(content)), int64(len(content)), err
}

func (r *Repository) openBlob(hash plumbing.Hash) (io.ReadCloser, int64, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	blob, err := object.GetBlob(r.objects, hash)
	if err != nil {
		return nil, 0, &MissingError{In: r, cause: err}
	}
	content, err := blob.Reader()
	return lockedReader{content, &r.mu}, blob.Size, err
}

// lockedReader reads a large blob, which go-git takes from its storage bit by bit.
type lockedReader struct {
	io.ReadCloser
	mu *sync.Mutex
}

func (r lockedReader) Read(buffer []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.ReadCloser.Read(buffer)
}
