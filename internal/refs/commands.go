package refs

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/diag"
	"tglint/internal/git"
	"tglint/internal/partial"
	"tglint/internal/project"
	"tglint/internal/shell"
	"tglint/internal/terragrunt"
	"tglint/internal/tgconfig"
	"tglint/parser"
)

// A rename cannot edit a command or a script, so it is refused for each output that one may read.

// commandLine is a run_cmd call or the execute list of a hook, as it is written.
type commandLine struct {
	dir  string
	args []value
}

// recordHooks keeps the command lines of a terraform block's hooks.
func (w *walker) recordHooks(f *configFile, terraform *parser.Block) {
	for _, hook := range terraform.Blocks {
		execute := hook.Attribute("execute")
		if execute == nil {
			continue
		}
		if list, isLiteral := execute.Expr.(*hclsyntax.TupleConsExpr); isLiteral {
			line := commandLine{partial.Unknown, w.followAll(frame{language: f}, list.Exprs...)}
			w.commandLines[execute.Range] = append(w.commandLines[execute.Range], line)
		}
	}
}

// noteCommands records whose outputs a unit's commands read. The walker has followed the unit's config.
func (w *walker) noteCommands(u *unit) {
	commands := u.Unit.Commands
	if u.simulated != nil && u.simulated.IsDeployed() {
		commands = u.simulated.Commands
		// The simulation also knows the units behind `stack output`, `render` and a file that a unit writes.
		for _, h := range u.simulated.HiddenReads {
			if h.Kind == project.RunCmdEdge && h.Command != nil && (h.Call.Tool == "" || h.Call.ReadsState) {
				w.obstructByCommand(w.producerAt(h.Producer.Dir), h.Call, h.Span)
			}
		}
	}
	for _, c := range commands {
		for _, read := range c.Reads {
			w.noteCommandRead(u, c, read)
		}
	}
}

func (w *walker) noteCommandRead(u *unit, c *tgconfig.Command, read shell.Read) {
	// A hook runs in the unit's own working copy, whose path is never known.
	if c.Hook && read.Path == partial.Unknown {
		read.Path = u.Unit.Dir
	}
	if read.IsOutput && partial.IsKnown(read.Path) {
		w.obstructByCommand(w.producerAt(read.Path), read, c.Span)
	}
	if u.isUndeployed() || read.Path == u.Unit.Dir || read.Tool == "" || !read.ReadsState {
		return
	}
	mayVary := read.IsOutput && c.Provenance.Has(variesByRun)
	if partial.IsKnown(read.Path) && !mayVary {
		return
	}
	others := w.readsInAnyRun(u, c)
	if len(others) == 0 {
		w.obstructByCommand(value{unknownProducer}, read, c.Span)
	}
	for _, other := range others {
		w.obstructByCommand(w.producersRunIn(other), other, c.Span)
	}
}

// readsInAnyRun analyzes a command again, with an unknown in place of each part that a variable sets.
// It returns nothing if the command cannot be followed that way.
func (w *walker) readsInAnyRun(u *unit, c *tgconfig.Command) (reads []shell.Read) {
	host := shell.Host{
		ReadFile: w.files.Read, Resolve: w.files.Target, RepoRoot: w.files.Root().Dir,
		Exists:            w.exists,
		IsIgnored:         func(path string) bool { return git.IsIgnored(w.files, path) },
		IgnoresWorkingDir: !u.Unit.Version.Has(terragrunt.WorkingDirFlag),
	}
	for _, line := range w.commandLines[c.Call] {
		found := analyze(host, line.dir, w.argvInAnyRun(line))
		if len(found) < len(c.Reads) {
			return nil
		}
		reads = append(reads, slices.DeleteFunc(found, func(read shell.Read) bool { return !read.ReadsState })...)
	}
	return reads
}

func (w *walker) argvInAnyRun(line commandLine) (argv []string) {
	for _, arg := range line.args {
		text := partial.Unknown
		if texts := w.possibleTexts(arg); len(texts) == 1 {
			text = texts[0]
		}
		isRunCmdFlag := len(argv) == 0 && strings.HasPrefix(text, "--terragrunt-")
		if !isRunCmdFlag {
			argv = append(argv, text)
		}
	}
	return argv
}

// analyze returns the reads of a command line. Where it starts the tool directly, a path keeps its known parts.
func analyze(host shell.Host, dir string, argv []string) []shell.Read {
	if len(argv) == 0 {
		return nil
	}
	if !slices.Contains([]string{"terragrunt", "terraform", "tofu"}, filepath.Base(argv[0])) {
		return shell.Analyze(host, dir, argv).Reads
	}
	namesDir := func(arg string) bool { return strings.Contains(arg, "working-dir") || strings.HasPrefix(arg, "-chdir") }
	if !slices.ContainsFunc(argv, namesDir) && slices.ContainsFunc(argv, partial.StartsUnknown) {
		return nil // The unknown argument may be the flag that chooses the directory.
	}
	// Package shell drops a path with an unknown in it. No script tests these arguments, so a plain word can stand for one.
	const placeholder = "tglint0any0text"
	for i := range argv {
		argv[i] = strings.ReplaceAll(argv[i], partial.Unknown, placeholder)
	}
	reads := shell.Analyze(host, dir, argv).Reads
	for i := range reads {
		reads[i].Path = strings.ReplaceAll(reads[i].Path, placeholder, partial.Unknown)
		reads[i].Output = strings.ReplaceAll(reads[i].Output, placeholder, partial.Unknown)
	}
	return reads
}

// producersRunIn returns the outputs of each unit and module in whose directory a command may run.
func (b *builder) producersRunIn(read shell.Read) value {
	isPlainPath := filepath.IsAbs(read.Path) && !strings.Contains(read.Path, terragrunt.CacheDir)
	pattern := patternOf(b.files.Root().Dir, read.Path)
	if !isPlainPath || read.OfStack || read.Renders || pattern == anyPath {
		return value{unknownProducer}
	}
	producers := slices.Clip(b.producersMatching(pattern))
	for _, c := range b.modulesMatching(pattern) {
		producers = append(producers, &outputs{code: []*code{c}})
	}
	return producers
}

func (w *walker) obstructByCommand(producers value, read shell.Read, at diag.Span) {
	isNamed := read.IsOutput && read.Output != "" && partial.IsKnown(read.Output)
	for _, r := range producers {
		producer, isUnit := r.(*outputs)
		switch {
		case !isUnit:
			w.escape(value{r}, at)
		case isNamed:
			producer.obstruct(w.builder, read.Output, at, "a command or script asks for it")
		default:
			producer.obstruct(w.builder, "", at, "a command or script reads all outputs, and may take it")
		}
	}
}
