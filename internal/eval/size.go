package eval

import (
	"fmt"
	"regexp"

	"github.com/zclconf/go-cty/cty"

	"tglint/internal/diag"
	"tglint/internal/limit"
)

const (
	bytesPerStep      = 64
	pairsPerStep      = 16
	maxConvertedItems = limit.ConvertedItems
)

var (
	hugeString = fmt.Sprintf("a string would be longer than the limit of %d MiB", limit.StringBytes>>20)
	hugeValue  = fmt.Sprintf("a value would have more parts than the limit of %d", limit.ValueNodes)
	hugeNumber = fmt.Sprintf("a number is beyond the limit of %d digits", limit.NumberDigits)
	muchData   = fmt.Sprintf("large values take more steps than the limit of %d for one unit", limit.DataSteps)
	deepValue  = fmt.Sprintf("a value is nested deeper than the limit of %d levels", limit.Nesting)
)

// size describes a value as a tree, which is what cty's functions walk. A value
// that repeats its parts is cheap to build and exponential to walk.
type size struct {
	nodes, bytes int
	// width is the longest tuple or object; mixedWidth the longest whose types differ.
	width, mixedWidth int
	partial           bool
	// onlySmall is set once the budget for large values is spent.
	onlySmall bool
	// excess names the first limit passed. Measuring stops there.
	excess string
}

func measure(v Value) size {
	var s size
	s.add(v, 0)
	return s
}

func (s *size) count(depth int) bool {
	switch s.nodes++; {
	case s.excess != "":
	case s.nodes > limit.ValueNodes:
		s.excess = hugeValue
	case s.onlySmall && s.nodes > limit.LargeWork:
		s.excess = muchData
	case depth > limit.Nesting:
		s.excess = deepValue
	}
	return s.excess == ""
}

func (s *size) add(v Value, depth int) {
	if !s.count(depth) {
		return
	}
	switch t := v.shallow().Type(); {
	case !v.IsKnown() || v.IsNull():
		s.partial = s.partial || !v.IsKnown()
		s.addType(t, depth)
	case t == cty.String:
		if s.bytes += len(v.shallow().AsString()); s.bytes > 2*limit.StringBytes {
			s.excess = hugeString
		}
	case t == cty.Number:
		if IsHugeNumber(v.shallow()) {
			s.excess = hugeNumber
		}
	case t.IsCollectionType() && !t.IsSetType() && v.Len() == 0:
		s.addType(t, depth)
	case ShapeOf(t).IsCollection():
		s.addItems(v, depth)
		s.addWidth(v, depth)
	}
}

func (s *size) addItems(v Value, depth int) {
	switch {
	case v.collection != nil:
		for i := 0; s.excess == "" && i < len(v.collection.items); i++ {
			s.add(v.collection.items[i], depth+1)
		}
	case v.IsObject():
		for name := range v.shallow().Type().AttributeTypes() {
			s.add(Of(v.shallow().GetAttr(name)), depth+1)
		}
	default:
		for it := v.shallow().ElementIterator(); s.excess == "" && it.Next(); {
			_, element := it.Element()
			s.add(Of(element), depth+1)
		}
	}
}

func (s *size) addWidth(v Value, depth int) {
	if s.excess != "" || !v.IsTuple() && !v.IsObject() {
		return
	}
	s.width = max(s.width, v.Len())
	if !v.IsTuple() || v.Len() <= s.mixedWidth {
		return
	}
	// Only at the top does asList spare cty the work. A short tuple costs too little to be worth a look at its types.
	if depth > 0 || v.Len() <= pairsPerStep || !v.isUniform() {
		s.mixedWidth = v.Len()
	}
}

func (s *size) addType(t cty.Type, depth int) {
	var inner []cty.Type
	switch {
	case t.IsTupleType():
		inner = t.TupleElementTypes()
	case t.IsCollectionType():
		inner = []cty.Type{t.ElementType()}
	case t.IsObjectType():
		for _, attribute := range t.AttributeTypes() {
			inner = append(inner, attribute)
		}
	}
	for _, t := range inner {
		if s.count(depth + 1) {
			s.addType(t, depth+1)
		}
	}
}

// afford charges a walk over values to the budget, and leaves values past a limit undecided.
func (ev *Evaluator) afford(at diag.Span, values ...Value) (size, bool) {
	s := size{onlySmall: ev.dataExhausted()}
	if ev.Exhausted() {
		return s, false
	}
	for _, v := range values {
		s.add(v, 0)
	}
	return s, ev.payFor(s, at)
}

