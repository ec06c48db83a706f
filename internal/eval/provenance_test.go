package eval

import (
	"slices"
	"strings"
	"testing"
)

func TestFlowAndPartialValues(t *testing.T) {
	from := func(name string) Provenance { return From(&Origin{Text: name}) }
	scope := variables{"m": String("M").With(from("m")), "u": Unknown(from("u")), "secret": String("hunter2").Flagged(Secret)}
	for _, c := range []struct{ expr, shown, origins string }{
		{`try(jsondecode(m).x.value, null)`, `null`, "m"},
		{`try({ a = u, b = 1 }, {})`, `{"a":"(known after apply)","b":1}`, "u"},
		{`can(m.nope)`, `false`, "m"},
		{`false ? m : "d"`, `"d"`, ""},
		{`m == "M" ? "a" : "b"`, `"a"`, "m"},
		{`u ? [m] : []`, `"(known after apply)"`, "m u"},
		{`merge(u, { a = m, b = 1 }).b`, `1`, ""},
		{`merge(u, { a = m }).a`, `"M"`, "m"},
		{`merge({ a = 1 }, u).a`, `"(known after apply)"`, ""},
		{`concat([m], ["x"])[1]`, `"x"`, ""},
		{`[for v in u : m]`, `"(known after apply)"`, "m u"},
		{`{ for k, v in { a = m, b = 1 } : k => v }.b`, `1`, ""},
		{`lookup(u, "a", m)`, `"(known after apply)"`, "m u"},
		{`{ a = 1, b = nope }.a`, `1`, ""},
		{`{ a = "x-${secret}", b = 1 }`, `{"a":"(sensitive)","b":1}`, ""},
		{`{ (secret) = 1 }`, `"(sensitive)"`, ""},
		{`[for k, v in { (secret) = 1 } : k]`, `["(sensitive)"]`, ""},
		{`secret == "x" ? 1 : 2`, `2`, ""},
	} {
		expr, _ := parseExpression(c.expr)
		v, _ := evaluate(scope, expr)
		var origins []string
		for _, taint := range v.Provenance().Taints() {
			origins = append(origins, taint.Origin.Text)
		}
		if slices.Sort(origins); string(v.JSON()) != c.shown || strings.Join(origins, " ") != c.origins {
			t.Errorf("%s is %s from %v, want %s from [%s]", c.expr, v.JSON(), origins, c.shown, c.origins)
		}
	}
}
