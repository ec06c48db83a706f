package shell

import (
	"maps"
	"path/filepath"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"tglint/internal/partial"
)

var (
	taskFlags = map[string]string{"-d": "dir", "--dir": "dir", "-t": "file", "--taskfile": "file"}
	taskNames = []string{"Taskfile.yml", "taskfile.yml", "Taskfile.yaml", "taskfile.yaml", "Taskfile.dist.yml", "Taskfile.dist.yaml"}
	// taskHole matches {{.NAME}} and {{.NAME | default "text"}}.
	taskHole = regexp.MustCompile(`^\{\{-?\s*\.(\w+)\s*(?:\|\s*default\s+"([^"]*)"\s*)?-?\}\}$`)
)

// taskfile is a start of Task.
type taskfile struct {
	*runner
	tasks *yaml.Node
}

func (sh *shell) inferFromTask(args []string) {
	call := parseRunnerCall(args, taskFlags)
	path, code := sh.nearestText(sh.path(call.flags["dir"]), taskNames...)
	if file := call.flags["file"]; file != "" {
		path, code = sh.firstText(sh.dir, file)
	}
	var document yaml.Node
	if call.runsNothing() || yaml.Unmarshal([]byte(code), &document) != nil || len(document.Content) == 0 {
		return
	}
	dir := filepath.Dir(path)
	t := &taskfile{sh.newRunner(path, code, dir, args), field(document.Content[0], "tasks")}
	t.variables = map[string]string{"ROOT_DIR": dir, "TASKFILE_DIR": dir, "USER_WORKING_DIR": sh.dir, "CLI_ARGS": strings.Join(call.rest, " ")}
	maps.Copy(t.variables, call.variables)
	t.setVariables(field(document.Content[0], "vars"))
	maps.Copy(t.variables, call.variables)
	if len(call.words) == 0 {
		call.words = []string{"default"}
	}
	for _, name := range call.words {
		t.runTask(name, &yaml.Node{})
	}
}

// field returns an empty node for what a mapping lacks.
func field(mapping *yaml.Node, name string) *yaml.Node {
	for i := 0; mapping.Kind == yaml.MappingNode && i+1 < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == name {
			return mapping.Content[i+1]
		}
	}
	return &yaml.Node{}
}

func (t *taskfile) setVariables(mapping *yaml.Node) {
	for i := 0; mapping.Kind == yaml.MappingNode && i+1 < len(mapping.Content); i += 2 {
		value, written := partial.Unknown, mapping.Content[i+1]
		if script := field(written, "sh"); script.Value != "" {
			value = t.command(t.substitute(script.Value), script.Line)
		} else if written.Kind == yaml.ScalarNode {
			value = t.substitute(written.Value)
		}
		t.variables[mapping.Content[i].Value] = value
	}
}

func (t *taskfile) substitute(text string) string {
	size := 0
	return clip(braces.ReplaceAllStringFunc(text, func(hole string) string {
		match := taskHole.FindStringSubmatch(hole)
		if match == nil || size > maxText {
			return partial.Unknown
		}
		value := t.lookup(match[1])
		if _, isSet := t.variables[match[1]]; match[2] != "" && (value == "" || !isSet && !known(value)) {
			value = match[2]
		}
		size += len(value)
		return value
	}))
}

func (t *taskfile) runTask(name string, passed *yaml.Node) {
	task := field(t.tasks, name)
	if t.steps += len(t.tasks.Content) / 64; task.Kind == 0 || !t.enter() {
		return
	}
	defer func() { t.depth-- }()
	own := &taskfile{t.newRunner(t.path, t.code, filepath.Dir(t.path), t.given), t.tasks}
	own.variables = maps.Clone(t.variables)
	t.steps += 1 + len(t.variables)/8
	own.setVariables(passed)
	own.setVariables(field(task, "vars"))
	own.workDir = within(own.workDir, own.substitute(field(task, "dir").Value))
	for _, need := range field(task, "deps").Content {
		own.runTask(need.Value+field(need, "task").Value, field(need, "vars"))
	}
	steps := append([]*yaml.Node{task}, field(task, "cmds").Content...)
	if task.Kind == yaml.SequenceNode {
		steps = task.Content
	}
	for _, step := range steps {
		if text := step.Value + field(step, "cmd").Value; text != "" {
			own.command(own.substitute(text), step.Line)
		} else if called := field(step, "task").Value; called != "" {
			own.runTask(called, field(step, "vars"))
		}
	}
}
