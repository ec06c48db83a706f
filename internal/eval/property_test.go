package eval

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"tglint/parser"
)

// variables is a scope of plain values.
type variables map[string]Value

func (v variables) Variable(ev *Evaluator, reference hcl.Traversal) (Value, int) {
	if value, ok := v[reference.RootName()]; ok {
		return value, 1
	}
	return ev.Fail(reference.SourceRange(), Provenance{}, "no such variable"), len(reference)
}

func (variables) Call(*Evaluator, Call) (Value, bool) { return Value{}, false }

func parseExpression(text string) (hclsyntax.Expression, bool) {
	body, err := parser.Parse("test.hcl", []byte("a = "+text+"\n"))
	if err != nil || len(body.Attributes) != 1 {
		return nil, false
	}
	return body.Attributes[0].Expr, true
}

func evaluate(scope variables, expr hclsyntax.Expression) (v Value, problems []Problem) {
	ev := New(&Shared{})
	problems = ev.Collect(func() { v = ev.Bounded(ev.In(Context{Scope: scope}, expr), expr.Range()) })
	return v, problems
}

var plainValues = map[string]cty.Value{
	"s": cty.StringVal("a"), "n": cty.NumberIntVal(1), "b": cty.True,
	"l": cty.ListVal([]cty.Value{cty.StringVal("b"), cty.StringVal("a")}),
	"m": cty.MapVal(map[string]cty.Value{"a": cty.NumberIntVal(2)}),
	"o": cty.ObjectVal(map[string]cty.Value{"a": cty.StringVal("1"), "b": cty.TupleVal([]cty.Value{cty.False, cty.NumberIntVal(0)})}),
}

var plain = &hcl.EvalContext{Variables: plainValues, Functions: map[string]function.Function{
	"try": tryfunc.TryFunc, "can": tryfunc.CanFunc, "merge": stdlib.MergeFunc, "concat": stdlib.ConcatFunc, "contains": stdlib.ContainsFunc,
	"upper": stdlib.UpperFunc, "join": stdlib.JoinFunc, "keys": stdlib.KeysFunc, "flatten": stdlib.FlattenFunc, "jsonencode": stdlib.JSONEncodeFunc,
	"toset": library["toset"], "tolist": library["tolist"],
}}

// marked gives each variable an origin of its own, so that the code which carries provenances is what is tested.
func marked() variables {
	scope := variables{}
	for name, raw := range plainValues {
		scope[name] = Of(raw).With(From(&Origin{Text: name}))
	}
	return scope
}

var (
	leaves = strings.Fields(`s n b l m o 0 1 2.5 true false null "a" "b" "1" "true" "" [] {} o.a o.b m.a l[0] o.nope`)
	forms  = []string{
		`[_, _]`, `{ a = _, b = _ }`, `{ (_) = _ }`, `(_ ? _ : _)`, `(b ? _ : _)`, `(!b ? _ : _)`, `(_ == _)`, `(_ + _)`, `(_ < _)`, `(_ && _)`, `(_ || _)`,
		`(!_)`, `(-_)`, `"x${_}"`, `"${_}"`, `"%{if _}${_}%{endif}"`, `"%{for s in _}${s}%{endfor}"`, `(_)[_]`, `(_).a`, `(_)[*]`, `(_)[*].a`,
		`[for s in _ : _]`, `[for n, s in _ : [n, s] if _]`, `{ for n, s in _ : n => _ }`, `{ for s in _ : _ => s... }`,
		`try(_, _)`, `try(_, _, _)`, `can(_)`, `merge(_, _)`, `merge(m, _)`, `concat(_, _)`, `concat(l, _)`, `contains(_, _)`,
		`upper(_)`, `join(",", _)`, `keys(_)`, `flatten(_)`, `jsonencode(_)`, `toset(_)`, `tolist(_)`,
	}
)

func randomExpression(random *rand.Rand, depth int) string {
	if depth == 0 || random.IntN(4) == 0 {
		return leaves[random.IntN(len(leaves))]
	}
	parts := strings.Split(forms[random.IntN(len(forms))], "_")
	text := parts[0]
	for _, part := range parts[1:] {
		text += randomExpression(random, depth-1) + part
	}
	return text
}

