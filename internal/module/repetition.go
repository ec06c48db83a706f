package module

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"tglint/internal/eval"
	"tglint/internal/limit"
	"tglint/parser"
)

// maxInstances bounds the instances of one block that are told apart.
const maxInstances = 256

// declaration is what is kept of a resource, a data source or a call.
type declaration struct {
	// repeat is count, for_each or lifecycle's enabled, or nil.
	repeat *parser.Attribute
	// input is that of a terraform_data.
	input *parser.Attribute
}

func declarationOf(block *parser.Block) declaration {
	d := declaration{repeat: cmp.Or(block.Attribute("count"), block.Attribute("for_each"))}
	if lifecycle := block.Block("lifecycle"); lifecycle != nil && d.repeat == nil {
		d.repeat = lifecycle.Attribute("enabled")
	}
	if strings.HasPrefix(addressOf(block), "terraform_data.") {
		d.input = block.Attribute("input")
	}
	return d
}

// declaration finds a block by its address, with what override files make of it.
func (in *instance) declaration(address string) (merged declaration, isDeclared bool) {
	for _, f := range in.files {
		if d, ok := f.declared[address]; ok {
			merged, isDeclared = declaration{cmp.Or(d.repeat, merged.repeat), cmp.Or(d.input, merged.input)}, true
		}
	}
	return merged, isDeclared
}

// instances are those that count, for_each or enabled make of a block.
type instances struct {
	module *instance
	// argument names which of the three the block has, and value is its value.
	argument string
	value    eval.Value
	// count is -1 if it is not known.
	count int
}

func (in *instance) instancesOf(ev *eval.Evaluator, address string) instances {
	d, _ := in.declaration(address)
	if d.repeat == nil {
		return instances{module: in, count: 1}
	}
	v := in.once([2]string{d.repeat.Name, address}, func() eval.Value { return in.attribute(ev, d.repeat) })
	return instances{in, d.repeat.Name, v, countInstances(d.repeat.Name, v)}
}

func countInstances(argument string, v eval.Value) int {
	switch argument {
	case "count":
		if count, err := strconv.Atoi(v.PartialString()); err == nil && count >= 0 {
			return count
		}
	case "for_each":
		if v.Raw.IsKnown() && v.Shape().IsCollection() && v.Raw.Length().IsKnown() {
			return v.Raw.LengthInt()
		}
	default:
		if isEnabled, known := v.AsBool(); isEnabled {
			return 1
		} else if known {
			return 0
		}
	}
	return -1
}

func (all instances) areNone() bool { return all.count == 0 }

func (all instances) areRepeated() bool { return all.argument == "count" || all.argument == "for_each" }

// list returns the scope of each instance, or false if they cannot be told apart.
func (all instances) list() ([]repetition, bool) {
	if all.count < 0 || all.count > maxInstances {
		return nil, false
	}
	list := make([]repetition, all.count)
	names := all.value.Keys()
	elements, _ := all.value.Elements()
	for i := range list {
		r := repetition{instance: all.module}
		switch {
		case all.argument == "count":
			r.key, r.root = strconv.Itoa(i), "count"
			r.fields = eval.Object(map[string]eval.Value{"index": eval.Of(cty.NumberIntVal(int64(i)))})
		case all.argument != "for_each":
		case all.value.Shape() == eval.Mapping:
			value, _ := all.value.Attribute(names[i])
			r = all.each(names[i], value)
		default:
			key, isKnown := elements[i].AsString()
			if !isKnown {
				return nil, false
			}
			r = all.each(key, elements[i])
		}
		list[i] = r
	}
	return list, true
}

func (all instances) each(key string, value eval.Value) repetition {
	fields := map[string]eval.Value{"key": eval.String(key).Flagged(all.value.Provenance().Flags), "value": value}
	return repetition{all.module, key, "each", eval.Object(fields)}
}

// collect returns what a reference to the block is: a tuple under count, an object under for_each, else the one instance or null.
func (all instances) collect(valueOf func(repetition) eval.Value) eval.Value {
	flags := all.value.Provenance().Flags
	list, areKnown := all.list()
	switch {
	case !areKnown:
		return eval.Unknown(eval.Provenance{})
	case all.argument == "count":
		elements := make([]eval.Value, len(list))
		for i, r := range list {
			elements[i] = valueOf(r)
		}
		return eval.Tuple(elements).Flagged(flags)
	case all.argument == "for_each":
		attributes := make(map[string]eval.Value, len(list))
		for _, r := range list {
			attributes[r.key] = valueOf(r)
		}
		return eval.Object(attributes).Flagged(flags)
	case all.areNone():
		return eval.Null.Flagged(flags)
	}
	return valueOf(list[0]).Flagged(flags)
}

// repetition is the scope within one instance of a block.
type repetition struct {
	*instance
	key string
	// root is "count" or "each", and fields its value. It is "" for a block that is not repeated.
	root   string
	fields eval.Value
}

// Variable implements eval.Scope.
func (r repetition) Variable(ev *eval.Evaluator, reference hcl.Traversal) (eval.Value, int) {
	if reference.RootName() == r.root {
		return r.fields, 1
	}
	return r.instance.Variable(ev, reference)
}

// instanceKey names one instance of a block.
type instanceKey struct{ address, key string }

// canAffordInstances keeps work that grows with the instances from using up the unit's steps.
func (u *unit) canAffordInstances(ev *eval.Evaluator) bool {
	return ev.Spent()-u.prepaid < limit.Steps/8
}
