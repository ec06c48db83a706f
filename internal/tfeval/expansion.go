package tfeval

import (
	"strconv"

	"github.com/zclconf/go-cty/cty"

	"tglint/internal/eval"
	"tglint/internal/tfconfig"
	"tglint/parser"
)

// expansion is the instances that count, for_each or enabled make of a block.
type expansion struct {
	// argument names which of the three the block has, or is "".
	argument string
	// value is that of the argument.
	value eval.Value
	// cause is what decides the instances.
	cause eval.Provenance
	// scopes holds one for each instance. If those are not known, one stands for all of them.
	scopes  []*scope
	isKnown bool
}

func (m *moduleInstance) expansion(block *parser.Block) expansion {
	return onceWithReads(m.evaluation, &m.expansions, block, expansion{}, func() expansion {
		all := m.scope().expand(tfconfig.Repetition(block))
		if m.reads.hasObject {
			m.repetitions = append(m.repetitions, blockIn{m, block})
		}
		return all
	})
}

func (s *scope) expand(a *parser.Attribute) expansion {
	if a == nil {
		return expansion{scopes: []*scope{s}, isKnown: true}
	}
	value := s.compute(a)
	all := expansion{argument: a.Name, value: value, cause: s.blame.ofExpansion(value.OwnProvenance())}
	refusal := whyRefused(a.Name, value)
	if refusal != "" {
		s.fail(Failure{Span: a.Expr.Range(), Message: refusal, Provenance: value.Provenance().Control()})
	}
	switch {
	case refusal != "" || s.isValidating:
	case a.Name == "count":
		all.scopes, all.isKnown = s.counted(a, value)
	case a.Name == "for_each":
		all.scopes, all.isKnown = s.forEach(a, value)
	default:
		var isEnabled bool
		if isEnabled, all.isKnown = value.AsBool(); isEnabled {
			all.scopes = []*scope{new(*s)}
		}
	}
	if !all.isKnown {
		all.cause = value.Provenance().Join(s.unreadOutputs())
		index := eval.Object(map[string]eval.Value{"index": eval.Of(cty.UnknownVal(cty.Number))})
		all.scopes = []*scope{s.with("count", index).with("each", anyEntry(value, cty.String))}
		all.scopes[0].mayNotExist = true
	}
	return all
}

// anyEntry stands for the key and the value of each entry of a collection that is not known.
func anyEntry(collection eval.Value, keyType cty.Type) eval.Value {
	valueType := cty.DynamicPseudoType
	if t := collection.Type(); t.IsCollectionType() {
		valueType = t.ElementType()
	}
	entry := cty.ObjectVal(map[string]cty.Value{"key": cty.UnknownVal(keyType), "value": cty.UnknownVal(valueType)})
	return eval.Of(entry).With(collection.Provenance()).Identified(collection.Identity())
}

// whyRefused says why Terraform does not take a value for count or for_each, or returns "".
func whyRefused(argument string, v eval.Value) string {
	t := v.Type()
	switch {
	case argument == "enabled":
	case v.IsNull():
		return argument + " must not be null"
	case argument == "count":
		text, isKnown := v.AsString()
		if n, err := strconv.Atoi(text); v.Shape().IsCollection() || t == cty.Bool || isKnown && (err != nil || n < 0) {
			return "count must be a whole number that is not negative, not " + v.Brief(40)
		}
	case v.OwnProvenance().Has(eval.Sensitive) && v.IsKnown():
		return "for_each must not be sensitive, since its keys become part of addresses"
	case t.IsPrimitiveType():
		return "for_each must be a map or a set of strings, not " + v.Describe()
	case t.IsListType() || t.IsTupleType() && t.Length() > 0:
		// An empty tuple may be one branch of a conditional whose other, unknown branch would have made it a set.
		return "for_each must be a map or a set of strings, not a list: use toset()"
	case t.IsSetType() && v.IsWhollyKnown() && v.Len() > 0:
		if t.ElementType() != cty.String || v.Raw().HasElement(cty.NullVal(cty.String)).True() {
			return "for_each takes a set only if all of its elements are strings"
		}
	}
	return ""
}

func (s *scope) counted(a *parser.Attribute, value eval.Value) ([]*scope, bool) {
	text, _ := value.AsString()
	count, err := strconv.Atoi(text)
	if err != nil || count < 0 || !s.mayRepeat(a, count) {
		return nil, false
	}
	scopes := make([]*scope, count)
	for i := range scopes {
		scopes[i] = s.instance(indexID(i), "count", countSymbol(i), reads{})
		scopes[i].key = tfconfig.InstanceKey{Kind: tfconfig.CountKey, Index: i}
	}
	return scopes, true
}

// countSymbol returns the value of `count` in one instance. Most blocks have only the first.
func countSymbol(index int) eval.Value {
	if index == 0 {
		return firstCountSymbol
	}
	return eval.Object(map[string]eval.Value{"index": eval.Of(cty.NumberIntVal(int64(index)))})
}

var firstCountSymbol = eval.Object(map[string]eval.Value{"index": eval.Of(cty.Zero)})

func (s *scope) forEach(a *parser.Attribute, collection eval.Value) ([]*scope, bool) {
	keys, values, isKnown := collection.Entries()
	if collection.Shape() == eval.Sequence {
		keys = values
	}
	if !isKnown || !s.mayRepeat(a, len(keys)) {
		return nil, false
	}
	scopes := make([]*scope, len(keys))
	for i, key := range keys {
		name, isNamed := key.AsString()
		if !isNamed {
			return nil, false
		}
		scopes[i] = s.instance(eval.IdentityOf(name), "each", eval.Object(map[string]eval.Value{"key": key, "value": values[i]}), s.reads)
		scopes[i].key = tfconfig.InstanceKey{Kind: tfconfig.ForEachKey, Name: name}
		scopes[i].hasSecretKey = s.hasSecretKey || key.Provenance().Has(eval.Secret)
	}
	return scopes, true
}

// join returns what a reference to the block gives: a tuple under count, an object under for_each, else the one instance or null.
func (all expansion) join(valueOf func(instance int) eval.Value) eval.Value {
	switch {
	case !all.isKnown && len(all.scopes) == 0:
		return unknown // The block refers to itself.
	case !all.isKnown:
		return eval.Unknown(all.cause).Identified(valueOf(0).Identity())
	case all.argument == "count":
		elements := make([]eval.Value, len(all.scopes))
		for i := range elements {
			elements[i] = valueOf(i)
		}
		return eval.Tuple(elements).With(all.cause.Control())
	case all.argument == "for_each":
		attributes := make(map[string]eval.Value, len(all.scopes))
		for i, s := range all.scopes {
			attributes[s.key.Name] = valueOf(i)
		}
		return eval.Object(attributes).With(all.cause)
	case len(all.scopes) == 0:
		return eval.Null.With(all.cause.Control())
	}
	return valueOf(0).With(all.cause.Control())
}

// mayHaveInstances is false if the block has none, and would have none in another environment either.
func (all expansion) mayHaveInstances() bool {
	return len(all.scopes) > 0 || all.cause.Has(eval.Changeable)
}
