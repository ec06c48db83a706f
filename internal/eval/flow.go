package eval

import (
	"slices"

	"tglint/internal/diag"
)

// Flags say what kind of data a value rests on.
type Flags uint8

// The flags. All but Secret also pass from a condition or a key to what it selects.
const (
	// Secret data comes from the environment or is marked sensitive.
	Secret Flags = 1 << iota
	// Varies with the environment or with the command typed.
	Varies
	// Assumed rests on a variable being unset, or a file being absent, here.
	Assumed
	// Real is what an applied producer gives.
	Real
	// Mock comes from mock_outputs.
	Mock
	// Fallback is what an unapplied producer gives, or what a guard put in its place.
	Fallback
	// Failed is where an expression could not be evaluated.
	Failed
)

// Origin is a place where a value enters a config. Origins are compared by address.
type Origin struct {
	Span diag.Span
	Text string
	// Undecided is set for something that cannot be known offline.
	Undecided bool
}

// StepKind says what happens to a value on its way.
type StepKind uint8

// The kinds of step.
const (
	ThroughLocal StepKind = iota
	ThroughGuard
)

// Step is one stop between an origin and a use.
type Step struct {
	Kind StepKind
	Span diag.Span
	Name string
}

type trail struct {
	step     *Step
	previous *trail
}

// Mark says that a value hangs on an origin, and by which way.
type Mark struct {
	Origin *Origin
	trail  *trail
}

// Steps lists the way from the origin on.
func (m Mark) Steps() []Step {
	var steps []Step
	for t := m.trail; t != nil; t = t.previous {
		steps = append(steps, *t.step)
	}
	slices.Reverse(steps)
	return steps
}

// Flow is everything that a value hangs on. It is kept beside the cty value,
// because cty marks get lost in try, merge and for. Flows are never changed in place.
type Flow struct {
	Flags Flags
	Marks []Mark
}

// From is the flow of a value straight from an origin.
func From(origin *Origin) Flow { return Flow{Marks: []Mark{{Origin: origin}}} }

// Has reports whether any of the flags is set.
func (f Flow) Has(flags Flags) bool { return f.Flags&flags != 0 }

// Find returns the mark of an origin.
func (f Flow) Find(origin *Origin) (Mark, bool) {
	for _, m := range f.Marks {
		if m.Origin == origin {
			return m, true
		}
	}
	return Mark{}, false
}

func (f Flow) empty() bool { return f.Flags == 0 && len(f.Marks) == 0 }

// Join unites two flows.
func (f Flow) Join(other Flow) Flow {
	u := union{flow: f}
	u.add(other)
	return u.flow
}

// Control is what passes on from a value that selects another without being part of it.
func (f Flow) Control() Flow {
	f.Flags &^= Secret
	return f
}

// Narrowed swaps an origin for a more exact one and keeps its trail.
func (f Flow) Narrowed(from, to *Origin) Flow {
	f.Marks = slices.Clone(f.Marks)
	for i := range f.Marks {
		if f.Marks[i].Origin == from {
			f.Marks[i].Origin = to
		}
	}
	return f
}

func (f Flow) through(step *Step) Flow {
	f.Marks = slices.Clone(f.Marks)
	for i := range f.Marks {
		f.Marks[i].trail = &trail{step, f.Marks[i].trail}
	}
	return f
}

// union joins many flows in linear time. The first trail of each origin wins.
type union struct {
	flow  Flow
	owned bool
	seen  map[*Origin]bool
}

func (u *union) add(other Flow) {
	u.flow.Flags |= other.Flags
	if len(u.flow.Marks) == 0 {
		u.flow.Marks = other.Marks
		return
	}
	for _, m := range other.Marks {
		if u.holds(m.Origin) {
			continue
		}
		if !u.owned {
			u.flow.Marks, u.owned = slices.Clone(u.flow.Marks), true
		}
		u.flow.Marks = append(u.flow.Marks, m)
		if u.seen != nil {
			u.seen[m.Origin] = true
		}
	}
}

func (u *union) holds(origin *Origin) bool {
	if len(u.flow.Marks) < 32 {
		_, found := u.flow.Find(origin)
		return found
	}
	if u.seen == nil {
		u.seen = map[*Origin]bool{}
		for _, m := range u.flow.Marks {
			u.seen[m.Origin] = true
		}
	}
	return u.seen[origin]
}

// FlowOf unites the flows of several values.
func FlowOf(values ...Value) Flow {
	var u union
	for _, v := range values {
		u.add(v.Flow())
	}
	return u.flow
}
