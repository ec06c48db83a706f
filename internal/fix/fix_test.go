package fix

import (
	"bytes"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/text"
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

var samples = []string{
	"dependencies {\n  paths = [\"../vpc\"]\n}\n\nlocals {\n  # about a\n  a = jsondecode(run_cmd(\"terragrunt\", \"--working-dir\", \"../vpc\")) # why\n  b = try(local.a.id.value[0], null)\n}\n\ninputs = {\n  v = [for x in [1] : \"${local.b}-x\"]\n}\n",
	"\ufeffdependency \"a\" {\r\n\tconfig_path = \"../a/terragrunt.hcl\"\r\n\tmock_outputs = { a = 1 }\r\n}\r\ninputs = { v = dependency.a.output.x }",
	"dependency \"a\" {\n  mock_outputs_allowed_terraform_commands = [] // ok\n}\ndependencies {\n  paths = [\n    \"../a\" # a\n  ]\n}\n",
	"locals {\n  a = run_cmd(\"x\") ? 1 : 2\n  b = <<E\n${local.a}\nE\n}\ninputs = { v = local.b, w = -local.a }\n",
}

// eachProposal tries every kind of fix at every place in a config.
func eachProposal(t *testing.T, config string, check func(diag.SuggestedFix, Proposal)) {
	t.Helper()
	body, err := parser.Parse("terragrunt.hcl", []byte(config))
	if err != nil {
		return
	}
	outputs := []eval.Value{eval.Object(map[string]eval.Value{"id": eval.String("x")})}
	for i, at := range spans(body) {
		for kind := diag.UseDependency; kind <= diag.NameDirectory; kind++ {
			suggestion := diag.SuggestedFix{Kind: kind, Span: at, Format: "json", Output: []string{"", "id"}[i%2]}
			proposals, _ := Propose(Request{SuggestedFix: suggestion, Content: []byte(config), Path: "../vpc", Label: "vpc", Outputs: outputs, WorksUnapplied: i%3 > 0})
			for _, proposal := range proposals {
				check(suggestion, proposal)
			}
		}
	}
}

// The fuzz test would pass if Propose refused everything.
func TestSamplesGetEveryKindOfFix(t *testing.T) {
	proposed := map[diag.FixKind]string{}
	for _, sample := range samples {
		eachProposal(t, sample, func(s diag.SuggestedFix, p Proposal) { proposed[s.Kind] += string(p.Content) })
	}
	for kind, want := range map[diag.FixKind]string{
		diag.UseDependency: "dependency.vpc.outputs.id",
		diag.AddEdge:       "    \"../a\", # a\n    \"../vpc\",\n",
		diag.LimitMocks:    "\"validate-inputs\",\n  ] // ok\n",
		diag.PluralOutputs: "inputs = { v = dependency.a.outputs.x }",
		diag.NameDirectory: "\tconfig_path = \"../a\"\r\n",
	} {
		if !strings.Contains(proposed[kind], want) {
			t.Errorf("no fix of kind %d holds %q:\n%s", kind, want, proposed[kind])
		}
	}
}

func FuzzPropose(f *testing.F) {
	for _, sample := range samples {
		f.Add(sample)
	}
	f.Fuzz(func(t *testing.T, config string) {
		if len(config) > 2000 {
			return
		}
		content := []byte(config)
		eachProposal(t, config, func(s diag.SuggestedFix, proposal Proposal) {
			isTheOneCommand := strings.Count(config, "run_cmd") == 1 && strings.HasPrefix(config[s.Span.Start.Byte:], "run_cmd")
			if s.Kind == diag.UseDependency && isTheOneCommand && bytes.Contains(proposal.Content, []byte("run_cmd")) {
				t.Fatalf("the command is still in %q", proposal.Content)
			}
			if commentCount(proposal.Content) < commentCount(content) || text.Decode(content).Skipped != text.Decode(proposal.Content).Skipped {
				t.Fatalf("a comment or the byte order mark is lost in %q", proposal.Content)
			}
		})
	})
}
