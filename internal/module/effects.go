package module

import (
	"path/filepath"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/partial"
	"tglint/parser"
)

// Effects are what applying a module reads and writes beyond its inputs and outputs.
type Effects struct {
	RemoteStates []RemoteState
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

// RemoteState is a terraform_remote_state data source.
type RemoteState struct {
	Name    string
	Span    diag.Span
	Backend Backend
}

// Script is the command of a local-exec provisioner. Its text and directory may hold a partial.Unknown.
type Script struct {
	Text, Dir string
	Span      diag.Span
}

// describeEffects collects what the module and its local children read and write.
func (in *instance) describeEffects(ev *eval.Evaluator) {
	m := in.result
	for _, f := range in.files {
		for _, block := range f.remoteStates {
			if in.isCreated(ev, block) {
				m.RemoteStates = append(m.RemoteStates, in.remoteState(ev, f, block))
			}
		}
		for _, block := range f.connections {
			port := block.Attribute("bastion_port")
			if text, ok := in.attribute(ev, port).AsString(); ok {
				m.Bastions = append(m.Bastions, Bastion{f.span(port.Range), text})
			}
		}
		for _, block := range f.writes {
			if path, ok := in.attribute(ev, block.Attribute("filename")).AsString(); ok && filepath.IsAbs(path) && in.isCreated(ev, block) {
				m.Writes = append(m.Writes, Write{filepath.Clean(path), f.span(block.Header)})
			}
		}
		for _, resource := range f.localExecs {
			in.addScripts(ev, f, resource)
		}
		for _, call := range f.calls {
			if child := in.child(ev, call); child != nil && in.isCreated(ev, call) {
				child.describeEffects(ev)
			}
		}
	}
}

func (in *instance) addScripts(ev *eval.Evaluator, f *file, resource *parser.Block) {
	for _, block := range resource.Blocks {
		if !isLocalExec(block) || !in.isCreated(ev, resource) {
			continue
		}
		script := Script{Text: in.attribute(ev, block.Attribute("command")).PartialString(), Dir: partial.Unknown, Span: f.span(block.Header)}
		if dir := in.attribute(ev, block.Attribute("working_dir")).PartialString(); filepath.IsAbs(dir) {
			script.Dir = dir
		}
		in.result.Scripts = append(in.result.Scripts, script)
	}
}

// isCreated reports whether a block surely has at least one instance.
func (in *instance) isCreated(ev *eval.Evaluator, block *parser.Block) bool {
	return in.instancesOf(ev, addressOf(block)).count > 0
}

func (in *instance) remoteState(ev *eval.Evaluator, f *file, block *parser.Block) RemoteState {
	config := in.attribute(ev, block.Attribute("config"))
	state := RemoteState{Name: block.Label(), Span: f.span(block.Header)}
	state.Backend = NewBackend(in.attribute(ev, block.Attribute("backend")).PartialString(), config, func(string) diag.Span { return state.Span })
	if a := block.Attribute("workspace"); a != nil && in.attribute(ev, a).PartialString() != "default" {
		state.Backend.Key = partial.Unknown
	}
	return state
}

func (in *instance) backend(ev *eval.Evaluator, f *file) *Backend {
	settings := map[string]eval.Value{}
	for _, a := range f.backend.Attributes {
		settings[a.Name] = in.attribute(ev, a)
	}
	backend := NewBackend(f.backend.Label(), eval.Object(settings), func(name string) diag.Span {
		if a := f.backend.Attribute(name); a != nil {
			return f.span(a.Range)
		}
		return f.span(f.backend.Header)
	})
	return &backend
}
