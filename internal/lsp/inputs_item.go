package lsp

import (
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/eval"
	"tglint/internal/redact"
	"tglint/internal/tfconfig"
)

// inputItem offers a variable with its type and description. A required one sorts first.
func (s *server) inputItem(w *workspace, v *tfconfig.Variable, typed textRange) completionItem {
	item := completionItem{Label: v.Name, Kind: propertyItem, Detail: typeexpr.TypeString(v.Type), SortText: "1" + v.Name, TextEdit: textEdit{typed, v.Name}}
	if v.IsRequired() {
		item.Detail, item.SortText = item.Detail+", required", "0"+v.Name
	}
	if description := w.describe(v); description != "" {
		if s.client.documentationFormat == markdown {
			description = markdownSyntax.ReplaceAllString(description, `\$0`)
		}
		item.Documentation = &markupContent{s.client.documentationFormat, description}
	}
	return item
}

// markdownSyntax matches what would make a link, an image or HTML of a description. Emphasis and code do no harm.
var markdownSyntax = regexp.MustCompile(`[\\\[\]<]`)

func (w *workspace) describe(v *tfconfig.Variable) string {
	if body := w.syntaxOf(v.Span.Filename); body != nil {
		for _, block := range body.Blocks {
			if a := block.Attribute("description"); a != nil && block.Header == v.Span {
				return redact.URLs(strings.TrimSpace(literalText(a.Expr)))
			}
		}
	}
	return ""
}

// literalText joins the lines of a string or a heredoc, and leaves out what is computed.
func literalText(expr hclsyntax.Expression) string {
	template, isTemplate := expr.(*hclsyntax.TemplateExpr)
	if !isTemplate {
		text, _ := eval.LiteralKey(expr)
		return text
	}
	var text strings.Builder
	for _, part := range template.Parts {
		text.WriteString(literalText(part))
	}
	return strings.ReplaceAll(text.String(), "\r\n", "\n")
}
