package tfeval

import (
	"tglint/internal/eval"
	"tglint/parser"
)

// reads is what a value has been worked out from, directly or through other values.
type reads struct {
	// variables are those of the root module. Past 256, some share a bit, which only costs some sharing.
	variables [4]uint64
	// isUnitSpecific is set if anything else went in that differs from unit to unit, such as a file or a state.
	isUnitSpecific bool
	// hasObject is set if a resource, a data source or a module call went in. A plan knows all other values.
	hasObject bool
}

var (
	unitSpecific = reads{isUnitSpecific: true}
	readOfObject = reads{hasObject: true}
)

func readOfVariable(index int) (r reads) {
	r.variables[index/64%len(r.variables)] = 1 << (uint(index) % 64)
	return r
}

func (r *reads) add(other reads) {
	for i, bits := range other.variables {
		r.variables[i] |= bits
	}
	r.isUnitSpecific, r.hasObject = r.isUnitSpecific || other.isUnitSpecific, r.hasObject || other.hasObject
}

func (r *reads) hasVariable(index int) bool {
	return r.variables[uint(index)/64%uint(len(r.variables))]&(1<<(uint(index)%64)) != 0
}

// readsOf runs work and returns what it has read. That counts for the work around it too.
func (e *evaluation) readsOf(work func()) reads {
	outer := e.reads
	e.reads = reads{}
	work()
	inner := e.reads
	e.reads.add(outer)
	return inner
}

// withReads is a value that is worked out once, and whose every use counts as a read of what it came from.
type withReads[V any] struct {
	value V
	reads reads
}

// onceWithReads is once for a value that expressions can depend on.
func onceWithReads[K comparable, V any](e *evaluation, done *memo[K, withReads[V]], key K, pending V, work func() V) V {
	result := once(done, key, withReads[V]{pending, unitSpecific}, func() (result withReads[V]) {
		result.reads = e.readsOf(func() { result.value = work() })
		return result
	})
	e.reads.add(result.reads)
	return result.value
}

// instance returns the scope of one instance of a repeated block, in which a symbol such as each has a value.
func (s *scope) instance(key eval.Identity, symbol string, value eval.Value, from reads) *scope {
	inner := s.with(symbol, value)
	inner.symbols.reads, inner.instanceID = from, s.instanceID.Join(key)
	return inner
}

func indexID(index int) eval.Identity { return eval.IdentityOf("index") + eval.Identity(index) }

// readsObject reports whether a plan may not know an argument, which may be nil.
func (s *scope) readsObject(a *parser.Attribute) bool {
	return s.readsOf(func() { s.attribute(a) }).hasObject
}
