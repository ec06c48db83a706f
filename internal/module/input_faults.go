package module

import (
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/agext/levenshtein"
	"github.com/zclconf/go-cty/cty"

	"tglint/internal/diag"
	"tglint/internal/eval"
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
	Misfits        []Misfit
	Misspelt       []Misspelling
	// Unchecked names the inputs whose value may be another in another run.
	Unchecked []string
}

// Misfit is an input that its variable does not take. The caller of Load fills in Span.
type Misfit struct {
	Variable *Variable
	Refusal
	Span       diag.Span
	Provenance eval.Provenance
}

// Misspelling is an input, or an attribute within one, that is dropped. The caller of Load fills in Span.
type Misspelling struct {
	Input, Attribute, Meant string
	// Variable is the one that was meant, or the one that the attribute belongs to.
	Variable *Variable
	Span     diag.Span
}

func (m *Module) checkInputs(ev *eval.Evaluator, files []*file, given *assignments) {
	inputs := given.inputs
	m.MayBeSetElsewhere = given.isOpen || !inputs.Raw.IsKnown() || inputs.OwnProvenance().Has(eval.Changeable)
	m.AbsentVarFiles = given.absent
	var undeclared []string
	for _, name := range inputs.Keys() {
		value, _ := inputs.Attribute(name)
		winner, isOverridden := given.override(name)
		switch declared := m.Variable(name); {
		case isOverridden:
			m.noteOverride(name, winner, given.isOpen && !given.sure[name])
		case m.Incomplete != nil:
		case declared != nil:
			m.checkInput(ev, declared, value)
		case !inputs.HasSecretKey(name):
			undeclared = append(undeclared, name)
		}
	}
	if m.Incomplete != nil {
		return
	}
	for _, name := range undeclared {
		if meant := likelyUnset(name, files, given); meant != "" && !given.isOpen && inputs.Raw.IsKnown() {
			m.Misspelt = append(m.Misspelt, Misspelling{Input: name, Meant: meant, Variable: m.Variable(meant)})
		}
	}
	if !m.MayBeSetElsewhere {
		m.Unset = m.unsetRequired(files, given)
	}
}

func (m *Module) noteOverride(name string, winner Assignment, mayLoseToo bool) {
	provenance := winner.Value.Provenance()
	readsOtherUnit := slices.ContainsFunc(provenance.Taints, func(t eval.Taint) bool { return !t.Origin.Undecided })
	winner.IsFixed = !provenance.Has(eval.Assumed) && (!readsOtherUnit || winner.Value.Raw.IsWhollyKnown())
	if winner.Value = winner.Value.Detached(); mayLoseToo {
		winner.Value = eval.Unknown(eval.Provenance{})
	}
	if m.Overridden == nil {
		m.Overridden = map[string]Assignment{}
	}
	m.Overridden[name] = winner
}

func (m *Module) checkInput(ev *eval.Evaluator, declared *Variable, value eval.Value) {
	isText := !declared.Typed || declared.Type == cty.String
	switch {
	case isText && value.Raw.Type() == cty.String && !value.Raw.IsNull() && !declared.HasValidation():
		return
	case isText && value.Shape().IsCollection() && (m.DecodesJSON(declared.Name) || declared.Typed && isDocument(value)):
		return
	}
	var f fitting
	refusal := declared.refuses(ev, value, &f)
	for _, pair := range f.misspelt {
		m.Misspelt = append(m.Misspelt, Misspelling{Input: declared.Name, Attribute: pair[0], Meant: pair[1], Variable: declared})
	}
	switch provenance := value.Provenance(); {
	case provenance.Has(eval.Assumed | eval.Varies | eval.Failed):
		m.Unchecked = append(m.Unchecked, declared.Name)
	case refusal != nil:
		m.Misfits = append(m.Misfits, Misfit{Variable: declared, Refusal: *refusal, Provenance: provenance})
	}
}

// isDocument reports whether a collection may well be meant as JSON text, as a policy is.
func isDocument(v eval.Value) bool {
	elements, _ := v.Elements()
	return v.Shape() == eval.Mapping || slices.ContainsFunc(elements, func(e eval.Value) bool { return e.Shape() == eval.Mapping })
}

// likelyMeant returns the first name that a word is a slip of the pen for, or "".
func likelyMeant(word string, names []string) string {
	for name := range likelyNames(word, slices.Values(names)) {
		return name
	}
	return ""
}

func likelyNames(word string, names iter.Seq[string]) iter.Seq[string] {
	return func(yield func(string) bool) {
		a := letters(word)
		for name := range names {
			if gap := len(name) - len(word); -3 <= gap && gap <= 3 && len(word) <= 200 && isSlip(a, letters(name)) && !yield(name) {
				return
			}
		}
	}
}

// isSlip is stricter than diag.Nearest, since the likeness is all the evidence that there is.
func isSlip(a, b string) bool {
	const longWord = 8

	distance := levenshtein.Distance(a, b, nil)
	switch {
	case distance == 0:
		return true
	case distance > 2 || len(b) < 4 || withoutDigits(a) == withoutDigits(b):
		return false
	}
	return distance == 1 || sortedLetters(a) == sortedLetters(b) || len(b) >= longWord && len(a) != len(b)
}

var separators = strings.NewReplacer("_", "", "-", "")

func letters(s string) string { return strings.ToLower(separators.Replace(s)) }

func withoutDigits(s string) string { return strings.Join(strings.FieldsFunc(s, unicode.IsDigit), "") }

func sortedLetters(s string) string { return string(slices.Sorted(slices.Values([]rune(s)))) }
