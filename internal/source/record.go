package source

import "reflect"

// RecordIfAny is Record for work that mostly reads nothing. It then returns nil, and adds nothing to the whole.
func (r *Reader) RecordIfAny(work func()) (reads *ReadSet) {
	whole, part := r.set, &ReadSet{}
	r.set, r.outer = part, append(r.outer, whole)
	defer func() {
		if r.set, r.outer = whole, r.outer[:len(r.outer)-1]; !reflect.ValueOf(part).Elem().IsZero() {
			reads = part
			r.Include(part)
		}
	}()
	work()
	return nil
}
