package refs

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/parser"
)

// value is all that an expression may be.
type value []referent

// referent is something that has names in it, such as a dependency's outputs. Each is comparable.
type referent interface {
	// member notes that a name is taken from it, and returns what that is.
	member(w *walker, name string, at diag.Span) value
	// members notes that its names are used in a way that cannot be followed, and returns all that it holds.
	members(w *walker, at diag.Span, how string) value
}

// The ways in which names escape, as the end of a clause.
const (
	passedOn    = "are passed on as a whole"
	computedKey = "are indexed by a computed key"
	loopedOver  = "are looped over"
)

// language is what differs between Terragrunt's files and Terraform's.
type language interface {
	variable(w *walker, name string) value
	// call returns false for a function that it does not know.
	call(w *walker, call *hclsyntax.FunctionCallExpr, args []value) (value, bool)
	evaluate(expr hclsyntax.Expression) eval.Value
	// fileDir is where the path of a file() starts, or "" if that is not known.
	fileDir() string
}

// walker follows the expressions of one unit or module.
type walker struct {
	*builder
	attributes map[attributeIn]value
	escaped    map[referent]bool
	texts      map[*opaque][]string
	// commandLines holds those of the run_cmd calls and hooks, by where they are written.
	commandLines map[diag.Span][]commandLine
	// expression is the innermost one that is being followed.
	expression diag.Span
}

type attributeIn struct {
	*parser.Attribute
	language
}

// frame is what an expression can see.
type frame struct {
	language
	// bound holds the variables of the loops around it.
	bound map[string]value
}

func (b *builder) newWalker() *walker {
	return &walker{
		builder: b, attributes: map[attributeIn]value{}, escaped: map[referent]bool{}, texts: map[*opaque][]string{},
		commandLines: map[diag.Span][]commandLine{},
	}
}

func union(values ...value) (all value) {
	has := map[referent]bool{}
	for _, r := range slices.Concat(values...) {
		if !has[r] {
			has[r], all = true, append(all, r)
		}
	}
	return all
}

// attribute follows an attribute, which may be nil, once.
func (w *walker) attribute(in language, a *parser.Attribute) value {
	v, isStarted := w.attributes[attributeIn{a, in}]
	if a != nil && !isStarted {
		w.attributes[attributeIn{a, in}] = nil
		v = w.follow(frame{language: in}, a.Expr)
		w.attributes[attributeIn{a, in}] = v
	}
	return v
}

// consume follows a block whose values leave the configs, but for some attributes.
func (w *walker) consume(in language, block *parser.Block, except ...string) {
	for _, a := range block.Attributes {
		if v := w.attribute(in, a); !slices.Contains(except, a.Name) {
			w.escape(v, a.NameRange)
		}
	}
	for _, inner := range block.Blocks {
		w.consume(in, inner)
	}
}

// escape notes that a value goes, with all that it holds, where it cannot be followed.
func (w *walker) escape(v value, at diag.Span) {
	for _, r := range v {
		if !w.escaped[r] {
			w.escaped[r] = true
			w.escape(r.members(w, at, passedOn), at)
		}
	}
}

func (w *walker) member(v value, name string, at diag.Span) value {
	if len(v) > 1 && v.mayCompute(name) {
		w.isMixed[at] = true
	}
	found := make([]value, len(v))
	for i, r := range v {
		found[i] = r.member(w, name, at)
	}
	return union(found...)
}

func (w *walker) members(v value, at diag.Span, how string) value {
	found := make([]value, len(v))
	for i, r := range v {
		found[i] = r.members(w, at, how)
	}
	return union(found...)
}

func (w *walker) traverse(v value, steps hcl.Traversal) value {
	for i, step := range steps {
		if name, isNamed := eval.StepName(steps, i); isNamed {
			v = w.member(v, name, step.SourceRange())
		} else {
			v = w.members(v, step.SourceRange(), computedKey)
		}
	}
	return v
}

