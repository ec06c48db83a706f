package check

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/eval"
)

// The calls that Compile puts into a condition. No user can write a name with a dot.
const (
	allTrue     = "check.alltrue"
	anyTrue     = "check.anytrue"
	readsIfTrue = "check.reads_if_true"
	readsNone   = "check.reads_none"
)

// narrowReads makes a condition's result depend only on the entries that settle it, so that a finding
// points at the dependency that leaves prod, and not at the nine that stay.
func narrowReads(condition hclsyntax.Expression) {
	isQuantified := map[hclsyntax.Node]bool{}
	_ = hclsyntax.VisitAll(condition, func(node hclsyntax.Node) hcl.Diagnostics {
		switch e := node.(type) {
		case *hclsyntax.FunctionCallExpr:
			if (e.Name == "alltrue" || e.Name == "anytrue") && !e.ExpandFinal {
				e.Name, isQuantified[e.Args[0]] = Prefix+e.Name, true
			}
		case *hclsyntax.ForExpr:
			if e.CondExpr != nil && isQuantified[e] {
				e.CondExpr = callOf(readsNone, e.CondExpr.Range(), e.CondExpr)
			} else if e.CondExpr != nil {
				e.CondExpr = callOf(readsIfTrue, e.CondExpr.Range(), e.CondExpr)
			}
		}
		return nil
	})
}

func callOf(name string, at hcl.Range, args ...hclsyntax.Expression) hclsyntax.Expression {
	return &hclsyntax.FunctionCallExpr{Name: name, Args: args, NameRange: at, OpenParenRange: at, CloseParenRange: at}
}

// scope gives a check its variables.
type scope struct {
	check *Check
	// unit holds the parts of the unit by their names.
	unit map[string]eval.Value
	// units is nil while the keys of an index are worked out. The unit then stands for a loop's own variable.
	units *unitList
}

// Variable implements eval.Scope. Compile has refused all other names.
func (s *scope) Variable(_ *eval.Evaluator, reference hcl.Traversal) (eval.Value, int) {
	if s.units != nil && reference.RootName() == "units" {
		return s.units.all(), 1
	}
	name, _ := eval.StepName(reference, 1)
	if part, isThere := s.unit[name]; isThere {
		return part, 2
	}
	return eval.Object(s.unit), 1
}

// Call implements eval.Scope.
func (s *scope) Call(ev *eval.Evaluator, call eval.Call) (eval.Value, bool) {
	switch call.Name {
	case allTrue:
		return quantify(ev, call, "alltrue", false), true
	case anyTrue:
		return quantify(ev, call, "anytrue", true), true
	case readsIfTrue, readsNone:
		v := call.Args[0]
		if isTrue, isKnown := v.AsBool(); isKnown && (!isTrue || call.Name == readsNone) {
			return eval.Of(v.Raw()).Flagged(v.Provenance().Flags), true
		}
		return v, true
	}
	if f := s.check.filters[call.Name]; f != nil {
		return s.units.matching(f, call.Args), true
	}
	return eval.Value{}, false
}

// quantify is alltrue or anytrue. An entry that settles the result does so even beside an unknown one.
func quantify(ev *eval.Evaluator, call eval.Call, function string, settling bool) eval.Value {
	entries, isPlain := call.Args[0].Elements()
	var settled []eval.Value
	for _, entry := range entries {
		value, isKnown := entry.AsBool()
		if isPlain = isPlain && isKnown; isKnown && value == settling {
			settled = append(settled, entry)
		}
	}
	switch {
	case len(settled) > 0:
		return eval.Bool(settling).With(eval.ProvenanceOf(settled...))
	case isPlain:
		return eval.Bool(!settling).With(call.Provenance())
	}
	call.Name = function
	return ev.Apply(call)
}

// evaluate gives an expression a budget of its own, so that no check's result depends on another's.
func (s *scope) evaluate(shared *eval.Shared, expr hclsyntax.Expression) (v eval.Value, problems []eval.Problem, steps int) {
	ev := eval.New(shared)
	v, problems = s.evaluateWith(ev, expr)
	return v, problems, ev.Cost()
}

func (s *scope) evaluateWith(ev *eval.Evaluator, expr hclsyntax.Expression) (v eval.Value, problems []eval.Problem) {
	ev.IsTerraform = true
	problems = ev.Collect(func() { v = ev.In(eval.Context{Scope: s}, expr) })
	return v, problems
}
