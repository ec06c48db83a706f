package tfeval

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/eval"
	"tglint/internal/source"
	"tglint/internal/tfconfig"
	"tglint/parser"
)

// scope is where an expression stands: in a module instance, and perhaps in one instance of a block. It implements eval.Scope.
type scope struct {
	*moduleInstance
	key tfconfig.InstanceKey
	// instanceID tells the scope from those of the other instances of its block and its module.
	instanceID eval.Identity
	// symbols holds each, count, self and the iterators of dynamic blocks.
	symbols *symbol
	// mayNotExist is set in the one instance that stands for a count or for_each which is not known.
	mayNotExist  bool
	hasSecretKey bool
	// isNeverEvaluated is set in a dynamic block whose for_each is not known. Terraform does not look into that.
	isNeverEvaluated bool
	// dynamicBlocks counts what the outermost dynamic block has made so far. It is nil outside one.
	dynamicBlocks *int
}

type symbol struct {
	name  string
	value eval.Value
	reads reads
	outer *symbol
}

func (s scope) with(name string, value eval.Value) *scope {
	s.symbols = &symbol{name, value, unitSpecific, s.symbols}
	return &s
}

// attribute evaluates an argument. One that is absent, or that fails, is unknown.
func (s *scope) attribute(a *parser.Attribute) eval.Value {
	if a == nil {
		return unknown
	}
	return s.shared(&a.Range, func() (eval.Value, []eval.Problem) { return s.evaluate(a.Expr) })
}

func (s *scope) evaluate(expr hclsyntax.Expression) (v eval.Value, problems []eval.Problem) {
	context := eval.Context{Scope: s}
	if s.mayNotExist {
		context.Reach = eval.Maybe
	}
	problems = s.collect(func() {
		if v = s.ev.In(context, expr); s.ev.Exhausted() {
			v = unknown
		}
	})
	if s.MayBeSecret(expr.Range()) {
		v = v.Flagged(eval.Secret)
	}
	s.addProblems(problems, expr.Range())
	if len(v.Provenance().Taints()) > 0 && !onlyPassesOn(expr) {
		s.noteComputed(v)
	}
	return v, problems
}

// compute evaluates an argument whose value decides something, so that it matters whether that is known.
func (s *scope) compute(a *parser.Attribute) eval.Value {
	v := s.attribute(a)
	s.noteComputed(v)
	if v.Provenance().Has(eval.AnyText) && !v.IsKnown() {
		s.reads.add(unitSpecific)
	}
	return v
}

// noteComputed lists the reads of other units behind a value.
func (e *evaluation) noteComputed(v eval.Value) {
	for _, taint := range v.Provenance().Taints() {
		if !taint.Origin.Undecided && !slices.Contains(e.result.ComputesWith, taint.Origin) {
			e.result.ComputesWith = append(e.result.ComputesWith, taint.Origin)
		}
	}
}

// onlyPassesOn reports whether an expression hands on variables and locals as they are, alone or in a list or a map.
func onlyPassesOn(expr hclsyntax.Expression) bool {
	switch e := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return len(e.Traversal) == 2
	case *hclsyntax.TupleConsExpr:
		return !slices.ContainsFunc(e.Exprs, func(element hclsyntax.Expression) bool { return !onlyPassesOn(element) })
	case *hclsyntax.ObjectConsExpr:
		return !slices.ContainsFunc(e.Items, func(item hclsyntax.ObjectConsItem) bool {
			_, isLiteralKey := eval.LiteralKey(item.KeyExpr)
			return !isLiteralKey || !onlyPassesOn(item.ValueExpr)
		})
	case *hclsyntax.TemplateExpr:
		return e.IsStringLiteral()
	}
	_, isLiteral := expr.(*hclsyntax.LiteralValueExpr)
	return isLiteral
}

// Variable implements eval.Scope.
func (s *scope) Variable(_ *eval.Evaluator, reference hcl.Traversal) (eval.Value, int) {
	root := reference.RootName()
	for bound := s.symbols; bound != nil; bound = bound.outer {
		if bound.name == root {
			s.reads.add(bound.reads)
			return bound.value, 1
		}
	}
	name, _ := eval.StepName(reference, 1)
	switch root {
	case "var":
		if declared := s.Variables.Find(name); declared != nil {
			return s.variable(declared), 2
		}
	case "local":
		if a := s.Local(name); a != nil {
			return s.local(a), 2
		}
	case "module":
		if call := s.Module.Call(name); call != nil {
			s.reads.add(readOfObject)
			s.checkFirstInstance(call.Block, reference, 2)
			return s.callReference(call, reference)
		}
	case "path":
		return s.path(name), min(2, len(reference))
	default:
		address, steps := tfconfig.ReferredResource(reference)
		if resource := s.Resource(address); resource != nil {
			s.reads.add(readOfObject)
			s.checkFirstInstance(resource.Block, reference, steps)
			return s.resourceReference(resource, reference, steps), steps
		}
	}
	return unknown, len(reference)
}

func (s *scope) path(name string) eval.Value {
	if s.isValidating {
		// Only the module's own folder is the same for every unit.
		if name == "module" {
			return eval.String(s.dir)
		}
		return unknown
	}
	switch name {
	case "module":
		if !s.copy.Holds(s.dir) {
			s.reads.add(unitSpecific)
		}
		return eval.String(source.Relative(s.copy.Dir(), s.dir))
	case "root":
		return eval.String(".")
	case "cwd":
		return s.absolutePath(s.copy.Dir())
	}
	return unknown
}

// absolutePath marks a path in the working copy as assumed, since two of its folders have other names in truth.
func (s *scope) absolutePath(path string) eval.Value {
	s.reads.add(unitSpecific)
	if s.copy.Holds(path) || s.RunsElsewhere {
		return eval.String(path).Flagged(eval.Assumed)
	}
	return eval.String(path)
}