func (ev *Evaluator) payFor(s size, at diag.Span) bool {
	if s.excess != "" {
		ev.OverLimit(at, Provenance{}, s.excess)
		ev.charge(s.nodes, at)
		return false
	}
	return ev.SpendOnData(s.nodes+s.bytes/bytesPerStep, at)
}

// IsSmall reports whether a walk over a value, or over its type, is short.
func (v Value) IsSmall() bool {
	s := size{onlySmall: true}
	s.add(v, 0)
	return s.excess == ""
}

// Bounded is Evaluator.Bounded for a value that has left its evaluator.
func (v Value) Bounded() Value {
	if known, _ := v.mapping(); known.IsSmall() {
		return v
	}
	ev := New(&Shared{})
	ev.Collect(func() { v = ev.Bounded(v, diag.Span{}) })
	return v
}

// NewWithin returns an evaluator that has only some steps left of each budget.
func NewWithin(shared *Shared, steps int) *Evaluator {
	ev := New(shared)
	ev.steps, ev.dataSteps = limit.Steps-steps, limit.DataSteps-steps
	return ev
}

// Cost counts the steps taken so far, those on large values too.
func (ev *Evaluator) Cost() int { return ev.steps + ev.dataSteps }

// Steps returns the plain steps, and those on large values.
func (w Work) Steps() (plain, onData int) { return w.steps, w.dataSteps }

// Refund gives back the steps of work that is done for other units too.
func (ev *Evaluator) Refund(w Work) {
	ev.steps, ev.dataSteps = ev.steps-w.steps, ev.dataSteps-w.dataSteps
}

func (ev *Evaluator) dataExhausted() bool { return ev.dataSteps > limit.DataSteps }

// SpendOnData charges work on a value, and reports whether it may go ahead. Large values have a budget
// of their own. Past it they are undecided, and the unit still has the steps for its other checks.
func (ev *Evaluator) SpendOnData(steps int, at diag.Span) bool {
	if steps > limit.LargeWork && ev.dataExhausted() {
		ev.OverLimit(at, Provenance{}, muchData)
		return false
	}
	ev.charge(steps, at)
	return !ev.Exhausted()
}

// charge pays for work on a value that is already done.
func (ev *Evaluator) charge(steps int, at diag.Span) {
	if steps > limit.LargeWork && !ev.dataExhausted() {
		ev.dataSteps += steps
	} else {
		ev.Spend(steps, at)
	}
}

// Bounded returns v if it is small enough to walk. Of an object that is not, such as
// a unit's inputs, the attributes that are small enough stay known.
func (ev *Evaluator) Bounded(v Value, at diag.Span) Value {
	if _, isMapping := v.mapping(); !isMapping && !v.Shape().IsCollection() || ev.fits(v, at) {
		return v
	}
	if !v.IsKnown() || v.IsNull() || !v.IsObject() || v.Len() > limit.LargeWork {
		return Unknown(v.Provenance())
	}
	attributes := map[string]Value{}
	for _, name := range v.Keys() {
		if attributes[name], _ = v.Attribute(name); !ev.fits(attributes[name], at) {
			attributes[name] = Unknown(attributes[name].Provenance())
		}
	}
	return Object(attributes).With(v.OwnProvenance())
}

func (ev *Evaluator) fits(v Value, at diag.Span) bool {
	s := size{onlySmall: ev.dataExhausted()}
	if ev.Exhausted() {
		return false
	}
	s.addUnmeasured(v, 0)
	return ev.payFor(s, at)
}

// bitsPerDigit is a little over log2(10).
const bitsPerDigit = 3.33

// IsHugeNumber reports whether v is a number that would take long to print or add.
func IsHugeNumber(v cty.Value) bool {
	if v.Type() != cty.Number || !v.IsKnown() || v.IsNull() {
		return false
	}
	exponent := v.AsBigFloat().MantExp(nil)
	return float64(max(exponent, -exponent)) > limit.NumberDigits*bitsPerDigit
}

var hugeNumberText = regexp.MustCompile(`^[-+]?[0-9.]+[eEpP][-+]?[0-9]{4,}$|^[-+]?[0-9.]{1000}`)

// parsesToHugeNumber reports whether converting a string to a number would pass the limit.
func parsesToHugeNumber(v cty.Value) bool {
	return v.Type() == cty.String && v.IsKnown() && !v.IsNull() && hugeNumberText.MatchString(v.AsString())
}
