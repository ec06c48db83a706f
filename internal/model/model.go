// Package model describes evaluated units as plain data, for whatever leaves tglint. Secrets are masked here.
package model

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tglint/internal/eval"
	"tglint/internal/tfconfig"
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
}

// HiddenRead is a read of another unit that makes no edge.
type HiddenRead struct{ Kind, Path string }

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
}

// Move is a moved block.
type Move struct{ From, To string }

// Import is one instance of an import block.
type Import struct{ To, ID eval.Value }

// Removal is a removed block.
type Removal struct {
	From    string
	Destroy eval.Value
}

type fields = map[string]eval.Value

// Value returns the unit as one object, with the keys that its JSON has.
func (u *Unit) Value() eval.Value {
	source := eval.Null
	if u.Source != nil {
		source = eval.Object(fields{"address": u.Source.Address, "ref": u.Source.Ref, "dir": u.Source.Dir})
	}
	return eval.Object(fields{
		"path": eval.String(u.Path), "excluded": eval.Bool(u.IsExcluded), "source": source, "inputs": u.Inputs, "outputs": u.Outputs,
		"state":        eval.Object(fields{"backend": u.State.Backend, "address": u.State.Address}),
		"dependencies": listOf(u.Dependencies, func(d Dependency) fields { return fields{"name": textOrNull(d.Name), "path": d.Path} }),
		"hidden_reads": listOf(u.HiddenReads, func(h HiddenRead) fields { return fields{"kind": eval.String(h.Kind), "path": eval.String(h.Path)} }),
		"providers": listOf(u.Providers, func(p Provider) fields {
			return fields{"name": eval.String(p.Name), "alias": textOrNull(p.Alias), "arguments": p.Arguments}
		}),
		"resources": listOf(u.Resources, Resource.fields), "data_sources": listOf(u.DataSources, Resource.fields),
		"moved":   listOf(u.Moved, func(m Move) fields { return fields{"from": eval.String(m.From), "to": eval.String(m.To)} }),
		"imports": listOf(u.Imports, func(i Import) fields { return fields{"to": i.To, "id": i.ID} }),
		"removed": listOf(u.Removed, func(r Removal) fields { return fields{"from": eval.String(r.From), "destroy": r.Destroy} }),
	})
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
