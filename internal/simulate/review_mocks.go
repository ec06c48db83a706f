package simulate

import (
	"github.com/zclconf/go-cty/cty"

	"tglint/internal/eval"
	"tglint/internal/terragrunt"
	"tglint/internal/tgconfig"
)

// MocksFor returns the mocks that a block lacks, and the merge strategy that lets a plan use them, or "" if it needs no other.
// It reports false if a shape is not known, or if the mocks would not be for the plan alone.
func (r *Review) MocksFor(unapplied UnappliedRead) (mocks cty.Value, strategy string, ok bool) {
	u, d := unapplied.Consumer, unapplied.From
	if d == nil || unapplied.Hidden != nil || d.Producer == nil || unapplied.Outcome != PlanFails || unapplied.Gap == Reshaped || unapplied.Gap == MovedAway {
		return cty.NilVal, "", false
	}
	isPlanOnly := d.Allowed.Permit(terragrunt.Plan) && d.Allowed.Forbid(terragrunt.Apply)
	if !isPlanOnly && (d.Allowed.Set || !d.LacksMocks()) {
		return cty.NilVal, "", false
	}
	a, all := r.storedInBase(d), eval.Object(nil)
	for read := range u.Reads {
		if read.From != d {
			continue
		}
		was := walk(a.Outputs, read.Path, 0)
		if was.IsMissing() && !a.IsEmpty() && read.Guard == nil {
			if was.Depth > 0 {
				strategy = "deep_map_only"
			} else if strategy == "" {
				strategy = "shallow"
			}
		}
		// A block with mocks must have one for each read, or a plan with no state would fail.
		if read.Guard != nil || len(read.Path) == 0 || d.Mock(read.Path).Presence == Present && !d.LacksMocks() {
			continue
		}
		mock, isKnown := r.mockOf(u, read)
		if !isKnown {
			return cty.NilVal, "", false
		}
		all = fill(all, eval.Of(mock), true, func(v eval.Value) eval.Value { return v })
	}
	if d.Merge == strategy || d.Merge == "deep_map_only" {
		strategy = ""
	}
	return all.Raw(), strategy, true
}

// mockOf returns an object that holds a made-up value at a read's path.
func (r *Review) mockOf(u *Unit, read Read) (cty.Value, bool) {
	now := r.Head.Second.After(read.From.Producer).Outputs
	// Below a list, and below a key that may be secret, the whole is mocked.
	path := read.Path[:1]
	for len(path) < len(read.Path) && walk(now, path, 0).Value.Shape() == eval.Mapping {
		path = read.Path[:len(path)+1]
	}
	name := path[len(path)-1]
	found := walk(now, path, 0)
	if found.Presence != Present || r.Head.ShownName(u, name) != name {
		return cty.NilVal, false
	}
	mock, isKnown := madeUp(name, found.Value)
	for _, use := range read.Uses {
		if !isKnown && use.Place == tgconfig.InInput && use.Whole && len(use.Path) == 0 && len(path) == len(read.Path) && u.Module != nil {
			if variable := u.Module.Variable(use.Input); variable != nil {
				mock, isKnown = madeUp(name, eval.Of(cty.UnknownVal(variable.Type)))
			}
		}
	}
	for i := len(path) - 1; i >= 0 && isKnown; i-- {
		mock = cty.ObjectVal(map[string]cty.Value{path[i]: mock})
	}
	return mock, isKnown
}

// madeUp returns a value of the same shape, which holds nothing of the real one but its keys.
func madeUp(name string, v eval.Value) (cty.Value, bool) {
	t := v.Type()
	parts, isSequence := v.Elements()
	switch {
	case t == cty.String:
		return cty.StringVal("mock-" + name), true
	case t == cty.Number:
		return cty.NumberIntVal(1), true
	case t == cty.Bool:
		return cty.False, true
	case !v.IsKnown() && (t.IsListType() || t.IsSetType()):
		parts, isSequence = []eval.Value{eval.Of(cty.UnknownVal(t.ElementType()))}, true
	case !v.IsKnown() || v.IsNull():
		return cty.EmptyObjectVal, t.IsMapType()
	}
	if isSequence {
		elements := make([]cty.Value, len(parts))
		for i, part := range parts {
			var isKnown bool
			if elements[i], isKnown = madeUp(name, part); !isKnown {
				return cty.NilVal, false
			}
		}
		return cty.TupleVal(elements), true
	}
	attributes := map[string]cty.Value{}
	for key, part := range v.Attributes() {
		mock, isKnown := madeUp(key, part)
		if !isKnown || v.HasSecretKey(key) {
			return cty.NilVal, false
		}
		attributes[key] = mock
	}
	return cty.ObjectVal(attributes), true
}

// MergeStrategy is the one that lets a mock fill the gap. It is "" if none is needed.
func (g Gap) MergeStrategy() string {
	switch g {
	case NewOutput, WasNull:
		return "shallow"
	case NewKey:
		return "deep_map_only"
	}
	return ""
}

// WhyMocksFail says what keeps the mocks of the read's block from helping.
func (read UnappliedRead) WhyMocksFail() string {
	switch d := read.From; {
	case d.forPlan().refusesMocks():
		return "not allowed for plan"
	case d.Merge == "" && read.Gap <= Reshaped:
		return "used only while the producer has no outputs at all"
	case read.Gap == Reshaped || read.Gap == NewKey && d.Merge == "shallow":
		return "the applied output wins over its mock"
	}
	return "these lack it too"
}
