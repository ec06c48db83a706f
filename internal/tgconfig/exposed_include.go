package tgconfig

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/parser"
)

// exposedInclude resolves include.NAME.FIELD, or include.FIELD for a lone include with no label.
func (s *scope) exposedInclude(reference hcl.Traversal) (eval.Value, int) {
	at := reference.SourceRange()
	name, named := eval.StepName(reference, 1)
	var included *layer
	var labels []string
	used := 2
	for _, l := range s.layers {
		if l.include != nil && l.include.Label() == "" && len(s.layers) == 2 {
			included, used = l, 1
		} else if l.include != nil {
			if labels = append(labels, l.include.Label()); named && l.include.Label() == name {
				included = l
			}
		}
	}
	switch {
	case s.layer != s.own && s.layer == included, included == nil && !named:
		return eval.Unknown(eval.Provenance{}), len(reference)
	case s.layer != s.own:
		return s.ev.Fail(at, eval.Provenance{}, "an included file cannot see the unit's includes"), len(reference)
	case included == nil:
		return s.ev.Fail(at, eval.Provenance{}, fmt.Sprintf("there is no include named %q%s", name, diag.Suggest(name, labels))), len(reference)
	case !included.exposed && isConstant(included.include.Attribute("expose"), s.own):
		return s.ev.Fail(at, eval.Provenance{}, "the include is not exposed: add `expose = true` to its block"), len(reference)
	case included.doc.body == nil:
		return eval.Unknown(eval.Provenance{Flags: eval.Assumed}), len(reference)
	}
	field, named := eval.StepName(reference, used)
	if local, ok := eval.StepName(reference, used+1); ok && field == "locals" && included.doc.locals[local] != nil {
		return s.fromFile(included.attribute(included.doc.locals[local], inLocals).Plain(), included.doc.path, eval.SomePart), used + 2
	}
	view := view{config: s.config, layers: []*layer{included}, top: included, reader: s, route: ThroughExposedInclude}
	if field == "inputs" && len(reference) > used+1 && s.seesNullInputs(included) {
		s.fault(Fault{Kind: ExposedInputs, Span: at, Subject: name, Related: []diag.Label{
			{Span: included.doc.body.Block("dependency").Header, Message: "this block keeps discovery from evaluating the file's inputs"},
		}})
	}
	if v, ok := view.field(field); named && ok {
		return v, used + 1
	}
	return view.object(), used
}

func isConstant(a *parser.Attribute, l *layer) bool {
	v := l.attribute(a, inInclude)
	return v.IsKnown() && !v.Provenance().Has(eval.Changeable)
}

func (s *scope) seesNullInputs(included *layer) bool {
	return s.kind == unitConfig && s.early() && included.doc.body.Block("dependency") != nil && s.ev.Guard == nil && s.ev.Reach == eval.Live
}
