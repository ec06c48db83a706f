package tgconfig

import (
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/partial"
	"tglint/internal/terragrunt"
	"tglint/internal/tfconfig"
	"tglint/internal/tfeval"
	"tglint/parser"
)

const variablePrefix = "TF_VAR_"

// overrides gathers what the environment, extra_arguments and generate give to the module's variables.
func (v view) overrides(generates []generated) tfeval.Overrides {
	o := tfeval.Overrides{Env: v.variableFromEnv, Generated: map[string]eval.Provenance{}}
	for _, g := range generates {
		if name := g.name(); !tfconfig.IsCode(name) && g.isSurelyWritten {
			o.Generated[strings.TrimPrefix(name, "./")] = g.contents.Provenance()
		}
	}
	command := v.context.Command.String()
	for _, name := range []string{"TF_CLI_ARGS", "TF_CLI_ARGS_" + command} {
		if flags, _ := v.context.Env(name); strings.Contains(flags, "-var") {
			o.Unknown = true
		}
	}
	for _, extra := range v.extraArguments() {
		envVars, flags := extra.envVars(), extra.flags()
		if len(envVars)+len(flags) == 0 {
			continue
		}
		list := extra.setting("commands")
		commands, isList := list.AsStrings()
		isSure := isList && partial.IsKnown(strings.Join(commands, "")) && !list.Provenance().Has(eval.Assumed)
		switch {
		case isSure && slices.Contains(commands, command):
			o.EnvVars, o.Flags = append(o.EnvVars, envVars...), append(o.Flags, flags...)
		case !isSure || v.context.Command == terragrunt.Apply && slices.Contains(commands, terragrunt.Plan.String()):
			// An apply may take a saved plan, and with it the variables of that.
			o.Unknown = true
		default:
			o.ForOthers = true
		}
	}
	return o
}

func (r *run) variableFromEnv(variable string) (eval.Value, bool) {
	// Each unit asks for each variable of its module, and hardly any is set.
	isSet := r.loader.variablesInEnv.Get(variable, func() bool {
		text, isSet := r.context.Env(variablePrefix + variable)
		return isSet && partial.IsKnown(text)
	})
	if !isSet {
		return eval.Value{}, false
	}
	name := variablePrefix + variable
	text, _ := r.context.Env(name)
	r.fs.NoteVariable(name)
	if r.context.Declares != nil && r.context.Declares(name) {
		return eval.String(text).Flagged(eval.Secret | eval.Configured), true
	}
	return eval.String(text).Flagged(eval.Secret | eval.Varies), true
}

// extraArguments is one block of that type.
type extraArguments struct {
	layer *layer
	block *parser.Block
}

// extraArguments lists the blocks in the order of the command line. A block takes the place of an included one of its name.
func (v view) extraArguments() (all []extraArguments) {
	for _, l := range v.layers {
		terraform := l.doc.body.Block("terraform")
		if terraform == nil {
			continue
		}
		for _, block := range terraform.Blocks {
			if block.Type != "extra_arguments" {
				continue
			}
			isReplaced := func(other extraArguments) bool { return other.layer != l && other.block.Label() == block.Label() }
			if i := slices.IndexFunc(all, isReplaced); i >= 0 {
				all[i] = extraArguments{l, block}
			} else {
				all = append(all, extraArguments{l, block})
			}
		}
	}
	return all
}

func (e extraArguments) setting(name string) eval.Value {
	return e.layer.attribute(e.block.Attribute(name), atRunTime)
}

// isOpen reports whether a list or a map may have other entries than it has here.
func isOpen(v eval.Value) bool { return !v.IsKnown() || v.OwnProvenance().Has(eval.Assumed) }

func (e extraArguments) envVars() (arguments []tfeval.Argument) {
	env := e.setting("env_vars")
	if isOpen(env) {
		return []tfeval.Argument{{}}
	}
	for _, key := range env.Keys() {
		value, _ := env.Attribute(key)
		text := value.PartialString()
		if name, isVariable := strings.CutPrefix(key, variablePrefix); isVariable {
			at := keySpan(e.block.Attribute("env_vars"), key)
			arguments = append(arguments, tfeval.Argument{Variable: name, Setting: "env_vars", Value: eval.String(text).With(value.Provenance()), Span: at})
		}
	}
	return arguments
}

// flags returns the -var and -var-file flags: those of TF_CLI_ARGS, arguments, required_var_files and optional_var_files.
func (e extraArguments) flags() (flags []tfeval.Argument) {
	env := e.setting("env_vars")
	for _, key := range env.Keys() {
		value, _ := env.Attribute(key)
		if text := value.PartialString(); strings.HasPrefix(key, "TF_CLI_ARGS") && (strings.Contains(text, "-var") || !partial.IsKnown(text)) {
			flags = append(flags, tfeval.Argument{})
		}
	}
	for _, name := range []string{"arguments", "required_var_files", "optional_var_files"} {
		list := e.setting(name)
		elements, _ := list.Elements()
		switch {
		case isOpen(list):
			flags = append(flags, tfeval.Argument{})
		case len(elements) == 0:
		case name == "arguments":
			flags = append(flags, parseFlags(elements, e.block.Attribute(name).Range)...)
		default:
			for _, path := range elements {
				flags = append(flags, tfeval.Argument{File: path.PartialString(), Value: path, IsOptional: name == "optional_var_files"})
			}
		}
	}
	return flags
}

func parseFlags(words []eval.Value, at diag.Span) (flags []tfeval.Argument) {
	for i := 0; i < len(words); i++ {
		word := words[i]
		flag, operand, hasOperand := strings.Cut(word.PartialString(), "=")
		flag = strings.Replace(flag, "--", "-", 1)
		if flag != "-var" && flag != "-var-file" {
			if partial.StartsUnknown(flag) || strings.HasPrefix(flag, "-var") {
				flags = append(flags, tfeval.Argument{})
			}
			continue
		}
		if !hasOperand && i+1 < len(words) {
			i++
			word, operand = words[i], words[i].PartialString()
		}
		switch name, text, _ := strings.Cut(operand, "="); {
		case flag == "-var-file":
			flags = append(flags, tfeval.Argument{File: operand, Value: word})
		case partial.IsKnown(name):
			flags = append(flags, tfeval.Argument{Variable: name, Setting: "-var", Value: eval.String(text).With(word.Provenance()), Span: at})
		default:
			flags = append(flags, tfeval.Argument{})
		}
	}
	return flags
}
