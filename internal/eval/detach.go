package eval

// Detached returns the value without its origins and probes, so that it can outlive the evaluation that made it.
// Each part keeps its flags and its identity.
func (v Value) Detached() Value {
	return v.rewritten(func(x *extra) {
		x.own.taints, x.all.taints, x.rest.taints = nil, nil, nil
		x.via, x.probe, x.file = nil, nil, nil
	})
}

// OwnedBy ties the unknown parts to a state. Two units of one module each have an aws_vpc.main.id, and the two differ.
func (v Value) OwnedBy(state Identity) Value {
	return v.rewritten(func(x *extra) {
		if x.id != noIdentity {
			x.id = state.Join(x.id)
		}
	})
}

// rewritten edits a copy of what is known about the value and each of its parts. A repeated part is copied once.
func (v Value) rewritten(edit func(*extra)) Value {
	var copies map[*extra]*extra
	var rewrite func(x *extra) *extra
	rewrite = func(x *extra) *extra {
		if x == nil || copies[x] != nil {
			return copies[x]
		}
		copied := new(*x)
		edit(copied)
		if len(x.parts) == 0 {
			return copied
		}
		if copies == nil {
			copies = map[*extra]*extra{}
		}
		copies[x], copied.parts = copied, make(parts, len(x.parts))
		for i, p := range x.parts {
			copied.parts[i] = part{p.key, rewrite(p.x)}
		}
		return copied
	}
	return v.withExtra(rewrite(v.x))
}

// Unmarked returns the value without Terraform's mark of sensitivity. It is still masked.
func (v Value) Unmarked() Value {
	if !v.Provenance().Has(Sensitive) {
		return v
	}
	return v.rewritten(func(x *extra) {
		x.own.Flags, x.all.Flags, x.rest.Flags = x.own.Flags&^Sensitive, x.all.Flags&^Sensitive, x.rest.Flags&^Sensitive
	})
}
