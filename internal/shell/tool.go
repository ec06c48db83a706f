package shell

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"tglint/internal/partial"
)

// NoOutputsWarning is the gist of what `output` prints, with exit status 0, on empty state.
const NoOutputsWarning = "Warning: No outputs found"

func isTool(name string) bool { return name == "terragrunt" || name == "terraform" || name == "tofu" }

// valueFlags take the next word, which could otherwise pass for a command or an output's name.
var valueFlags = []string{
	"working-dir", "config", "log-level", "log-format", "log-custom-format", "tf-path", "tfpath", "source", "source-map",
	"download-dir", "iam-role", "iam-assume-role", "iam-assume-role-duration", "iam-assume-role-session-name",
	"auth-provider-cmd", "feature", "experiment", "strict-control", "parallelism", "filter", "state", "var", "var-file", "format",
}

// loadsConfig are the commands that evaluate a unit's config without reading its state.
var loadsConfig = []string{"init", "plan", "validate", "render", "render-json", "terragrunt-info", "workspace"}

type invocation struct {
	words []string
	flags map[string]string
}

func (sh *shell) parseInvocation(args []string) invocation {
	call := invocation{flags: map[string]string{}}
	for i := 0; i < len(args); i++ {
		if !strings.HasPrefix(args[i], "-") {
			call.words = append(call.words, args[i])
			continue
		}
		spelt, value, hasValue := strings.Cut(strings.TrimLeft(args[i], "-"), "=")
		name := strings.TrimPrefix(spelt, "terragrunt-")
		if !hasValue && slices.Contains(valueFlags, name) && i+1 < len(args) {
			i++
			value = args[i]
		}
		if spelt != "working-dir" || !sh.host.IgnoresWorkingDir {
			call.flags[name] = value
		}
	}
	if len(call.words) > 0 && call.words[0] == "run" {
		call.words = call.words[1:]
	}
	return call
}

func (c invocation) has(flag string) bool {
	_, ok := c.flags[flag]
	return ok
}

func (c invocation) word(i int) string {
	if i < len(c.words) {
		return c.words[i]
	}
	return ""
}

func (sh *shell) tool(name string, args []string) result {
	call := sh.parseInvocation(args)
	read := Read{Tool: name, Path: sh.toolDir(name, call), ReadsState: true}
	var r result
	switch command := call.word(0); {
	case call.has("help") || call.has("h") || call.has("version"):
		return opaque
	case name == "terragrunt" && command == "stack" && call.word(1) == "output":
		read.OfStack, read.Part, r = true, call.word(2), result{out: partial.Unknown}
	case call.has("all") || command == "run-all" || command == "stack":
		read.Path, r = partial.Unknown, opaque
		read.ReadsState = slices.Contains(call.words, "output")
	case command == "apply":
		if sh.applied = append(sh.applied, read.Path); name != "terragrunt" {
			return result{out: partial.Unknown}
		}
		read.ReadsState, r = false, result{out: partial.Unknown}
	case known(read.Path) && slices.Contains(sh.applied, read.Path):
		return result{out: partial.Unknown}
	case command == "output":
		read.IsOutput, read.Output = true, call.word(1)
		read.Format, r = emptyOutput(call)
	case command == "state" || command == "show":
		var showsState bool
		if r, showsState = emptyState(call); !showsState {
			return r
		}
	case name == "terragrunt" && slices.Contains(loadsConfig, command):
		read.ReadsState, r = false, result{out: partial.Unknown}
		read.Renders = command == "render" && !call.has("write") && !call.has("w")
	default:
		return result{out: partial.Unknown}
	}
	if call.has("state") && name != "terragrunt" {
		read = Read{Path: (&shell{dir: read.Path}).path(call.flags["state"]), ReadsState: true}
	}
	sh.record(read)
	return r
}

func (sh *shell) toolDir(name string, call invocation) string {
	if name != "terragrunt" {
		return sh.path(call.flags["chdir"])
	}
	// An unknown word before the command may be the flag that names another directory.
	if !call.has("working-dir") && len(call.words) > 2 && slices.ContainsFunc(call.words[2:], func(w string) bool { return !known(w) }) {
		return partial.Unknown
	}
	dir := sh.path(cmp.Or(call.flags["working-dir"], sh.vars["TG_WORKING_DIR"], sh.vars["TERRAGRUNT_WORKING_DIR"]))
	if config := call.flags["config"]; config != "" && known(config) {
		return (&shell{dir: dir}).path(filepath.Dir(config))
	} else if config != "" {
		return partial.Unknown
	}
	return dir
}

func emptyOutput(call invocation) (format string, r result) {
	switch {
	case call.has("json") && call.word(1) == "":
		return "json", result{out: "{}\n"}
	case call.has("json"):
		return "json", result{status: failed}
	case call.has("raw"):
		format = "raw"
	}
	return format, result{out: NoOutputsWarning + "\n"}
}

// emptyState returns what `state` and `show` give while nothing is applied, and whether the call looks at state.
func emptyState(call invocation) (r result, showsState bool) {
	switch command, subject := call.word(0), call.word(1); {
	case command == "state" && subject == "pull":
		return result{}, true
	case command == "state" && (subject == "show" || subject == "list"):
		return result{status: failed}, true
	case command == "show" && subject == "" && call.has("json"):
		return result{out: `{"format_version":"1.0"}` + "\n"}, true
	case command == "show" && subject == "":
		return result{out: "No state.\n"}, true
	}
	return result{out: partial.Unknown}, false
}