// plainValue is what hcl gives, if it gives a known value. It panics on a few odd operands.
func plainValue(expr hclsyntax.Expression) (v cty.Value, ok bool) {
	defer func() { ok = recover() == nil && ok }()
	v, diags := expr.Value(plain)
	return v, !diags.HasErrors() && v.IsWhollyKnown()
}

// missedFailures are the generated expressions that hcl rejects and that still get a value. Mending one fails the test
// until it is taken from the list.
var missedFailures = []string{
	// hcl knows the type of an operand that failed and is then dropped, and objects to that type.
	`((o).a && ((0 && o.nope) == { a = m, b = m.a }))`,
	`(b ? [o.b, [l, "1"]] : [(1 || o), keys(n)])`,
	`(b || "%{if "%{if "true"}${"true"}%{endif}"}${l}%{endif}")`,
	`(toset("x${0}") && ((m.a < b) == (2.5)[*]))`,
	`("1" || "x${{ ("a") = b }}")`,
	`("${(m)[s]}" + (b ? n : ([] ? m : m)))`,
	// A null that is typed as a list is no map.
	`merge(m, tolist("${null}"))`,
}

func TestKnownValuesEqualPlainHCL(t *testing.T) {
	compared, rejected, mistakes := 0, 0, 0
	for seed := uint64(0); seed < 60_000 && mistakes < 10; seed++ {
		text := randomExpression(rand.New(rand.NewPCG(seed, 0)), 3)
		expr, ok := parseExpression(text)
		if !ok {
			t.Fatalf("the generator wrote %s, which does not parse", text)
		}
		got, problems := evaluate(marked(), expr)
		want, valid := plainValue(expr)
		if valid {
			compared++
		} else {
			rejected++
		}
		switch isKnown := got.IsWhollyKnown() && len(problems) == 0; {
		case valid && (!isKnown || !got.Raw().RawEquals(want)):
			mistakes++
			t.Errorf("seed %d: %s\n got %#v %v\nwant %#v", seed, text, got.Raw(), problems, want)
		case !valid && isKnown != slices.Contains(missedFailures, text):
			mistakes++
			t.Errorf("seed %d: hcl rejects %s\n got %#v %v; in missedFailures: %t", seed, text, got.Raw(), problems, !isKnown)
		}
	}
	if compared < 20_000 || rejected < 20_000 {
		t.Errorf("hcl accepted %d expressions and rejected %d, which is too few", compared, rejected)
	}
}

// What is known although a variable is not must hold for the variable's real value.
func TestUnknownsNeverMakeAFailure(t *testing.T) {
	mistakes := 0
	for seed := uint64(0); seed < 30_000 && mistakes < 10; seed++ {
		random := rand.New(rand.NewPCG(seed, 1))
		text := randomExpression(random, 3)
		expr, _ := parseExpression(text)
		scope, hidden := marked(), string("snblmo"[random.IntN(6)])
		scope[hidden] = Unknown(Provenance{})
		_, problems := evaluate(scope, expr)
		if _, valid := plainValue(expr); valid && len(problems) > 0 && problems[0].Fails() {
			mistakes++
			t.Errorf("seed %d: %s is said to fail while %s is unknown: %s", seed, text, hidden, problems[0].Message)
		}
	}
}

func FuzzEvaluate(f *testing.F) {
	for seed := range uint64(40) {
		f.Add(randomExpression(rand.New(rand.NewPCG(seed, 2)), 3))
	}
	for _, name := range PureFunctions() {
		f.Add(fmt.Sprintf(`[%[1]s(s), %[1]s(l, n), %[1]s(o, "a", u), %[1]s("%%5d", 1e3)]`, name))
	}
	f.Fuzz(func(t *testing.T, text string) {
		expr, ok := parseExpression(text)
		if !ok {
			return
		}
		scope := marked()
		scope["u"] = Unknown(Provenance{Flags: Secret})
		v, problems := evaluate(scope, expr)
		if shown := v.JSON(); !json.Valid(shown) {
			t.Fatalf("%s is shown as %s", text, shown)
		}
		for _, p := range problems {
			if strings.Contains(p.Message, "goroutine ") {
				t.Fatalf("a stack trace is in %q", p.Message)
			}
		}
	})
}
