package tgconfig

import (
	"fmt"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
	"tglint/parser"
)

type configKind uint8

const (
	unitConfig configKind = iota
	readConfig
	stackConfig
)

// config is a file that Terragrunt parses for its own sake, with what it includes.
type config struct {
	*run
	kind configKind
	// dir is what get_terragrunt_dir gives.
	dir string
	// layers are in the order of merging, each above the last: includes, then own.
	layers []*layer
	own    *layer
	// auto is the autoinclude, which is merged above all layers. In that config, beneath is the one that it belongs to.
	auto, beneath *config
	// caller is the scope that reads a read config, and via the calls that lead there.
	caller *scope
	via    []diag.Span
	// problems are those of a read config, which its caller may catch.
	problems []eval.Problem

	dependencies *dependencySet
	values       *eval.Value
	// isEvaluated is set once every attribute has its value, so that what is built from them can be kept.
	isEvaluated bool
}

// layer is one file of a config.
type layer struct {
	*config
	doc *document
	// path is where Terragrunt sees the file, which differs from doc.path behind a symlink or in a stack.
	path string
	// include is the block that brings the file in, or nil.
	include  *parser.Block
	exposed  bool
	strategy string
	// generation is set for an autoinclude block, which its stack evaluates in part.
	generation *generation
	// memos has a place for each attribute of the document.
	memos []memo
	// otherMemos is for the blocks of the files that a stack includes, which it evaluates as its own.
	otherMemos map[*parser.Attribute]*memo
	blocks     *dependencySet
	// blockValues holds some blocks, such as remote_state, as objects.
	blockValues []blockValue
	// siblings is set for a file that a unit includes, and trial while one of its attributes is evaluated.
	siblings *siblingValues
	trial    trial
}

type memo struct {
	value           eval.Value
	isStarted, done bool
	// isOwn is set if the value may be another for the unit's siblings.
	isOwn bool
}

type blockValue struct {
	block *parser.Block
	value eval.Value
}

func (c *config) newLayer(doc *document, path string) *layer {
	for _, fault := range doc.faults {
		c.fault(fault)
	}
	if doc.body == nil && c.kind != readConfig {
		c.Unit.Partial = true
	}
	return &layer{config: c, doc: doc, path: path, memos: make([]memo, doc.attributes)}
}

func (c *config) open(doc *document, path string) {
	c.own = c.newLayer(doc, path)
	c.addIncludes()
}

func (c *config) addIncludes() {
	for block := range c.own.doc.blocks("include") {
		c.layers = append(c.layers, c.included(block))
	}
	c.layers = append(c.layers, c.own)
}

func (c *config) included(block *parser.Block) *layer {
	setting := func(name string) eval.Value { return c.own.attribute(block.Attribute(name), inInclude) }
	doc, path := &document{}, ""
	written := setting("path")
	if text, ok := written.AsString(); ok && text != "" {
		path = source.Join(c.dir, text)
		doc = c.sharedDocument(c.fs.Target(path))
	}
	if doc.absence == diag.MissingFile {
		c.note(c.seek(block.Attribute("path").Expr.Range(), path, written), true)
	} else if doc.absence != "" {
		c.note([]eval.Problem{{Kind: eval.Undecided, Reason: doc.absence, Message: c.describeAbsence(doc.absence, path, written)}}, true)
	}
	if inner := doc.body.Block("include"); inner != nil {
		c.fault(Fault{
			Kind: Invalid, Span: block.Header, Subject: "include", Detail: "the included file has an include of its own, and Terragrunt allows one level only",
			Related: []diag.Label{{Span: inner.Header, Message: "the second level"}},
		})
		doc = &document{path: doc.path}
	}
	l := c.newLayer(doc, path)
	l.include = block
	l.exposed, _ = setting("expose").AsBool()
	l.strategy, _ = setting("merge_strategy").AsString()
	if !slices.Contains([]string{"", "shallow", "deep", "no_merge", "deep_map_only"}, l.strategy) {
		at := block.Attribute("merge_strategy").Expr.Range()
		c.fault(Fault{Kind: Malformed, Span: at, Subject: "merge_strategy", Detail: `merge_strategy must be "shallow", "deep" or "no_merge"`})
	}
	if c.kind == unitConfig && doc.path != "" {
		l.siblings = l.valuesOfSiblings()
		c.Unit.Includes = append(c.Unit.Includes, doc.path)
	}
	return l
}

func (r *run) describeAbsence(reason diag.Reason, path string, written eval.Value) string {
	name := r.shownPath(path, written)
	switch reason {
	case diag.OutsideFile:
		return name + " is outside the repository"
	case diag.Template:
		return name + " is a template"
	}
	return name + " is not there"
}

// allLayers lists the config's files with those of its autoinclude.
func (c *config) allLayers() []*layer {
	if c.auto == nil {
		return c.layers
	}
	return slices.Concat(c.layers, c.auto.layers)
}

// mergedLayers lists those that take part in merging, the lowest first.
func (c *config) mergedLayers() []*layer {
	layers, isLeftOut := c.allLayers(), func(l *layer) bool { return l.strategy == "no_merge" }
	if slices.ContainsFunc(layers, isLeftOut) {
		return slices.DeleteFunc(slices.Clone(layers), isLeftOut)
	}
	return slices.Clip(layers)
}

// isPartial reports whether a merged file is unreadable.
func (c *config) isPartial() bool {
	return slices.ContainsFunc(c.allLayers(), func(l *layer) bool { return l.doc.body == nil && l.strategy != "no_merge" })
}

