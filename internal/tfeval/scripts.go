package tfeval

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/partial"
	"tglint/internal/source"
	"tglint/parser"
)

// maxScripts bounds the commands of one unit that are followed.
const maxScripts = 64

// Script is the command of a local-exec provisioner, or the program of a data "external".
type Script struct {
	// Owner is the address of its block.
	Owner string
	// Span is the block, and CommandSpan the argument that holds the command.
	Span, CommandSpan diag.Span
	Command           eval.Value
	// AsRun is how it is started. AsWritten takes the code to run where it is written, not in a copy, so that
	// the scripts which it names can be read.
	AsRun, AsWritten Invocation
	// SourceDir is the directory that AsWritten stands in for the copy, or "".
	SourceDir string
	// Provenance holds the flags of the command line.
	Provenance eval.Provenance
}

// Invocation is a command line and its directory. Each may hold a partial.Unknown.
type Invocation struct {
	Dir  string
	Argv []string
}

// Equal reports whether two invocations are the same.
func (i Invocation) Equal(other Invocation) bool {
	return i.Dir == other.Dir && slices.Equal(i.Argv, other.Argv)
}

// addScript takes a block, its evaluated arguments, and the name of the one that holds the command.
func (r *resourceScope) addScript(block *parser.Block, arguments eval.Value, name string) {
	command, isSet := arguments.Attribute(name)
	if !isSet || len(r.result.Scripts) >= maxScripts {
		return
	}
	r.noteComputed(arguments)
	script := Script{
		Owner: r.Address.Resource.String(), Span: r.Locate(block.Header), CommandSpan: r.Locate(block.Attribute(name).NameRange),
		Command: command.Detached(), Provenance: eval.Provenance{Flags: arguments.Provenance().Flags},
		AsRun: invocation(r.copy.Dir(), arguments),
	}
	script.AsWritten = script.AsRun
	if !r.copy.InPlace {
		script.SourceDir = cmp.Or(r.result.SourceDir, r.copy.UnitDir)
		script.AsWritten = invocation(script.SourceDir, arguments).replacing(r.copy.Dir(), script.SourceDir)
	}
	isSame := func(other Script) bool { return other.Span == script.Span && other.AsRun.Equal(script.AsRun) }
	if len(script.AsRun.Argv) > 0 && !slices.ContainsFunc(r.result.Scripts, isSame) {
		r.result.Scripts, r.scripts = append(r.result.Scripts, script), append(r.scripts, script)
		if block.Attribute("on_failure") == nil {
			r.checkScript(script, block.Attribute(name).NameRange)
		}
	}
}

func invocation(workingDir string, arguments eval.Value) Invocation {
	argument := func(name string) eval.Value {
		if v, isSet := arguments.Attribute(name); isSet {
			return v
		}
		return eval.Null
	}
	started := Invocation{Dir: workingDir}
	if dir := argument("working_dir"); !dir.IsNull() {
		if started.Dir = dir.PartialString(); !filepath.IsAbs(started.Dir) && !partial.StartsUnknown(started.Dir) {
			started.Dir = source.Join(workingDir, started.Dir)
		}
	}
	if program := argument("program"); !program.IsNull() {
		started.Argv, _ = program.AsStrings()
		return started
	}
	interpreter, _ := argument("interpreter").AsStrings()
	if len(interpreter) == 0 || !partial.IsKnown(interpreter[0]) {
		interpreter = []string{"sh", "-c"}
	}
	started.Argv = slices.Concat(withEnvironment(argument("environment")), interpreter, []string{argument("command").PartialString()})
	return started
}

// replacing swaps one directory for another wherever the invocation names it.
func (i Invocation) replacing(old, dir string) Invocation {
	i.Dir = strings.Replace(i.Dir, old, dir, 1)
	for n, word := range i.Argv {
		i.Argv[n] = strings.ReplaceAll(word, old, dir)
	}
	return i
}

// withEnvironment returns the words that give a command some variables.
func withEnvironment(environment eval.Value) []string {
	names := environment.Keys()
	if len(names) == 0 {
		return nil
	}
	words := []string{"env"}
	for _, name := range names {
		value, _ := environment.Attribute(name)
		words = append(words, name+"="+value.PartialString())
	}
	return words
}
