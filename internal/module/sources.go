package module

import (
	"cmp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/modsource"
	"tglint/internal/source"
)

// Load reads a unit's module. Where the source hangs on an unknown condition, it is that of each branch that can be read.
func (l *Loader) Load(ev *eval.Evaluator, request Request) *Module {
	var readable []modsource.Place
	var doubt string
	for _, place := range request.Places {
		if place.Dir == "" || !l.FS.MayEnter(place.Dir) || len(l.sharedDir(place.Dir).files) == 0 {
			doubt = "a condition that is not known picks another source, which cannot be read"
			continue
		}
		doubt = cmp.Or(doubt, place.Doubt)
		if !slices.ContainsFunc(readable, func(other modsource.Place) bool { return other.Dir == place.Dir }) {
			readable = append(readable, place)
		}
	}
	if len(readable) == 0 {
		readable, doubt = append(readable, mostTelling(request.Places)), ""
	}
	m := l.loadFrom(ev, request, readable[0])
	for _, place := range readable[1:] {
		m = either(m, l.loadFrom(ev, request, place))
	}
	m.Doubt = cmp.Or(doubt, request.Doubt)
	return m
}

// mostTelling picks, of places that cannot be read, one that a fetch would settle.
func mostTelling(places []modsource.Place) modsource.Place {
	if len(places) == 0 {
		return modsource.Place{}
	}
	return places[max(0, slices.IndexFunc(places, func(p modsource.Place) bool { return p.Fetchable }))]
}

// either describes a module that is one of two: it has each name that one has, and nothing that they disagree on.
func either(a, b *Module) *Module {
	m := &Module{
		Incomplete: cmp.Or(a.Incomplete, b.Incomplete), HasSource: true, OwnBackend: a.OwnBackend,
		RareFacts: &RareFacts{Called: slices.Concat(a.Called, b.Called), decoded: slices.Concat(a.decoded, b.decoded)},
	}
	if a.Backend != nil && b.Backend != nil && a.Backend.Span == b.Backend.Span {
		m.Backend = a.Backend
	}
	for _, output := range slices.Concat(b.AllOutputs(), a.AllOutputs()) {
		m.evaluated = append(m.evaluated, Output{OutputBlock: &OutputBlock{Name: output.Name, Span: output.Span}, Value: eval.Unknown(output.Value.Provenance())})
	}
	m.evaluated = lastOfEachName(m.evaluated)
	declared := map[string]*Variable{}
	for _, name := range slices.Concat(a.VariableNames(), b.VariableNames()) {
		declared[name] = eitherVariable(a.Variable(name), b.Variable(name))
	}
	m.variables = variables{declared}
	return m
}

// eitherVariable takes two variables, of which one may be nil, and accepts whatever one of them does.
func eitherVariable(a, b *Variable) *Variable {
	a, b = cmp.Or(a, b), cmp.Or(b, a)
	v := *a
	if v.Sensitive = a.Sensitive || b.Sensitive; a.Typed != b.Typed || !a.Type.Equals(b.Type) {
		v.Typed, v.Type, v.defaults, v.isAny = true, cty.DynamicPseudoType, nil, false
	}
	v.validations, v.nonNullable = nil, a.nonNullable && b.nonNullable
	return &v
}

// sourceCode returns nil if the source cannot be read.
func (l *Loader) sourceCode(m *Module, request *Request, place modsource.Place) *code {
	incomplete := Incomplete{Reason: diag.UnreadableModule, Subject: place.Dir}
	switch {
	case place.Dir == "" && place.Address.IsRemote():
		incomplete = Incomplete{Reason: diag.RemoteModule, Subject: place.Address.Written, Address: place.Address}
	case place.Dir == "":
		incomplete.Detail = "the source cannot be evaluated"
	case !l.FS.MayEnter(place.Dir):
		incomplete.Reason, incomplete.Detail = diag.OutsideFile, "is outside the repository"
	case l.FS.Kind(place.Dir) == source.Missing:
		incomplete.Detail = "is not there"
	default:
		m.sourceDir = l.FS.Target(place.Dir)
		if shared := l.sharedDir(place.Dir); len(shared.files) > 0 {
			return shared
		}
		incomplete.Detail = "holds no .tf files"
	}
	incomplete.Secret = request.SourceIsSecret
	m.markIncomplete(incomplete)
	return nil
}
