package module

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tglint/internal/diag"
	"tglint/internal/eval"
)

// Assignment is a value that something other than an input gives to a variable.
type Assignment struct {
	// By names the file or the setting.
	By string
	// Span is zero for the environment.
	Span  diag.Span
	Value eval.Value
	// IsFixed is set if the value hangs on no other unit.
	IsFixed bool
	// isText is set if Terraform gets the value as text, as it does an input.
	isText bool
}

// assignments are the values that the root module's variables are given. From the weakest to the strongest: inputs,
// the environment, env_vars, terraform.tfvars, *.auto.tfvars by name, then -var and -var-file in their order.
type assignments struct {
	inputs eval.Value
	env    func(name string) (eval.Value, bool)
	// set holds the strongest assignment of each name, the environment aside.
	set map[string]Assignment
	// inEnvironment names the variables that env may set.
	inEnvironment []string
	// isOpen is set if something that cannot be read may set any variable. Only those in sure outrank all such.
	isOpen bool
	sure   map[string]bool
	// absent lists the optional variable files that are not there.
	absent []string
	// isSetForOthers is set if another command is given variables in a way that is not followed.
	isSetForOthers bool
	// unsetFlags go on each variable that nothing sets.
	unsetFlags eval.Flags
}

func (given *assignments) assign(name string, a Assignment) {
	if given.set == nil {
		given.set, given.sure = map[string]Assignment{}, map[string]bool{}
	}
	given.set[name], given.sure[name] = a, true
}

func (given *assignments) open() {
	given.isOpen = true
	clear(given.sure)
}

// override returns what outranks the input of a name.
func (given *assignments) override(name string) (Assignment, bool) {
	if a, isSet := given.set[name]; isSet {
		return a, true
	}
	if given.env == nil {
		return Assignment{}, false
	}
	if v, isSet := given.env(name); isSet {
		return Assignment{By: "TF_VAR_" + name + " in the environment", Value: v, isText: true}, true
	}
	return Assignment{}, false
}

func (given *assignments) isSet(name string) bool {
	if _, isInput := given.inputs.Attribute(name); isInput {
		return true
	}
	_, isOverridden := given.override(name)
	return isOverridden
}

// variable implements arguments.
func (given *assignments) variable(ev *eval.Evaluator, declared *Variable) (eval.Value, bool) {
	v, isInput := given.inputs.Attribute(declared.Name)
	a, isOverridden := given.override(declared.Name)
	switch isOpen := given.isOpen || given.awaitsFile(); {
	case isOpen && !given.sure[declared.Name] || !isOverridden && !isInput && !given.inputs.Raw.IsKnown():
		return eval.Unknown(eval.Provenance{Flags: v.Provenance().Flags & eval.Secret}), true
	case isOverridden && !a.isText:
		return a.Value, true
	case isOverridden:
		v = a.Value
	case !isInput:
		return eval.Null.Flagged(given.inputs.OwnProvenance().Flags | given.unsetFlags), false
	}
	v, _ = declared.fromText(ev, v)
	return v, true
}

// names lists the variables that something may set.
func (given *assignments) names() []string {
	names := slices.AppendSeq(slices.Concat(given.inputs.Keys(), given.inEnvironment), maps.Keys(given.set))
	slices.Sort(names)
	return slices.Compact(names)
}

// otherwise returns what a variable gets that is not among names.
func (given *assignments) otherwise(ev *eval.Evaluator) argumentValue {
	value, isGiven := given.variable(ev, &Variable{Name: "not a name"})
	return argumentValue{value.Detached(), isGiven}
}

// awaitsFile reports whether another unit may yet write a variable file.
func (given *assignments) awaitsFile() bool { return len(given.absent) > 0 }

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
	case !given:
		v = eval.Unknown(provenance)
	}
	if v.Raw.Type() == cty.String && (declared.Type == cty.String || !declared.Typed) {
		return v.Detached().With(provenance)
	}
	converted, ok := declared.convert(ev.Bounded(v, declared.Span))
	if !ok {
		converted = eval.Of(cty.UnknownVal(declared.Type.WithoutOptionalAttributesDeep()))
	}
	return converted.With(provenance)
}

// keyInput returns a variable that the encryption of the state needs and that only an input sets, or "".
func (given *assignments) keyInput(files []*file) string {
	for _, f := range files {
		for _, name := range f.keyVariables {
			_, isInput := given.inputs.Attribute(name)
			if _, isOverridden := given.override(name); isInput && !isOverridden && !given.isOpen && !given.awaitsFile() && !given.isSetForOthers {
				return name
			}
		}
	}
	return ""
}
