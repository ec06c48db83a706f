package source

// Git's own files may lie outside the tree, as those of a linked work tree, a submodule or the user do.
// A snapshot keeps them all the same, so that a change to one shows.

// NoteReadElsewhere records that the work depends on a file which other code reads.
func (r *Reader) NoteReadElsewhere(path string) { r.ReadElsewhere(path) }

// ReadElsewhere returns one of git's own files wherever it lies, or nil. No config may choose the path.
func (r *Reader) ReadElsewhere(path string) []byte { return r.files.keep(r.noteFile(path)) }

// ReadElsewhere is Reader.ReadElsewhere, for a caller that keeps no read set.
func (f *Snapshot) ReadElsewhere(path string) []byte {
	f.noteQuestion(path, whatIsInFile)
	return f.keep(f.resolve(path))
}

func (f *Snapshot) keep(target string, kind Kind) []byte {
	if kind != File {
		return nil
	}
	return f.storeOf(target).file(target).content
}

// WithEnv returns a snapshot that knows the environment, which says where the user's git settings are.
func (f *Snapshot) WithEnv(env func(name string) (string, bool)) *Snapshot {
	next := *f
	next.env = env
	return &next
}

// Getenv returns a variable of that environment, or "".
func (f *Snapshot) Getenv(name string) string {
	if f.env == nil {
		return ""
	}
	value, _ := f.env(name)
	return value
}

// Getenv is Snapshot.Getenv.
func (r *Reader) Getenv(name string) string { return r.files.Getenv(name) }
