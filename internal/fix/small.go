package fix

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/diag"
)

func (e *editor) addEdge() (string, error) {
	title, path := fmt.Sprintf("Wait for %s", e.Path), quote(e.Path)
	paths := e.body.Block("dependencies").Attribute("paths")
	if paths == nil {
		e.addBlock(fmt.Sprintf("dependencies {\n%spaths = [%s]\n}\n", e.indentStep(), path))
		return title, nil
	}
	switch list, isList := paths.Expr.(*hclsyntax.TupleConsExpr); {
	case !isList:
		e.replace(paths.Expr.Range(), fmt.Sprintf("concat(%s, [%s])", e.text(paths.Expr.Range()), path))
	case len(list.Exprs) == 0:
		e.insert(list.OpenRange.End.Byte, path)
	default:
		e.appendTo(list, path)
	}
	return title, nil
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

func (e *editor) pluralOutputs() (string, error) {
	e.replace(e.Span, singularOutput.ReplaceAllString(e.text(e.Span), "${1}outputs"))
	return "Write outputs", nil
}

func (e *editor) nameDirectory() (string, error) {
	text := e.text(e.Span)
	if configName.MatchString(text) {
		e.replace(e.Span, configName.ReplaceAllString(text, `"`))
	} else {
		e.replace(e.Span, "dirname("+text+")")
	}
	return "Name the unit's directory", nil
}
