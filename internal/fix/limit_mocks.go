package fix

import (
	"errors"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/mitchellh/go-wordwrap"

	"tglint/internal/diag"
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
		return title, e.dropApply(a)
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

func (e *editor) dropApply(a *parser.Attribute) error {
	errComputed := errors.New("the list of commands is computed")
	list, ok := a.Expr.(*hclsyntax.TupleConsExpr)
	if !ok {
		return errComputed
	}
	i := slices.IndexFunc(list.Exprs, func(element hclsyntax.Expression) bool {
		command, _ := eval.LiteralKey(element)
		return command == "apply"
	})
	switch last := len(list.Exprs) - 1; {
	case i < 0 && last >= 0:
		return errComputed
	case i == 0 && last == 0:
		return errors.New("the list names apply alone, and an empty list would allow every command")
	case last < 0 && e.hasComment(list.SrcRange):
		return errCommentLost
	case last < 0:
		indent, _ := e.indentOf(a.Range)
		e.replace(list.SrcRange, e.withLineEnds(e.commandsBesideApply(indent)))
	case i == last && list.Exprs[i-1].Range().End.Line == list.Exprs[i].Range().Start.Line && !e.hasComment(list.SrcRange):
		e.replace(diag.Span{Start: list.Exprs[i-1].Range().End, End: list.Exprs[i].Range().End}, "")
	default:
		e.remove(e.withComma(list.Exprs[i].Range()))
	}
	return nil
}

func (e *editor) withComma(at diag.Span) diag.Span {
	if rest := e.Content[at.End.Byte:]; len(rest) > 0 && rest[0] == ',' {
		at.End.Byte++
	}
	return at
}
