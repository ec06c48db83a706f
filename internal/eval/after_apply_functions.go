package eval

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

var (
	// needsAllParts holds the functions whose whole result is unknown if any part of an argument is.
	needsAllParts = setOf("compact", "distinct", "format", "join", "jsonencode", "setintersection", "setsubtract", "sum", "transpose", "yamlencode")
	// keepsAllParts holds the functions whose result has an unknown part for each one of their arguments.
	keepsAllParts = setOf("chunklist", "formatlist", "setproduct", "setunion", "sort", "toset")
	// refinesResult holds the functions that may tell a prefix, a length or a type of an unknown result.
	refinesResult = setOf("element", "format", "formatlist", "jsonencode", "lookup", "merge", "setunion", "slice", "sort", "zipmap")
	// takesUnknown holds the functions that may have a known result for an unknown argument, or that only pass it on.
	takesUnknown = setOf("ephemeralasnull", "issensitive", "nonsensitive", "sensitive", "setproduct", "startswith", "strcontains", "type")
)

func plannedCall(e *hclsyntax.FunctionCallExpr, v Value, args []Value) Value {
	if e.ExpandFinal {
		last := args[len(args)-1]
		expanded, isKnown := last.Elements()
		if !isKnown {
			return v.awaitingAny(true, last)
		}
		args = slices.Concat(args[:len(args)-1], expanded)
	}
	switch {
	case len(args) == 0 || strings.Contains(e.Name, "::"):
		return v
	case e.Name == "try":
		return plannedTry(v)
	case e.Name == "can" && v.Raw().RawEquals(cty.True):
		return v.awaitingParts(true, args[0])
	case e.Name == "can":
		return v
	case e.Name == "length":
		return plannedLength(v, args[0])
	case keepsAllParts[e.Name] && v.IsKnown():
		return v.holding(args...)
	case v.IsKnown() || v.IsAfterApply() || takesUnknown[e.Name]:
		return v
	}
	deciding := decidingArguments(e.Name, args)
	isExact := !refinesResult[e.Name] && !slices.ContainsFunc(deciding, func(arg Value) bool {
		return arg.IsAfterApply() && (!arg.isExactlyAfterApply() || hasFixedLength(arg))
	})
	return v.awaitingParts(isExact, deciding...)
}

// decidingArguments returns the arguments of which any unknown part makes a function's whole result unknown.
func decidingArguments(function string, args []Value) []Value {
	first := args[0]
	elements, _ := first.Elements()
	switch {
	case needsAllParts[function]:
		return args
	case function == "zipmap" && !first.IsWhollyKnown(), function == "tolist" && first.IsSet():
		return args[:1]
	case function == "keys" && (hasFixedLength(first) || !first.isExactlyAfterApply()):
		return nil
	case function == "lookup":
		args = args[:min(2, len(args))]
	case function == "coalesce":
		args = firstUnless(args, func(arg Value) bool { return !isNotBlank(arg) })
	case function == "coalescelist":
		args = firstUnless(args, func(arg Value) bool { return arg.IsKnown() && !hasElements(arg) })
	case function == "alltrue" && first.IsKnown():
		args = firstUnless(elements, func(element Value) bool { return element.Raw().RawEquals(cty.True) })
	case function == "anytrue" && first.IsKnown():
		if !slices.ContainsFunc(elements, func(element Value) bool { return !element.IsAfterApply() && !element.Raw().RawEquals(cty.False) }) {
			args = elements
		}
	case function == "flatten" && first.IsKnown():
		args = unknownListsIn(first)
	}
	return slices.DeleteFunc(slices.Clone(args), func(arg Value) bool { return !arg.IsAfterApply() })
}

// firstUnless returns the first value that is not passed over, if there is one.
func firstUnless(values []Value, isPassedOver func(Value) bool) []Value {
	for i, v := range values {
		if !isPassedOver(v) {
			return values[i : i+1]
		}
	}
	return nil
}

func unknownListsIn(v Value) (lists []Value) {
	if !v.IsKnown() && v.Shape() == Sequence {
		return []Value{v}
	}
	elements, _ := v.Elements()
	for _, element := range elements {
		if element.Provenance().Has(FromApply) {
			lists = append(lists, unknownListsIn(element)...)
		}
	}
	return lists
}

// plannedTry drops all that is known of a result with an unknown part, since the expression may yet fail on that.
func plannedTry(v Value) Value {
	origins := v.Awaits()
	if len(origins) == 0 {
		return v
	}
	return Unknown(v.Provenance()).Flagged(FromApply).marked(afterApply{origins: origins, isExact: true, mayBeNull: true, coversParts: true})
}

func plannedLength(v, of Value) Value {
	switch {
	case v.IsKnown():
		return v
	case of.IsKnown():
		// The unknown elements of a set may turn out equal.
		return v.awaitingParts(surveyAll(of).coversParts, of)
	case !of.isExactlyAfterApply() || hasFixedLength(of):
		return v
	}
	v = v.withRaw(cty.UnknownVal(cty.Number).Refine().NotNull().NumberRangeLowerBound(cty.Zero, true).NewValue())
	isUnbounded := true
	switch t := of.Type(); {
	case t == cty.String:
		isUnbounded = of.Raw().Range().StringPrefix() == ""
	case t.IsCollectionType():
		v = v.withRaw(of.Raw().Length())
	}
	if v.IsKnown() {
		return v
	}
	return v.awaitingAny(isUnbounded, of)
}
