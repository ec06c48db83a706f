package tfeval

import (
	"tglint/internal/eval"
	"tglint/internal/tfconfig"
)

// Assignment returns the variable file or the setting that gives a variable its value, if one outranks the inputs.
func (p *Plan) Assignment(name string) (Assignment, bool) {
	if p == nil || p.root == nil {
		return Assignment{}, false
	}
	return p.root.given.override(name)
}

// fromText is Variable.FromText, and keeps the trace of the value.
func fromText(ev *eval.Evaluator, declared *tfconfig.Variable, given eval.Value) eval.Value {
	v, _ := declared.FromText(ev, given)
	return v.TracedAs(given)
}
