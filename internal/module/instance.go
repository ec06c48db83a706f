package module

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tglint/internal/eval"
	"tglint/parser"
)

// arguments returns what a caller passes for a variable. Where it passes
// nothing, the value still carries the provenance of that decision.
type arguments func(name string) (eval.Value, bool)

// instance is a module with its arguments, and the scope of its expressions.
type instance struct {
	loader *Loader
	result *Module
	unit   *unit
	dir    string
	// copiedFrom is dir as the calls spell it, or "" if what the working copy holds is not known.
	copiedFrom               string
	files                    []*file
	variables                variables
	arguments                arguments
	depth                    int
	values                   map[[2]string]eval.Value
	children, remoteChildren map[*parser.Block]*instance
}

func (l *Loader) instantiate(m *Module, files []*file, dir string, args arguments) *instance {
	files = slices.Clone(files)
	slices.SortStableFunc(files, func(a, b *file) int { return cmp.Compare(a.precedence(), b.precedence()) })
	in := &instance{loader: l, result: m, dir: dir, files: files, arguments: args, values: map[[2]string]eval.Value{}}
	in.children, in.remoteChildren = map[*parser.Block]*instance{}, map[*parser.Block]*instance{}
	for _, f := range files {
		if f.variables != nil {
			in.variables = append(in.variables, f.variables)
		}
		if f.path != "" {
			m.fileCount++
		}
	}
	return in
}

// A .tofu file replaces the .tf file of its name for OpenTofu only, so the names of both count.
func (f *file) precedence() int {
	switch {
	case f.isOverride():
		return 2
	case strings.Contains(f.name, ".tofu"):
		return 1
	}
	return 0
}

func (in *instance) describe(ev *eval.Evaluator) {
	m := in.result
	for _, f := range in.files {
		m.decoded = append(m.decoded, f.decoded...)
		if f.fault != nil || f.unread != nil {
			m.markIncomplete(f.incomplete())
		}
		in.unit.isAtOutputs = true
		for _, block := range f.outputs {
			in.addOutput(ev, f, block)
		}
		in.unit.isAtOutputs = false
		if f.backend != nil {
			m.Backend = in.backend(ev, f)
		}
	}
	slices.SortStableFunc(m.Outputs, func(a, b Output) int { return strings.Compare(b.Name, a.Name) })
	slices.Reverse(m.Outputs)
	m.Outputs = slices.CompactFunc(m.Outputs, func(a, b Output) bool { return a.Name == b.Name })
	in.describeEffects(ev)
}

// attribute evaluates code that is Terraform's to judge: whatever fails is merely unknown.
func (in *instance) attribute(ev *eval.Evaluator, a *parser.Attribute) eval.Value {
	if a == nil {
		return eval.Unknown(eval.Provenance{})
	}
	return in.evaluate(ev, a.Expr)
}

func (in *instance) evaluate(ev *eval.Evaluator, expr hclsyntax.Expression) (v eval.Value) {
	keepLimits(ev, func() { v = ev.In(eval.Context{Scope: in}, expr) })
	return v
}

// Variable implements eval.Scope.
func (in *instance) Variable(ev *eval.Evaluator, reference hcl.Traversal) (eval.Value, int) {
	root := reference.RootName()
	name, named := eval.StepName(reference, 1)
	if named && (root == "var" || root == "local") {
		return in.memoized(ev, root, name), 2
	}
	address, steps := root+"."+name, 2
	if root == "data" {
		name, _ := eval.StepName(reference, 2)
		address, steps = address+"."+name, 3
	}
	if none, ok := in.noInstances(ev, address); ok {
		return none, steps
	}
	if output, ok := eval.StepName(reference, 2); ok && root == "module" {
		return in.childOutput(ev, name, output), 3
	}
	return eval.Unknown(eval.Provenance{}), len(reference)
}

// noInstances returns the empty collection that a block is, if its count or for_each switches it off.
func (in *instance) noInstances(ev *eval.Evaluator, address string) (eval.Value, bool) {
	var repeat *parser.Attribute
	for _, f := range in.files {
		repeat = cmp.Or(f.repeats[address], repeat)
	}
	if repeat == nil {
		return eval.Value{}, false
	}
	key := [2]string{repeat.Name, address}
	if _, done := in.values[key]; !done {
		in.values[key] = eval.Unknown(eval.Provenance{}) // What a cycle sees.
		in.values[key] = in.attribute(ev, repeat)
	}
	v := in.values[key]
	provenance := eval.Provenance{Flags: v.Provenance().Flags}
	if repeat.Name == "count" {
		return eval.Tuple(nil).With(provenance), v.PartialString() == "0"
	}
	return eval.Object(nil).With(provenance), v.Raw.IsKnown() && v.Shape().IsCollection() && v.Raw.LengthInt() == 0
}

// Call implements eval.Scope. Functions that touch files give unknown values here.
func (in *instance) Call(_ *eval.Evaluator, call eval.Call) (eval.Value, bool) {
	return eval.Unknown(call.Provenance()), true
}

func (in *instance) memoized(ev *eval.Evaluator, root, name string) eval.Value {
	key := [2]string{root, name}
	v, done := in.values[key]
	if done {
		return v
	}
	in.values[key] = eval.Unknown(eval.Provenance{}) // What a cycle sees.
	if root == "var" {
		v = in.variable(ev, name)
	} else {
		var local *parser.Attribute
		for _, f := range in.files {
			local = cmp.Or(f.locals[name], local)
		}
		v = in.attribute(ev, local)
	}
	in.values[key] = v
	return v
}

func (in *instance) childOutput(ev *eval.Evaluator, callName, output string) eval.Value {
	key := [2]string{"module." + callName, output}
	if v, done := in.values[key]; done {
		return v
	}
	in.values[key] = eval.Unknown(eval.Provenance{})
	var calls []*parser.Block
	for _, f := range in.files {
		calls = append(calls, labelled(f.calls, callName)...)
	}
	if len(calls) != 1 || calls[0].Attribute("count") != nil || calls[0].Attribute("for_each") != nil {
		return in.values[key]
	}
	if child := in.called(ev, calls[0]); child != nil {
		for _, f := range child.files {
			for _, block := range labelled(f.outputs, output) {
				if in.values[key] = child.attribute(ev, block.Attribute("value")); isLiteral(block, "sensitive", cty.True) {
					in.values[key] = in.values[key].Flagged(eval.Secret)
				}
			}
		}
	}
	return in.values[key]
}

func labelled(blocks []*parser.Block, label string) []*parser.Block {
	var found []*parser.Block
	for _, block := range blocks {
		if block.Label() == label {
			found = append(found, block)
		}
	}
	return found
}
