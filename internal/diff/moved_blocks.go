package diff

import (
	"fmt"

	"tglint/internal/diag"
	"tglint/internal/source"
)

// MovedBlock is a moved block that would keep some instances.
type MovedBlock struct {
	From, To string
	// After is the header of the block below which it belongs. The addresses start at the module of that.
	After diag.Span
}

func (m MovedBlock) String() string {
	return fmt.Sprintf("moved {\n  from = %s\n  to   = %s\n}\n", m.From, m.To)
}

// movedBlock returns the widest block that takes an instance to its successor: one for a whole call or resource, if that fits.
func (u *unitComparison) movedBlock(s succession) MovedBlock {
	from, to := s.old.at, s.next.at
	for len(from) > 1 && len(to) > 1 && from.last() == to.last() && u.canMove(from[:len(from)-1], to[:len(to)-1]) {
		from, to = from[:len(from)-1], to[:len(to)-1]
	}
	if from.last().key == to.last().key && u.canMove(from.withAnyLastKey(), to.withAnyLastKey()) {
		from, to = from.withAnyLastKey(), to.withAnyLastKey()
	}
	depth := 0
	for depth+1 < min(len(from), len(to)) && from[depth] == to[depth] && u.isOwnCode(to[:depth+2]) {
		depth++
	}
	return MovedBlock{from[depth:].String(), to[depth:].String(), u.after.plan.header(to[:depth+1])}
}

// canMove reports whether the head has nothing left at one address, and the base nothing at the other.
func (u *unitComparison) canMove(from, to pattern) bool {
	isDeclared := from.last().anyKey && u.after.plan.block(from) != nil
	return !isDeclared && !u.after.plan.hasInstanceIn(from) && !u.before.plan.hasInstanceIn(to)
}

// isOwnCode reports whether the block at an address stands in a file of the checkout.
func (u *unitComparison) isOwnCode(address pattern) bool {
	return u.isOwnFile(u.after.plan.header(address).Filename)
}

func (u *unitComparison) isOwnFile(path string) bool {
	files := u.after.Files
	isFetched := source.InRevision(path) || files.CacheDir() != "" && source.Within(path, files.CacheDir())
	return source.Within(path, files.Root().Dir) && !isFetched
}
