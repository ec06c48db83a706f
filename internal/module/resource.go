package module

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tglint/internal/eval"
)

// anyResource is an instance of a resource or a data source whose schema is not known.
var anyResource = eval.OpenObject(map[string]eval.Value{"id": eval.Identifier, "arn": eval.Identifier}, eval.Provenance{})

// blockValue returns what a reference to a resource, a data source or a call is.
func (in *instance) blockValue(ev *eval.Evaluator, address string, d declaration) eval.Value {
	return in.once([2]string{"block", address}, func() eval.Value {
		return in.instancesOf(ev, address).collect(func(r repetition) eval.Value {
			if name, isCall := strings.CutPrefix(address, "module."); isCall {
				return r.callValue(name)
			}
			if strings.HasPrefix(address, remoteStatePrefix) {
				return r.stateValue(address)
			}
			if d.input == nil || !in.unit.canAffordInstances(ev) {
				return anyResource
			}
			budget := maxParts
			output := outlineOf(attributeIn(ev, r, d.input), &budget)
			return eval.OpenObject(map[string]eval.Value{"id": eval.Identifier, "output": output}, eval.Provenance{})
		})
	})
}

// partOfInput spares evaluating all of a terraform_data's input for its id, or for one key that is written out.
// It returns the number of steps that it has followed, which is 0 if it cannot.
func (in *instance) partOfInput(ev *eval.Evaluator, d declaration, steps hcl.Traversal) (eval.Value, int) {
	attribute, _ := eval.StepName(steps, 0)
	if d.input == nil || d.repeat != nil {
		return eval.Value{}, 0
	} else if attribute == "id" {
		return eval.Identifier, 1
	}
	object, isObject := d.input.Expr.(*hclsyntax.ObjectConsExpr)
	name, isNamed := eval.StepName(steps, 1)
	if attribute != "output" || !isObject || !isNamed || !in.unit.canAffordInstances(ev) {
		return eval.Value{}, 0
	}
	for _, item := range slices.Backward(object.Items) {
		key, isLiteral := eval.LiteralKey(item.KeyExpr)
		if !isLiteral {
			break
		}
		if key == name {
			return in.once([2]string{"input", strconv.Itoa(d.input.Range.Start.Byte) + d.input.Range.Filename + name}, func() eval.Value {
				budget := maxParts
				return outlineOf(evaluateIn(ev, in, item.ValueExpr), &budget)
			}), 2
		}
	}
	return eval.Value{}, 0
}

// maxParts bounds a walk over the parts of one value.
const maxParts = 4096

// outlineOf keeps the keys, lengths and types of a value, and forgets the rest.
func outlineOf(v eval.Value, budget *int) eval.Value {
	secrecy := v.Provenance().Flags & eval.Secret
	elements, isSequence := v.Elements()
	switch *budget--; {
	case v.IsIdentifier():
		return eval.Identifier.Flagged(secrecy)
	case *budget < 0 || !v.Raw.IsKnown() || v.Raw.IsNull() || v.Raw.Type().IsSetType():
		return eval.Unknown(eval.Provenance{Flags: secrecy})
	case isSequence:
		for i, element := range elements {
			elements[i] = outlineOf(element, budget)
		}
		return eval.Tuple(elements).Flagged(v.OwnProvenance().Flags)
	case v.Shape() == eval.Mapping:
		attributes := v.Attributes()
		for _, name := range v.Keys() {
			attributes[name] = outlineOf(attributes[name], budget)
		}
		return eval.Object(attributes).Flagged(v.OwnProvenance().Flags)
	case v.Raw.Type() == cty.String && !strings.ContainsAny(v.Raw.AsString(), "[{") && v.Raw.AsString() != "null":
		return eval.Identifier.Flagged(secrecy)
	}
	return eval.Of(cty.UnknownVal(v.Raw.Type())).Flagged(secrecy)
}
