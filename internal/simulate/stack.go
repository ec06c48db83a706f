package simulate

import "tglint/internal/config"

func (r *Result) member(stack, name string) (*config.Member, []string) {
	names := []string{}
	for _, member := range r.Loader.Stacks().Members[stack] {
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
	producer = d.Producer
	for stack := d.Stack; stack != "" && depth < len(path); depth++ {
		member, names := r.member(stack, path[depth])
		if member == nil && r.Loader.Stacks().KnowsAllMembers(stack) {
			return nil, depth, Lookup{Presence: Absent, Depth: depth, members: names}
		} else if member == nil {
			return nil, depth, Lookup{}
		}
		if stack, producer = member.Dir, r.Unit(member.Dir); !member.IsStack {
			stack = ""
		}
	}
	return producer, depth, Lookup{}
}
