package tgconfig

import (
	"bytes"
	"slices"
	"sync"
)

// TouchedUnits keeps some of the work on the units that a change touches. Each of those is loaded on both sides and then
// compared, so this spares parsing it again, and mostly evaluating it again. It alters no result, and is safe for concurrent use.
type TouchedUnits struct {
	// paths are in order.
	paths []string

	mu sync.Mutex
	// documents is by path.
	documents   map[string]ownDocument
	evaluations map[*Unit]*Evaluation
	// awaitsOtherSide holds the directories of the units for whose second evaluation there is room.
	awaitsOtherSide map[string]bool
	bytes, steps    int
}

type ownDocument struct {
	*document
	content []byte
}

// These bound the memory. A syntax tree takes about twenty times as much as its text, and an evaluation about 65 bytes for each step.
const (
	maxKeptBytes = 4 << 20
	maxKeptSteps = 2 << 20
)

// NewTouchedUnits takes, in order, the files that differ between the two sides.
func NewTouchedUnits(paths []string) *TouchedUnits {
	return &TouchedUnits{paths: paths, documents: map[string]ownDocument{}, evaluations: map[*Unit]*Evaluation{}, awaitsOtherSide: map[string]bool{}}
}

func (t *TouchedUnits) touches(u *Unit) bool {
	return t != nil && slices.ContainsFunc(u.Sources, func(path string) bool {
		_, isListed := slices.BinarySearch(t.paths, path)
		return isListed
	})
}

// keepIfTouched takes a unit that has just been loaded.
func (l *Loader) keepIfTouched(e *Evaluation) {
	touched := l.context.Touched
	if !touched.touches(e.Unit) || e.root == nil || e.root.own == nil || e.root.own.doc.body == nil {
		return
	}
	content, err := l.snapshot.Read(e.Unit.Config)
	if err == nil && touched.keepDocument(e.Unit.Config, ownDocument{e.root.own.doc, content}) && e.mayBeCompared() {
		touched.keepEvaluation(e)
	}
}

// mayBeCompared reports whether all values are at hand, and the module computes nothing from the outputs of other units.
func (e *Evaluation) mayBeCompared() bool {
	return e.Plan != nil && !e.Plan.SkipsBlocks && e.Unit.Module != nil && len(e.Unit.Module.ComputesWith) == 0 && e.Inputs.IsSmall()
}

func (t *TouchedUnits) keepDocument(path string, own ownDocument) (hasRoom bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if _, isKept := t.documents[path]; isKept {
		return true
	}
	if t.bytes += len(own.content); t.bytes > maxKeptBytes {
		return false
	}
	t.documents[path] = own
	return true
}

// keepEvaluation charges the first side of a unit for both, since one is of no use without the other.
func (t *TouchedUnits) keepEvaluation(e *Evaluation) {
	t.mu.Lock()
	defer t.mu.Unlock()
	isSecond := t.awaitsOtherSide[e.Unit.Dir]
	if !isSecond {
		t.steps += 2 * e.Unit.Cost.Own
	}
	if isSecond || t.steps <= maxKeptSteps {
		t.evaluations[e.Unit], t.awaitsOtherSide[e.Unit.Dir] = e, !isSecond
	}
}

// document returns nil unless one is kept for just this content. The receiver may be nil.
func (t *TouchedUnits) document(path string, content []byte) *document {
	if t == nil {
		return nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if kept := t.documents[path]; bytes.Equal(content, kept.content) {
		return kept.document
	}
	return nil
}

// TakeEvaluation returns the evaluation with which a unit was loaded, if that was kept, or nil. An evaluation serves
// one goroutine, so it is given out only once.
func (l *Loader) TakeEvaluation(u *Unit) *Evaluation {
	t := l.context.Touched
	if t == nil {
		return nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	e := t.evaluations[u]
	delete(t.evaluations, u)
	// A later question to the evaluation may read more files.
	if e == nil || e.root.loader.snapshot != l.snapshot {
		return nil
	}
	return e
}
