package tfeval

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/tfconfig"
)

// InputFaults is what shows when a unit's inputs are laid beside its variables.
type InputFaults struct {
	// Overridden holds what outranks each input that loses.
	Overridden map[string]Assignment
	// Unset names the required variables that get no value. It is empty if MayBeSetElsewhere is set.
	Unset []string
	// MayBeSetElsewhere is set if part of the inputs, or of what outranks them, is not known.
	MayBeSetElsewhere bool
	// AbsentVarFiles are the optional ones, outside the unit, that are not there.
	AbsentVarFiles []string
	Rejected       []RejectedInput
	Misspelt       []Misspelling
	// UndeclaredFlags are the -var flags for which the module has no variable.
	UndeclaredFlags []Argument
	// Unchecked names the inputs whose value may be another in another run.
	Unchecked []string
}

// RejectedInput is an input that its variable does not take. The caller of Evaluate fills in Span.
type RejectedInput struct {
	Variable *tfconfig.Variable
	tfconfig.TypeMismatch
	Span       diag.Span
	Provenance eval.Provenance
}

// Misspelling is an input, or an attribute within one, that is dropped. The caller of Evaluate fills in Span.
type Misspelling struct {
	Input, Attribute, Meant string
	// Variable is the one that was meant, or the one that the attribute belongs to.
	Variable *tfconfig.Variable
	Span     diag.Span
	// ChangesNothing is set if the default has the very value that is dropped.
	ChangesNothing bool
}

func (e *evaluation) checkInputs() {
	m, given, inputs := e.result, e.given, e.Inputs
	m.MayBeSetElsewhere = given.isOpen || !inputs.IsKnown() || inputs.OwnProvenance().Has(eval.Changeable)
	m.AbsentVarFiles = given.absent
	var undeclared []string
	for name, value := range inputs.EachAttribute {
		winner, isOverridden := given.override(name)
		switch declared := m.Variable(name); {
		case isOverridden:
			m.noteOverride(name, winner, given.isOpen && !given.sure[name])
		case m.Incomplete != nil:
		case declared != nil:
			m.checkInput(e.ev, declared, value)
		case !inputs.HasSecretKey(name):
			undeclared = append(undeclared, name)
		}
	}
	if m.Incomplete != nil {
		return
	}
	for _, flag := range e.Overrides.Flags {
		if flag.Variable != "" && m.Variable(flag.Variable) == nil && !flag.Value.Provenance().Has(eval.Changeable) {
			m.UndeclaredFlags = append(m.UndeclaredFlags, Argument{Variable: flag.Variable, Span: flag.Span, Value: flag.Value.Detached()})
		}
	}
	isUnset := func(name string) bool { return !given.isSet(name) }
	for _, name := range undeclared {
		similar := m.Variables.MisspeltAs(name)
		if i := slices.IndexFunc(similar, isUnset); i >= 0 && !given.isOpen && inputs.IsKnown() {
			m.Misspelt = append(m.Misspelt, Misspelling{Input: name, Meant: similar[i], Variable: m.Variable(similar[i])})
		}
	}
	for i, misspelt := range m.Misspelt {
		m.Misspelt[i].ChangesNothing = e.changesNothing(misspelt)
	}
	for _, name := range m.Variables.Required {
		if !m.MayBeSetElsewhere && isUnset(name) {
			m.Unset = append(m.Unset, name)
		}
	}
}

func (m *RootModule) noteOverride(name string, winner Assignment, mayLoseToo bool) {
	provenance := winner.Value.Provenance()
	readsOtherUnit := slices.ContainsFunc(provenance.Taints(), func(t eval.Taint) bool { return !t.Origin.Undecided })
	winner.IsFixed = !provenance.Has(eval.Assumed) && (!readsOtherUnit || winner.Value.IsWhollyKnown())
	if winner.Value = winner.Value.Detached(); mayLoseToo {
		winner.Value = eval.Unknown(eval.Provenance{})
	}
	if m.Overridden == nil {
		m.Overridden = map[string]Assignment{}
	}
	m.Overridden[name] = winner
}

func (m *RootModule) checkInput(ev *eval.Evaluator, declared *tfconfig.Variable, value eval.Value) {
	isText := !declared.Typed || declared.Type == cty.String
	switch {
	case isText && value.Is(cty.String) && !value.IsNull() && !declared.HasValidation():
		return
	case isText && value.Shape().IsCollection() && (declared.IsDecodedAsJSON || declared.Typed && isDocument(value)):
		return
	}
	mismatch, misspelt := declared.CheckInput(ev, value)
	for _, pair := range misspelt {
		m.Misspelt = append(m.Misspelt, Misspelling{Input: declared.Name, Attribute: pair[0], Meant: pair[1], Variable: declared})
	}
	switch provenance := value.Provenance(); {
	case provenance.Has(eval.Assumed | eval.Varies | eval.Failed):
		m.Unchecked = append(m.Unchecked, declared.Name)
	case mismatch != nil:
		m.Rejected = append(m.Rejected, RejectedInput{Variable: declared, TypeMismatch: *mismatch, Provenance: provenance})
	}
}

// isDocument reports whether a collection may well be meant as JSON text, as a policy is.
func isDocument(v eval.Value) bool {
	elements, _ := v.Elements()
	return v.Shape() == eval.Mapping || slices.ContainsFunc(elements, func(e eval.Value) bool { return e.Shape() == eval.Mapping })
}
