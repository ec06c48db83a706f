// Package parser turns one HCL file, in native or JSON syntax, into blocks and
// attributes in source order. It refuses input that would exhaust the stack or
// the memory of the hcl library.
package parser

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Block is an HCL block. A whole file is a block with no type.
type Block struct {
	Type   string
	Labels []string
	// Header covers the type and the labels; Range covers the body too.
	Header, Range hcl.Range
	Attributes    []*Attribute
	Blocks        []*Block
}

// Attribute is one `name = expression` line.
type Attribute struct {
	Name             string
	Expr             hclsyntax.Expression
	NameRange, Range hcl.Range
	// Index numbers the attributes of a file. Those within one block, at any depth, have consecutive numbers.
	Index int
}

// Error is the first reason why a file cannot be used.
type Error struct {
	Range           hcl.Range
	Summary, Detail string
	// Limit is set when the file may be valid but is too large or deep to read.
	Limit bool
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s:%d: %s", e.Range.Filename, e.Range.Start.Line, e.Summary)
}

// Parse reads a file with no schema. That suits native syntax, and JSON without blocks, such as a variable file.
func Parse(filename string, src []byte) (*Block, *Error) { return Schema(nil).Parse(filename, src) }

// Parse reads src as JSON syntax if filename ends in .json, else as native syntax.
func (s Schema) Parse(filename string, src []byte) (*Block, *Error) {
	if err := checkFile(filename, src); err != nil {
		return nil, err
	}
	if strings.HasSuffix(filename, ".json") {
		return parseJSON(filename, src, s)
	}
	if err := checkTokens(filename, src, hclsyntax.LexConfig); err != nil {
		return nil, err
	}
	file, diags := hclsyntax.ParseConfig(src, filename, hcl.InitialPos)
	if diags.HasErrors() {
		return nil, nameInvisible(firstError(filename, diags), src)
	}
	body, ok := file.Body.(*hclsyntax.Body)
	if !ok {
		return nil, &Error{Range: startOf(filename), Summary: "not native HCL syntax"}
	}
	root := &Block{Header: startOf(filename), Range: body.SrcRange}
	root.fill(body)
	root.numberAttributes()
	return root, nil
}

// ParseTemplate reads src as a string template, as templatefile does.
func ParseTemplate(filename string, src []byte) (hclsyntax.Expression, *Error) {
	if err := checkFile(filename, src); err != nil {
		return nil, err
	}
	return parseTemplate(filename, src, hcl.InitialPos)
}

func parseTemplate(filename string, src []byte, start hcl.Pos) (hclsyntax.Expression, *Error) {
	if err := checkTokens(filename, src, hclsyntax.LexTemplate); err != nil {
		return nil, err
	}
	expr, diags := hclsyntax.ParseTemplate(src, filename, start)
	if diags.HasErrors() {
		return nil, firstError(filename, diags)
	}
	return expr, nil
}

func (b *Block) fill(body *hclsyntax.Body) {
	attributes := make([]Attribute, 0, len(body.Attributes))
	b.Attributes = make([]*Attribute, 0, len(body.Attributes))
	for _, a := range body.Attributes {
		attributes = append(attributes, Attribute{Name: a.Name, Expr: a.Expr, NameRange: a.NameRange, Range: a.SrcRange})
		b.Attributes = append(b.Attributes, &attributes[len(attributes)-1])
	}
	slices.SortFunc(b.Attributes, func(x, y *Attribute) int {
		return cmp.Compare(x.Range.Start.Byte, y.Range.Start.Byte)
	})
	b.Blocks = slices.Grow(b.Blocks, len(body.Blocks))
	for _, inner := range body.Blocks {
		block := &Block{Type: inner.Type, Labels: inner.Labels, Header: inner.DefRange(), Range: inner.Range()}
		block.fill(inner.Body)
		b.Blocks = append(b.Blocks, block)
	}
}

func (b *Block) numberAttributes() {
	next := 0
	for a := range b.AllAttributes {
		a.Index = next
		next++
	}
}

// AllAttributes yields the attributes of the block and then those of its nested blocks, in the order of their Index.
func (b *Block) AllAttributes(yield func(*Attribute) bool) { b.yieldAttributes(yield) }

func (b *Block) yieldAttributes(yield func(*Attribute) bool) bool {
	for _, a := range b.Attributes {
		if !yield(a) {
			return false
		}
	}
	for _, inner := range b.Blocks {
		if !inner.yieldAttributes(yield) {
			return false
		}
	}
	return true
}

// Attribute returns the named attribute, or nil. The block may be nil.
func (b *Block) Attribute(name string) *Attribute {
	if b != nil {
		for _, a := range b.Attributes {
			if a.Name == name {
				return a
			}
		}
	}
	return nil
}

// Block returns the first nested block of a type, or nil. The block may be nil.
func (b *Block) Block(blockType string) *Block {
	if b != nil {
		for _, inner := range b.Blocks {
			if inner.Type == blockType {
				return inner
			}
		}
	}
	return nil
}

// References lists what the arguments of a block refer to, and those of its nested blocks but for some types.
func (b *Block) References(skippedTypes ...string) (references []hcl.Traversal) {
	for _, a := range b.Attributes {
		references = append(references, a.Expr.Variables()...)
	}
	for _, nested := range b.Blocks {
		if !slices.Contains(skippedTypes, nested.Type) {
			references = append(references, nested.References(skippedTypes...)...)
		}
	}
	return references
}

// Label returns the last label, which names the block, or "".
func (b *Block) Label() string {
	if len(b.Labels) == 0 {
		return ""
	}
	return b.Labels[len(b.Labels)-1]
}

// Later diagnostics are mostly consequences of the first.
func firstError(filename string, diags hcl.Diagnostics) *Error {
	first := diags[slices.IndexFunc(diags, func(d *hcl.Diagnostic) bool { return d.Severity == hcl.DiagError })]
	err := &Error{Range: startOf(filename), Summary: first.Summary, Detail: first.Detail}
	if first.Subject != nil {
		err.Range = *first.Subject
	}
	return err
}

// nameInvisible says which character hcl refuses, if an editor would not show it.
func nameInvisible(err *Error, src []byte) *Error {
	switch r, _ := utf8.DecodeRune(err.Range.SliceBytes(src)); {
	case err.Summary != "Invalid character":
	case r == '\r':
		err.Detail = "A line ends in CR alone; save the file with LF or CRLF."
	case r == '\u00a0':
		err.Detail = "This is a no-break space; write a plain space."
	case !unicode.IsPrint(r):
		err.Detail = fmt.Sprintf("This is the invisible character %U; remove it.", r)
	}
	return err
}

func startOf(filename string) hcl.Range {
	return hcl.Range{Filename: filename, Start: hcl.InitialPos, End: hcl.InitialPos}
}
