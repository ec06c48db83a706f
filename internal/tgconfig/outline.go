package tgconfig

import (
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
	"tglint/parser"
)

// Outline is the syntax of a config and what it includes, for those who follow names and not values. It is not safe for concurrent use.
type Outline struct {
	// Files are in the order of merging. Own is among them.
	Files []*OutlineFile
	Own   *OutlineFile

	config *config
}

// OutlineFile is one file of a config.
type OutlineFile struct {
	// Path is "" for an include whose path cannot be evaluated. Body is nil if the file is missing or broken.
	Path string
	Body *parser.Block
	// Include is the block that brings the file in, or nil. Includer holds that block.
	Include  *parser.Block
	Includer *OutlineFile
	// Strategy is the include's merge_strategy.
	Strategy string
	// Stack is the stack file whose locals an autoinclude block sees, or nil.
	Stack *Outline

	layer *layer
}

// Outline returns the syntax of the unit, or nil if tglint failed on it.
func (e *Evaluation) Outline() *Outline {
	if e.root == nil {
		return nil
	}
	return outlineOf(e.root)
}

// StackOutline returns the syntax of the stack file in a directory.
func (l *Loader) StackOutline(dir string) *Outline { return outlineOf(l.newRun(dir, nil).stackAt(dir)) }

// FileOutline returns the syntax of a file as if it were a unit's config.
func (l *Loader) FileOutline(path string) *Outline {
	c := &config{run: l.newRun(filepath.Dir(path), nil), dir: filepath.Dir(path)}
	c.open(c.sharedDocument(path), path)
	return outlineOf(c)
}

func outlineOf(c *config) *Outline {
	o := &Outline{config: c}
	byLayer := map[*layer]*OutlineFile{}
	for _, l := range c.allLayers() {
		f := &OutlineFile{Path: l.doc.path, Body: l.doc.body, Include: l.include, Strategy: l.strategy, layer: l}
		if l.generation != nil {
			f.Stack = outlineOf(l.generation.stack.config)
		}
		o.Files, byLayer[l] = append(o.Files, f), f
	}
	for _, f := range o.Files {
		if f.Include != nil {
			f.Includer = byLayer[f.layer.own]
		}
	}
	o.Own = byLayer[c.own]
	return o
}

// Dir is where the config's relative paths start.
func (o *Outline) Dir() string { return o.config.dir }

// IsStack reports whether the config is a stack file.
func (o *Outline) IsStack() bool { return filepath.Base(o.config.own.path) == terragrunt.StackFile }

// LendsDependencies reports whether the configs that this one reads see its dependency blocks, as in old releases.
func (o *Outline) LendsDependencies() bool {
	return !o.config.Unit.Version.Has(terragrunt.ReadConfigIsolated)
}

// Source returns terraform.source, which may hold a partial.Unknown, or "".
func (o *Outline) Source() string {
	if value, a := o.config.wholeView(nil).source(); a != nil {
		return value.PartialString()
	}
	return ""
}

// Evaluate returns the value of an expression that stands in the file.
func (f *OutlineFile) Evaluate(expr hclsyntax.Expression) eval.Value {
	s := &scope{layer: f.layer, place: atRunTime}
	if s.kind == stackConfig {
		s.place = inStack
	}
	return s.evaluate(&parser.Attribute{Expr: expr})
}

// ConfigAt returns the file that read_terragrunt_config takes for a path, and whether it is there to be read.
func (o *Outline) ConfigAt(written string) (path string, exists bool) {
	c := o.config
	if path = source.Join(c.dir, written); c.fs.Kind(path) == source.Dir {
		path = c.configFile(path)
	}
	return path, c.fs.Kind(path) != source.Missing && c.fs.MayRead(path)
}

// Read returns the syntax of a config that a call in the file reads.
func (f *OutlineFile) Read(path string, call diag.Span) *Outline {
	l := f.layer
	c := &config{run: l.run, kind: readConfig, dir: filepath.Dir(path), caller: &scope{layer: l, place: inLocals}, via: append(slices.Clip(l.via), call)}
	c.open(l.sharedDocument(l.fs.Target(path)), path)
	if name := filepath.Base(path); name == terragrunt.UnitFile || name == terragrunt.UnitJSONFile {
		c.addAutoInclude()
	}
	return outlineOf(c)
}
