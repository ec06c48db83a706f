package tgconfig

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"

	"tglint/internal/diag"
	"tglint/internal/eval"
)

// scope is what one expression can see: its file (layer), the config that the file is part of, and the run that
// evaluates that config for one unit. Each of those embeds the next, as one scope lies inside another.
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
