package lsp

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/eval"
	"tglint/internal/simulate"
	"tglint/internal/tgconfig"
	"tglint/parser"
)

// cursor is what stands at a position in a document.
type cursor struct {
	file
	offset int
	// readers are the units that read this place, and reader the one in whose terms it is shown.
	readers []reader
	reader
	block     *parser.Block
	attribute *parser.Attribute
	// names spell the reference under the cursor, which is on names[step].
	names []string
	step  int
}

func (s *server) cursor(params documentParams) *cursor {
	doc := s.document(params)
	if doc == nil {
		return nil
	}
	body, err := tgconfig.SyntaxOf(doc.path).Parse(doc.path, doc.text)
	if err != nil {
		return nil
	}
	c := &cursor{file: doc.file, offset: offsetOf(doc.text, params.Position)}
	if c.readers = s.readersAt(doc, doc.text, c.offset); len(c.readers) == 0 {
		return nil
	}
	c.reader = c.readers[0]
	c.descend(body)
	if c.attribute != nil {
		for _, reference := range c.attribute.Expr.Variables() {
			if c.isIn(reference.SourceRange()) {
				c.spell(reference)
			}
		}
	}
	return c
}

func (c *cursor) isIn(at hcl.Range) bool { return at.Start.Byte <= c.offset && c.offset <= at.End.Byte }

func (c *cursor) descend(block *parser.Block) {
	c.block = block
	for _, a := range block.Attributes {
		if c.isIn(a.Range) {
			c.attribute = a
		}
	}
	for _, inner := range block.Blocks {
		if c.isIn(inner.Range) {
			c.descend(inner)
		}
	}
}

func (c *cursor) spell(reference hcl.Traversal) {
	c.names = []string{reference.RootName()}
	for i := 1; i < len(reference); i++ {
		name, ok := eval.StepName(reference, i)
		if !ok {
			break
		}
		if c.names = append(c.names, name); reference[i].SourceRange().Start.Byte < c.offset {
			c.step = i
		}
	}
}

// local returns the local that is named or defined under the cursor.
func (c *cursor) local() (string, bool) {
	if len(c.names) > 1 && c.names[0] == "local" {
		return c.names[1], true
	}
	if c.block.Type == "locals" && c.attribute != nil && c.isIn(c.attribute.NameRange) {
		return c.attribute.Name, true
	}
	return "", false
}

// link returns the dependency that the reference under the cursor reads, and the path within its outputs.
func (c *cursor) link() (*simulate.Dependency, []string) {
	for i := range c.unit.Dependencies {
		if link := &c.unit.Dependencies[i]; len(c.names) > 1 && c.names[0] == "dependency" && link.Label == c.names[1] && (!link.InReadConfig() || link.Header.Filename == c.path) {
			return link, c.names[min(3, len(c.names)):]
		}
	}
	return nil, nil
}

// inputKeys returns the keys of `inputs` whose items hold the cursor, from the outermost in.
func (c *cursor) inputKeys() (keys []string) {
	if c.attribute == nil || c.attribute.Name != "inputs" {
		return nil
	}
	_ = hclsyntax.VisitAll(c.attribute.Expr, func(node hclsyntax.Node) hcl.Diagnostics {
		if object, ok := node.(*hclsyntax.ObjectConsExpr); ok {
			for _, item := range object.Items {
				if key, isLiteral := eval.LiteralKey(item.KeyExpr); isLiteral && c.isIn(hcl.RangeBetween(item.KeyExpr.Range(), item.ValueExpr.Range())) {
					keys = append(keys, key)
				}
			}
		}
		return nil
	})
	return keys
}
