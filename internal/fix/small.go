package fix

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/parser"
)

func (e *editor) addEdge() (string, bool) {
	title, path := fmt.Sprintf("Wait for %s", e.Path), quote(e.Path)
	paths := e.body.Block("dependencies").Attribute("paths")
	if paths == nil {
		e.addBlock(fmt.Sprintf("dependencies {\n%spaths = [%s]\n}\n", e.indentStep(), path))
		return title, true
	}
	switch list, isList := paths.Expr.(*hclsyntax.TupleConsExpr); {
	case !isList:
		e.replace(paths.Expr.Range(), fmt.Sprintf("concat(%s, [%s])", e.text(paths.Expr.Range()), path))
	case len(list.Exprs) == 0:
		e.insert(list.OpenRange.End.Byte, path)
	default:
		e.appendTo(list, path)
	}
	return title, true
}

func (e *editor) appendTo(list *hclsyntax.TupleConsExpr, element string) {
	last := list.Exprs[len(list.Exprs)-1].Range()
	indent, startsLine := e.indentOf(last)
	if !startsLine || last.End.Line == list.SrcRange.End.Line {
		e.insert(last.End.Byte, ", "+element)
		return
	}
	if !strings.HasPrefix(strings.TrimSpace(string(e.Content[last.End.Byte:list.SrcRange.End.Byte])), ",") {
		e.insert(last.End.Byte, ",")
	}
	e.insert(e.nextLine(last.End.Byte), indent+element+",\n")
}

const (
	allowedList = "mock_outputs_allowed_terraform_commands"
	// harmlessCommands are those that are run on a tree with no state and deploy nothing.
	harmlessCommands = `["init", "validate", "plan", "show", "destroy"]`
)

func (e *editor) limitMocks() (string, bool) {
	const title = "Keep the mocks from apply"
	i := slices.IndexFunc(e.body.Blocks, func(b *parser.Block) bool { return b.Header == e.Span })
	if i < 0 {
		return "", false
	}
	block := e.body.Blocks[i]
	if a := block.Attribute(allowedList); a != nil {
		return title, e.dropApply(a.Expr)
	}
	mocks := block.Attribute("mock_outputs")
	if mocks == nil {
		return "", false
	}
	commands := harmlessCommands
	if object, ok := mocks.Expr.(*hclsyntax.ObjectConsExpr); ok {
		for _, item := range object.Items {
			if key, _ := eval.LiteralKey(item.KeyExpr); key == allowedList {
				commands = e.text(item.ValueExpr.Range())
				e.remove(e.withComma(diag.Span{Start: item.KeyExpr.Range().Start, End: item.ValueExpr.Range().End}))
			}
		}
	}
	indent, _ := e.indentOf(mocks.Range)
	e.insert(e.nextLine(mocks.Range.End.Byte), indent+allowedList+" = "+strings.ReplaceAll(commands, "\r\n", "\n")+"\n")
	return title, true
}

func (e *editor) withComma(at diag.Span) diag.Span {
	if rest := e.Content[at.End.Byte:]; len(rest) > 0 && rest[0] == ',' {
		at.End.Byte++
	}
	return at
}

func (e *editor) dropApply(expr hclsyntax.Expression) bool {
	list, ok := expr.(*hclsyntax.TupleConsExpr)
	if !ok {
		return false
	}
	isApply := func(element hclsyntax.Expression) bool {
		command, _ := eval.LiteralKey(element)
		return command == "apply"
	}
	i := slices.IndexFunc(list.Exprs, isApply)
	switch {
	case len(list.Exprs) == 0:
		e.insert(list.OpenRange.End.Byte, strings.Trim(harmlessCommands, "[]"))
	case i < 0:
		return false
	case len(list.Exprs) == 1:
		// An empty list would allow every command.
		e.replace(list.Exprs[0].Range(), strings.Trim(harmlessCommands, "[]"))
	case i == len(list.Exprs)-1 && list.Exprs[i-1].Range().End.Line == list.Exprs[i].Range().Start.Line && !e.hasComment(list.SrcRange):
		e.replace(diag.Span{Start: list.Exprs[i-1].Range().End, End: list.Exprs[i].Range().End}, "")
	default:
		e.remove(e.withComma(list.Exprs[i].Range()))
	}
	return true
}

func (e *editor) hasComment(at diag.Span) bool { return len(e.comments(at)) > 0 }

func (e *editor) comments(at diag.Span) []string {
	tokens, _ := hclsyntax.LexConfig(at.SliceBytes(e.Content), "", at.Start)
	var comments []string
	for _, token := range tokens {
		if token.Type == hclsyntax.TokenComment {
			comments = append(comments, strings.TrimSpace(string(token.Bytes)))
		}
	}
	return comments
}

var (
	singularOutput = regexp.MustCompile(`^(dependency(?:\.[\w-]+|\["[^"]*"\])(?:\.|\["))output\b`)
	configName     = regexp.MustCompile(`/terragrunt\.hcl(\.json)?"$`)
)

func (e *editor) pluralOutputs() (string, bool) {
	e.replace(e.Span, singularOutput.ReplaceAllString(e.text(e.Span), "${1}outputs"))
	return "Write outputs", true
}

func (e *editor) nameDirectory() (string, bool) {
	text := e.text(e.Span)
	if configName.MatchString(text) {
		e.replace(e.Span, configName.ReplaceAllString(text, `"`))
	} else {
		e.replace(e.Span, "dirname("+text+")")
	}
	return "Name the unit's directory", true
}
