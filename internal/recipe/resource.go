package recipe

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tglint/internal/eval"
	"tglint/parser"
)

// maxInstances bounds the instances of one block that are told apart.
const maxInstances = 256

// replacing are the arguments whose only purpose is to make a new resource.
var replacing = []string{"triggers", "triggers_replace", "keepers"}

func repetitionOf(b block) *parser.Attribute {
	return cmp.Or(b.Attribute("count"), b.Attribute("for_each"))
}

// resource returns a resource, a data source or a call that is not followed. An attribute gives back the argument of its name.
// One that the provider computes is taken to last as long as the resource: only its schema could say otherwise.
func (in *Instance) resource(b block, attribute string) Recipe {
	return in.once(addressOf(b)+attribute, func() Recipe {
		scopes, collect := in.instances(b)
		ingredients := []string{addressOf(b)}
		values := make([]eval.Value, len(scopes))
		for i, s := range scopes {
			arguments := map[string]eval.Value{}
			for _, a := range b.Attributes {
				name := a.Name
				if name == "input" && b.Type == "resource" && b.Labels[0] == "terraform_data" {
					name = "output"
				}
				if attribute == "" || name == attribute || a.Name == attribute || decidesComputed(b, a.Name) && b.Attribute(attribute) == nil {
					r := s.of(b, a)
					arguments[name], arguments[a.Name], ingredients = r.Value, r.Value, append(ingredients, name+r.Digest)
				}
			}
			values[i] = eval.OpenObject(arguments, eval.Provenance{})
		}
		slices.Sort(ingredients)
		return Of(collect(values), slices.Compact(ingredients)...)
	})
}

func decidesComputed(b block, argument string) bool {
	return slices.Contains(replacing, argument) || b.Type == "data" || b.Type == "resource" && strings.HasPrefix(b.Labels[0], "random_")
}

// instances returns the scope of each instance of a block, and the way to join their values.
func (in *Instance) instances(b block) ([]scope, func([]eval.Value) eval.Value) {
	a := repetitionOf(b)
	if a == nil {
		return []scope{in.scope()}, func(values []eval.Value) eval.Value { return values[0] }
	}
	repetition := in.scope().of(b, a)
	with := func(root string, fields map[string]eval.Value) scope {
		return scope{in, map[string]Recipe{root: Of(eval.Object(fields), repetition.Digest)}}
	}
	var scopes []scope
	if count, err := strconv.Atoi(repetition.Value.PartialString()); a.Name == "count" && err == nil && count <= maxInstances {
		for i := range count {
			scopes = append(scopes, with("count", map[string]eval.Value{"index": eval.Of(cty.NumberIntVal(int64(i)))}))
		}
		return scopes, eval.Tuple
	}
	keys := repetition.Value.Keys()
	if repetition.Value.Shape() == eval.Sequence {
		keys, _ = repetition.Value.AsStrings()
	}
	isKnown := repetition.IsKnown() || repetition.Value.Raw.IsKnown() && repetition.Value.Shape() == eval.Mapping
	if a.Name == "count" || !isKnown || len(keys) > maxInstances {
		return []scope{{in, map[string]Recipe{"each": unknown(repetition.Digest)}}}, func([]eval.Value) eval.Value { return unknown().Value }
	}
	for _, key := range keys {
		value, isMap := repetition.Value.Attribute(key)
		if !isMap {
			value = eval.String(key)
		}
		scopes = append(scopes, with("each", map[string]eval.Value{"key": eval.String(key), "value": value}))
	}
	return scopes, func(values []eval.Value) eval.Value {
		byKey := map[string]eval.Value{}
		for i, key := range keys {
			byKey[key] = values[i]
		}
		return eval.Object(byKey)
	}
}

// MayHaveResources is false only if all of the code was read, and it makes no instance of any resource.
func (in *Instance) MayHaveResources() bool {
	return in.isPartial || slices.ContainsFunc(in.blocks, func(b block) bool {
		if b.Type != "resource" && b.Type != "module" {
			return false
		}
		if scopes, _ := in.instances(b); len(scopes) == 0 && !in.scope().of(b, repetitionOf(b)).Value.Provenance().Has(eval.Changeable) {
			return false
		}
		if b.Type == "resource" {
			return true
		}
		child := in.enter(b)
		return child == nil || child.MayHaveResources()
	})
}

// AlwaysHasResources reports whether the module has a resource that neither count nor for_each can switch off.
func (c *Code) AlwaysHasResources() bool {
	return slices.ContainsFunc(c.blocks, func(b block) bool { return b.Type == "resource" && repetitionOf(b) == nil })
}
