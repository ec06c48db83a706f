package module

import (
	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/parser"
)

// Effects are what applying a module reads and writes beyond its inputs and outputs.
type Effects struct {
	RemoteStates []*RemoteState
	FileReads    []FileRead
	Bastions     []Bastion
	Writes       []Write
	Scripts      []Script
}

// Bastion is the bastion_port of a provisioner's connection.
type Bastion struct {
	Span diag.Span
	Port string
}

// Write is a file that applying a unit creates.
type Write struct {
	Path string
	Span diag.Span
}

// describeEffects collects what the module and its local children read and write.
func (in *instance) describeEffects(ev *eval.Evaluator) {
	for _, f := range in.files {
		in.addRemoteStates(ev, f)
		in.addBastions(ev, f)
		in.addWrites(ev, f)
		in.addScripts(ev, f)
		in.addFileReads(ev, f)
		if f.hasEffects() {
			in.unit.filesWithEffects++
		}
		for _, call := range f.calls {
			in.describeCall(ev, call)
		}
	}
	in.followStateOutputs(ev)
}

func (f *file) hasEffects() bool {
	return len(f.remoteStates)+len(f.writes)+len(f.localExecs)+len(f.externals)+len(f.localFiles)+len(f.fileCalls) > 0
}

// describeCall looks at a repeated call once with each and count unknown, and at its instances only if that finds something.
func (in *instance) describeCall(ev *eval.Evaluator, call *parser.Block) {
	child := in.child(ev, call)
	if child == nil {
		return
	}
	all := in.instancesOf(ev, addressOf(call))
	if all.count <= 0 {
		return
	}
	before, seen := in.result.Effects, in.unit.filesWithEffects
	child.describeEffects(ev)
	if !all.areRepeated() || in.unit.filesWithEffects == seen {
		return
	}
	var children []*instance
	for _, r := range in.created(ev, addressOf(call)) {
		if child = (callInstance{r, call}).module(ev); child == nil {
			return
		}
		children = append(children, child)
	}
	in.result.Effects = before
	for _, child := range children {
		child.describeEffects(ev)
	}
}

// created returns the instances that a block surely has. Where they cannot be told apart, one stands for all.
func (in *instance) created(ev *eval.Evaluator, address string) []repetition {
	all := in.instancesOf(ev, address)
	if all.count <= 0 {
		return nil
	}
	if list, areKnown := all.list(); areKnown && in.unit.canAffordInstances(ev) {
		return list
	}
	return []repetition{{instance: in}}
}

func (in *instance) addBastions(ev *eval.Evaluator, f *file) {
	for _, block := range f.connections {
		port := block.Attribute("bastion_port")
		if text, ok := in.attribute(ev, port).AsString(); ok {
			in.result.Bastions = append(in.result.Bastions, Bastion{f.span(port.Range), text})
		}
	}
}

func (in *instance) addWrites(ev *eval.Evaluator, f *file) {
	for _, block := range f.writes {
		for _, r := range in.created(ev, addressOf(block)) {
			if path, ok := in.unit.resolve(attributeIn(ev, r.atRunTime(), block.Attribute("filename"))); ok {
				in.result.Writes = append(in.result.Writes, Write{path, f.span(block.Header)})
			}
		}
	}
}

func (in *instance) backend(ev *eval.Evaluator, f *file) *Backend {
	backendType := f.backend.Label()
	if f.backend.Type == "cloud" {
		backendType = "cloud"
	}
	backend := NewBackend(backendType, in.settingsOf(ev, f.backend), func(name string) diag.Span {
		if a := f.backend.Attribute(name); a != nil {
			return f.span(a.Range)
		}
		if block := f.backend.Block(name); block != nil {
			return f.span(block.Header)
		}
		return f.span(f.backend.Header)
	})
	return &backend
}

// settingsOf returns the arguments and nested blocks of a block as an object.
func (in *instance) settingsOf(ev *eval.Evaluator, block *parser.Block) eval.Value {
	settings := map[string]eval.Value{}
	for _, a := range block.Attributes {
		settings[a.Name] = in.attribute(ev, a)
	}
	for _, nested := range block.Blocks {
		settings[nested.Type] = in.settingsOf(ev, nested)
	}
	return eval.Object(settings)
}
