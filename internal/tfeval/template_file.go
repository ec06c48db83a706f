package tfeval

import (
	"cmp"

	"tglint/internal/eval"
	"tglint/parser"
)

// checkTemplateFile records a name that the template of a template_file data source reads, and that its vars lack.
func (r *resourceScope) checkTemplateFile() {
	template, _ := r.Arguments.Attribute("template")
	vars, _ := r.Arguments.Attribute("vars")
	text, isKnown := template.AsString()
	a := r.Block.Attribute("vars")
	if !isKnown || a == nil || !vars.IsKnown() || vars.Shape() != eval.Mapping || !r.ev.SpendOnData(len(text)/4, a.Range) {
		return
	}
	expr, err := parser.ParseTemplate(cmp.Or(template.File(), a.Range.Filename), []byte(text))
	if err != nil {
		return
	}
	// The provider turns each value into a string and has functions of its own, so only the names are judged.
	names := map[string]eval.Value{}
	for _, name := range vars.Keys() {
		names[name] = unknown
	}
	anyFunction := func(eval.Call) (eval.Value, bool) { return unknown, true }
	r.addProblems(r.collect(func() {
		r.DataFiles.Render(r.ev, eval.Call{NameSpan: a.NameRange}, expr, eval.Object(names).With(vars.OwnProvenance()), anyFunction)
	}), a.Range)
}
