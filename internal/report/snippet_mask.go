package report

import (
	"bytes"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/tgconfig"
	"tglint/parser"
)

// namingSettings hold names, keywords and paths, whatever the block is about.
var namingSettings = []string{
	"config_path", "paths", "path", "source", "enabled", "skip_outputs", "expose", "merge_strategy", "if_exists", "commands", "actions",
	"mock_outputs_allowed_terraform_commands", "mock_outputs_merge_strategy_with_state", "required_var_files", "optional_var_files",
	"working_dir", "backend", "description", "error_message",
}

// namingArguments gives, for a function, the position of the argument that names a file, a variable or a key.
var namingArguments = map[string]int{
	"find_in_parent_folders": 0, "read_terragrunt_config": 0, "read_tfvars_file": 0, "sops_decrypt_file": 0, "file": 0, "filebase64": 0,
	"fileexists": 0, "templatefile": 0, "get_env": 0, "get_parent_terragrunt_dir": 0, "path_relative_to_include": 0, "lookup": 1,
}

// stateAddress holds the keys of a backend's config that say where a state lies.
var stateAddress = []string{"bucket", "key", "prefix", "path", "workspace_key_prefix", "container_name", "storage_account_name", "region"}

var terraformCommands = []string{
	"apply", "console", "destroy", "fmt", "force-unlock", "get", "graph", "import", "init", "output", "plan", "providers", "refresh",
	"show", "state", "taint", "test", "untaint", "validate", "workspace", "render", "render-json", "terragrunt-info",
}

var (
	quoted        = regexp.MustCompile(`"((?:[^"\\\n]|\\.)*)"(\s*:)?`)
	onlyReference = regexp.MustCompile(`^\$\{[\w.\[\]-]+\}$`)
	// commandWord is an argument of a command that is a flag with no value, a relative path or a keyword.
	commandWord = regexp.MustCompile(`^(--?[a-z]+(-[a-z]+)*|(--?[a-z-]+=)?\.\.?(/[\w./-]*)?|terragrunt|terraform|tofu|sh|bash|run|stack|output)$`)
)

// valueMask stars out the literal values of one file, and leaves what names something. Offsets still hold afterwards.
type valueMask struct {
	content, masked []byte
}

// maskValues returns a file in which no literal can spell out a secret. Labels, keys, keywords and paths stay.
func maskValues(path string, content []byte) []byte {
	m := valueMask{content, slices.Clone(content)}
	body, err := tgconfig.SyntaxOf(path).Parse(path, content)
	if err != nil || filepath.Ext(path) == ".json" {
		m.hideQuoted(0, len(content), true)
	} else {
		m.hideStrings(path)
	}
	if err == nil {
		m.showNames(body, filepath.Ext(path) != ".json")
	}
	return m.masked
}

func (m valueMask) hide(start, end int) {
	for i := start; i < min(end, len(m.masked)); i++ {
		if m.masked[i] != '\n' && m.masked[i] != '\r' {
			m.masked[i] = '*'
		}
	}
}

func (m valueMask) show(at diag.Span) {
	if at.Start.Byte < at.End.Byte && at.End.Byte <= len(m.content) {
		copy(m.masked[at.Start.Byte:], m.content[at.Start.Byte:at.End.Byte])
	}
}

// hideQuoted serves text that has no tokens: a comment, or JSON.
func (m valueMask) hideQuoted(start, end int, hasKeys bool) {
	for _, match := range quoted.FindAllSubmatchIndex(m.content[start:end], -1) {
		from, to, isKey := start+match[2], start+match[3], hasKeys && match[4] >= 0
		if !isKey && !onlyReference.Match(m.content[from:to]) {
			m.hide(from, to)
		}
	}
}

func (m valueMask) hideStrings(path string) {
	tokens, _ := hclsyntax.LexConfig(m.content, path, hcl.InitialPos)
	for _, token := range tokens {
		switch at := token.Range; token.Type {
		case hclsyntax.TokenQuotedLit, hclsyntax.TokenStringLit:
			m.hide(at.Start.Byte, at.End.Byte)
		case hclsyntax.TokenComment:
			m.hideQuoted(at.Start.Byte, at.End.Byte, false)
		}
	}
}

