package tgconfig

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/parser"
)

// scope is what one expression can see.
type scope struct {
	*layer
	place place
	// alone is set for an exposed include that is read before the unit's dependency blocks are merged with its own.
	alone bool
	// reach and guard are those of a read_terragrunt_config call, which the read file inherits.
	reach eval.Reach
	guard *diag.Span
}

// Variable implements eval.Scope.
func (s *scope) Variable(_ *eval.Evaluator, reference hcl.Traversal) (eval.Value, int) {
	root := reference.RootName()
	s.trial.isOwn = s.trial.isOwn || root != "local"
	if s.generation != nil {
		if value, used, ok := s.generatedVariable(reference); ok {
			return value, used
		}
	}
	switch {
	case root == "dependency":
		return s.dependency(reference)
	case root == "values":
		return s.valuesVariable(reference), 1
	case s.place == inInclude:
	case root == "local":
		return s.local(reference)
	case root == "include":
		return s.exposedInclude(reference)
	case root == "feature":
		return s.feature(reference)
	case s.kind == stackConfig && s.place != inLocals && (root == "unit" || root == "stack"):
		return s.componentPath(reference)
	}
	return s.undefined(reference, fmt.Sprintf("there is no variable named %q in %s", root, s.place)), len(reference)
}

// undefined fails a reference. In locals, Terragrunt checks names before it evaluates, so no guard or branch helps.
func (s *scope) undefined(reference hcl.Traversal, message string) eval.Value {
	s.trial.isOwn = true
	if s.place != inLocals {
		return s.ev.Fail(reference.SourceRange(), eval.Provenance{}, message)
	}
	s.note([]eval.Problem{{Kind: eval.Invalid, Span: reference.SourceRange(), Message: message}}, true)
	return eval.Unknown(eval.Provenance{Flags: eval.Failed})
}

func (s *scope) local(reference hcl.Traversal) (eval.Value, int) {
	name, named := eval.StepName(reference, 1)
	switch a := s.doc.locals[name]; {
	case !named && s.place == inLocals:
		return eval.Unknown(eval.Provenance{}), len(reference)
	case !named:
		return s.localsObject(), 1
	case a == nil:
		return s.undefined(reference, fmt.Sprintf("this file has no local named %q%s", name, diag.Suggest(name, sortedKeys(s.doc.locals)))), len(reference)
	default:
		return s.attribute(a, inLocals), 2
	}
}

func (l *layer) localsObject() eval.Value {
	if l.doc.body == nil {
		return eval.Unknown(eval.Provenance{})
	}
	locals := make(map[string]eval.Value, len(l.doc.locals))
	for block := range l.doc.blocks("locals") {
		for _, a := range block.Attributes {
			locals[a.Name] = l.attribute(a, inLocals).Plain()
		}
	}
	return eval.Object(locals)
}

// feature gives a flag's default. Which default wins, where files differ, has changed between releases.
func (s *scope) feature(reference hcl.Traversal) (eval.Value, int) {
	name, _ := eval.StepName(reference, 1)
	value, found := eval.Unknown(eval.Provenance{}), 0
	var declared []string
	for _, l := range s.allLayers() {
		for block := range l.doc.blocks("feature") {
			declared = append(declared, block.Label())
			if block.Label() == name && s.place != inFeature && block.Attribute("default") != nil && (l == s.layer || found == 0 || s.layer != s.own) {
				value = l.attribute(block.Attribute("default"), inFeature)
				found++
			}
		}
	}
	if _, given := s.context.Features[name]; name != "" && !given && !slices.Contains(declared, name) && s.knowsAllFeatures() && s.ev.Guard == nil {
		s.ev.Note(eval.Problem{
			Kind: eval.Invalid, Span: reference.SourceRange(), Assumption: "the flag is given with --feature on every run",
			Message: fmt.Sprintf("there is no feature named %q%s", name, diag.Suggest(name, declared)),
		})
		return eval.Unknown(eval.Provenance{Flags: eval.Failed}), len(reference)
	}
	if field, _ := eval.StepName(reference, 2); field != "value" || found > 1 && s.layer != s.own {
		return eval.Unknown(eval.Provenance{}), len(reference)
	}
	if given, overruled := s.context.Features[name]; overruled && found > 0 {
		return asTypeOf(value, given).Flagged(eval.Configured), 3
	}
	return value.Flagged(eval.FeatureDefault), 3
}

func (c *config) knowsAllFeatures() bool { return c.kind == unitConfig && !c.isPartial() }

// asTypeOf reads the text of a feature flag as Terragrunt does, by the type of its default.
func asTypeOf(defaultValue eval.Value, text string) eval.Value {
	if converted, ok := eval.String(text).Convert(defaultValue.Raw.Type()); ok {
		return converted
	}
	return eval.Unknown(eval.Provenance{})
}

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
	return v.Raw.IsKnown() && !v.Provenance().Has(eval.Changeable)
}

func (s *scope) seesNullInputs(included *layer) bool {
	return s.kind == unitConfig && s.early() && included.doc.body.Block("dependency") != nil && s.ev.Guard == nil && s.ev.Reach == eval.Live
}
