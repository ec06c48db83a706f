package tgconfig

import (
	"path/filepath"
	"slices"
	"strings"

	"tglint/internal/backend"
	"tglint/internal/eval"
	"tglint/internal/partial"
	"tglint/internal/source"
	"tglint/internal/tfeval"
	"tglint/parser"
)

const workspaceVariable = "TF_WORKSPACE"

// completeBackend adds what hooks and extra_arguments do to a backend: the workspace, the environment and -backend-config.
func (v view) completeBackend(c backend.Config) backend.Config {
	if !v.Unit.RunsInCache() {
		c.Dir = v.Unit.Dir
	}
	for _, extra := range v.extraArguments() {
		commands := extra.setting("commands")
		if mayList(commands, "init", "plan", "apply") {
			c.Env = withEnvVars(c.Env, extra.setting("env_vars"))
		}
		if mayList(commands, "init") {
			arguments, _ := extra.setting("arguments").Elements()
			c = v.withBackendConfig(c, arguments)
		}
	}
	for _, name := range []string{"TF_CLI_ARGS", "TF_CLI_ARGS_init"} {
		c.Incomplete = c.Incomplete || strings.Contains(c.Env[name].Text, "-backend-config")
	}
	c.Workspace = v.selectedWorkspace(c.Env)
	return c
}

// mayList reports whether a list of commands may hold one of some names.
func mayList(list eval.Value, names ...string) bool {
	commands, _ := list.AsStrings()
	return !list.IsWhollyKnown() || slices.ContainsFunc(commands, func(c string) bool { return slices.Contains(names, c) })
}

func withEnvVars(env map[string]backend.Setting, variables eval.Value) map[string]backend.Setting {
	for name, value := range variables.Attributes() {
		if strings.HasPrefix(name, variablePrefix) || value.IsNull() {
			continue
		}
		if env == nil {
			env = map[string]backend.Setting{}
		}
		env[name] = tfeval.BackendSetting(value)
	}
	return env
}

// withBackendConfig applies each -backend-config among the arguments of init.
func (v view) withBackendConfig(c backend.Config, arguments []eval.Value) backend.Config {
	for i, argument := range arguments {
		flag, operand, hasOperand := strings.Cut(argument.PartialString(), "=")
		if flag != "-backend-config" && flag != "--backend-config" {
			continue
		}
		if !hasOperand && i+1 < len(arguments) {
			argument = arguments[i+1]
			operand = argument.PartialString()
		}
		setting := tfeval.BackendSetting(argument)
		if name, text, isPair := strings.Cut(operand, "="); isPair && partial.IsKnown(name) {
			setting.Text = text
			c = c.With(name, setting)
		} else {
			c = v.withBackendFile(c, operand, setting.Varies)
		}
	}
	return c
}

func (v view) withBackendFile(c backend.Config, path string, varies bool) backend.Config {
	text, isRead := v.readBesideUnit(path)
	body, err := parser.Parse(path, []byte(text))
	if !isRead || err != nil {
		c.Incomplete = true
		return c
	}
	settings := map[string]eval.Value{}
	for _, a := range body.Attributes {
		value, _ := a.Expr.Value(nil) // Such a file holds only constants, and anything else is left unknown.
		settings[a.Name] = eval.Of(value)
	}
	for name, setting := range tfeval.BackendSettings(c.Type, eval.Object(settings)) {
		setting.Varies = varies
		c = c.With(name, setting)
	}
	return c
}

// readBesideUnit reads a file that Terraform or a hook is given. The working copy holds the unit's own files.
func (v view) readBesideUnit(path string) (text string, isRead bool) {
	if !partial.IsKnown(path) {
		return "", false
	}
	path = source.Join(v.Unit.Dir, path)
	if v.fs.Kind(path) != source.File {
		return "", false
	}
	file := v.files().Content(v.fs.NoteFile(path))
	return file.Bytes, file.Err == nil
}

// selectedWorkspace returns the workspace in which the unit is applied. TF_WORKSPACE overrules `workspace select`.
func (v view) selectedWorkspace(env map[string]backend.Setting) (workspace backend.Setting) {
	if fromConfig := env[workspaceVariable]; fromConfig.Text != "" {
		return fromConfig
	}
	v.fs.NoteVariable(workspaceVariable)
	if name, _ := v.context.Env(workspaceVariable); name != "" {
		return backend.Setting{Text: name, Secret: true}
	}
	for _, hook := range v.hooksBeforeApply() {
		execute := hook.layer.attribute(hook.block.Attribute("execute"), atRunTime)
		argv, _ := execute.AsStrings()
		if name := backend.SelectedWorkspace(argv, v.readScript); name != "" {
			workspace = tfeval.BackendSetting(execute)
			workspace.Text = name
		}
	}
	return workspace
}

// readScript leaves alone the programs of the system, and those that the PATH finds.
func (v view) readScript(path string) (string, bool) {
	if filepath.IsAbs(path) && !v.fs.MayRead(path) {
		return "", false
	}
	return v.readBesideUnit(path)
}

type hookBlock struct {
	layer *layer
	block *parser.Block
}

// hooksBeforeApply lists the hooks that may run before Terraform plans or applies. A block takes the place of an included one of its name.
func (v view) hooksBeforeApply() (hooks []hookBlock) {
	for _, l := range v.layers {
		terraform := l.doc.body.Block("terraform")
		if terraform == nil {
			continue
		}
		for _, block := range terraform.Blocks {
			if block.Type != "before_hook" && block.Type != "after_hook" {
				continue
			}
			hooks = slices.DeleteFunc(hooks, func(other hookBlock) bool {
				return other.layer != l && blockTitle(other.block) == blockTitle(block)
			})
			commands := l.attribute(block.Attribute("commands"), atRunTime)
			runs := mayList(commands, "init", "init-from-module") || block.Type == "before_hook" && mayList(commands, "plan", "apply")
			if runs && !l.readSwitch(block.Attribute("if"), atRunTime, true).Is(false) {
				hooks = append(hooks, hookBlock{l, block})
			}
		}
	}
	return hooks
}
