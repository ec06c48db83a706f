package refs

import (
	"maps"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/limit"
	"tglint/internal/tgconfig"
	"tglint/parser"
)

// configuration is a unit's config, a stack file or a read config, with what it includes.
type configuration struct {
	*tgconfig.Outline
	files []*configFile
	own   *configFile
	// reader is the config that reads this one, or nil.
	reader *configuration
	depth  int
	// read holds the configs read so far for the same unit, by path.
	read      map[string]*configuration
	producers map[*parser.Block]value
}

// configFile is the language of one file of a config.
type configFile struct {
	*tgconfig.OutlineFile
	config *configuration
	// localsOf is the file whose locals this one sees.
	localsOf *configFile
	locals   map[string]*parser.Attribute
}

func newConfiguration(outline *tgconfig.Outline, reader *configuration) *configuration {
	c := &configuration{Outline: outline, reader: reader, read: map[string]*configuration{}, producers: map[*parser.Block]value{}}
	if reader != nil {
		c.read, c.depth = reader.read, reader.depth+1
	}
	for _, file := range outline.Files {
		f := &configFile{OutlineFile: file, config: c, locals: localsIn(file.Body)}
		c.files = append(c.files, f)
		if file == outline.Own {
			c.own = f
		}
	}
	for _, f := range c.files {
		f.localsOf = f
		if f.Stack != nil {
			f.localsOf = newConfiguration(f.Stack, nil).own
		} else if c.IsStack() {
			f.localsOf = c.own
		}
	}
	return c
}

func blocksIn(body *parser.Block, blockType string) []*parser.Block {
	if body == nil {
		return nil
	}
	return blocksOfType(body.Blocks, blockType)
}

func blocksOfType(blocks []*parser.Block, blockType string) []*parser.Block {
	return slices.DeleteFunc(slices.Clone(blocks), func(block *parser.Block) bool { return block.Type != blockType })
}

func localsIn(body *parser.Block) map[string]*parser.Attribute {
	locals := map[string]*parser.Attribute{}
	for _, block := range blocksIn(body, "locals") {
		for _, a := range block.Attributes {
			locals[a.Name] = a
		}
	}
	return locals
}

// config follows every expression of a config.
func (w *walker) config(c *configuration) {
	for _, f := range c.files {
		w.seen[f.Path] = true
		if f.Body == nil {
			w.noteUnreadable(f)
			continue
		}
		for _, a := range f.Body.Attributes {
			w.escape(w.attribute(f, a), a.NameRange)
		}
		for _, block := range f.Body.Blocks {
			w.configBlock(f, block)
		}
	}
}

func (w *walker) configBlock(f *configFile, block *parser.Block) {
	switch block.Type {
	case "locals":
		for _, a := range block.Attributes {
			w.declare(symbol{scope{kind: Local, path: f.Path}, a.Name}, a.NameRange)
			w.attribute(f, a)
		}
	case "dependency":
		if len(block.Labels) == 1 {
			w.declare(symbol{f.labels(), block.Label()}, block.Header)
		}
		w.consume(f, block, "mock_outputs")
		producers := w.producerOf(f, block)
		if a := block.Attribute("mock_outputs"); a != nil {
			w.mock(w.attribute(f, a), producers, a.NameRange)
		}
	case "unit", "stack":
		// An autoinclude is followed as part of the unit that it is for. Here, it has only the stack's locals.
		own := *block
		own.Blocks = nil
		w.consume(f, &own)
		for _, inner := range block.Blocks {
			w.visit(f, inner)
		}
	case "terraform":
		w.consume(f, block)
		w.recordHooks(f, block)
	default:
		w.consume(f, block)
	}
}

func (w *walker) visit(in language, block *parser.Block) {
	for _, a := range block.Attributes {
		w.attribute(in, a)
	}
	for _, inner := range block.Blocks {
		w.visit(in, inner)
	}
}

// noteUnreadable refuses to rename the labels of a config if one of its files cannot be read.
func (w *walker) noteUnreadable(f *configFile) {
	w.missingConfigs[f.Path] = true
	why := "an included file cannot be worked out or read, and may use it"
	if w.noteIfBroken(f.Path) {
		why = w.shown(f.Path) + " does not parse, and may use it"
	}
	if f.Include != nil {
		w.obstruct(symbol{f.config.own.labels(), ""}, f.Include.Header, why)
	}
}

func (f *configFile) evaluate(expr hclsyntax.Expression) eval.Value { return f.Evaluate(expr) }

func (f *configFile) fileDir() string { return filepath.Dir(f.Path) }

