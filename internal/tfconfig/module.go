// Package tfconfig reads a Terraform module as Terragrunt assembles it: the copied source, the unit's own files and
// the generated ones, with .tofu files over .tf files and override files merged. It holds what the module declares,
// which is the same for any inputs. Package tfeval gives it values.
package tfconfig

import (
	"slices"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/source"
	"tglint/parser"
)

// Module is the code of one directory of the working copy.
type Module struct {
	// Files are in the order of loading, override files last.
	Files []*File
	*Declarations
	// Settings are the terraform blocks.
	Settings  []*parser.Block
	Providers []*parser.Block
	// secretFiles are those that are generated from a secret.
	secretFiles []*File
}

// Declarations are the blocks that expressions can refer to, and those that move them in the state.
// Units share them even if each generates a provider or a backend of its own. Lists are in the order of the code.
type Declarations struct {
	Variables *Variables
	Locals    []*parser.Attribute
	Outputs   []*Output
	Resources []*Resource
	Calls     []*Call
	Moved     []*parser.Block
	Imports   []*parser.Block
	Removed   []*parser.Block

	locals    map[string]*parser.Attribute
	outputs   map[string]*Output
	resources map[ResourceAddress]*Resource
	calls     map[string]*Call

	// files are those that declare names.
	files          []*File
	variableBlocks []*parser.Block
	validated      func() *validated
	callFlow       func() callFlow
	behindOutputs  *source.Cache[string, map[string]bool]
}

// Output is an output block.
type Output struct {
	Name      string
	Sensitive bool
	*parser.Block
}

// Resource is a resource, data or ephemeral block.
type Resource struct {
	Address ResourceAddress
	*parser.Block
}

// Call is a module block.
type Call struct {
	Name string
	*parser.Block
	// compared holds the errors of the call against the module that it calls.
	compared source.Cache[*Declarations, []Error]
}

// Local returns nil if there is none of that name, as do Output, Resource and Call.
func (d *Declarations) Local(name string) *parser.Attribute { return d.locals[name] }

// Output finds an output block.
func (d *Declarations) Output(name string) *Output { return d.outputs[name] }

// Resource finds a resource or a data source.
func (d *Declarations) Resource(address ResourceAddress) *Resource { return d.resources[address] }

// Call finds a module block.
func (d *Declarations) Call(name string) *Call { return d.calls[name] }

// Repetition returns the count, for_each or enabled argument of a resource or a module call, or nil.
func Repetition(block *parser.Block) *parser.Attribute {
	for _, a := range block.Attributes {
		if a.Name == "count" || a.Name == "for_each" {
			return a
		}
	}
	return block.Block("lifecycle").Attribute("enabled")
}

// Backend returns the backend or cloud block that counts, or nil.
func (m *Module) Backend() *parser.Block { return backendIn(m.Settings) }

func backendIn(settings []*parser.Block) *parser.Block {
	for _, block := range slices.Backward(settings) {
		for _, inner := range block.Blocks {
			if block.Type == "terraform" && (inner.Type == "backend" || inner.Type == "cloud") {
				return inner
			}
		}
	}
	return nil
}

// IsWhole reports whether all names that the module declares are known.
func (m *Module) IsWhole() bool {
	return len(m.Files) > 0 && !slices.ContainsFunc(m.Files, func(f *File) bool { return !f.IsWhole() })
}

// Locate returns a span that a user can open: within a generated file, the block that generates it.
func (m *Module) Locate(at diag.Span) diag.Span {
	for _, f := range m.Files {
		if f.Path == "" && f.Name == at.Filename {
			return f.GeneratedBy
		}
	}
	return at
}

func newModule(files []*File, declarations *Declarations) *Module {
	m := &Module{Files: files, Declarations: declarations}
	var providers blockList[[2]string]
	for _, f := range files {
		if f.flags&eval.Secret != 0 {
			m.secretFiles = append(m.secretFiles, f)
		}
		for _, block := range f.setUp {
			if block.Type == "terraform" {
				m.Settings = append(m.Settings, block)
			} else {
				providers.add(f, [2]string{block.Label(), literalText(block, "alias")}, block)
			}
		}
	}
	m.Providers = providers.blocks
	return m
}
