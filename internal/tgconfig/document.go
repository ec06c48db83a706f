package tgconfig

import (
	"bytes"
	"errors"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
	"tglint/parser"
)

// document is a parsed config. Its body is nil if the file is missing or broken.
type document struct {
	path   string
	body   *parser.Block
	locals map[string]*parser.Attribute
	// faults are what is wrong with the text whoever reads it.
	faults []Fault
	// absence says why a file that is not at fault gave no body.
	absence diag.Reason
	needs   requirements
	// attributes counts all within the body, and firstIndex is the lowest Index among them.
	attributes, firstIndex int
	siblings               source.Cache[siblingsKey, *siblingValues]
}

func (r *run) sharedDocument(target string) *document {
	if p, costly := r.loader.costly.Peek(r.fs, target); costly {
		return &document{path: target, faults: []Fault{{Kind: Refused, Span: p.Span, Detail: p.Message}}}
	}
	return r.loader.documents.Get(r.fs, target, func() *document { return r.parseDocument(target) })
}

// ownDocument returns the unit's config. Those of all units are the bulk of a tree, so each is kept only if it is soon needed again.
func (r *run) ownDocument() *document {
	path := r.Unit.Config
	content, err := r.fs.Read(path)
	if err != nil {
		return r.parseDocument(path)
	}
	if doc := r.context.Touched.document(path, content); doc != nil {
		return doc
	}
	isNew := false
	doc := r.loader.recentDocuments.Get(path, content, func() *document {
		isNew = true
		return r.parseDocument(path)
	})
	// What a broken file means depends on the files around it.
	if doc.body == nil && !isNew {
		return r.parseDocument(path)
	}
	return doc
}

func (r *run) parseDocument(path string) *document {
	doc := &document{path: path}
	content, err := r.fs.Read(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		doc.absence = diag.MissingFile
		return doc
	case errors.Is(err, source.ErrOutside):
		doc.absence = diag.OutsideFile
		return doc
	case err != nil:
		doc.faults = []Fault{{Kind: Refused, Span: diag.StartOf(path), Detail: "the file cannot be read: " + err.Error()}}
		return doc
	}
	body, fault := terragrunt.Syntax.Parse(path, content)
	switch {
	case fault == nil:
		if doc.setBody(body); mayNeedWalk(content) {
			doc.needs.noteExpressions(body)
		}
	case fault.Limit:
		doc.faults = []Fault{{Kind: Refused, Span: fault.Range, Detail: fault.Summary}}
	case isTemplateLine(content, fault.Range.Start.Byte) || r.isScaffolding(filepath.Dir(path)):
		doc.absence = diag.Template
	default:
		doc.faults = []Fault{{Kind: Unparsable, Span: fault.Range, Subject: fault.Summary, Detail: eval.Sentence(fault.Summary, fault.Detail)}}
	}
	return doc
}

func (d *document) setBody(body *parser.Block) {
	d.body, d.locals = body, map[string]*parser.Attribute{}
	d.countAttributes()
	for block := range d.blocks("locals") {
		for _, a := range block.Attributes {
			d.locals[a.Name] = a
		}
	}
	if name := filepath.Base(d.path); name != terragrunt.StackFile && name != terragrunt.ValuesFile && body.Block("unit") == nil && body.Block("stack") == nil {
		d.checkSchema()
		d.needs.noteSettings(terragrunt.Config, body)
	}
}

func (d *document) countAttributes() {
	for a := range d.body.AllAttributes {
		if d.attributes++; d.attributes == 1 {
			d.firstIndex = a.Index
		}
	}
}

// positionOf returns the place of an attribute in a slice that has one for each of the document's.
func (d *document) positionOf(a *parser.Attribute) (i int, isInDocument bool) {
	i = a.Index - d.firstIndex
	return i, a.Range.Filename == d.path && 0 <= i && i < d.attributes
}

func (d *document) blocks(blockType string) func(yield func(*parser.Block) bool) {
	return blocksOf(d.body, blockType)
}

func blocksOf(parent *parser.Block, blockType string) func(yield func(*parser.Block) bool) {
	return func(yield func(*parser.Block) bool) {
		if parent != nil {
			for _, block := range parent.Blocks {
				if block.Type == blockType && !yield(block) {
					return
				}
			}
		}
	}
}

var templateSyntax = regexp.MustCompile(`\{\{.*\}\}|\{%.*%\}|<%.*%>|=\s*#\{.*\}`)

// isTemplateLine reports whether parsing stopped on the markup of a template engine.
func isTemplateLine(content []byte, offset int) bool {
	offset = min(offset, len(content))
	line, _, _ := bytes.Cut(content[bytes.LastIndexByte(content[:offset], '\n')+1:], []byte("\n"))
	return templateSyntax.Match(quotedText.ReplaceAll(line, nil))
}

var quotedText = regexp.MustCompile(`"[^"]*"`)

// isScaffolding reports whether a directory belongs to a template for boilerplate, cookiecutter or copier.
func (r *run) isScaffolding(dir string) bool {
	root := r.fs.Root().Dir
	below := strings.TrimPrefix(dir, root)
	if strings.Contains(below, "{{") || strings.Contains(below, ".boilerplate") {
		return true
	}
	for _, name := range []string{"boilerplate.yml", "copier.yml"} {
		if found, ok := r.fs.FindUp(dir, name); ok && source.Within(found, root) && found != root {
			return true
		}
	}
	return false
}
