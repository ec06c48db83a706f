package simulate

import (
	"cmp"

	"tglint/internal/tgconfig"
)

// member finds a unit among a stack's outputs, or else lists those that there are. Nested stacks give none.
func (r *Result) member(stack, name string) (*tgconfig.Member, []string) {
	names := []string{}
	for _, member := range r.Loader.Stacks().Members[stack] {
		if member.IsStack {
			continue
		}
		if member.Name == name {
			return &member, nil
		}
		names = append(names, member.Name)
	}
	return nil, names
}

// producerAt follows a path through a stack's members to a unit, and says how many keys that takes.
// Where it finds none, it returns what the lookup comes to.
func (r *Result) producerAt(d *Dependency, path []string) (producer *Unit, depth int, failed Lookup) {
	if d.Stack == "" || len(path) == 0 {
		return d.Producer, 0, Lookup{}
	}
	member, names := r.member(d.Stack, path[0])
	switch {
	case member != nil:
		return r.Unit(member.Dir), 1, Lookup{}
	case r.Loader.Stacks().KnowsAllMembers(d.Stack):
		return nil, 0, Lookup{Presence: Absent, members: names}
	}
	return nil, 0, Lookup{}
}

// whyStackGivesNothing returns a cause if none of a stack's own units ever has outputs, and the first that is excluded.
func (r *Result) whyStackGivesNothing(stack string) (cause Cause, excluded *Unit) {
	stacks := r.Loader.Stacks()
	if !stacks.KnowsAllMembers(stack) {
		return NoCause, nil
	}
	for _, member := range stacks.Members[stack] {
		switch u := r.Unit(member.Dir); {
		case member.IsStack:
		case u == nil || !u.IsDeployed():
			return NoCause, nil
		case u.Excluded != nil:
			excluded = cmp.Or(excluded, u)
		case !storesNoOutput(u.Module) || u.Module.Assumption != "":
			return NoCause, nil
		}
	}
	return NoOutputsDeclared, excluded
}

// judgeReadsAtGeneration faults the reads whose result a stack writes into a unit before anything is applied.
// Unlike others in discovery, they are not made again at the unit's turn, so no edge helps.
func (r *Result) judgeReadsAtGeneration() {
	for _, u := range r.Units {
		for _, h := range u.HiddenReads {
			readsProduct := h.File != nil || h.Command != nil && h.Call.ReadsState
			isOpen := !h.Verdict.IsFault() || h.Verdict == Racing
			if h.AtGeneration && readsProduct && isOpen && h.Producer != u && h.Producer.Excluded == nil && len(h.Uses) > 0 {
				h.Verdict = TooEarly
			}
		}
	}
}
