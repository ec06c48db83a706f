package source

// Work on the tree as a whole asks the snapshot itself, and no Reader. A snapshot can
// keep those questions, so that an editor or a later run can tell when a change bears on nothing.

// KeepingQuestions returns a snapshot that does so, as one of a watched disk always does.
func (f *Snapshot) KeepingQuestions() *Snapshot {
	next := *f
	next.questions = &Cache[question, bool]{}
	return &next
}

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

// DirectReads returns all that such a snapshot, and those before it, have been asked without a Reader.
// Discover does not count, nor does the content of a file that is covered otherwise.
func (f *Snapshot) DirectReads(isCovered func(file string) bool) *ReadSet {
	r := f.NewReader()
	if f.questions == nil {
		return r.Finish()
	}
	for q := range f.questions.All() {
		switch q.kind {
		case whatIsThere:
			r.resolve(q.path)
		case whatIsInFile:
			if !isCovered(q.path) {
				r.noteFile(q.path)
			}
		case whatIsInDir:
			r.List(q.path, AnyName)
		}
	}
	return r.Finish()
}
