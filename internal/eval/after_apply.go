package eval

import (
	"slices"

	"tglint/internal/diag"

	"github.com/zclconf/go-cty/cty"
)

// A value can be unknown for two reasons. Most often only tglint lacks it, as with the result of a data source.
// This file marks the other kind: what a real plan shows as "(known after apply)", whatever the first kind turns out to be.

// Awaited is something that has no value until the apply: a new resource, a deferred data source, or a function such as uuid().
type Awaited struct {
	Name string
	Span diag.Span
	// WaitsFor holds the new resources that defer a data source.
	WaitsFor []Awaited
	// IsResource is set if applying it first makes it known.
	IsResource bool
}

// afterApply marks an unknown that a plan surely does not know, or a collection that holds one.
type afterApply struct {
	// origins are the objects that the value waits for.
	origins []*Origin
	// isExact is set if the plan knows no more of the value's type, prefix, length or range than Raw does.
	isExact bool
	// mayBeNull is set if the plan cannot even tell that the value is not null.
	mayBeNull bool
	// coversParts is set on a collection whose unknown parts are all of this kind. On an open object, it speaks for the other attributes.
	coversParts bool
}

// AfterApply returns a value that a plan does not know, and of which it can tell only what the unknown raw says.
func AfterApply(raw cty.Value, origin *Origin) Value {
	v := Of(raw).With(Provenance{Flags: FromApply}.Join(From(origin)))
	mayBeNull := raw.Type() == cty.DynamicPseudoType || !raw.Range().DefinitelyNotNull()
	isExact := raw.Type() == cty.DynamicPseudoType || !raw.Type().HasDynamicTypes()
	return v.marked(afterApply{origins: []*Origin{origin}, isExact: isExact, mayBeNull: mayBeNull, coversParts: true})
}

// OthersAfterApply takes an open object, and makes each attribute that it does not list known only after the apply.
func (v Value) OthersAfterApply(origin *Origin) Value {
	return v.marked(afterApply{origins: []*Origin{origin}, isExact: true, coversParts: true})
}

func (v Value) marked(mark afterApply) Value {
	x := v.edit()
	x.afterApply = &mark
	return v.withExtra(x)
}

// IsAfterApply reports whether a plan surely does not know the value as a whole.
func (v Value) IsAfterApply() bool {
	return v.x != nil && v.x.afterApply != nil && !v.IsKnown() && !v.IsOpen()
}

func (v Value) isExactlyAfterApply() bool { return v.IsAfterApply() && v.x.afterApply.isExact }

// Awaits lists what the value, or any part of it, surely waits for. It is empty if a plan may know all of the value.
func (v Value) Awaits() []*Origin { return surveyAll(v).origins }

// MayAwaitApply reports whether a plan may lack some part of the value.
func (v Value) MayAwaitApply() bool { return v.Provenance().Has(FromApply) && !v.IsWhollyKnown() }

// maxSurveyedParts bounds one look at a value. What lies beyond counts as not known to wait.
const maxSurveyedParts = 10_000

// survey sums up the unknown parts of some values.
type survey struct {
	afterApply
	budget int
}

func surveyAll(values ...Value) afterApply {
	s := survey{afterApply{isExact: true, coversParts: true}, maxSurveyedParts}
	for _, v := range values {
		s.add(v)
	}
	return s.afterApply
}

func (s *survey) add(v Value) {
	if s.budget--; s.budget < 0 {
		s.coversParts = false
		return
	}
	switch {
	case v.x != nil && v.x.afterApply != nil && !v.IsWhollyKnown():
		s.origins = joinOrigins(s.origins, v.x.afterApply.origins)
		s.isExact = s.isExact && v.x.afterApply.isExact
		s.coversParts = s.coversParts && !v.IsOpen() && (v.x.afterApply.coversParts || !v.IsKnown())
	case !v.Provenance().Has(FromApply):
		s.coversParts = s.coversParts && !measure(v).partial
	default:
		parts, isSequence := v.Elements()
		for _, key := range v.Keys() {
			part, _ := v.Attribute(key)
			parts = append(parts, part)
		}
		s.coversParts = s.coversParts && v.IsKnown() && (isSequence || v.Shape() != Sequence)
		for _, part := range parts {
			s.add(part)
		}
	}
}

func joinOrigins(origins, others []*Origin) []*Origin {
	for _, origin := range others {
		if !slices.Contains(origins, origin) {
			origins = append(slices.Clip(origins), origin)
		}
	}
	return origins
}

// awaiting makes a whole result unknown until the apply. It keeps the type and the refinements of one that is unknown already.
func (v Value) awaiting(origins []*Origin, isExact bool) Value {
	if v.IsKnown() || v.IsOpen() {
		v = unknownOf(v.Shape(), v.Provenance())
	}
	return v.Flagged(FromApply).marked(afterApply{origins: origins, isExact: isExact, coversParts: true})
}

// holding marks a collection that was made of some values, and that no longer tells its parts apart.
func (v Value) holding(made ...Value) Value {
	if !v.Provenance().Has(FromApply) || v.IsWhollyKnown() {
		return v
	}
	if mark := surveyAll(made...); len(mark.origins) > 0 {
		return v.marked(mark)
	}
	return v
}

// partOf passes the mark of a whole on to what is selected from it.
func (v Value) partOf(whole Value, key string) Value {
	if whole.x == nil || whole.x.afterApply == nil || v.IsWhollyKnown() || v.x != nil && v.x.afterApply != nil {
		return v
	}
	mark := *whole.x.afterApply
	isListed := whole.IsOpen() && whole.HasAttribute(key)
	if isListed || !mark.coversParts && !whole.IsAfterApply() {
		return v
	}
	mark.mayBeNull = !whole.IsKnown()
	return v.Flagged(FromApply).marked(mark)
}
