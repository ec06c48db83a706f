package check

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tglint/internal/eval"
	"tglint/internal/limit"
)

// filter holds the keys that a loop over units compares, as u.source.dir in `if u.source.dir == unit.source.dir`.
// With an index on them, each unit visits its own group, and the check is not quadratic in the size of the tree.
type filter struct{ keys []hclsyntax.Expression }

// useIndex has a loop go over only those units that its own `if` may keep.
func (c *Check) useIndex(loop *hclsyntax.ForExpr) {
	if loop.CondExpr == nil || loop.KeyVar != "" {
		return
	}
	f, at := &filter{}, loop.CollExpr.Range()
	var wanted []hclsyntax.Expression
	for _, test := range Conjuncts(loop.CondExpr) {
		if key, value, ok := keyAndValue(test, loop.ValVar); ok {
			// The `if` itself still says what a value that fails means.
			orUnknown := callOf("try", at, value, &hclsyntax.LiteralValueExpr{Val: cty.DynamicVal, SrcRange: at})
			f.keys, wanted = append(f.keys, key), append(wanted, orUnknown)
		}
	}
	if len(wanted) > 0 {
		name := fmt.Sprintf("check.units_%d", len(c.filters))
		c.filters[name], loop.CollExpr = f, callOf(name, at, wanted...)
	}
}

// keyAndValue splits an equality into the side that reads only a loop's variable, and the side that does not read it.
func keyAndValue(test hclsyntax.Expression, variable string) (key, value hclsyntax.Expression, ok bool) {
	e, isBinary := test.(*hclsyntax.BinaryOpExpr)
	if !isBinary || e.Op != hclsyntax.OpEqual {
		return nil, nil, false
	}
	isVariable := func(reference hcl.Traversal) bool { return reference.RootName() == variable }
	isOther := func(reference hcl.Traversal) bool { return !isVariable(reference) }
	for _, sides := range [][2]hclsyntax.Expression{{e.LHS, e.RHS}, {e.RHS, e.LHS}} {
		key, value = sides[0], sides[1]
		if !slices.ContainsFunc(key.Variables(), isOther) && !slices.ContainsFunc(value.Variables(), isVariable) && variable != "units" {
			return key, value, true
		}
	}
	return nil, nil, false
}

// unitList is the variable units. It is built once, when a check first asks for it, and is safe for concurrent use.
type unitList struct {
	entries func() []eval.Value
	all     func() eval.Value
	indexes map[*filter]func() *index
}

// index holds positions in the list.
type index struct {
	byKey map[string][]int
	// unsorted are the units whose keys are not known strings. Any group may hold them.
	unsorted []int
}

func newUnitList(checks []*Check, shared *eval.Shared, build func() []eval.Value) *unitList {
	l := &unitList{entries: sync.OnceValue(build), indexes: map[*filter]func() *index{}}
	l.all = sync.OnceValue(func() eval.Value { return eval.Tuple(l.entries()) })
	for _, c := range checks {
		for _, f := range c.filters {
			l.indexes[f] = sync.OnceValue(func() *index { return l.newIndex(c, f, shared) })
		}
	}
	return l
}

func (l *unitList) newIndex(c *Check, f *filter, shared *eval.Shared) *index {
	x, spent := &index{byKey: map[string][]int{}}, 0
	for i, entry := range l.entries() {
		keys, s := make([]eval.Value, len(f.keys)), &scope{check: c, unit: entry.Attributes()}
		for j, expr := range f.keys {
			keys[j] = eval.Unknown(eval.Provenance{})
			if spent <= limit.RunSteps {
				key, _, steps := s.evaluate(shared, expr)
				keys[j], spent = key, spent+steps
			}
		}
		if key, ok := keyOf(keys); ok {
			x.byKey[key] = append(x.byKey[key], i)
		} else {
			x.unsorted = append(x.unsorted, i)
		}
	}
	return x
}

func keyOf(values []eval.Value) (string, bool) {
	var key strings.Builder
	for _, v := range values {
		switch {
		case v.IsNull():
			key.WriteString("null")
		case v.IsText():
			key.WriteString(strconv.Itoa(len(v.Raw().AsString())) + ":" + v.Raw().AsString())
		default:
			return "", false
		}
	}
	return key.String(), true
}

// matching returns the units whose keys may equal some values, in the order of the list.
func (l *unitList) matching(f *filter, wanted []eval.Value) eval.Value {
	key, ok := keyOf(wanted)
	if !ok {
		return l.all()
	}
	x, entries := l.indexes[f](), l.entries()
	positions := slices.Concat(x.byKey[key], x.unsorted)
	slices.Sort(positions)
	group := make([]eval.Value, len(positions))
	for i, position := range positions {
		group[i] = entries[position]
	}
	return eval.Tuple(group)
}
