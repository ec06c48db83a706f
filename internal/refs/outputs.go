package refs

import (
	"path/filepath"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
)

// outputs are those of a unit or of a called module.
type outputs struct {
	// code lists where they may be declared, the source first.
	code []*code
	// otherSources are the modules that the source may name under other variables.
	otherSources []*code
	// isAssembled is set if files are laid over the source. declaredIn then says whose output blocks Terraform loads.
	isAssembled bool
	declaredIn  map[string]*code
}

// scopeOf returns the code that declares an output, or else the one that should.
func (o *outputs) scopeOf(name string) scope {
	if c := o.declaredIn[name]; c != nil {
		return c.scope
	}
	declares := func(c *code) bool { return c.outputs[name] }
	return o.code[max(0, slices.IndexFunc(o.code, declares))].scope
}

func (o *outputs) member(w *walker, name string, at diag.Span) value {
	w.name(symbol{o.scopeOf(name), name}, at)
	for _, c := range o.otherSources {
		if c.outputs[name] {
			w.name(symbol{c.scope, name}, at)
		}
	}
	return value{unknown}
}

func (o *outputs) members(w *walker, at diag.Span, how string) value {
	o.obstruct(w.builder, "", at, "the outputs "+how)
	return value{unknown}
}

// obstruct keeps an output from being renamed, or all of them for "".
func (o *outputs) obstruct(b *builder, name string, at diag.Span, why string) {
	for _, c := range o.code {
		if name == "" || c.scope == o.scopeOf(name) {
			b.obstruct(symbol{c.scope, name}, at, why)
		}
	}
	for _, c := range o.otherSources {
		b.obstruct(symbol{c.scope, name}, at, why)
	}
}

// unknownProducer stands for every producer that cannot be worked out.
var unknownProducer = &outputs{code: []*code{{scope: scope{kind: Output}}}}

// stackOutputs are those of the stack in a directory, by the names of its members.
type stackOutputs string

func (s stackOutputs) member(w *walker, name string, _ diag.Span) value { return s.named(w, name) }
func (s stackOutputs) members(w *walker, _ diag.Span, _ string) value   { return s.named(w, "") }

func (s stackOutputs) named(w *walker, name string) (found value) {
	stacks := w.loader.Stacks()
	for _, member := range stacks.Members[string(s)] {
		if name == "" || member.Name == name {
			found = union(found, w.producerAt(member.Dir))
		}
	}
	if len(found) == 0 && !stacks.KnowsAllMembers(string(s)) {
		return value{unknownProducer}
	}
	return found
}

// producerAt returns the outputs of the unit or stack that a path names, if there is one.
func (b *builder) producerAt(path string) value {
	dir := b.loader.UnitDir(path)
	switch {
	case b.units[dir] != nil:
		return value{b.units[dir].outputs}
	case b.loader.Stacks().Files[dir] != nil:
		return value{stackOutputs(dir)}
	case b.files.Kind(path) == source.File && b.units[filepath.Dir(path)] != nil:
		return value{b.units[filepath.Dir(path)].outputs}
	}
	// It is still another producer than any in the tree, for a line that is shared.
	if b.absent[dir] == nil {
		b.missingConfigs[dir] = true
		b.absent[dir] = &outputs{code: []*code{{scope: scope{kind: Output, path: filepath.Join(dir, terragrunt.UnitFile)}}}}
	}
	return value{b.absent[dir]}
}

// mock notes that a value stands in for some outputs, so that its keys are their names.
func (w *walker) mock(mocks, of value, at diag.Span) {
	for _, r := range mocks {
		switch m := r.(type) {
		case *object:
			w.mockByObject(m, of, at)
		case *opaque:
			if m != unknown {
				w.mockByComputed(m.value(), of, at)
			}
		case *collection, possibleState: // The expression that makes it is opaque too.
		default:
			w.escape(value{r}, at)
			w.members(of, at, "have mocks that are not an object literal")
		}
	}
}

func (w *walker) mockByObject(mocks *object, of value, at diag.Span) {
	if mocks.computedAt != nil {
		w.members(of, *mocks.computedAt, "have a mock with a computed key")
	}
	for _, name := range mocks.names() {
		written := mocks.items[name]
		w.name(symbol{mocks.scope, name}, written.key)
		for _, r := range of {
			inner := r.member(w, name, written.key)
			if _, isStack := r.(stackOutputs); isStack {
				w.mock(written.value, inner, at)
			} else {
				w.escape(written.value, at)
			}
		}
	}
}

func (w *walker) mockByComputed(mocks eval.Value, of value, at diag.Span) {
	if mocks.Provenance().Has(eval.Failed) {
		return
	}
	if !mocks.IsKnown() {
		w.escape(w.members(of, at, "have mocks that cannot be worked out"), at)
	}
	for _, name := range mocks.Keys() {
		for _, r := range of {
			switch producer := r.(type) {
			case *outputs:
				producer.obstruct(w.builder, name, at, "its mock is computed, not an object literal")
			case stackOutputs:
				inner, _ := mocks.Attribute(name)
				w.mockByComputed(inner, producer.named(w, name), at)
			}
		}
	}
}
