package eval

import (
	"errors"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

var (
	anyValue = cty.DynamicPseudoType
	anyList  = cty.List(anyValue)

	errNotSequence = errors.New("it needs a list")
)

// quantifier is anytrue if settling is true, and alltrue if it is false.
func quantifier(settling bool) function.Function {
	return pure([]cty.Type{cty.List(cty.Bool)}, cty.Bool, func(args []cty.Value) (cty.Value, error) {
		settled := slices.ContainsFunc(args[0].AsValueSlice(), func(v cty.Value) bool { return (!v.IsNull() && v.True()) == settling })
		return cty.BoolVal(settled == settling), nil
	})
}

// Unlike cty's, Terraform's coalesce passes over empty strings.
var coalesceFunc = function.New(&function.Spec{
	VarParam: &function.Parameter{Type: anyValue, AllowUnknown: true, AllowDynamicType: true, AllowNull: true},
	Type:     stdlib.CoalesceFunc.ReturnTypeForValues,
	Impl: func(args []cty.Value, result cty.Type) (cty.Value, error) {
		for _, arg := range args {
			v, err := convert.Convert(arg, result)
			if err != nil || !v.IsNull() && !v.RawEquals(cty.StringVal("")) {
				return v, err
			}
		}
		return cty.NilVal, errors.New("every argument is null or empty")
	},
})

var distinctFunc = pure([]cty.Type{anyList}, anyValue, func(args []cty.Value) (cty.Value, error) {
	var kept []cty.Value
	buckets := map[int][]cty.Value{}
	for _, v := range args[0].AsValueSlice() {
		if hash := v.Hash(); !slices.ContainsFunc(buckets[hash], v.RawEquals) {
			buckets[hash], kept = append(buckets[hash], v), append(kept, v)
		}
	}
	return listOrEmpty(kept, args[0].Type()), nil
})

func listOrEmpty(elements []cty.Value, listType cty.Type) cty.Value {
	if len(elements) == 0 {
		return cty.ListValEmpty(listType.ElementType())
	}
	return cty.ListVal(elements)
}

var indexFunc = pure([]cty.Type{anyValue, anyValue}, cty.Number, func(args []cty.Value) (cty.Value, error) {
	if !args[0].Type().IsListType() && !args[0].Type().IsTupleType() {
		return cty.NilVal, errNotSequence
	}
	i := slices.IndexFunc(args[0].AsValueSlice(), func(v cty.Value) bool { return v.Equals(args[1]).True() })
	if i < 0 {
		return cty.NilVal, errors.New("the item is not in the list")
	}
	return cty.NumberIntVal(int64(i)), nil
})

var matchKeysFunc = pure([]cty.Type{anyList, anyList, anyList}, anyValue, func(args []cty.Value) (cty.Value, error) {
	common, _ := convert.UnifyUnsafe([]cty.Type{args[1].Type(), args[2].Type()})
	if common == cty.NilType || args[0].LengthInt() != args[1].LengthInt() {
		return cty.NilVal, errors.New("the keys must match the values in number and the search set in type")
	}
	keys, keysErr := convert.Convert(args[1], common)
	wanted, wantedErr := convert.Convert(args[2], cty.Set(common.ElementType()))
	if err := errors.Join(keysErr, wantedErr); err != nil {
		return cty.NilVal, err
	}
	var kept []cty.Value
	values := args[0].AsValueSlice()
	for i, key := range keys.AsValueSlice() {
		if wanted.AsValueSet().Has(key) {
			kept = append(kept, values[i])
		}
	}
	return listOrEmpty(kept, args[0].Type()), nil
})

var oneFunc = pure([]cty.Type{anyValue}, anyValue, func(args []cty.Value) (cty.Value, error) {
	switch {
	case ShapeOf(args[0].Type()) != Sequence:
		return cty.NilVal, errNotSequence
	case args[0].LengthInt() > 1:
		return cty.NilVal, errors.New("the list has more than one element")
	case args[0].LengthInt() == 0:
		return Null.Raw(), nil
	}
	return args[0].AsValueSlice()[0], nil
})

var sumFunc = pure([]cty.Type{anyValue}, cty.Number, func(args []cty.Value) (cty.Value, error) {
	if ShapeOf(args[0].Type()) != Sequence || args[0].LengthInt() == 0 {
		return cty.NilVal, errors.New("it needs a list that is not empty")
	}
	total := cty.Zero
	for _, element := range args[0].AsValueSlice() {
		number, err := convert.Convert(element, cty.Number)
		if err != nil || number.IsNull() {
			return cty.NilVal, errors.New("it needs a list of numbers")
		}
		total = total.Add(number)
	}
	return total, nil
})

var listsByName = cty.Map(cty.List(cty.String))

var transposeFunc = pure([]cty.Type{listsByName}, listsByName, func(args []cty.Value) (cty.Value, error) {
	keysByValue := map[string][]cty.Value{}
	for key, list := range args[0].Elements() {
		for _, value := range list.AsValueSlice() {
			keysByValue[value.AsString()] = append(keysByValue[value.AsString()], key)
		}
	}
	if len(keysByValue) == 0 {
		return cty.MapValEmpty(listsByName.ElementType()), nil
	}
	result := make(map[string]cty.Value, len(keysByValue))
	for value, keys := range keysByValue {
		result[value] = cty.ListVal(keys)
	}
	return cty.MapVal(result), nil
})
