// Package model describes evaluated units as plain data, for whatever leaves tglint. Secrets are masked here.
package model

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/tfconfig"
	"tglint/parser"
)

// Unit is a unit once the whole tree is applied. It never changes.
type Unit struct {
	// Path is the unit's directory, as seen from where tglint runs.
	Path       string
	IsExcluded bool
	// Source is nil for a unit whose code lies beside its config.
	Source       *Source
	State        State
	Inputs       eval.Value
	Dependencies []Dependency
	HiddenReads  []HiddenRead
	Outputs      eval.Value
	Providers    []Provider
	// Resources are the managed instances.
	Resources, DataSources []Resource
	Moved                  []Move
	Imports                []Import
	Removed                []Removal
	// Unexpanded holds the addresses of the blocks whose instances are not known. IsModuleRead is false if any may be missing.
	Unexpanded   []string
	IsModuleRead bool
	// MayHaveMoreResources is set if either leaves out a managed resource.
	MayHaveMoreResources bool

	// isPartial is set if some of the config cannot be read.
	isPartial, hasUndecidedDependency, mayHaveMoreDataSources bool
}

// Source is terraform.source. Each part is a string, or null if the source has none.
type Source struct{ Address, Ref, Dir eval.Value }

// State is where the unit keeps its state. The address is null for a local state within the working copy.
type State struct{ Backend, Address eval.Value }

// Dependency is an edge that Terragrunt waits on.
type Dependency struct {
	// Name is the label of the block. It is "" for an entry of dependencies.paths.
	Name string
	Path eval.Value
	// Span is where the path is written.
	Span diag.Span
}

// HiddenRead is a read of another unit that makes no edge.
type HiddenRead struct {
	Kind, Path string
	Span       diag.Span
}

// Provider is a provider block.
type Provider struct {
	Name, Alias string
	Arguments   eval.Value
}

// Resource is one instance of a resource or a data source.
type Resource struct {
	// Address is as in a plan. It is marked secret if one of its keys is.
	Address    eval.Value
	Type, Name string
	Arguments  eval.Value
	Block      *parser.Block
}

// Move is a moved block.
type Move struct {
	From, To string
	Span     diag.Span
}

// Import is one instance of an import block.
type Import struct {
	To, ID eval.Value
	Span   diag.Span
}

// Removal is a removed block.
type Removal struct {
	From    string
	Destroy eval.Value
	Span    diag.Span
}

type fields = map[string]eval.Value

// Value returns the unit as one object, with the keys that its JSON has.
func (u *Unit) Value() eval.Value {
	attributes := fields{}
	for name := range UnitShape.Attributes {
		attributes[name] = u.attribute(name)
	}
	return eval.Object(attributes)
}

func (u *Unit) attribute(name string) eval.Value {
	switch name {
	case "path":
		return eval.String(u.Path)
	case "excluded":
		return eval.Bool(u.IsExcluded)
	case "source":
		if u.Source == nil {
			return eval.Null
		}
		return eval.Object(fields{"address": u.Source.Address, "ref": u.Source.Ref, "dir": u.Source.Dir})
	case "state":
		return eval.Object(fields{"backend": u.State.Backend, "address": u.State.Address})
	case "inputs":
		return u.Inputs
	case "outputs":
		return u.Outputs
	case "dependencies":
		return listOf(u.Dependencies, func(d Dependency) fields { return fields{"name": textOrNull(d.Name), "path": d.Path} })
	case "hidden_reads":
		return listOf(u.HiddenReads, func(h HiddenRead) fields { return fields{"kind": eval.String(h.Kind), "path": eval.String(h.Path)} })
	case "providers":
		return listOf(u.Providers, func(p Provider) fields {
			return fields{"name": eval.String(p.Name), "alias": textOrNull(p.Alias), "arguments": p.Arguments}
		})
	case "resources":
		return listOf(u.Resources, Resource.fields)
	case "data_sources":
		return listOf(u.DataSources, Resource.fields)
	case "moved":
		return listOf(u.Moved, func(m Move) fields { return fields{"from": eval.String(m.From), "to": eval.String(m.To)} })
	case "imports":
		return listOf(u.Imports, func(i Import) fields { return fields{"to": i.To, "id": i.ID} })
	case "removed":
		return listOf(u.Removed, func(r Removal) fields { return fields{"from": eval.String(r.From), "destroy": r.Destroy} })
	}
	return unknown
}

func (r Resource) fields() fields {
	return fields{"address": r.Address, "type": eval.String(r.Type), "name": eval.String(r.Name), "arguments": r.Arguments}
}

func listOf[T any](items []T, describe func(T) fields) eval.Value {
	elements := make([]eval.Value, len(items))
	for i, item := range items {
		elements[i] = eval.Object(describe(item))
	}
	return eval.Tuple(elements)
}

func textOrNull(text string) eval.Value {
	if text == "" {
		return eval.Of(cty.NullVal(cty.String))
	}
	return eval.String(text)
}

// withoutKeys writes the address of the block that an instance belongs to.
func withoutKeys(address tfconfig.Address) string {
	address.Module, address.Key = slices.Clone(address.Module), tfconfig.InstanceKey{}
	for i := range address.Module {
		address.Module[i].Key = tfconfig.InstanceKey{}
	}
	return address.String()
}
