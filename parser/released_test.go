package parser_test

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/parser"
)

// What commit d19342b exported must still compile, with the same types.
var (
	_ func(string, []byte) (*parser.Block, *parser.Error)        = parser.Parse
	_ func(string, []byte) (hclsyntax.Expression, *parser.Error) = parser.ParseTemplate
	_ func(*parser.Block, string) *parser.Attribute              = (*parser.Block).Attribute
	_ func(*parser.Block, string) *parser.Block                  = (*parser.Block).Block
	_ func(*parser.Block) string                                 = (*parser.Block).Label
	_ error                                                      = (*parser.Error)(nil)
)

var (
	block     parser.Block
	attribute parser.Attribute
	fault     parser.Error

	_ = []*string{&block.Type, &attribute.Name, &fault.Summary, &fault.Detail}
	_ = []*hcl.Range{&block.Header, &block.Range, &attribute.NameRange, &attribute.Range, &fault.Range}

	_ *[]string             = &block.Labels
	_ *[]*parser.Attribute  = &block.Attributes
	_ *[]*parser.Block      = &block.Blocks
	_ *hclsyntax.Expression = &attribute.Expr
	_ *bool                 = &fault.Limit
)
