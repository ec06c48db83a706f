package module

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tglint/internal/eval"
	"tglint/parser"
)

// assignments are the values that the root module's variables are given.
type assignments struct {
	inputs eval.Value
	// files holds what .tfvars files set. They win over inputs, which arrive through the environment.
	files   map[string]*parser.Attribute
	unknown bool
}

// IsVarFile reports whether Terraform loads variables from a file of this name unasked.
func IsVarFile(name string) bool {
	name = strings.TrimSuffix(name, ".json")
	return name == "terraform.tfvars" || strings.HasSuffix(name, ".auto.tfvars")
}

func (l *Loader) readAssignments(ev *eval.Evaluator, m *Module, request Request) assignments {
	given := assignments{inputs: request.Inputs, unknown: request.Overridden}
	paths := map[string]string{}
	for _, dir := range []string{m.sourceDir, request.Dir} {
		if dir == "" {
			continue
		}
		for _, entry := range l.FS.List(dir, IsVarFile) {
			// terraform.tfvars is loaded first, then the others by name.
			paths[strings.TrimPrefix(entry.Name, "terraform.tfvars")] = l.FS.Target(filepath.Join(dir, entry.Name))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(paths)) {
		content, err := l.FS.Read(paths[name])
		root, fault := parser.Parse(paths[name], content)
		if err != nil {
			l.noteUnread(ev, paths[name], err)
		} else if fault != nil && fault.Limit {
			l.noteUnread(ev, paths[name], fault)
		}
		if err != nil || fault != nil || len(root.Blocks) > 0 {
			given.unknown = true
			continue
		}
		if given.files == nil {
			given.files = map[string]*parser.Attribute{}
		}
		for _, a := range root.Attributes {
			given.files[a.Name] = a
		}
	}
	return given
}

// variable implements arguments. Terragrunt passes no input that is null.
func (given assignments) variable(ev *eval.Evaluator, root *instance, name string) (eval.Value, bool) {
	v, isInput := given.inputs.Attribute(name)
	switch a := given.files[name]; {
	case a != nil && !given.unknown:
		return root.attribute(ev, a), true
	case given.unknown || !isInput && !given.inputs.Raw.IsKnown():
		return eval.Unknown(eval.Provenance{Flags: v.Provenance().Flags & eval.Secret}), true
	case !isInput || v.Raw.IsNull():
		return eval.Null.Flagged(given.inputs.OwnProvenance().Flags | v.Provenance().Flags), false
	}
	return v, true
}

func (in *instance) variable(ev *eval.Evaluator, name string) eval.Value {
	declared := in.variables.find(name)
	if declared == nil {
		return eval.Unknown(eval.Provenance{})
	}
	v, given := in.arguments(name)
	provenance := eval.Provenance{Flags: v.Provenance().Flags}
	if declared.Sensitive {
		provenance.Flags |= eval.Secret
	}
	switch {
	case (!given || v.Raw.IsNull() && declared.nonNullable) && declared.defaultValue != nil:
		v = in.evaluate(ev, declared.defaultValue)
	case !given || !declared.Typed && in.depth == 0 && v.Shape() != eval.Primitive:
		v = eval.Unknown(provenance)
	case !declared.Typed && in.depth == 0:
		v = eval.String(v.PartialString())
	}
	if v.Raw.Type() == cty.String && declared.Type == cty.String {
		return v.Detached().With(provenance)
	}
	raw := ev.Bounded(v, declared.Span).Raw
	if declared.defaults != nil && !raw.IsNull() {
		raw = declared.defaults.Apply(raw)
	}
	converted, ok := eval.Of(raw).Convert(declared.Type)
	if !ok {
		converted = eval.Of(cty.UnknownVal(declared.Type.WithoutOptionalAttributesDeep()))
	}
	return converted.With(provenance)
}

// keyInput returns a variable that the encryption of the state needs and that only an input sets, or "".
func (given assignments) keyInput(files []*file) string {
	for _, f := range files {
		for _, name := range f.keyVariables {
			if _, isInput := given.inputs.Attribute(name); isInput && !given.unknown && given.files[name] == nil {
				return name
			}
		}
	}
	return ""
}
