package diff

import (
	"slices"

	"tglint/internal/tfconfig"
)

// step is a module call or a resource within an address.
type step struct {
	call     string
	resource tfconfig.ResourceAddress
	key      tfconfig.InstanceKey
	// anyKey is set where the step stands for all instances of its block.
	anyKey bool
}

// pattern is an address as a list of steps. It selects each instance at or below it.
type pattern []step

func patternOf(a tfconfig.Address) pattern {
	p := make(pattern, 0, len(a.Module)+1)
	for _, call := range a.Module {
		p = append(p, step{call: call.Name, key: call.Key})
	}
	if !a.IsModule() {
		p = append(p, step{resource: a.Resource, key: a.Key})
	}
	return p
}

func (p pattern) address() (a tfconfig.Address) {
	for _, s := range p {
		if s.call != "" {
			a.Module = append(a.Module, tfconfig.CallInstance{Name: s.call, Key: s.key})
		} else {
			a.Resource, a.Key = s.resource, s.key
		}
	}
	return a
}

func (p pattern) String() string { return p.address().String() }

func (p pattern) last() step { return p[len(p)-1] }

func (p pattern) isModule() bool { return len(p) == 0 || p.last().call != "" }

// module returns the steps that lead to the module in which the pattern ends.
func (p pattern) module() pattern {
	if p.isModule() {
		return p
	}
	return p[:len(p)-1]
}

// withAnyKeys returns the pattern of the block that an instance belongs to.
func (p pattern) withAnyKeys() pattern {
	block := slices.Clone(p)
	for i := range block {
		block[i] = block[i].block()
	}
	return block
}

// withAnyLastKey returns the pattern of all instances of a block within one instance of its module.
func (p pattern) withAnyLastKey() pattern {
	if len(p) == 0 {
		return p
	}
	return append(slices.Clone(p[:len(p)-1]), p[len(p)-1:].withAnyKeys()...)
}

// block returns the step that stands for all instances of the same block.
func (s step) block() step { return step{call: s.call, resource: s.resource, anyKey: true} }

func (s step) isSameBlock(other step) bool {
	return s.call == other.call && s.resource == other.resource
}

func (s step) matches(other step) bool {
	return s.isSameBlock(other) && (s.anyKey || other.anyKey || s.key == other.key)
}

// contains reports whether another address may lie at or below the pattern.
func (p pattern) contains(other pattern) bool {
	return len(p) <= len(other) && p.matches(other[:len(p)])
}

func (p pattern) matches(other pattern) bool { return slices.EqualFunc(p, other, step.matches) }

func (p pattern) overlaps(other pattern) bool { return p.contains(other) || other.contains(p) }

// blockOf writes the address of the block that an instance belongs to.
func blockOf(a tfconfig.Address) string { return patternOf(a).withAnyKeys().String() }
