package recipe

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/parser"
)

// Given is what a module gets from outside.
type Given struct {
	Variable func(name string) (Recipe, bool)
	// RemoteState returns the outputs that the data source of a name finds, or nil.
	RemoteState func(name string) map[string]Recipe
}

// Instance is a module with what it is given.
type Instance struct {
	*Code
	given    Given
	ev       *eval.Evaluator
	memos    map[string]Recipe
	children map[string]*Instance
}

// With gives the module its variables.
func (c *Code) With(given Given) *Instance { return c.with(given, eval.New(&eval.Shared{})) }

func (c *Code) with(given Given, ev *eval.Evaluator) *Instance {
	return &Instance{Code: c, given: given, ev: ev, memos: map[string]Recipe{}, children: map[string]*Instance{}}
}

// Outputs returns the recipes of the outputs that are not null.
func (in *Instance) Outputs() map[string]Recipe {
	outputs := map[string]Recipe{}
	for _, b := range in.blocks {
		if a := b.Attribute("value"); b.Type == "output" && a != nil {
			if r := in.once("output."+b.Label(), func() Recipe { return in.scope().of(b, a) }); !r.Value.Raw.IsNull() {
				outputs[b.Label()] = r
			}
		}
	}
	return outputs
}

// Written returns the recipe of what the resource at a span, or its provisioner, writes to a file.
func (in *Instance) Written(at diag.Span) (Recipe, bool) {
	for _, b := range in.blocks {
		if b.Type != "resource" || b.Range.Filename != at.Filename || !b.Range.ContainsOffset(at.Start.Byte) {
			continue
		}
		for _, inner := range b.Blocks {
			if a := inner.Attribute("command"); a != nil && inner.Header == at {
				return in.resourceScope(b).of(b, a), true
			}
		}
		for _, name := range []string{"content", "content_base64", "sensitive_content", "source"} {
			if a := b.Attribute(name); a != nil {
				return in.scope().of(b, a), true
			}
		}
	}
	return Recipe{}, false
}

func (in *Instance) once(key string, work func() Recipe) Recipe {
	r, isDone := in.memos[key]
	if !isDone {
		in.memos[key] = unknown() // What a cycle sees.
		r = work()
		in.memos[key] = r
	}
	return r
}

// scope is a module, or one instance of a block in it. It implements eval.Scope.
type scope struct {
	*Instance
	// own holds each, count or self.
	own map[string]Recipe
}

func (in *Instance) scope() scope { return scope{Instance: in} }

func (in *Instance) resourceScope(b block) scope {
	return scope{in, map[string]Recipe{"self": in.resource(b, "")}}
}

func (s scope) Variable(_ *eval.Evaluator, reference hcl.Traversal) (eval.Value, int) {
	r, used := s.resolve(reference)
	return r.Value, used
}

func (scope) Call(*eval.Evaluator, eval.Call) (eval.Value, bool) {
	return eval.Unknown(eval.Provenance{}), true
}

func (s scope) of(b block, a *parser.Attribute) Recipe {
	var v eval.Value
	s.ev.Collect(func() { v = s.ev.Bounded(s.ev.In(eval.Context{Scope: s}, a.Expr), a.Range) })
	if v.Raw.IsWhollyKnown() {
		return Of(v)
	}
	// A value that merely moves into a local, or out of one, is still the same.
	if plain, isPlain := a.Expr.(*hclsyntax.ScopeTraversalExpr); isPlain {
		if r, used := s.resolve(plain.Traversal); used == len(plain.Traversal) {
			return r
		}
	}
	ingredients := []string{strings.Join(strings.Fields(string(a.Expr.Range().SliceBytes(b.content))), "")}
	for _, reference := range a.Expr.Variables() {
		ingredients = append(ingredients, s.digestOf(reference))
	}
	return Of(v, ingredients...)
}