func (w *walker) follow(f frame, expr hclsyntax.Expression) value {
	defer func(outer diag.Span) { w.expression = outer }(w.expression)
	w.expression = expr.Range()
	computed := &opaque{f, expr}
	switch e := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		root, isBound := f.bound[e.Traversal.RootName()]
		if !isBound {
			root = f.variable(w, e.Traversal.RootName())
		}
		return w.traverse(root, e.Traversal[1:]).orElse(computed)
	case *hclsyntax.RelativeTraversalExpr:
		return w.traverse(w.follow(f, e.Source), e.Traversal).orElse(computed)
	case *hclsyntax.IndexExpr:
		return w.pick(f, w.follow(f, e.Collection), e.Key).orElse(computed)
	case *hclsyntax.ParenthesesExpr:
		return w.follow(f, e.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return w.follow(f, e.Wrapped)
	case *hclsyntax.ConditionalExpr:
		w.follow(f, e.Condition)
		return union(w.follow(f, e.TrueResult), w.follow(f, e.FalseResult))
	case *hclsyntax.ObjectConsExpr:
		return value{w.object(f, e)}
	case *hclsyntax.TupleConsExpr:
		return value{&collection{union(w.followAll(f, e.Exprs...)...)}}
	case *hclsyntax.ForExpr:
		return value{w.loop(f, e), computed}
	case *hclsyntax.SplatExpr:
		f.bound = with(f.bound, splatItem, w.elements(w.follow(f, e.Source), e.MarkerRange))
		return value{&collection{w.follow(f, e.Each)}}
	case *hclsyntax.AnonSymbolExpr:
		return f.bound[splatItem]
	case *hclsyntax.FunctionCallExpr:
		return w.call(f, e).orElse(computed)
	case *hclsyntax.BinaryOpExpr:
		w.compare(f, e)
	case *hclsyntax.UnaryOpExpr:
		w.follow(f, e.Val)
	case *hclsyntax.TemplateExpr:
		for _, part := range union(w.followAll(f, e.Parts...)...) {
			if _, isState := part.(stateText); isState {
				w.escape(value{part}, e.SrcRange)
			}
		}
	case *hclsyntax.TemplateJoinExpr:
		w.follow(f, e.Tuple)
	}
	return value{computed}
}

// splatItem is a name that no loop variable can have.
const splatItem = "*"

func with(bound map[string]value, name string, v value) map[string]value {
	more := map[string]value{}
	maps.Copy(more, bound)
	more[name] = v
	return more
}

func (w *walker) followAll(f frame, exprs ...hclsyntax.Expression) []value {
	values := make([]value, len(exprs))
	for i, expr := range exprs {
		if expr != nil {
			values[i] = w.follow(f, expr)
		}
	}
	return values
}

// compare lets both sides of an equality escape, unless one is null or {}, where the result depends on no name.
func (w *walker) compare(f frame, e *hclsyntax.BinaryOpExpr) {
	isEmpty := func(side hclsyntax.Expression) bool {
		_, isLiteral := side.(*hclsyntax.LiteralValueExpr)
		o, isObject := side.(*hclsyntax.ObjectConsExpr)
		return isLiteral || isObject && len(o.Items) == 0
	}
	if sides := w.followAll(f, e.LHS, e.RHS); !isEmpty(e.LHS) && !isEmpty(e.RHS) {
		w.escape(union(sides...), e.SrcRange)
	}
}

// pick takes a key, literal or computed.
func (w *walker) pick(f frame, from value, key hclsyntax.Expression) value {
	if name, isLiteral := eval.LiteralKey(key); isLiteral {
		return w.member(from, name, key.Range())
	}
	w.follow(f, key)
	return w.members(from, key.Range(), computedKey)
}

// elements is what a splat goes over, which takes anything but a list for a list of one.
func (w *walker) elements(v value, at diag.Span) (all value) {
	for _, r := range v {
		if _, isCollection := r.(*collection); isCollection {
			all = union(all, r.members(w, at, loopedOver))
		} else {
			all = union(all, value{r})
		}
	}
	return all
}

func (w *walker) loop(f frame, e *hclsyntax.ForExpr) *collection {
	elements := w.members(w.follow(f, e.CollExpr), e.CollExpr.Range(), loopedOver)
	f.bound = with(with(f.bound, e.KeyVar, nil), e.ValVar, elements)
	w.followAll(f, e.KeyExpr, e.CondExpr)
	if e.Group {
		return &collection{value{&collection{w.follow(f, e.ValExpr)}}}
	}
	return &collection{w.follow(f, e.ValExpr)}
}

func (w *walker) call(f frame, e *hclsyntax.FunctionCallExpr) value {
	if e.Name == "lookup" && len(e.Args) > 1 {
		return union(w.pick(f, w.follow(f, e.Args[0]), e.Args[1]), union(w.followAll(f, e.Args[2:]...)...))
	}
	args := w.followAll(f, e.Args...)
	if last := len(args) - 1; e.ExpandFinal {
		args[last] = w.members(args[last], e.NameRange, passedOn)
	}
	if v, isKnown := f.call(w, e, args); isKnown {
		return v
	}
	switch all := union(args...); e.Name {
	case "try", "coalesce", "merge", "deep_merge", "concat", "tomap", "tolist", "toset", "sensitive", "nonsensitive":
		return all
	case "can", "length":
	case "jsondecode":
		return w.decodeJSON(f, e, all)
	case "file", "filebase64", "templatefile":
		if len(args) > 0 {
			w.escape(union(args[1:]...), e.NameRange)
			return w.readFile(f.fileDir(), args[0], e.NameRange)
		}
	case "one", "element":
		return w.members(all, e.NameRange, passedOn)
	case "values":
		return value{&collection{w.members(all, e.NameRange, passedOn)}}
	case "keys":
		w.members(all, e.NameRange, "are listed by keys()")
	default:
		w.escape(all, e.NameRange)
	}
	return nil
}