// note keeps problems from whatever expression happens to have asked for a value first.
func (c *config) note(problems []eval.Problem, early bool) {
	switch {
	case c.beneath != nil:
		c.beneath.note(problems, early)
	case c.kind == readConfig:
		c.problems = append(c.problems, problems...)
	default:
		c.keep(problems, early)
	}
}

// attribute evaluates an attribute once. One that is absent is null.
func (l *layer) attribute(a *parser.Attribute, at place) eval.Value {
	if a == nil {
		return eval.Null
	}
	m := l.memoOf(a)
	if !m.isStarted {
		m.isStarted = true
		m.value, m.isOwn = l.evaluateOnce(a, at)
		m.done = true
	} else if !m.done {
		l.trial.isOwn = true
		return l.ev.Fail(a.NameRange, eval.Provenance{}, fmt.Sprintf("%s depends on itself", a.Name))
	}
	l.trial.isOwn = l.trial.isOwn || m.isOwn
	return m.value
}

// memoOf returns what is known so far of an attribute, which may be nil.
func (l *layer) memoOf(a *parser.Attribute) *memo {
	if a == nil {
		return &memo{}
	}
	if i, isInDocument := l.doc.positionOf(a); isInDocument {
		return &l.memos[i]
	}
	if l.otherMemos == nil {
		l.otherMemos = map[*parser.Attribute]*memo{}
	}
	if l.otherMemos[a] == nil {
		l.otherMemos[a] = &memo{}
	}
	return l.otherMemos[a]
}

func (l *layer) evaluateAt(a *parser.Attribute, at place) eval.Value {
	v := (&scope{layer: l, place: at}).evaluate(a).AssignedTo(a.Name, a.NameRange)
	if at == inLocals {
		v = v.Through(eval.Step{Kind: eval.ThroughLocal, Span: a.NameRange, Name: a.Name})
	}
	return v
}

func (s *scope) evaluate(a *parser.Attribute) (v eval.Value) {
	inherited := eval.Context{Scope: s}
	if s.caller != nil {
		inherited.Reach, inherited.Guard = s.caller.reach, s.caller.guard
	}
	expr := a.Expr
	if s.generation != nil {
		expr = s.generation.split(expr)
	} else if s.auto != nil && s.layer == s.own && s.place == inInputs {
		expr = s.withoutReplacedInputs(expr)
	}
	if problems := s.ev.Collect(func() { v = s.ev.In(inherited, expr) }); problems != nil {
		s.trial.isOwn = true
		s.note(problems, s.stopsDiscovery())
	}
	return v
}

// blockValue evaluates the attributes of a block into an object.
func (l *layer) blockValue(block *parser.Block, at place) eval.Value {
	for _, kept := range l.blockValues {
		if kept.block == block {
			return kept.value
		}
	}
	attributes := eval.NewObjectBuilder(len(block.Attributes))
	for _, a := range block.Attributes {
		attributes.Set(a.Name, l.attribute(a, at))
	}
	v := attributes.Object()
	if l.isEvaluated && len(l.blockValues) < maxBlockValues {
		l.blockValues = append(l.blockValues, blockValue{block, v})
	}
	return v
}

// maxBlockValues keeps the search for one short.
const maxBlockValues = 32

// evaluateAll visits every attribute, used or not, as Terragrunt does.
func (c *config) evaluateAll() {
	if c.auto != nil {
		defer c.auto.evaluateAll()
	}
	for _, l := range c.layers {
		for block := range l.doc.blocks("locals") {
			l.evaluateBlock(block, inLocals)
		}
	}
	for _, l := range c.layers {
		if l.doc.body == nil {
			continue
		}
		for _, block := range l.doc.body.Blocks {
			if at, known := places[block.Type]; known && block.Block("expansion") == nil {
				l.evaluateBlock(block, at)
			}
		}
		for _, a := range l.doc.body.Attributes {
			if at, known := places[a.Name]; known {
				l.attribute(a, at)
			}
			if known := terragrunt.Config.Argument(a.Name); known != nil && known.IsRemovedIn(c.Unit.Version) {
				c.fault(Fault{Kind: Retired, Span: a.NameRange, Subject: a.Name, Detail: retiredMessage(a.Name)})
			}
		}
	}
	c.isEvaluated = true
}

func retiredMessage(name string) string {
	successor := "an errors block"
	if name == "skip" {
		successor = "an exclude block"
	}
	return fmt.Sprintf("Terragrunt refuses %s from %s on: use %s, or name an older release with --terragrunt-version", name, terragrunt.SkipRemoved, successor)
}

func (l *layer) evaluateBlock(block *parser.Block, at place) {
	for _, a := range block.Attributes {
		if block.Type == "terraform" && a.Name == "source" {
			l.attribute(a, inSource)
		} else {
			l.attribute(a, at)
		}
	}
	for _, inner := range block.Blocks {
		l.evaluateBlock(inner, at)
	}
}

// configFile returns the config that Terragrunt takes from a directory.
func (r *run) configFile(dir string) string {
	hasJSON := r.fs.Has(dir, terragrunt.UnitJSONFile) == source.File
	if hasJSON && (r.fs.Has(dir, terragrunt.UnitFile) == source.Missing || !r.Unit.Version.Has(terragrunt.JSONUnitsUndiscovered)) {
		return source.Child(dir, terragrunt.UnitJSONFile)
	}
	return source.Child(dir, terragrunt.UnitFile)
}
