package module

import (
	"path/filepath"
	"slices"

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
	// AsRun is how it is started. AsWritten takes the code to run where it is written, not in a copy, so that
	// the scripts which it names can be read.
	AsRun, AsWritten Invocation
	// SourceDir is the directory that AsWritten stands in for the copy, or "".
	SourceDir  string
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

func (in *instance) addScripts(ev *eval.Evaluator, f *file) {
	for _, resource := range f.localExecs {
		for _, block := range resource.Blocks {
			if isLocalExec(block) {
				in.addScript(ev, f, addressOf(resource), block, block.Attribute("command"))
			}
		}
	}
	for _, block := range f.externals {
		in.addScript(ev, f, addressOf(block), block, block.Attribute("program"))
	}
}

func (in *instance) addScript(ev *eval.Evaluator, f *file, owner string, block *parser.Block, command *parser.Attribute) {
	for _, r := range in.created(ev, owner) {
		if command == nil || len(in.result.Scripts) >= maxScripts {
			return
		}
		script := Script{Owner: owner, Span: f.span(block.Header), CommandSpan: f.span(command.NameRange)}
		script.AsRun, script.Provenance = r.atRunTime().invocation(ev, block, command)
		if script.AsWritten = script.AsRun; !in.unit.runsInPlace() {
			script.SourceDir = in.codeDir()
			script.AsWritten, _ = r.atSource().invocation(ev, block, command)
		}
		isSame := func(other Script) bool { return other.Span == script.Span && other.AsRun.Equal(script.AsRun) }
		if len(script.AsRun.Argv) > 0 && !slices.ContainsFunc(in.result.Scripts, isSame) {
			in.result.Scripts = append(in.result.Scripts, script)
		}
	}
}

func (s *runTime) invocation(ev *eval.Evaluator, block *parser.Block, command *parser.Attribute) (Invocation, eval.Provenance) {
	var provenance eval.Provenance
	setting := func(name string) eval.Value {
		if block.Attribute(name) == nil {
			return eval.Null
		}
		v := attributeIn(ev, s, block.Attribute(name))
		provenance.Flags |= v.Provenance().Flags
		return v
	}
	started := Invocation{Dir: s.root}
	if dir := setting("working_dir"); !dir.Raw.IsNull() {
		if started.Dir = dir.PartialString(); !filepath.IsAbs(started.Dir) && !partial.StartsUnknown(started.Dir) {
			started.Dir = source.Join(s.root, started.Dir)
		}
	}
	if command.Name == "program" {
		started.Argv, _ = setting("program").AsStrings()
		return started, provenance
	}
	interpreter, _ := setting("interpreter").AsStrings()
	if len(interpreter) == 0 || !partial.IsKnown(interpreter[0]) {
		interpreter = []string{"sh", "-c"}
	}
	started.Argv = slices.Concat(withEnvironment(setting("environment")), interpreter, []string{setting("command").PartialString()})
	return started, provenance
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
