package source

// Work on the tree as a whole asks the snapshot itself, and no Reader. A snapshot of a watched
// disk keeps those questions, so that an editor can tell when a change bears on nothing.

type question struct {
	path string
	kind questionKind
}

type questionKind uint8

const (
	whatIsThere questionKind = iota
	whatIsInFile
	whatIsInDir
)

func (f *Snapshot) noteQuestion(path string, kind questionKind) {
	if f.questions != nil {
		f.questions.Put(question{path, kind}, true)
	}
}

// DirectReads returns all that a snapshot of a watched disk, and those before it, have been asked without a Reader.
// Discover does not count.
func (f *Snapshot) DirectReads() *ReadSet {
	r := f.NewReader()
	if f.questions == nil {
		return r.Finish()
	}
	for q := range f.questions.All() {
		switch q.kind {
		case whatIsThere:
			r.resolve(q.path)
		case whatIsInFile:
			r.noteFile(q.path)
		case whatIsInDir:
			r.List(q.path, AnyName)
		}
	}
	return r.Finish()
}
