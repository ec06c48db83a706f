package tgconfig

import "tglint/internal/eval"

// A read config is evaluated once for all units, unless it depends on the one that reads it. It can
// do so only through the accessors below. Each marks the read set as private, and so every
// read set that comes to include it; readOnce shares a result whose read set is not.

// facts returns the unit for which the run is made, to note something on it.
func (r *run) facts() *Unit {
	r.fs.NotePrivate()
	return r.Unit
}

// reachHere says how surely the current expression is evaluated, which a read config inherits from its caller.
func (r *run) reachHere() eval.Reach {
	r.fs.NotePrivate()
	return r.ev.Reach
}

// readBy returns the scope that reads a read config, or nil, to take something from it.
func (c *config) readBy() *scope {
	c.fs.NotePrivate()
	return c.caller
}

// original returns the scope, in the unit's own config, from which all reading started.
func (s *scope) original() *scope {
	for s.readBy() != nil {
		s = s.readBy()
	}
	return s
}

// placementOf returns the block that generates a directory. The run evaluates that block for itself.
func (r *run) placementOf(dir string) (placement, bool) {
	p, placed := r.loader.stacks.placements[dir]
	if placed {
		r.fs.NotePrivate()
		r.fs.NoteFile(p.file)
		r.placedBy = append(r.placedBy, p.by)
	}
	return p, placed
}
