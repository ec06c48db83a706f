package simulate

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/tgconfig"
)

// InputTrace is where an input, or a part of one, comes from on both applies.
type InputTrace struct {
	// Name is the input with its keys, such as tags.owner.
	Name          string
	First, Second Trace
	// IsIgnored is set if the module declares no such variable.
	IsIgnored bool
}

// Trace is where a value comes from. Its secrets are masked.
type Trace struct {
	// Value is that of Name. If IsMissing is set, that is the collection which lacks the key that was asked for.
	NamedValue
	IsMissing bool
	// Steps is the way from the place that sets the value. A first step with no span names something outside the files.
	Steps []eval.TraceStep
	// Operands are what the value is computed from, and Parts its attributes or elements.
	Operands, Parts []NamedValue
	// Overridden lists the values that it has replaced, and Dropped their keys that it lacks.
	Overridden, Dropped []NamedValue
}

// NamedValue is a value with a name, which may be "".
type NamedValue struct {
	Name  string
	Value eval.Value
}

// TraceInput traces an input, or a part of one such as tags.owner or subnets[0]. A variable that only a variable
// file, a flag or its default sets counts as an input.
func (p *Prediction) TraceInput(name string) (*InputTrace, error) {
	reference, diags := hclsyntax.ParseTraversalAbs([]byte(name), "", hcl.InitialPos)
	if diags.HasErrors() {
		return nil, fmt.Errorf(`%q is not the name of an input: write it as size, tags.owner, tags["a.b"] or subnets[0]`, name)
	}
	variable := reference.RootName()
	var keys []string
	for _, key := range eval.KeysOf(reference[1:]) {
		keys = append(keys, eval.Of(key).PartialString())
	}
	trace := &InputTrace{Name: name, IsIgnored: p.ignores(variable)}
	trace.First, trace.Second = p.trace(p.First, variable, keys), p.trace(p.Second, variable, keys)
	if late := p.afterLateWrites(variable, trace.Second.Value); !late.IsKnown() && trace.Second.Value.IsKnown() {
		trace.Second = Trace{NamedValue: NamedValue{name, late}}
	}
	switch first, second := trace.First, trace.Second; {
	case !first.IsMissing || !second.IsMissing || len(first.Dropped)+len(second.Dropped) > 0:
		return trace, nil
	case second.Name == "":
		return nil, fmt.Errorf("%s has no input named %q%s", p.Unit.Name, variable, diag.Suggest(variable, second.Value.PublicKeys()))
	}
	suggestion := diag.Suggest(keys[len(keys)-1], trace.Second.Value.PublicKeys())
	return nil, fmt.Errorf("%s has the input %s, but no %s%s", p.Unit.Name, trace.Second.Name, name, suggestion)
}

// ignores reports whether the unit's module surely has no such variable.
func (p *Prediction) ignores(name string) bool {
	m := p.Second.Unit.Module
	return m != nil && m.Incomplete == nil && m.Assumption == "" && m.Variable(name) == nil
}

func (p *Prediction) trace(e *tgconfig.Evaluation, variable string, keys []string) Trace {
	v, steps, isSet := p.variable(e, variable, len(keys) > 0)
	if !isSet {
		return Trace{NamedValue: NamedValue{Value: e.Inputs}, IsMissing: true}
	}
	found := NamedValue{variable, v}
	for i, key := range keys {
		part, isThere := found.part(key)
		if !isThere && found.Value.IsKnown() {
			return Trace{NamedValue: found, IsMissing: true, Steps: stepsOf(found.Value, steps), Dropped: found.overriddenAt(keys[i:])}
		}
		if !isThere {
			// All that can be told of a part of an unknown is where the whole comes from.
			part.Value = found.Value.UnknownPart()
		}
		found = part
	}
	return found.trace(steps)
}

// variable returns what a variable is given. The steps stand in for a trace that the value cannot have.
func (p *Prediction) variable(e *tgconfig.Evaluation, name string, needsParts bool) (v eval.Value, steps []eval.TraceStep, isSet bool) {
	input, isInput := e.Inputs.Attribute(name)
	assignment, isAssigned := e.Plan.Assignment(name)
	var declared eval.Value
	isDeclared := false
	if e.Plan != nil {
		declared, isDeclared = e.Plan.Variable(name)
	}
	switch {
	case isAssigned && OriginOf(input) != ErrorOrigin:
		v = assignment.Value
		if winner, isOverridden := e.Unit.Module.Overridden[name]; isOverridden {
			v = winner.Value
		}
		if needsParts && isDeclared && v.Is(cty.String) {
			v = declared.AssignedTo(assignment.By, assignment.Span) // Terraform parses the text of -var.
		}
		if v = v.Overriding(input); assignment.Span.Filename == "" {
			steps = []eval.TraceStep{{Name: assignment.By}}
		}
	case isInput || !e.Inputs.IsKnown():
		v = p.input(e, name)
	case isDeclared && !e.Unit.Module.Variable(name).IsRequired():
		v, steps = declared, []eval.TraceStep{{Name: "default", Span: e.Unit.Module.Variable(name).Span}}
	default:
		return v, nil, false
	}
	return p.shown(name, v), steps, true
}

