package tgconfig

import (
	"slices"

	"tglint/internal/eval"
)

// providerEnv returns a variable that extra_arguments sets for the command. iam_role counts as the variable that stands for it.
func (v view) providerEnv(name string) (eval.Value, bool) {
	if name == "TG_IAM_ASSUME_ROLE" {
		l, a := v.topAttribute("iam_role")
		if a == nil {
			return eval.Null, false
		}
		return l.attribute(a, places["iam_role"]), true
	}
	for _, extra := range slices.Backward(v.extraArguments()) {
		commands, isList := extra.setting("commands").AsStrings()
		if isList && !slices.Contains(commands, v.context.Command.String()) {
			continue
		}
		env := extra.setting("env_vars")
		if value, isSet := env.Attribute(name); isSet {
			return value, true
		}
		if !env.IsKnown() {
			return env, true
		}
	}
	return eval.Null, false
}
