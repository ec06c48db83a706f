package eval

import "testing"

func TestWhatIsSharedIsToldApart(t *testing.T) {
	shared := &Shared{}
	for range 2 {
		for _, text := range []string{
			`{ a = "b" }`, `{ b = "a" }`, `{ a = 1 }`, `{ a = "1" }`, `{ a = 1.5 }`, `{ a = true }`, `{ a = false }`, `{ a = null }`,
			`{ a = [[], 1] }`, `{ a = [[1]] }`, `{ a = {} }`, `{ a = [] }`, `{ a = 1, a = 2 }`, `{ (k) = 1 }`, `{ k = 1 }`, `{ ([]) = 1 }`,
			`trimprefix("ab", "a")`, `trimprefix("a", "ba")`, `trimsuffix("ab", "a")`, `regex("a", "b")`, `upper("é")`, `dirname("a/b")`,
		} {
			expr, _ := parseExpression(text)
			outcome := func(ev *Evaluator) (v Value, problems int) {
				problems = len(ev.Collect(func() { v = ev.In(Context{Scope: variables{"k": String("key")}}, expr) }))
				return v, problems
			}
			late, alone := New(shared), New(&Shared{})
			got, gotProblems := outcome(late)
			want, wantProblems := outcome(alone)
			if !got.Raw().RawEquals(want.Raw()) || gotProblems != wantProblems || late.Work() != alone.Work() {
				t.Errorf("%s is %s at a cost of %v, but alone %s at %v", text, got.JSON(), late.Work(), want.JSON(), alone.Work())
			}
		}
	}
}
