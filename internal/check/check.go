// Package check runs a team's own rules: the check blocks of the settings, whose conditions read the model of each unit.
package check

import (
	"fmt"
	"maps"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/model"
)

// Prefix starts the name of each check, as a rule.
const Prefix = "check."

// Check is the condition and the message of one check block. It never changes once compiled.
type Check struct {
	// Name is that of its rule, with the Prefix.
	Name               string
	condition, message hclsyntax.Expression
	// conditionReads and messageReads are the parts of a unit that each needs.
	conditionReads, messageReads model.Parts
	// onlyInputs lists the inputs that the condition names, if it reads nothing else.
	onlyInputs              []string
	readsUnits, needsValues bool
	// failsOnKnownEntries is set if an entry that fails the condition fails it whatever else the unit's lists hold.
	failsOnKnownEntries bool
	// filters holds, by the name of the call that stands for it, each loop over units that an index can shorten.
	filters map[string]*filter
}

// Mistake is a fault of a check itself, rather than of a unit.
type Mistake struct {
	Span    diag.Span
	Message string
}

func (m *Mistake) Error() string {
	return fmt.Sprintf("%s:%d: %s", m.Span.Filename, m.Span.Start.Line, m.Message)
}

// Compile holds two expressions against the shape of the model, and takes them over: it rewrites them in place.
func Compile(name string, condition, message hclsyntax.Expression) (*Check, *Mistake) {
	ofCondition, ofMessage := newTyper(), newTyper()
	if kind := ofCondition.typeOf(condition).Kind; kind != model.Any && kind != model.Bool {
		ofCondition.fail(condition.Range(), "a condition must be true or false, not %s%s", kind, quantifierHint(kind))
	}
	if kind := ofMessage.typeOf(message).Kind; isCollection(kind) {
		ofMessage.fail(message.Range(), "error_message must be a string, not %s", kind)
	}
	for _, t := range []*typer{ofCondition, ofMessage} {
		if t.mistake != nil {
			t.mistake.Message = Prefix + name + ": " + t.mistake.Message
			return nil, t.mistake
		}
	}
	c := &Check{
		Name: Prefix + name, condition: condition, message: message, conditionReads: ofCondition.reads, messageReads: ofMessage.reads,
		readsUnits: ofCondition.readsUnits || ofMessage.readsUnits, filters: map[string]*filter{},
	}
	c.failsOnKnownEntries, c.onlyInputs = isUniversal(condition), onlyInputs(condition)
	c.needsValues = c.takesKeptValues()
	for _, loop := range append(ofCondition.loopsOverUnits, ofMessage.loopsOverUnits...) {
		c.useIndex(loop)
	}
	narrowReads(condition)
	return c, nil
}

func onlyInputs(condition hclsyntax.Expression) (names []string) {
	for _, reference := range condition.Variables() {
		part, _ := eval.StepName(reference, 1)
		name, isNamed := eval.StepName(reference, 2)
		if reference.RootName() != "unit" || part != "inputs" || !isNamed {
			return nil
		}
		names = append(names, name)
	}
	return names
}

func quantifierHint(kind model.Kind) string {
	if kind == model.List {
		return "; did you mean alltrue([...])?"
	}
	return ""
}

// ReadsUnits reports whether the check looks at other units than the one that it judges.
func (c *Check) ReadsUnits() bool { return c.readsUnits }

func (c *Check) reads() model.Parts {
	parts := maps.Clone(c.conditionReads)
	maps.Copy(parts, c.messageReads)
	return parts
}

func partsOf(checks []*Check) model.Parts {
	parts := model.Parts{}
	for _, c := range checks {
		maps.Copy(parts, c.reads())
	}
	return parts
}
