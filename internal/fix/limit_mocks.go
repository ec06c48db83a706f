package fix

import (
	"errors"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/mitchellh/go-wordwrap"

	"tglint/internal/eval"
	"tglint/internal/terragrunt"
	"tglint/parser"
)

const allowedList = "mock_outputs_allowed_terraform_commands"

// commandsBesideApply writes the list that takes the mocks from apply alone, for an attribute at an indentation.
func (e *editor) commandsBesideApply(indent string) string {
	const width = 120
	lines := wordwrap.WrapString(`"`+strings.Join(terragrunt.CommandsBesideApply, `", "`)+`",`, width)
	return "[" + strings.ReplaceAll("\n"+lines, "\n", "\n"+indent+e.indentStep()) + "\n" + indent + "]"
}

func (e *editor) limitMocks() (string, error) {
	const title = "Keep the mocks from apply"
	i := slices.IndexFunc(e.body.Blocks, func(b *parser.Block) bool { return b.Header == e.Span })
	if i < 0 {
		return "", errLayout
	}
	block := e.body.Blocks[i]
	if a := block.Attribute(allowedList); a != nil {
		return title, e.fillList(a)
	}
	mocks := block.Attribute("mock_outputs")
	if mocks == nil {
		return "", errLayout
	}
	// A list that strayed into the mocks has limited nothing, so moving it out would stop commands that work.
	if object, ok := mocks.Expr.(*hclsyntax.ObjectConsExpr); ok {
		for _, item := range object.Items {
			if key, _ := eval.LiteralKey(item.KeyExpr); key == allowedList {
				return "", errors.New("moving the list would also take the mocks from the other commands that it lacks")
			}
		}
	}
	indent, _ := e.indentOf(mocks.Range)
	e.insert(e.nextLine(mocks.Range.End.Byte), indent+allowedList+" = "+e.commandsBesideApply(indent)+"\n")
	return title, nil
}

// fillList writes out a list that is empty, and so allows every command.
func (e *editor) fillList(a *parser.Attribute) error {
	list, ok := a.Expr.(*hclsyntax.TupleConsExpr)
	switch {
	case !ok || len(list.Exprs) > 0:
		return errors.New("the list of commands is computed")
	case e.hasComment(list.SrcRange):
		return errCommentLost
	}
	indent, _ := e.indentOf(a.Range)
	e.replace(list.SrcRange, e.withLineEnds(e.commandsBesideApply(indent)))
	return nil
}
