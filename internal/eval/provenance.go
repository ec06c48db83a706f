package eval

import (
	"slices"

	"tglint/internal/diag"
)

// Flags say what kind of data a value rests on.
type Flags uint16

// The flags. All but Secret also pass from a condition or a key to what it selects.
const (
	// Secret data comes from the environment or is marked sensitive.
	Secret Flags = 1 << iota
	// Varies with the environment or with the command typed.
	Varies
	// Assumed rests on a variable being unset, or a file being absent, here.
	Assumed
	// FeatureDefault rests on the default of a feature flag, which a run may overrule.
	FeatureDefault
	// Real is what an applied producer gives.
	Real
	// Mock comes from mock_outputs.
	Mock
	// Fallback is what an unapplied producer gives, or what a guard put in its place.
	Fallback
	// Failed is where an expression could not be evaluated.
	Failed
	// Configured rests on a variable, a feature flag or a command's output that the user has given tglint.
	// Findings take it as it is given, but a fix must hold for other values too.
	Configured
	// Sensitive data carries Terraform's own mark, which an output of a root module must declare. It is also Secret.
	Sensitive
	// FromApply rests on something that may be unknown at plan. It is set only for an evaluator that IsPlanning.
	FromApply
	// AnyText holds a stand-in for a string, from WithAnyText.
	AnyText
)

// Changeable holds the flags of a value that may be another in another run.
const Changeable = Varies | Assumed | FeatureDefault

// RunDependent adds to Changeable the values that the user has chosen for this run.
const RunDependent = Changeable | Configured

// Origin is a place where a value enters a config. Origins are compared by address.
type Origin struct {
	Span diag.Span
	Text string
	// Undecided is set for something that cannot be known offline.
	Undecided bool
	// Reason says why, and Subject names the variable or the program that would settle it.
	Reason  diag.Reason
	Subject string
	// Awaited is set for what a plan does not know.
	Awaited *Awaited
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

// Taint says that a value depends on an origin, and by which way.
type Taint struct {
	Origin *Origin
	trail  *trail
}

// Steps lists the way from the origin on.
func (m Taint) Steps() []Step {
	var steps []Step
	for t := m.trail; t != nil; t = t.previous {
		steps = append(steps, *t.step)
	}
	slices.Reverse(steps)
	return steps
}

// Provenance is everything that a value depends on. It is kept beside the cty value,
// because cty marks get lost in try, merge and for. A provenance is never changed in place.
type Provenance struct {
	Flags Flags
	// taints is nil if there are none. A pointer keeps the provenance small enough for registers.
	taints *[]Taint
	causes *causes
}

// Taints lists the origins that a value depends on.
func (f Provenance) Taints() []Taint {
	if f.taints == nil {
		return nil
	}
	return *f.taints
}

// TaintedBy is the provenance that has some taints and nothing else.
func TaintedBy(taints ...Taint) Provenance { return Provenance{}.withTaints(taints) }

func (f Provenance) withTaints(taints []Taint) Provenance {
	if f.taints = nil; len(taints) > 0 {
		f.taints = new(taints)
	}
	return f
}

// From is the provenance of a value straight from an origin.
func From(origin *Origin) Provenance { return TaintedBy(Taint{Origin: origin}) }

// Has reports whether any of the flags is set.
func (f Provenance) Has(flags Flags) bool { return f.Flags&flags != 0 }

// Find returns the mark of an origin.
func (f Provenance) Find(origin *Origin) (Taint, bool) {
	for _, m := range f.Taints() {
		if m.Origin == origin {
			return m, true
		}
	}
	return Taint{}, false
}

// isFixed reports whether a value is the same in every run.
func (f Provenance) isFixed() bool {
	return !f.Has(Changeable | Secret | Real | Mock | Fallback | Failed)
}

func (f Provenance) empty() bool { return f.Flags == 0 && f.taints == nil && f.causes == nil }

// Join unites two provenances.
func (f Provenance) Join(other Provenance) Provenance {
	u := union{provenance: f}
	u.add(other)
	return u.provenance
}

// Control is what passes on from a value that selects another without being part of it.
func (f Provenance) Control() Provenance {
	f.Flags &^= Secret | Sensitive
	return f
}

// Narrowed swaps an origin for a more exact one and keeps its trail.
func (f Provenance) Narrowed(from, to *Origin) Provenance {
	taints := slices.Clone(f.Taints())
	for i := range taints {
		if taints[i].Origin == from {
			taints[i].Origin = to
		}
	}
	return f.withTaints(taints)
}

func (f Provenance) through(step *Step) Provenance {
	taints := slices.Clone(f.Taints())
	for i := range taints {
		taints[i].trail = &trail{step, taints[i].trail}
	}
	return f.withTaints(taints)
}

// union joins many provenances in linear time. The first trail of each origin wins.
type union struct {
	provenance Provenance
	owned      bool
	seen       map[*Origin]bool
}

func (u *union) add(other Provenance) {
	u.provenance.Flags |= other.Flags
	u.provenance.causes = u.provenance.causes.join(other.causes)
	if u.provenance.taints == nil {
		u.provenance.taints = other.taints
		return
	}
	for _, m := range other.Taints() {
		if u.holds(m.Origin) {
			continue
		}
		taints := u.provenance.Taints()
		if !u.owned {
			taints, u.owned = slices.Clip(taints), true
		}
		u.provenance.taints = new(append(taints, m))
		if u.seen != nil {
			u.seen[m.Origin] = true
		}
	}
}

func (u *union) holds(origin *Origin) bool {
	if len(u.provenance.Taints()) < 32 {
		_, found := u.provenance.Find(origin)
		return found
	}
	if u.seen == nil {
		u.seen = map[*Origin]bool{}
		for _, m := range u.provenance.Taints() {
			u.seen[m.Origin] = true
		}
	}
	return u.seen[origin]
}

// ProvenanceOf unites the provenances of several values.
func ProvenanceOf(values ...Value) Provenance {
	var u union
	for _, v := range values {
		u.add(v.Provenance())
	}
	return u.provenance
}
