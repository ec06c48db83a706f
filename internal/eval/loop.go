package eval

import (
	"fmt"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// stepsPerIteration weighs one iteration of a loop against one plain expression.
const stepsPerIteration = 2

// loopResult gathers what the iterations of one for expression yield.
type loopResult struct {
	elements []Value
	groups   map[string][]Value
	// control decides which iterations count; rest is what undecided iterations may yield.
	control, rest union
	undecided     bool
}

func (ev *Evaluator) loop(e *hclsyntax.ForExpr) Value {
	collection := ev.eval(e.CollExpr)
	if collection.IsKnown() && !collection.Shape().IsCollection() {
		return ev.Fail(e.CollExpr.Range(), collection.Provenance(), "a for expression cannot go over "+collection.Describe())
	}
	var r loopResult
	if e.KeyExpr != nil {
		r.groups = map[string][]Value{}
	}
	r.control.add(collection.OwnProvenance().Control())
	keys, values, known := entriesOf(collection, e.KeyVar != "")
	if !ev.Spend(len(values)*stepsPerIteration, e.SrcRange) {
		return Unknown(Provenance{})
	}
	for i := range values {
		ev.iterate(e, keys[i], values[i], Live, &r)
	}
	if !known {
		r.undecided = true
		r.rest.add(collection.Provenance())
		ev.iterate(e, Unknown(collection.Provenance()), Unknown(collection.Provenance()), Maybe, &r)
	} else if len(values) == 0 {
		start := len(ev.problems)
		ev.iterate(e, Unknown(Provenance{}), Unknown(Provenance{}), Skipped, &loopResult{})
		r.undecided, _, _ = ev.outcome(start)
	}
	return r.value(e)
}

// entriesOf leaves the positions of a list blank unless they are wanted.
func entriesOf(collection Value, wantsPositions bool) (keys, values []Value, known bool) {
	if values, known = collection.Elements(); known {
		if collection.IsSet() {
			return values, values, true
		}
		keys = make([]Value, len(values))
		for i := 0; wantsPositions && i < len(keys); i++ {
			keys[i] = Of(cty.NumberIntVal(int64(i)))
		}
		return keys, values, true
	}
	if !collection.IsKnown() || collection.Shape() != Mapping {
		return nil, nil, false
	}
	for _, name := range collection.Keys() {
		value, _ := collection.Attribute(name)
		key := String(name).With(collection.OwnProvenance()).With(value.OwnProvenance().onlyCauses())
		if collection.HasSecretKey(name) {
			key = key.Flagged(Secret)
		}
		keys, values = append(keys, key), append(values, value)
	}
	return keys, values, true
}

func (ev *Evaluator) iterate(e *hclsyntax.ForExpr, key, value Value, reach Reach, r *loopResult) {
	outer := ev.bindings
	defer func() { ev.bindings = outer }()
	if e.KeyVar != "" {
		ev.bindings = &binding{name: e.KeyVar, value: key, outer: ev.bindings}
	}
	ev.bindings = &binding{name: e.ValVar, value: value, outer: ev.bindings}

	var filter Provenance
	if e.CondExpr != nil {
		var keep, known bool
		filterReach := reach
		if reach == Skipped {
			filterReach = Live // hcl tries the filter even on an empty collection.
		}
		keep, known, filter = ev.truth(ev.branch(filterReach, Provenance{}, e.CondExpr), e.CondExpr)
		r.control.add(filter)
		if !known {
			reach = max(reach, Maybe)
		} else if !keep {
			return
		}
	}
	element := ev.branch(reach, filter, e.ValExpr)
	name, named := "", true
	if e.KeyExpr != nil {
		key := ev.branch(reach, filter, e.KeyExpr)
		if reach == Live {
			key = ev.checkKey(key, e.KeyExpr)
		}
		r.control.add(key.Provenance().withoutCauses())
		element = element.With(key.Provenance().onlyCauses())
		name, named = key.AsString()
	}
	switch {
	case reach != Live || !named:
		r.undecided = true
		r.rest.add(element.Provenance())
	case e.KeyExpr == nil:
		r.elements = append(r.elements, element)
	case len(r.groups[name]) > 0 && !e.Group:
		r.undecided = true
		r.rest.add(ev.Fail(e.KeyExpr.Range(), r.control.provenance, fmt.Sprintf("two items produce the key %q", name)).Provenance())
	default:
		r.groups[name] = append(r.groups[name], element)
	}
}

func (r *loopResult) value(e *hclsyntax.ForExpr) Value {
	result := tupleOf(r.elements)
	if e.KeyExpr != nil {
		attributes := make(map[string]Value, len(r.groups))
		for name, group := range r.groups {
			if attributes[name] = group[0]; e.Group {
				attributes[name] = Tuple(group)
			}
		}
		result = Object(attributes)
	}
	if r.undecided {
		result = unknownOf(result.Shape(), result.Provenance().Join(r.rest.provenance))
	}
	return result.With(r.control.provenance)
}

// Entries returns the keys and values that a for expression would go over, and whether they are known.
func (v Value) Entries() (keys, values []Value, known bool) { return entriesOf(v, true) }
