package simulate

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tglint/internal/diag"
	"tglint/internal/eval"
)

// Successor returns what the change puts in the place of an output, or of a key within one, that it takes away.
// The name is "" if it puts nothing there. It reports false unless the base has the path.
func (r *Review) Successor(producer *Unit, path []string) (name string, isRemoved bool) {
	old := r.Before(producer)
	if old == nil || old.IsStack {
		return "", false
	}
	parent, key := path[:len(path)-1], path[len(path)-1]
	then, now := walk(r.before.After(old).Outputs, parent, 0).Value, walk(r.after.After(producer).Outputs, parent, 0).Value
	removed, wasThere := then.Attribute(key)
	if !wasThere {
		return "", false
	}
	added := keysOnlyIn(now, then)
	withSameValue := func(keys []string) []string {
		return slices.DeleteFunc(slices.Clone(keys), func(other string) bool {
			value, _ := now.Attribute(other)
			return eval.Compare(value, removed) != eval.Same
		})
	}
	if same := withSameValue(added); len(same) > 0 {
		return diag.RelatedFirst(key, same)[0], true
	}
	// The output may have been a second name for another. A flag or an empty list is equal to many by chance.
	if same := withSameValue(now.Keys()); len(same) == 1 && isDistinctive(removed) {
		return same[0], true
	}
	if len(added) == 1 && len(keysOnlyIn(then, now)) == 1 && hasLikeShape(now, added[0], removed) {
		return added[0], true
	}
	return diag.Nearest(key, added), true
}

func keysOnlyIn(a, b eval.Value) []string {
	return slices.DeleteFunc(slices.Clone(a.Keys()), func(key string) bool {
		_, isInBoth := b.Attribute(key)
		return isInBoth
	})
}

func isDistinctive(v eval.Value) bool {
	return !v.IsWhollyKnown() || v.Is(cty.String) && len(textsOf(v, 0)) > 0
}

func hasLikeShape(outputs eval.Value, name string, removed eval.Value) bool {
	added, _ := outputs.Attribute(name)
	return !added.Shape().IsKnown() || !removed.Shape().IsKnown() || added.Shape() == removed.Shape()
}
