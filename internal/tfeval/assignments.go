package tfeval

import (
	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/tfconfig"
)

// Assignment is a value that something other than an input gives to a variable.
type Assignment struct {
	// By names the file or the setting.
	By string
	// Span is zero for the environment.
	Span  diag.Span
	Value eval.Value
	// IsFixed is set if the value depends on no other unit.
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
	// isOpen is set if something that cannot be read may set any variable. Only those in sure outrank all such.
	isOpen bool
	sure   map[string]bool
	// absent lists the optional variable files that are not there.
	absent []string
	// unsetFlags go on each variable that nothing sets.
	unsetFlags eval.Flags
	// isSetForOthers is set if another command is given variables in a way that is not followed.
	isSetForOthers bool
}

func (given *assignments) assign(name string, a Assignment) {
	if given.set == nil {
		given.set, given.sure = map[string]Assignment{}, map[string]bool{}
	}
	a.Value = a.Value.AssignedTo(a.By, a.Span).Overriding(given.set[name].Value)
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

// strongest returns what sets a variable, which may be its input.
func (given *assignments) strongest(name string) (Assignment, bool) {
	if a, isOverridden := given.override(name); isOverridden {
		return a, true
	}
	v, isInput := given.inputs.Attribute(name)
	return Assignment{Value: v, isText: true}, isInput
}

func (given *assignments) isSet(name string) bool {
	if given.inputs.HasAttribute(name) {
		return true
	}
	_, isOverridden := given.override(name)
	return isOverridden
}

// valueOf returns what a variable is given. If that is nothing, the value still says why not.
func (given *assignments) valueOf(ev *eval.Evaluator, declared *tfconfig.Variable) (eval.Value, bool) {
	v, isInput := given.inputs.Attribute(declared.Name)
	a, isOverridden := given.override(declared.Name)
	isGiven := isInput || isOverridden
	switch {
	case given.isOpen && !given.sure[declared.Name] || !isGiven && !given.inputs.IsKnown():
		// What may outrank the input is not known, and the input is still what changes from one commit to the next.
		id := eval.IdentityOf("var." + declared.Name).Join(given.inputs.IdentityOfKey(declared.Name))
		return eval.Unknown(eval.Provenance{Flags: v.Provenance().Flags & eval.Secret}).Identified(id), true
	case isOverridden && !a.isText:
		v = a.Value
	case isOverridden:
		v = fromText(ev, declared, a.Value)
	case isInput:
		v = fromText(ev, declared, v)
	default:
		v = eval.Null.Flagged(given.inputs.OwnProvenance().Flags | given.unsetFlags)
	}
	if given.awaitsFile() {
		v = v.Flagged(eval.Assumed)
	}
	// A mark of sensitivity does not travel through the environment.
	return v.Unmarked(), isGiven
}

// awaitsFile reports whether another unit may yet write a variable file.
func (given *assignments) awaitsFile() bool { return len(given.absent) > 0 }

// keyInput returns one of the variables of the state's encryption that only an input sets, or "".
func (given *assignments) keyInput(variables []string) string {
	if given.isOpen || given.awaitsFile() || given.isSetForOthers {
		return ""
	}
	for _, name := range variables {
		if _, isOverridden := given.override(name); given.inputs.HasAttribute(name) && !isOverridden {
			return name
		}
	}
	return ""
}
