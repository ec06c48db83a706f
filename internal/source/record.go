package source

import "reflect"

// RecordIfAny is Record for work that mostly reads nothing. It then returns nil, and adds nothing to the whole.
func (r *Reader) RecordIfAny(work func()) (reads *ReadSet) {
	whole, part := r.set, &ReadSet{}
	r.set = part
	defer func() {
		if r.set = whole; !reflect.ValueOf(part).Elem().IsZero() {
			reads = part
			r.Include(part)
		}
	}()
	work()
	return nil
}
