package tgconfig

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/terragrunt"
	"tglint/parser"
)

// view is a config, or one exposed include, as a value that another expression reads.
type view struct {
	*config
	layers []*layer
	// top is the layer whose locals are shown.
	top    *layer
	reader *scope
	route  Route
}

func (c *config) wholeView(reader *scope) view {
	return view{config: c, layers: c.mergedLayers(), top: c.own, reader: reader, route: ThroughReadConfig}
}

// viewFields are the attributes of a config as a value: all that it may set, except its includes.
var viewFields = func() (names []string) {
	for _, name := range slices.Concat(terragrunt.Config.ArgumentNames(), terragrunt.Config.BlockNames()) {
		if name != "include" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}()

func (v view) object() eval.Value {
	fields := make(map[string]eval.Value, len(viewFields))
	for _, name := range viewFields {
		if value, isThere := v.field(name); isThere {
			fields[name] = value
		}
	}
	return v.fromFile(eval.Object(fields), v.top.doc.path, eval.WholeConfig)
}

// lacksBlock reports whether a config surely has no block of a type. Terragrunt then gives its value no such attribute.
func (v view) lacksBlock(blockType string) bool {
	mayHaveIt := func(l *layer) bool {
		return l.doc.body == nil || l.doc.body.Block(blockType) != nil || l.doc.body.Attribute(blockType) != nil
	}
	hasIncludes := v.top.doc.body.Block("include") != nil
	return !hasIncludes && !slices.ContainsFunc(v.layers, mayHaveIt)
}

func (v view) field(name string) (eval.Value, bool) {
	if (name == "remote_state" || name == "terraform") && v.lacksBlock(name) {
		return eval.Value{}, false
	}
	switch name {
	case "locals":
		return v.fromFile(v.top.localsObject(), v.top.doc.path, eval.Locals), true
	case "inputs":
		return v.fromFile(v.inputs(), v.top.doc.path, eval.Inputs), true
	case "dependency":
		return v.dependencyObject(), true
	case "terraform":
		return v.terraform(), true
	case "remote_state":
		state, _ := v.remoteState()
		return state, true
	case "generate":
		blocks := map[string]eval.Value{}
		for _, g := range v.generates() {
			blocks[g.label] = eval.OpenObject(g.value.Attributes(), g.value.OwnProvenance())
		}
		return eval.Object(blocks), true
	}
	if l, a := v.topAttribute(name); a != nil {
		return l.attribute(a, places[name]), true
	}
	if l, block := v.topBlock(name); block != nil && name == "dependencies" {
		return l.blockValue(block, inDependencies), true
	}
	return eval.Unknown(eval.Provenance{}), slices.Contains(viewFields, name)
}

func (v view) topAttribute(name string) (*layer, *parser.Attribute) {
	for _, l := range slices.Backward(v.layers) {
		if a := l.doc.body.Attribute(name); a != nil {
			return l, a
		}
	}
	return nil, nil
}

func (v view) topBlock(blockType string) (*layer, *parser.Block) {
	for _, l := range slices.Backward(v.layers) {
		if block := l.doc.body.Block(blockType); block != nil {
			return l, block
		}
	}
	return nil, nil
}

// inputs merges from the top down, since each include's strategy applies to all that lies above it.
func (v view) inputs() eval.Value {
	merged := eval.Null
	for _, l := range slices.Backward(v.layers) {
		a := l.doc.body.Attribute("inputs")
		var own eval.Value
		switch {
		case l.doc.body == nil:
			own = eval.Unknown(eval.Provenance{Flags: eval.Assumed})
		case a == nil:
			continue
		case v.route == ThroughExposedInclude && v.reader.place.InDiscovery(v.Unit.Version) && !v.reader.isMerged():
			own = (&scope{layer: l, place: inInputs, alone: true}).evaluateEarly(a)
		default:
			own = l.attribute(a, inInputs)
		}
		own = asMapping(own)
		if merged.IsNull() {
			merged = own
		} else {
			merged = v.ev.Merge(l.doc.span(a), l.strategy == "deep", own, merged)
		}
	}
	return merged
}

func (s *scope) isMerged() bool { return s.dependencies != nil && s.dependencies.done }

// evaluateEarly evaluates an attribute ahead of its turn. Its problems are noted when that turn comes.
func (s *scope) evaluateEarly(a *parser.Attribute) (v eval.Value) {
	if s.doc.body.Block("dependency") == nil && !mentions(a.Expr, "dependency") {
		return s.attribute(a, s.place)
	}
	s.ev.Collect(func() { v = s.ev.In(eval.Context{Scope: s}, a.Expr) })
	return v
}

func mentions(expr hclsyntax.Expression, root string) bool {
	for _, reference := range expr.Variables() {
		if reference.RootName() == root {
			return true
		}
	}
	return false
}

func (d *document) span(a *parser.Attribute) diag.Span {
	if a == nil {
		return diag.StartOf(d.path)
	}
	return a.NameRange
}

func (v view) source() (eval.Value, *parser.Attribute) {
	for _, l := range slices.Backward(v.layers) {
		a := l.doc.body.Block("terraform").Attribute("source")
		if l.doc.body == nil {
			return eval.Unknown(eval.Provenance{}), nil
		}
		if value := l.attribute(a, inSource); !value.IsNull() {
			return value, a
		}
	}
	return eval.Null, nil
}

func (v view) terraform() eval.Value {
	source, _ := v.source()
	return eval.OpenObject(map[string]eval.Value{"source": source}, eval.Provenance{})
}

// remoteState returns the topmost remote_state, block or attribute, and the attribute that holds its settings.
func (v view) remoteState() (eval.Value, *parser.Attribute) {
	for _, l := range slices.Backward(v.layers) {
		if block := l.doc.body.Block("remote_state"); block != nil {
			return l.blockValue(block, inRemoteState).Opened(eval.Provenance{}), block.Attribute("config")
		}
		if a := l.doc.body.Attribute("remote_state"); a != nil {
			return l.attribute(a, inRemoteState), a
		}
	}
	return eval.Unknown(eval.Provenance{}), nil
}

func (c *config) inputSpan(name string) diag.Span {
	found := diag.StartOf(c.own.doc.path)
	for _, l := range c.mergedLayers() {
		a := l.doc.body.Attribute("inputs")
		if _, sets := l.memoOf(a).value.Attribute(name); l.memoOf(a).done && (sets || name == "") {
			found = keySpan(a, name)
		}
	}
	return found
}

// keySpan returns the key that sets a name within an attribute, or else the attribute's name.
func keySpan(a *parser.Attribute, name string) diag.Span {
	if key, ok := findKey(a.Expr, name); ok {
		return key
	}
	return a.NameRange
}

func findKey(expr hclsyntax.Expression, name string) (diag.Span, bool) {
	var inner []hclsyntax.Expression
	switch e := expr.(type) {
	case *hclsyntax.ObjectConsExpr:
		for _, item := range slices.Backward(e.Items) {
			if key, ok := eval.LiteralKey(item.KeyExpr); ok && key == name {
				return item.KeyExpr.Range(), true
			}
		}
	case *hclsyntax.FunctionCallExpr:
		inner = e.Args
	case *hclsyntax.ParenthesesExpr:
		inner = []hclsyntax.Expression{e.Expression}
	case *hclsyntax.ConditionalExpr:
		inner = []hclsyntax.Expression{e.FalseResult, e.TrueResult}
	}
	for _, e := range slices.Backward(inner) {
		if at, ok := findKey(e, name); ok {
			return at, true
		}
	}
	return diag.Span{}, false
}
