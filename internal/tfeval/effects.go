package tfeval

import (
	"slices"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/tfconfig"
	"tglint/parser"
)

// Effects are what applying a module reads and writes beyond its inputs and outputs.
type Effects struct {
	RemoteStates []*RemoteState
	FileReads    []FileRead
	Bastions     []Bastion
	Writes       []Write
	Scripts      []Script
	CloudObjects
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
	// Content is what a resource of the module writes, or the command that does. It is nil for any other writer.
	Content *eval.Value
}

// contentArguments are the ways in which a local_file is given its content.
var contentArguments = []string{"content", "content_base64", "sensitive_content", "source"}

func (r *resourceScope) addEffects() {
	resource := r.Address.Resource
	for _, name := range resourceTypes[resource.Type].reads.list() {
		if path, isSet := r.Arguments.Attribute(name); isSet && !path.IsNull() {
			r.noteComputed(path)
			r.markAsRead(path)
		}
	}
	switch isLocalFile := resource.Type == "local_file" || resource.Type == "local_sensitive_file"; {
	case isLocalFile && resource.Mode == tfconfig.Data:
		r.addLocalFileRead()
	case r.mayNotExist:
	case r.remoteState != nil:
		r.result.RemoteStates = append(r.result.RemoteStates, r.remoteState)
	case isLocalFile:
		r.addLocalFileWrite()
	case resource.Mode == tfconfig.Data && resource.Type == "template_file":
		r.checkTemplateFile()
	case resource.Mode == tfconfig.Data && resource.Type == "external":
		r.addScript(r.Block, r.Arguments, "program")
	}
	for _, block := range r.Block.Blocks {
		if isProvisioner(block) {
			r.addProvisioner(block)
		}
	}
}

func isProvisioner(block *parser.Block) bool {
	return block.Type == "provisioner" || block.Type == "connection"
}

func (r *resourceScope) addLocalFileRead() {
	written, isSet := r.Arguments.Attribute("filename")
	if !isSet {
		return
	}
	r.markAsRead(written)
	if path, isResolved := r.resolve(written); isResolved {
		r.addFileRead(FileRead{Reader: r.Address.Resource.String(), Path: path, Span: r.Locate(r.Block.Attribute("filename").Range)})
	}
}

func (r *resourceScope) addLocalFileWrite() {
	written, isSet := r.Arguments.Attribute("filename")
	if !isSet {
		return
	}
	r.noteComputed(r.Arguments)
	path, isResolved := r.resolve(written)
	if !isResolved || r.copy.Holds(path) {
		return
	}
	write := Write{Path: path, Span: r.Locate(r.Block.Header)}
	for _, name := range contentArguments {
		if content, isSet := r.Arguments.Attribute(name); isSet {
			write.Content = new(content.Detached())
		}
	}
	r.result.Writes = append(r.result.Writes, write)
}

// addProvisioner takes a provisioner or a connection block. One that runs on destroy is no part of an apply.
func (r *resourceScope) addProvisioner(block *parser.Block) {
	s := r.with("self", r.value())
	connection := block
	if block.Type == "provisioner" {
		connection = block.Block("connection")
		arguments := s.body(block, provisionerMetaArguments)
		if path, isSet := arguments.Attribute("source"); isSet && block.Label() == "file" {
			r.markAsRead(path)
		}
		if block.Label() == "local-exec" && block.Attribute("when") == nil && !r.mayNotExist {
			r.addScript(block, arguments, "command")
		}
	}
	if connection == nil {
		return
	}
	port, _ := s.body(connection, nil).Attribute("bastion_port")
	if a := connection.Attribute("bastion_port"); a != nil {
		bastion := Bastion{Span: r.Locate(a.Range)}
		var isKnown bool
		if bastion.Port, isKnown = port.AsString(); isKnown && !slices.Contains(r.result.Bastions, bastion) {
			r.result.Bastions = append(r.result.Bastions, bastion)
		}
	}
}
