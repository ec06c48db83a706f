package fix

import (
	"bytes"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/parser"
)

// spans lists every place that a suggestion could name.
func spans(body *parser.Block) (all []diag.Span) {
	for _, block := range body.Blocks {
		all = append(all, block.Header)
	}
	eachAttribute(body, func(_ *parser.Block, a *parser.Attribute) {
		visit(a.Expr, func(node hclsyntax.Node) {
			switch node.(type) {
			case *hclsyntax.FunctionCallExpr, *hclsyntax.ScopeTraversalExpr, *hclsyntax.TemplateExpr:
				all = append(all, node.Range())
			}
		})
	})
	return all
}

func commentCount(content []byte) int {
	return len((&editor{Request: Request{Content: content}}).comments(diag.Span{End: hcl.Pos{Byte: len(content)}}))
}

func FuzzPropose(f *testing.F) {
	f.Add("dependencies {\n  paths = [\"../vpc\"]\n}\n\nlocals {\n  # about a\n  a = jsondecode(run_cmd(\"terragrunt\", \"--working-dir\", \"../vpc\")) # why\n  b = try(local.a.id.value[0], null)\n}\n\ninputs = {\n  v = [for x in [1] : \"${local.b}-x\"]\n}\n")
	f.Add("\ufeffdependency \"a\" {\r\n\tconfig_path = \"../a/terragrunt.hcl\"\r\n\tmock_outputs = { a = 1 }\r\n}\r\ninputs = { v = dependency.a.output.x }")
	f.Add("dependency \"a\" {\n  mock_outputs_allowed_terraform_commands = [\n    \"plan\", // ok\n    \"apply\",\n  ]\n}\ndependencies {\n  paths = [\n    \"../a\" # a\n  ]\n}\n")
	f.Add("locals {\n  a = run_cmd(\"x\") ? 1 : 2\n  b = <<E\n${local.a}\nE\n}\ninputs = { v = local.b, w = -local.a }\n")
	outputs := []eval.Value{eval.Object(map[string]eval.Value{"id": eval.String("x")})}
	f.Fuzz(func(t *testing.T, text string) {
		content := []byte(text)
		body, err := parser.Parse("terragrunt.hcl", content)
		if err != nil || len(text) > 2000 {
			return
		}
		for i, at := range spans(body) {
			for kind := diag.UseDependency; kind <= diag.NameDirectory; kind++ {
				suggestion := diag.SuggestedFix{Kind: kind, Span: at, Format: "json", Output: []string{"", "id"}[i%2]}
				proposals, refusal := Propose(Request{SuggestedFix: suggestion, Content: content, Path: "../vpc", Label: "vpc", Outputs: outputs, WorksUnapplied: i%3 > 0})
				if (len(proposals) == 0) != (refusal != nil) {
					t.Fatalf("%d proposals come with the refusal %v", len(proposals), refusal)
				}
				for _, proposal := range proposals {
					isTheOneCommand := strings.Count(text, "run_cmd") == 1 && strings.HasPrefix(text[at.Start.Byte:], "run_cmd")
					if kind == diag.UseDependency && isTheOneCommand && bytes.Contains(proposal.Content, []byte("run_cmd")) {
						t.Fatalf("the command is still in %q", proposal.Content)
					}
					if commentCount(proposal.Content) < commentCount(content) || bytes.HasPrefix(content, byteOrderMark) != bytes.HasPrefix(proposal.Content, byteOrderMark) {
						t.Fatalf("a comment or the byte order mark is lost in %q", proposal.Content)
					}
				}
			}
		}
	})
}