func (f *configFile) variable(_ *walker, name string) value {
	switch name {
	case "local":
		return value{locals{f.localsOf}}
	case "dependency":
		if !f.config.IsStack() {
			return value{dependencies{file: f}}
		}
	case "include":
		return f.includes()
	}
	return nil
}

func (f *configFile) includes() value {
	exposed := &record{fields: map[string]value{}}
	for _, included := range f.config.files {
		if included.Includer != f.OutlineFile {
			continue
		}
		if len(included.Include.Labels) == 0 && len(blocksIn(f.Body, "include")) == 1 {
			return value{view{file: included, isInclude: true}}
		}
		exposed.fields[included.Include.Label()] = value{view{file: included, isInclude: true}}
	}
	return value{exposed}
}

func (f *configFile) call(w *walker, call *hclsyntax.FunctionCallExpr, args []value) (value, bool) {
	if call.Name == "run_cmd" && !call.ExpandFinal {
		w.commandLines[call.Range()] = append(w.commandLines[call.Range()], commandLine{f.config.Dir(), args})
	}
	if call.Name != "read_terragrunt_config" || len(args) == 0 {
		return nil, false
	}
	found := union(args[1:]...)
	for _, path := range alternatives(args[0], f, call.Args[0]) {
		text, isKnown := path.AsString()
		if isKnown {
			found = union(found, w.readConfig(f, text, call.NameRange))
		}
		if !isKnown && !path.Provenance().Has(eval.Failed) || isKnown && path.Provenance().Has(eval.Varies|eval.FeatureDefault) {
			found = union(found, w.unresolvedAt(f.config, path))
		}
	}
	return found, true
}

// alternatives evaluates a path, once for each branch if the branch taken may be another in another run.
func alternatives(branches value, f *configFile, expr hclsyntax.Expression) (paths []eval.Value) {
	whole := f.evaluate(expr)
	if whole.IsKnown() && !whole.Provenance().Has(eval.Changeable) {
		return []eval.Value{whole}
	}
	for _, r := range branches {
		if branch, isOpaque := r.(*opaque); isOpaque && branch != unknown {
			paths = append(paths, branch.value())
		}
	}
	if len(paths) == 0 {
		return []eval.Value{whole}
	}
	return paths
}

func (w *walker) readConfig(from *configFile, written string, call diag.Span) value {
	path, exists := from.config.ConfigAt(written)
	if !exists {
		w.missingConfigs[path] = true
	}
	if !exists || from.config.depth >= limit.ReadDepth {
		return nil
	}
	c := from.config.read[path]
	if c == nil {
		c = newConfiguration(from.Read(path, call), from.config)
		c.read[path] = c
		w.config(c)
	}
	return value{view{file: c.own}}
}

// record is an object whose keys are fixed, and none of which can be renamed.
type record struct{ fields map[string]value }

func (r *record) member(_ *walker, name string, _ diag.Span) value { return r.fields[name] }

func (r *record) members(*walker, diag.Span, string) (all value) {
	for _, name := range slices.Sorted(maps.Keys(r.fields)) {
		all = union(all, r.fields[name])
	}
	return all
}

// view is an exposed include or a read config, as a value.
type view struct {
	file      *configFile
	isInclude bool
}

func (v view) member(_ *walker, name string, _ diag.Span) value {
	switch {
	case name == "locals" || name == "local" && v.file.config.IsStack():
		return value{locals{v.file}}
	case name == "dependency":
		return value{dependencies{v.file, v.isInclude}}
	}
	return value{unknown}
}

func (v view) members(*walker, diag.Span, string) value {
	return value{locals{v.file}, dependencies{v.file, v.isInclude}, unknown}
}

// locals are those of one file.
type locals struct{ file *configFile }

func (l locals) scope() scope { return scope{kind: Local, path: l.file.Path} }

func (l locals) member(w *walker, name string, at diag.Span) value {
	if l.file.Path == "" {
		return w.member(w.member(w.unresolvedInclude(l.file), "locals", at), name, at)
	}
	if a := l.file.locals[name]; a != nil {
		w.name(symbol{l.scope(), name}, at)
		return w.attribute(l.file, a)
	}
	// A file that lacks the local need not be renamed with those that have it, but the name is not free there.
	w.obstruct(symbol{l.scope(), name}, at, "the file does not declare it")
	return nil
}

func (l locals) members(w *walker, at diag.Span, how string) (all value) {
	if l.file.Path == "" {
		return w.members(w.member(w.unresolvedInclude(l.file), "locals", at), at, how)
	}
	w.obstruct(symbol{l.scope(), ""}, at, "the locals of its file "+how)
	for _, name := range slices.Sorted(maps.Keys(l.file.locals)) {
		all = union(all, w.attribute(l.file, l.file.locals[name]))
	}
	return all
}
