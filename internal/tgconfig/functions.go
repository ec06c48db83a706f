package tgconfig

import (
	"runtime"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/partial"
	"tglint/internal/terragrunt"
)

// Call implements eval.Scope with the functions that depend on a config's place, or on the world.
func (s *scope) Call(ev *eval.Evaluator, call eval.Call) (eval.Value, bool) {
	if s.siblings != nil && !isSameForSiblings(call) {
		s.trial.isOwn = true
	}
	switch call.Name {
	case "run_cmd":
		return s.runCmd(call), true
	case "read_terragrunt_config":
		return s.readTerragruntConfig(call), true
	case "get_env":
		return s.getEnv(call), true
	case "get_terraform_command":
		return eval.String(s.context.Command.String()).Flagged(eval.Varies), true
	case "pathexpand":
		return s.pathExpand(call), true
	case "get_platform":
		return eval.String(runtime.GOOS).Flagged(eval.Varies), true
	case "get_terragrunt_source_cli_flag":
		return eval.String("").Flagged(eval.Varies | eval.Assumed), true
	case "get_terraform_cli_args", "get_working_dir", "get_default_retryable_errors":
		return ev.Unknown(call.Span, eval.Provenance{}, diag.RuntimeValue, call.Name+"() is not known before the run"), true
	case "get_aws_account_id", "get_aws_account_alias", "get_aws_caller_identity_arn", "get_aws_caller_identity_user_id":
		if s.context.usesPlaceholders {
			return eval.String(placeholderFor(call.Name)), true
		}
		return unknownText(ev.Unknown(call.Span, eval.Provenance{}, diag.CloudLookup, call.Name+"() needs credentials")), true
	}
	if commands := terragrunt.Functions[call.Name].Commands; commands != nil {
		return tupleOf(commands), true
	}
	if v, ok := s.pathFunction(call); ok {
		return v.With(call.Provenance()), true
	}
	return s.fileFunction(call)
}

func unknownText(v eval.Value) eval.Value { return eval.String(partial.Unknown).With(v.Provenance()) }

func tupleOf(texts []string) eval.Value {
	elements := make([]eval.Value, len(texts))
	for i, text := range texts {
		elements[i] = eval.String(text)
	}
	return eval.Tuple(elements)
}

func (s *scope) getEnv(call eval.Call) eval.Value {
	if len(call.Args) != 1 && len(call.Args) != 2 {
		return s.ev.Fail(call.Span, eval.Provenance{}, "get_env takes a name and an optional default")
	}
	provenance := call.Args[0].Provenance().Join(eval.Provenance{Flags: eval.Secret | eval.Varies})
	name, known := call.Args[0].AsString()
	if !known {
		return eval.String(partial.Unknown).With(provenance.Join(call.Provenance()))
	}
	s.fs.NoteVariable(name)
	if value, set := s.context.Env(name); set {
		if s.context.Declares != nil && s.context.Declares(name) {
			provenance.Flags = call.Args[0].Provenance().Flags | eval.Secret | eval.Configured
		}
		return eval.String(value).With(provenance)
	}
	if len(call.Args) == 2 {
		// The default stands in the tree, so it is only as secret as what it is made of.
		return eval.String(call.Args[1].PartialString()).With(provenance.Control().Join(call.Args[1].Provenance())).Flagged(eval.Assumed)
	}
	if s.context.usesPlaceholders {
		return eval.String(placeholderFor(name))
	}
	// What is not set holds no secret.
	provenance = call.Args[0].Provenance().Join(eval.Provenance{Flags: eval.Varies})
	shown := call.Args[0].Shown(name)
	return unknownText(s.ev.MissingEnv(call.Span, provenance, shown))
}

func (s *scope) pathExpand(call eval.Call) eval.Value {
	if len(call.Args) != 1 {
		return s.ev.Fail(call.Span, eval.Provenance{}, "pathexpand takes one argument")
	}
	rest, inHome := strings.CutPrefix(call.Args[0].PartialString(), "~")
	if !inHome {
		return call.Args[0]
	}
	home := s.getEnv(eval.Call{Args: []eval.Value{eval.String("HOME"), eval.String("~")}})
	return eval.String(home.PartialString() + rest).With(eval.ProvenanceOf(home, call.Args[0]))
}
