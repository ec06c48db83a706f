package tgconfig

import (
	"bytes"
	"slices"
	"sync"
)

// Change keeps some of the work on the units that a change touches. Each of those is loaded on both sides and then
// compared, so this spares parsing it again, and mostly evaluating it again. It alters no result, and is safe for concurrent use.
type Change struct {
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

// NewChange takes, in order, the files that differ between the two sides.
func NewChange(paths []string) *Change {
	return &Change{paths: paths, documents: map[string]ownDocument{}, evaluations: map[*Unit]*Evaluation{}, awaitsOtherSide: map[string]bool{}}
}

func (c *Change) touches(u *Unit) bool {
	return c != nil && slices.ContainsFunc(u.Sources, func(path string) bool {
		_, isListed := slices.BinarySearch(c.paths, path)
		return isListed
	})
}

// keepIfTouched takes a unit that has just been loaded.
func (l *Loader) keepIfTouched(e *Evaluation) {
	change := l.context.Change
	if !change.touches(e.Unit) || e.root == nil || e.root.own == nil || e.root.own.doc.body == nil {
		return
	}
	content, err := l.snapshot.Read(e.Unit.Config)
	if err == nil && change.keepDocument(e.Unit.Config, ownDocument{e.root.own.doc, content}) && e.mayBeCompared() {
		change.keepEvaluation(e)
	}
}

// mayBeCompared reports whether all values are at hand, and the module computes nothing from the outputs of other units.
func (e *Evaluation) mayBeCompared() bool {
	return e.Plan != nil && !e.Plan.SkipsBlocks && e.Unit.Module != nil && len(e.Unit.Module.ComputesWith) == 0 && e.Inputs.IsSmall()
}

func (c *Change) keepDocument(path string, own ownDocument) (hasRoom bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if _, isKept := c.documents[path]; isKept {
		return true
	}
	if c.bytes += len(own.content); c.bytes > maxKeptBytes {
		return false
	}
	c.documents[path] = own
	return true
}

// keepEvaluation charges the first side of a unit for both, since one is of no use without the other.
func (c *Change) keepEvaluation(e *Evaluation) {
	c.mu.Lock()
	defer c.mu.Unlock()
	isSecond := c.awaitsOtherSide[e.Unit.Dir]
	if !isSecond {
		c.steps += 2 * e.Unit.Cost.Own
	}
	if isSecond || c.steps <= maxKeptSteps {
		c.evaluations[e.Unit], c.awaitsOtherSide[e.Unit.Dir] = e, !isSecond
	}
}

// document returns nil unless one is kept for just this content. The change may be nil.
func (c *Change) document(path string, content []byte) *document {
	if c == nil {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if kept := c.documents[path]; bytes.Equal(content, kept.content) {
		return kept.document
	}
	return nil
}

// TakeEvaluation returns the evaluation with which a unit was loaded, if that was kept, or nil. An evaluation serves
// one goroutine, so it is given out only once.
func (l *Loader) TakeEvaluation(u *Unit) *Evaluation {
	c := l.context.Change
	if c == nil {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	e := c.evaluations[u]
	delete(c.evaluations, u)
	// A later question to the evaluation may read more files.
	if e == nil || e.root.loader.snapshot != l.snapshot {
		return nil
	}
	return e
}