// digestOf counts only the selected part of a value, if that is known.
func (s scope) digestOf(reference hcl.Traversal) string {
	r, used := s.resolve(reference)
	var part eval.Value
	s.ev.Collect(func() { part = s.ev.Select(r.Value, eval.KeysOf(reference[used:]), reference.SourceRange()) })
	return Of(part, r.Digest).Digest
}

// resolve returns the recipe of the first steps of a reference, and how many those are.
func (s scope) resolve(reference hcl.Traversal) (Recipe, int) {
	step := func(i int) string {
		name, _ := eval.StepName(reference, i)
		return name
	}
	root, name := reference.RootName(), step(1)
	if r, isOwn := s.own[root]; isOwn {
		return r, 1
	}
	switch {
	case name == "":
		return unknown(root), 1
	case root == "var":
		return s.once("var."+name, func() Recipe { return s.variable(name) }), 2
	case root == "local":
		return s.once("local."+name, func() Recipe { return s.local(name) }), 2
	case root == "data" && name == "terraform_remote_state" && step(3) == "outputs" && s.given.RemoteState != nil:
		if outputs := s.given.RemoteState(step(2)); outputs != nil {
			return pick(outputs, step(4), 4)
		}
	case root == "module":
		if child := s.child(name); child != nil {
			return pick(child.Outputs(), step(2), 2)
		}
	}
	b, used := s.find("resource", root, name), 2
	switch root {
	case "module":
		b = s.find("module", name)
	case "data":
		b, used = s.find("data", name, step(2)), 3
	}
	if b.Block == nil {
		return unknown(root, name), len(reference)
	}
	attribute := step(used)
	if repetitionOf(b) != nil {
		attribute = step(used + 1)
	}
	return s.resource(b, attribute), used
}

// pick returns the output of a name, or else all, and the steps that this takes.
func pick(outputs map[string]Recipe, name string, used int) (Recipe, int) {
	if r, isThere := outputs[name]; isThere {
		return r, used + 1
	}
	return Object(outputs), used
}

// Object joins recipes into that of an object.
func Object(attributes map[string]Recipe) Recipe {
	values := make(map[string]eval.Value, len(attributes))
	var digests []string
	for name, r := range attributes {
		values[name], digests = r.Value, append(digests, name+r.Digest)
	}
	slices.Sort(digests)
	return Of(eval.Object(values), digests...)
}

func (in *Instance) variable(name string) Recipe {
	for _, file := range slices.Backward(in.assignments) {
		if a := file.Attribute(name); a != nil {
			return in.scope().of(file, a)
		}
	}
	if r, isGiven := in.given.Variable(name); isGiven {
		return r
	}
	if b := in.find("variable", name); b.Attribute("default") != nil {
		return in.scope().of(b, b.Attribute("default"))
	}
	return unknown("var", name)
}

func (in *Instance) local(name string) Recipe {
	for _, b := range slices.Backward(in.blocks) {
		if a := b.Attribute(name); b.Type == "locals" && a != nil {
			return in.scope().of(b, a)
		}
	}
	return unknown("local", name)
}

// child returns the instance behind a call of a local module that is not repeated, or nil.
func (in *Instance) child(name string) *Instance {
	child, isDone := in.children[name]
	if call := in.find("module", name); !isDone && repetitionOf(call) == nil {
		child = in.enter(call)
		in.children[name] = child
	}
	return child
}

// stepsPerCall keeps modules that call each other in diamonds within the evaluator's budget.
const stepsPerCall = 2_000

func (in *Instance) enter(call block) *Instance {
	if call.Block == nil || !in.ev.Spend(stepsPerCall, call.Header) {
		return nil
	}
	code := in.called(call)
	if code == nil {
		return nil
	}
	return code.with(Given{RemoteState: in.given.RemoteState, Variable: func(name string) (Recipe, bool) {
		if a := call.Attribute(name); a != nil {
			return in.scope().of(call, a), true
		}
		return Recipe{}, false
	}}, in.ev)
}

func addressOf(b block) string { return fmt.Sprint(b.Type, b.Labels) }
