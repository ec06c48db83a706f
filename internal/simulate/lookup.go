package simulate

import (
	"strconv"

	"tglint/internal/config"
	"tglint/internal/eval"
	"tglint/internal/module"
	"tglint/internal/partial"
	"tglint/internal/terragrunt"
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
	Producer *Node
	Output   *module.Output
	Nested   bool
	// members are the names that a stack offers.
	members []string
}

// Offered lists the names that stand where the absent key was looked for.
func (l Lookup) Offered() []string {
	switch {
	case l.members != nil:
		return l.members
	case l.Producer != nil && !l.Nested:
		return l.Producer.Module.OutputNames()
	}
	return l.Value.Keys()
}

// Real follows a path into what the producer's module gives.
func (t *Tree) Real(link *Link, path []string) Lookup {
	producer, depth := link.Producer, 0
	for stack := link.stack; stack != "" && depth < len(path); depth++ {
		member, names := t.member(stack, path[depth])
		if member == nil && t.loader.Stacks().KnowsAllMembers(stack) {
			return Lookup{Presence: Absent, Depth: depth, members: names}
		} else if member == nil {
			return Lookup{}
		}
		if stack, producer = member.Dir, t.Node(member.Dir); !member.IsStack {
			stack = ""
		}
	}
	if producer == nil || producer.Module == nil || producer.Role != Deployed || depth >= len(path) {
		return Lookup{}
	}
	output, declared := producer.Module.Output(path[depth])
	result := Lookup{Depth: depth, Producer: producer, Output: output}
	switch {
	case producer.Module.Incomplete != nil:
		return Lookup{}
	case !declared:
		result.Presence = Absent
	case isSurelyNull(output.Value):
		result.Presence = NullOutput
	case !output.Value.Raw.IsNull():
		result = walk(output.Value, path, depth+1)
		result.Producer, result.Output, result.Nested = producer, output, true
	}
	return result
}

func (t *Tree) member(stack, name string) (*config.Member, []string) {
	names := []string{}
	for _, member := range t.loader.Stacks().Members[stack] {
		if member.Name == name {
			return &member, nil
		}
		names = append(names, member.Name)
	}
	return nil, names
}

// Mock follows a path into the block's mocks.
func (l *Link) Mock(path []string) Lookup { return walk(l.Mocks, path, 0) }

func walk(v eval.Value, path []string, depth int) Lookup {
	for ; depth < len(path); depth++ {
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
		case !v.Raw.IsKnown() || v.OwnProvenance().Has(eval.Assumed):
			return Lookup{}
		default:
			return Lookup{Presence: Absent, Depth: depth, Value: v}
		}
	}
	return Lookup{Presence: Present, Value: v}
}

// MergeFills says whether an apply takes a mock for what the real outputs lack.
func (l *Link) MergeFills(actual Lookup, path []string) Presence {
	if l.Merge == "" || l.lacksMocksOnApply() || actual.Depth > 0 && l.Merge == "shallow" {
		return Absent
	}
	mock := l.Mock(path[:actual.Depth+1]).Presence
	if mock == Present && (l.Merge == partial.Unknown || !l.Allowed.Permit(terragrunt.Apply)) {
		return Undecided
	}
	return mock
}
