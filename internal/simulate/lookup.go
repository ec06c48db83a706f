package simulate

import (
	"strconv"

	"tglint/internal/eval"
	"tglint/internal/tfeval"
)

// Presence says whether a path leads to a value.
type Presence uint8

// The answers.
const (
	Undecided Presence = iota
	Present
	Absent
	// NullOutput is declared, but left out of state.
	NullOutput
)

// Lookup is the result of following a path into outputs or mocks.
type Lookup struct {
	Presence Presence
	// Depth is the index of the key that is absent or null.
	Depth int
	// Value is what was found, or else what lacks the key.
	Value eval.Value
	// Producer and Output are those reached, if any. Nested is set if the absent key is within the output.
	Producer *Unit
	Output   *tfeval.Output
	Nested   bool
	// members are the names that a stack offers.
	members []string
	// indexesSet is set where the path fails on a set, which is for the evaluator to put into words.
	indexesSet bool
}

// IsMissing reports whether the state lacks the value.
func (l Lookup) IsMissing() bool { return l.Presence == Absent || l.Presence == NullOutput }

// Real follows a path into what a block's producer gives once it is applied.
func (r *Result) Real(d *Dependency, path []string) Lookup {
	producer, depth, failed := r.producerAt(d, path)
	if producer == nil {
		return failed
	}
	m := producer.wholeModule(SecondApply)
	if m == nil || depth >= len(path) {
		return Lookup{}
	}
	output, declared := m.Output(path[depth])
	result := Lookup{Depth: depth, Producer: producer, Output: output}
	switch {
	case !declared:
		result.Presence = Absent
	case output.IsNull():
		result.Presence = NullOutput
	case !output.Value.IsNull():
		result = walk(output.Value, path, depth+1)
		result.Producer, result.Output, result.Nested = producer, output, true
	}
	return result
}

// Mock follows a path into the block's mocks.
func (d *Dependency) Mock(path []string) Lookup { return walk(d.Mocks, path, 0) }

func walk(v eval.Value, path []string, depth int) Lookup {
	for ; depth < len(path); depth++ {
		if v.IsSet() {
			return Lookup{indexesSet: true}
		}
		next, found := v.Attribute(path[depth])
		if elements, isList := v.Elements(); isList {
			i, err := strconv.Atoi(path[depth])
			if found = err == nil && i >= 0 && i < len(elements); found {
				next = elements[i]
			}
		}
		switch {
		case found:
			v = next
		case !v.IsKnown() || v.OwnProvenance().Has(eval.Assumed):
			return Lookup{}
		default:
			return Lookup{Presence: Absent, Depth: depth, Value: v}
		}
	}
	return Lookup{Presence: Present, Value: v}
}
