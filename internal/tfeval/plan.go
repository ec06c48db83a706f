package tfeval

import (
	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/tfconfig"
	"tglint/parser"
)

// Plan is all that the module asks for. It is large, so a run keeps it only for the units that it is asked about.
type Plan struct {
	// Copy is the working copy that the module runs in.
	Copy *tfconfig.WorkingCopy
	// Resources holds the instances of the resources and data sources, those of called modules too.
	Resources []*ResourceInstance
	// Unexpanded holds the blocks whose instances are not known, and the calls whose code cannot be read.
	Unexpanded []tfconfig.Address
	Providers  []Provider
	Moves      []Move
	Imports    []Import
	Removals   []Removal
	// Limits are the bounds on evaluation that the module passes, and Steps counts the work that it took.
	Limits []eval.Problem
	Steps  int
	// SkipsBlocks is set if some resources may be missing, since the request did not need a plan.
	SkipsBlocks bool

	root *moduleInstance
}

// Variable returns a variable of the root module as the module sees it, and whether that is known to declare it.
func (p *Plan) Variable(name string) (eval.Value, bool) {
	if p.root == nil || p.root.Variables.Find(name) == nil {
		return eval.Value{}, false
	}
	return p.root.variable(p.root.Variables.Find(name)), true
}

// AssignmentSpan returns the line of a variable file, or the flag, that outranks the input of a name. It is zero if there is none.
func (p *Plan) AssignmentSpan(name string) diag.Span {
	if p.root == nil {
		return diag.Span{}
	}
	assignment, _ := p.root.given.override(name)
	return assignment.Span
}

// ResourceInstance is one instance of a resource or a data source.
type ResourceInstance struct {
	Address tfconfig.Address
	Block   *parser.Block
	// Arguments is an object. It holds the nested blocks of each type as a list, and no meta-argument.
	Arguments eval.Value
	// HasSecretKey is set if a key in the address may come from a secret.
	HasSecretKey bool
}

// Provider is a provider block.
type Provider struct {
	Name, Alias string
	Arguments   eval.Value
}