// TraceOf traces a value that the prediction has given.
func TraceOf(name string, v eval.Value) Trace { return NamedValue{name, v}.trace(nil) }

func stepsOf(v eval.Value, known []eval.TraceStep) []eval.TraceStep {
	if known != nil {
		return known
	}
	return v.Trace()
}

func (n NamedValue) part(key string) (NamedValue, bool) {
	name := n.Name + eval.KeySuffix(key)
	if n.Value.Shape() == eval.Sequence {
		name = n.Name + "[" + key + "]"
	}
	part, isThere := n.Value.Part(key)
	return NamedValue{name, part}, isThere
}

// parts lists the attributes or elements whose keys may be shown.
func (n NamedValue) parts() (parts []NamedValue) {
	if n.Value.OwnProvenance().Has(eval.Secret) {
		return nil
	}
	for _, key := range n.Value.PublicKeys() {
		part, _ := n.part(key)
		parts = append(parts, part)
	}
	elements, _ := n.Value.Elements()
	for i, element := range elements {
		parts = append(parts, NamedValue{n.Name + "[" + strconv.Itoa(i) + "]", element})
	}
	return parts
}

// beside masks a value that is shown with this one. What a secret replaces, or is made from, is as secret.
func (n NamedValue) beside(v eval.Value) eval.Value {
	if n.Value.OwnProvenance().Has(eval.Secret) {
		v = v.Flagged(eval.Secret)
	}
	return withoutCredentials(n.Name, v)
}

// overriddenAt returns what the values that this one has replaced hold at some keys.
func (n NamedValue) overriddenAt(keys []string) (found []NamedValue) {
	for _, weaker := range n.Value.Overridden() {
		part, isThere := NamedValue{n.Name, n.beside(weaker)}, true
		for i := 0; isThere && i < len(keys); i++ {
			part, isThere = part.part(keys[i])
		}
		if isThere {
			found = append(found, part)
		}
	}
	return found
}

func (n NamedValue) trace(steps []eval.TraceStep) Trace {
	t := Trace{NamedValue: n, Steps: stepsOf(n.Value, steps), Parts: n.parts(), Overridden: n.overriddenAt(nil)}
	for _, weaker := range t.Overridden {
		if n.Value.IsKnown() && weaker.Value.Shape() == eval.Mapping {
			t.Dropped = append(t.Dropped, slices.DeleteFunc(weaker.parts(), t.hasPart)...)
		}
	}
	if len(t.Steps) > 0 {
		t.Operands = n.operands(t.Steps[0])
	}
	return t
}

func (t Trace) hasPart(part NamedValue) bool {
	return t.Value.OwnProvenance().Has(eval.Secret) || slices.ContainsFunc(t.Parts, func(own NamedValue) bool { return own.Name == part.Name })
}

// maxOperands bounds the search through a computation.
const maxOperands = 64

// operands lists the values that a step computes from. It looks through the calls and templates within one expression,
// and leaves out the literals there.
func (n NamedValue) operands(origin eval.TraceStep) (operands []NamedValue) {
	pending := slices.Clone(origin.Operands)
	for i := 0; i < len(pending) && i < maxOperands; i++ {
		steps := pending[i].Trace()
		reference := slices.IndexFunc(steps, func(step eval.TraceStep) bool { return step.IsReference })
		switch {
		case len(steps) == 0:
		case reference >= 0 || steps[0].Span.Filename != origin.Span.Filename:
			operand := NamedValue{lastReference(steps), n.beside(pending[i])}
			if n.Value.Provenance().Has(eval.Secret) {
				operand.Value = operand.Value.Flagged(eval.Secret)
			}
			operands = append(operands, operand)
		default:
			pending = append(pending, steps[0].Operands...)
		}
	}
	return operands
}

func lastReference(steps []eval.TraceStep) string {
	for _, step := range slices.Backward(steps) {
		if step.IsReference {
			return step.Name
		}
	}
	return ""
}
