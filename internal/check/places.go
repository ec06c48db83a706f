package check

import (
	"path/filepath"
	"slices"
	"strconv"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/model"
)

// maxOperandDepth follows a value through a template, a local and a stack's values, and then stops.
const maxOperandDepth = 4

// places are the lines behind one part of a unit. Units that have the same causes have one fault, whatever the other lines.
type places struct{ causes, others []diag.Label }

// isInFile is false for the zero span, and for generated code.
func isInFile(at diag.Span) bool { return filepath.IsAbs(at.Filename) }

func (t *readTracker) placesOf(p part) (found places) {
	message := p.name() + " is " + brief(p.value, maxValue)
	switch p.path[0] {
	case "inputs":
		if len(p.path) == 1 {
			found.addCause(t.evaluation.InputSpan(""), "sets unit.inputs")
			return found
		}
		found.follow(p.value, message, 0)
		found.addUse(t.evaluation.InputSpan(p.path[1]), "passes it as an input")
	case "outputs":
		found.follow(p.value, message, 0)
	case "source":
		t.addAttribute(&found, t.unit.SourceSpan, message)
	case "state":
		if t.unit.State != nil {
			found.addCause(t.unit.State.Span, message)
		}
	default:
		if len(p.path) > 1 {
			t.addEntry(&found, p, message)
		}
	}
	return found
}

// addEntry takes a part within one of the unit's lists.
func (t *readTracker) addEntry(found *places, p part, message string) {
	i, _ := strconv.Atoi(p.path[1])
	switch m := t.model; p.path[0] {
	case "dependencies":
		t.addAttribute(found, m.Dependencies[i].Span, message)
	case "hidden_reads":
		found.addCause(m.HiddenReads[i].Span, message)
	case "resources":
		found.addResource(m.Resources[i], p)
	case "data_sources":
		found.addResource(m.DataSources[i], p)
	case "providers":
		found.follow(p.value, message, 0)
	case "moved":
		found.addCause(m.Moved[i].Span, message)
	case "imports":
		found.addCause(m.Imports[i].Span, message)
	case "removed":
		found.addCause(m.Removed[i].Span, message)
	}
}

func (t *readTracker) addAttribute(found *places, at diag.Span, message string) {
	if v, ok := t.evaluation.ValueAt(at); ok {
		found.follow(v, message, 0)
	}
	found.addUse(at, "used here")
	if len(found.causes) == 1 && found.causes[0].Span == at {
		found.causes[0].Message = message
	}
}

func (found *places) addResource(r model.Resource, p part) {
	address := r.Address.Shown(r.Address.PartialString())
	if len(p.path) < 4 {
		found.addCause(r.Block.Header, "declares "+address)
		return
	}
	argument := part{path: p.path[3:]}.name()[len("unit"):]
	found.follow(p.value, address+argument+" is "+brief(p.value, maxValue), 0)
	if a := r.Block.Attribute(p.path[3]); a != nil {
		found.addUse(a.NameRange, "an argument of "+address)
	} else {
		found.addUse(r.Block.Header, "declares "+address)
	}
}

func (found *places) addCause(at diag.Span, message string) {
	if isInFile(at) {
		found.causes = append(found.causes, diag.Label{Span: at, Message: message})
	}
}

// addUse adds a line that passes a value on. It is the cause where no trace leads further.
func (found *places) addUse(at diag.Span, message string) {
	if len(found.causes) == 0 {
		found.addCause(at, message)
	} else {
		found.others = append(found.others, diag.Label{Span: at, Message: message})
	}
}

// follow adds the line that sets a traced value, and those of what it is computed from.
func (found *places) follow(v eval.Value, message string, depth int) {
	steps := v.Trace()
	first := slices.IndexFunc(steps, func(step eval.TraceStep) bool { return isInFile(step.Span) })
	if first < 0 || len(found.causes) >= maxRelated {
		return
	}
	found.addCause(steps[first].Span, message)
	for _, operand := range steps[first].Operands {
		switch {
		// A key that a merge lacks is no fault of any one of its layers.
		case v.Shape().IsCollection():
			found.others = append(found.others, diag.Label{Span: operand.SetAt(), Message: "goes into it"})
		case depth < maxOperandDepth:
			found.follow(operand, "goes into it", depth+1)
		}
	}
}
