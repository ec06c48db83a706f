package source

// Git's own files are read past the snapshot, and those of a linked work tree or a submodule lie outside the tree.
// A snapshot keeps them all the same, though it hands none out, so that a change to one shows.

// NoteReadElsewhere records that the work hangs on a file which other code reads.
func (r *Reader) NoteReadElsewhere(path string) { r.files.keep(r.noteFile(path)) }

// NoteReadElsewhere is Reader.NoteReadElsewhere, for a caller that keeps no read set.
func (f *Snapshot) NoteReadElsewhere(path string) {
	f.noteQuestion(path, whatIsInFile)
	f.keep(f.resolve(path))
}

func (f *Snapshot) keep(target string, kind Kind) {
	if kind == File {
		f.storeOf(target).file(target)
	}
}