// showNames uncovers what is no value. The spans within an expression can be trusted only in native syntax.
func (m valueMask) showNames(block *parser.Block, isNative bool) {
	if isNative {
		m.show(block.Header)
	}
	for _, a := range block.Attributes {
		switch isSetting := block.Type != "locals" && block.Type != ""; {
		case isSetting && slices.Contains(namingSettings, a.Name):
			m.show(a.Range)
		case isNative:
			m.hideNumber(a.Expr)
			if isSetting {
				m.showNamesOfSetting(a.Name, a.Expr)
			}
			_ = hclsyntax.VisitAll(a.Expr, func(node hclsyntax.Node) hcl.Diagnostics {
				m.showNamesIn(node)
				return nil
			})
		}
	}
	for _, inner := range block.Blocks {
		m.showNames(inner, isNative)
	}
}

// showNamesOfSetting serves the settings that mix names with values: a hook's command, and a backend's config.
func (m valueMask) showNamesOfSetting(name string, expr hclsyntax.Expression) {
	if command, isList := expr.(*hclsyntax.TupleConsExpr); isList && name == "execute" {
		m.showCommand(command.Exprs)
	}
	if backend, isObject := expr.(*hclsyntax.ObjectConsExpr); isObject && name == "config" {
		for _, item := range backend.Items {
			if key, _ := eval.LiteralKey(item.KeyExpr); slices.Contains(stateAddress, key) {
				m.showText(item.ValueExpr)
			}
		}
	}
}

// listsCommands holds for the likes of ["plan", "validate"], which a local often keeps for many dependencies.
func listsCommands(list *hclsyntax.TupleConsExpr) bool {
	return !slices.ContainsFunc(list.Exprs, func(item hclsyntax.Expression) bool {
		word, _ := eval.LiteralKey(item)
		return !slices.Contains(terraformCommands, word)
	})
}

func (m valueMask) showNamesIn(node hclsyntax.Node) {
	switch e := node.(type) {
	case *hclsyntax.ObjectConsExpr:
		for _, item := range e.Items {
			m.showText(item.KeyExpr)
			m.hideNumber(item.ValueExpr)
			if key, _ := eval.LiteralKey(item.KeyExpr); key == "mock_outputs_allowed_terraform_commands" {
				m.show(item.ValueExpr.Range())
			}
		}
	case *hclsyntax.TupleConsExpr:
		if listsCommands(e) {
			for _, item := range e.Exprs {
				m.showText(item)
			}
		}
	case *hclsyntax.ScopeTraversalExpr:
		m.show(e.SrcRange)
	case *hclsyntax.RelativeTraversalExpr:
		m.show(e.Traversal.SourceRange())
	case *hclsyntax.IndexExpr:
		m.showText(e.Key)
	case *hclsyntax.FunctionCallExpr:
		if i, names := namingArguments[e.Name]; names && i < len(e.Args) {
			m.showText(e.Args[i])
		} else if e.Name == "run_cmd" {
			m.showCommand(e.Args)
		}
	}
}

// showText uncovers a string, but not the literals within its interpolations.
func (m valueMask) showText(expr hclsyntax.Expression) {
	switch e := expr.(type) {
	case *hclsyntax.ObjectConsKeyExpr:
		m.showText(e.Wrapped)
	case *hclsyntax.TemplateExpr:
		for _, part := range e.Parts {
			if _, isText := part.(*hclsyntax.LiteralValueExpr); isText {
				m.show(part.Range())
			}
		}
	}
}

// showCommand uncovers the program, its flags and its paths, and the name of the output that it asks for.
func (m valueMask) showCommand(args []hclsyntax.Expression) {
	hasProgram, asksForOutput := false, false
	for _, arg := range args {
		word, _ := eval.LiteralKey(arg)
		written := m.content[arg.Range().Start.Byte:arg.Range().End.Byte]
		if !hasProgram || asksForOutput && !bytes.Contains(written, []byte("=")) || commandWord.MatchString(word) || bytes.HasPrefix(written, []byte(`"${get_terragrunt_dir()}/`)) {
			m.showText(arg)
		}
		hasProgram = hasProgram || !bytes.HasPrefix(written, []byte(`"-`))
		asksForOutput = asksForOutput || word == "output"
	}
}

func (m valueMask) hideNumber(expr hclsyntax.Expression) {
	if literal, ok := expr.(*hclsyntax.LiteralValueExpr); ok && literal.Val.Type() == cty.Number {
		m.hide(literal.SrcRange.Start.Byte, literal.SrcRange.End.Byte)
	}
}
