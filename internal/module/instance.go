package module

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/diag"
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
	// repeated holds the instances of the calls that have count or for_each.
	repeated map[instanceKey]*instance
	states   map[instanceKey]*RemoteState
}

func instantiate(m *Module, files []*file, dir string, args arguments) *instance {
	files = byPrecedence(files)
	in := &instance{result: m, dir: dir, files: files, arguments: args}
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

func (in *instance) instantiateChild(files []*file, dir string, args arguments) *instance {
	child := instantiate(in.result, files, dir, args)
	child.loader, child.depth, child.unit = in.loader, in.depth+1, in.unit
	return child
}

func byPrecedence(files []*file) []*file {
	compare := func(a, b *file) int { return cmp.Compare(a.precedence(), b.precedence()) }
	if slices.IsSortedFunc(files, compare) {
		return files
	}
	return slices.SortedStableFunc(slices.Values(files), compare)
}

// put makes the map on first use, since most instances need few of theirs.
func put[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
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

func (in *instance) describe(ev *eval.Evaluator, source *code, assigned *assignments) {
	m := in.result
	for _, f := range in.files {
		m.decoded = append(m.decoded, f.decoded...)
		if f.fault != nil || f.unread != nil {
			m.markIncomplete(f.incomplete())
		}
		if f.hasUnknownOutput {
			m.markIncomplete(Incomplete{Reason: diag.UnreadableModule, Detail: "the name of a generated output is not known"})
		}
	}
	in.describeOutputs(ev, source, assigned)
	for _, f := range in.files {
		if f.backend != nil {
			m.Backend = in.backend(ev, f)
		}
	}
	in.describeEffects(ev)
}

// attribute evaluates code that is Terraform's to judge: whatever fails is merely unknown.
func (in *instance) attribute(ev *eval.Evaluator, a *parser.Attribute) eval.Value {
	return attributeIn(ev, in, a)
}

func (in *instance) evaluate(ev *eval.Evaluator, expr hclsyntax.Expression) eval.Value {
	return evaluateIn(ev, in, expr)
}

func attributeIn(ev *eval.Evaluator, scope eval.Scope, a *parser.Attribute) eval.Value {
	if a == nil {
		return eval.Unknown(eval.Provenance{})
	}
	return evaluateIn(ev, scope, a.Expr)
}

func evaluateIn(ev *eval.Evaluator, scope eval.Scope, expr hclsyntax.Expression) (v eval.Value) {
	keepLimits(ev, func() { v = ev.In(eval.Context{Scope: scope}, expr) })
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
	if declared, ok := in.declaration(address); ok && len(reference) >= steps {
		if part, more := in.partOfInput(ev, declared, reference[steps:]); more > 0 {
			return part, steps + more
		}
		return in.blockValue(ev, address, declared), steps
	}
	return eval.Unknown(eval.Provenance{}), len(reference)
}

// Call implements eval.Scope. Functions that touch files give unknown values here.
func (in *instance) Call(_ *eval.Evaluator, call eval.Call) (eval.Value, bool) {
	return eval.Unknown(call.Provenance()), true
}

func (in *instance) memoized(ev *eval.Evaluator, root, name string) eval.Value {
	return in.once([2]string{root, name}, func() eval.Value {
		if root == "var" {
			return in.variable(ev, name)
		}
		var local *parser.Attribute
		for _, f := range in.files {
			local = cmp.Or(f.locals[name], local)
		}
		return in.attribute(ev, local)
	})
}

// once works a value out the first time that it is asked for.
func (in *instance) once(key [2]string, work func() eval.Value) eval.Value {
	v, done := in.values[key]
	if !done {
		put(&in.values, key, eval.Unknown(eval.Provenance{})) // What a cycle sees.
		v = work()
		in.values[key] = v
	}
	return v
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
