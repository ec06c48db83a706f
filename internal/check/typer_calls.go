package check

import (
	"math"
	"regexp"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/model"
)

// ownArities holds the least and the most arguments of the functions for which eval has no signature.
var ownArities = map[string][2]int{
	"can": {1, 1}, "try": {1, math.MaxInt}, "concat": {1, math.MaxInt}, "contains": {2, 2}, "length": {1, 1},
	"lookup": {2, 3}, "nonsensitive": {1, 1}, "sensitive": {1, 1},
}

func (t *typer) call(e *hclsyntax.FunctionCallExpr) *shape {
	if functions := eval.PureFunctions(); !slices.Contains(functions, e.Name) {
		suggestion := diag.Suggest(e.Name, functions)
		if suggestion == "" {
			suggestion = "; a check has Terraform's functions, less those that read a file, the clock or chance"
		}
		return t.fail(e.NameRange, "unknown function %q%s", e.Name, suggestion)
	}
	args := t.each(e.Args...)
	if e.ExpandFinal {
		last := len(args) - 1
		args[last] = t.element(args[last], e.Args[last].Range())
		if e.Name == "concat" || e.Name == "merge" {
			return t.resultOf(e, args)
		}
		return t.lose(args...)
	}
	if t.checkArguments(e, args); t.mistake != nil {
		return anyShape
	}
	return t.resultOf(e, args)
}

func (t *typer) checkArguments(e *hclsyntax.FunctionCallExpr, args []*shape) {
	params, rest, hasSignature := eval.Signature(e.Name)
	arity, hasArity := ownArities[e.Name]
	if !hasArity {
		arity = [2]int{len(params), len(params)}
		if !hasSignature || rest != nil {
			arity[1] = math.MaxInt
		}
	}
	if len(args) < arity[0] || len(args) > arity[1] {
		t.fail(e.Range(), "%s takes %s, not %d", e.Name, describeArity(arity[0], arity[1], len(args)), len(args))
		return
	}
	for i, arg := range args {
		want := cty.DynamicPseudoType
		if i < len(params) {
			want = params[i].Type
		} else if rest != nil {
			want = rest.Type
		}
		if !fits(arg, want) {
			t.fail(e.Args[i].Range(), "argument %d of %s must be a %s, not %s%s", i+1, e.Name, want.FriendlyNameForConstraint(), arg.Kind, attributesHint(arg))
		}
	}
	t.checkPattern(e)
}

func describeArity(least, most, given int) string {
	switch {
	case least == most:
		return diag.Count(least, "argument")
	case given < least:
		return "at least " + diag.Count(least, "argument")
	}
	return "at most " + diag.Count(most, "argument")
}

// checkPattern finds a regular expression that does not compile, which can(regex(...)) would take for no match.
func (t *typer) checkPattern(e *hclsyntax.FunctionCallExpr) {
	if e.Name != "regex" && e.Name != "regexall" {
		return
	}
	if pattern, isLiteral := eval.LiteralKey(e.Args[0]); isLiteral {
		if _, err := regexp.Compile(pattern); err != nil {
			t.fail(e.Args[0].Range(), "%v", err)
		}
	}
}

// resultOf follows the entries of the model through the functions that only pick or rearrange them.
func (t *typer) resultOf(e *hclsyntax.FunctionCallExpr, args []*shape) *shape {
	first := func() *shape { return t.element(args[0], e.Args[0].Range()) }
	switch e.Name {
	case "can", "alltrue", "anytrue", "startswith", "endswith", "strcontains":
		return boolShape
	case "length":
		if args[0].Kind == model.Object {
			t.lose(args[0])
		}
		return numberShape
	case "contains":
		t.checkContains(e, args[0], args[1])
		return boolShape
	case "try", "coalesce", "coalescelist", "concat", "sensitive", "nonsensitive":
		return t.choiceOf(e, args)
	case "merge":
		if merged := t.either(args...); merged.Kind == model.Map {
			return merged
		}
	case "one", "element":
		return first()
	case "reverse", "slice", "values":
		return listOf(first())
	case "distinct", "tolist", "toset":
		t.lose(args[0]) // These compare whole entries.
		return listOf(first())
	case "flatten":
		element := first()
		for element.Kind == model.List {
			element = element.Element
		}
		return listOf(element)
	case "lookup":
		return t.choiceOf(e, append([]*shape{t.index(args[0], e.Args[1])}, args[2:]...))
	case "keys", "split":
		t.lose(args...)
		return listOf(stringShape)
	case "basename", "dirname", "format", "join", "jsonencode", "lower", "replace", "substr", "trimprefix", "trimsuffix", "upper":
		t.lose(args...)
		return stringShape
	}
	return t.lose(args...)
}

// choiceOf keeps the shape of an object of the model beside a default such as { ref = "" }.
func (t *typer) choiceOf(e *hclsyntax.FunctionCallExpr, args []*shape) *shape {
	if args[0].Kind == model.Object && e.Name == "try" && len(args) == 2 && args[1].Kind == model.Map {
		t.lose(args[1])
		return args[0]
	}
	return t.either(args...)
}

func (t *typer) checkContains(e *hclsyntax.FunctionCallExpr, list, wanted *shape) {
	switch {
	case list.Kind == model.String:
		t.fail(e.Args[0].Range(), "contains needs a list, not a string; did you mean \"strcontains\"?")
	case list.Kind != model.List && list.Kind != model.Any:
		t.fail(e.Args[0].Range(), "contains needs a list, not %s; did you mean keys(...)?", list.Kind)
	case list.Kind == model.List && !mayBeEqual(list.Element.Kind, wanted.Kind):
		t.fail(e.Range(), "each entry of this list is %s, which never equals %s%s", list.Element.Kind, wanted.Kind, attributesHint(list.Element, wanted))
	}
	t.lose(list, wanted)
}
