package module

import (
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/parser"
)

// file keeps the few blocks of a .tf file that bear on other units.
type file struct {
	name, path string
	// fault says why the file could not be read; refused is set if that is one of tglint's limits.
	fault   *diag.Label
	refused bool
	// generated is the generate block that writes the file, which then stands for all of its spans.
	generated diag.Span

	variables                                         map[string]*Variable
	locals                                            map[string]*parser.Attribute
	outputs, calls, remoteStates, connections, writes []*parser.Block
	backend                                           *parser.Block
	// decoded names the variables that the file passes to jsondecode.
	decoded []string
}

var extensions = []string{".tf", ".tf.json", ".tofu", ".tofu.json"}

// stem returns a file's name without its extension, if Terraform or OpenTofu would load it.
func stem(name string) (string, bool) {
	for _, extension := range extensions {
		if stem, ok := strings.CutSuffix(name, extension); ok {
			return stem, !strings.HasPrefix(name, ".")
		}
	}
	return "", false
}

// IsCode reports whether Terraform or OpenTofu would load a file of this name.
func IsCode(name string) bool {
	_, ok := stem(name)
	return ok
}

func (f *file) isOverride() bool {
	stem, _ := stem(f.name)
	return stem == "override" || strings.HasSuffix(stem, "_override")
}

func (f *file) span(at diag.Span) diag.Span {
	if f.generated.Filename != "" {
		return f.generated
	}
	return at
}

func parseFile(name, path string, content []byte) *file {
	f := &file{name: name, path: path}
	root, err := parser.Parse(path, content)
	if err != nil {
		f.fault, f.refused = &diag.Label{Span: err.Range, Message: err.Summary}, err.Limit
		return f
	}
	if len(root.Attributes) > 0 && filepath.Ext(name) != ".json" {
		f.fault = &diag.Label{Span: root.Attributes[0].NameRange, Message: "an argument stands outside any block"}
	}
	for _, block := range root.Blocks {
		f.add(block)
	}
	for _, after := range strings.Split(string(content), "jsondecode(var.")[1:] {
		name, _, _ := strings.Cut(after, ")")
		f.decoded = append(f.decoded, strings.Clone(name))
	}
	return f
}

func (f *file) add(block *parser.Block) {
	switch block.Type {
	case "output":
		f.outputs = append(f.outputs, block)
	case "module":
		f.calls = append(f.calls, block)
	case "variable":
		if f.variables == nil {
			f.variables = map[string]*Variable{}
		}
		f.variables[block.Label()] = readVariable(block)
	case "locals":
		if f.locals == nil {
			f.locals = map[string]*parser.Attribute{}
		}
		for _, a := range block.Attributes {
			f.locals[a.Name] = a
		}
	case "terraform":
		if backend := block.Block("backend"); backend != nil {
			f.backend = backend
		} else if cloud := block.Block("cloud"); cloud != nil {
			f.backend = cloud
		}
	case "data":
		if len(block.Labels) == 2 && block.Labels[0] == "terraform_remote_state" {
			f.remoteStates = append(f.remoteStates, block)
		}
	case "resource":
		f.addResource(block)
	}
}

func (f *file) addResource(block *parser.Block) {
	if len(block.Labels) == 2 && (block.Labels[0] == "local_file" || block.Labels[0] == "local_sensitive_file") {
		f.writes = append(f.writes, block)
	}
	for _, inner := range block.Blocks {
		if inner.Type == "provisioner" {
			inner = inner.Block("connection")
		}
		if inner != nil && inner.Type == "connection" && inner.Attribute("bastion_port") != nil {
			f.connections = append(f.connections, inner)
		}
	}
}

// Variable is a module's input.
type Variable struct {
	Name string
	Span diag.Span
	// Typed is false where there is no type argument, so that an input arrives as plain text.
	Typed     bool
	Type      cty.Type
	Sensitive bool

	defaults     *typeexpr.Defaults
	defaultValue hclsyntax.Expression
	nonNullable  bool
}

func readVariable(block *parser.Block) *Variable {
	v := &Variable{Name: block.Label(), Span: block.Header, Type: cty.DynamicPseudoType}
	if a := block.Attribute("type"); a != nil {
		v.Typed = true
		v.Type, v.defaults = readType(a.Expr)
	}
	if a := block.Attribute("default"); a != nil {
		v.defaultValue = a.Expr
	}
	v.Sensitive, v.nonNullable = isLiteral(block, "sensitive", cty.True), isLiteral(block, "nullable", cty.False)
	return v
}

func readType(expr hclsyntax.Expression) (cty.Type, *typeexpr.Defaults) {
	// JSON syntax writes a type as a string.
	if literal, ok := expr.(*hclsyntax.LiteralValueExpr); ok && literal.Val.Type() == cty.String {
		root, err := parser.Parse("type", []byte("type = "+literal.Val.AsString()+"\n"))
		if err != nil || len(root.Attributes) != 1 {
			return cty.DynamicPseudoType, nil
		}
		expr = root.Attributes[0].Expr
	}
	switch hcl.ExprAsKeyword(expr) {
	case "list":
		return cty.List(cty.DynamicPseudoType), nil
	case "map":
		return cty.Map(cty.DynamicPseudoType), nil
	}
	if !isPlainType(expr) {
		return cty.DynamicPseudoType, nil
	}
	t, defaults, diags := typeexpr.TypeConstraintWithDefaults(expr)
	if diags.HasErrors() {
		return cty.DynamicPseudoType, nil
	}
	return t, defaults
}

// isPlainType keeps loops and arithmetic in optional() defaults from hcl's evaluator, which has no limits.
func isPlainType(expr hclsyntax.Expression) bool {
	plain := true
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
		switch n := node.(type) {
		case *hclsyntax.ForExpr, *hclsyntax.BinaryOpExpr:
			plain = false
		case *hclsyntax.LiteralValueExpr:
			plain = plain && !eval.IsHugeNumber(n.Val)
		}
		return nil
	})
	return plain
}

func isLiteral(block *parser.Block, name string, want cty.Value) bool {
	if a := block.Attribute(name); a != nil {
		literal, ok := a.Expr.(*hclsyntax.LiteralValueExpr)
		return ok && literal.Val.Type() == cty.Bool && literal.Val.RawEquals(want)
	}
	return false
}

// overriddenBy applies the same variable's block from an override file.
func (v Variable) overriddenBy(override *Variable) *Variable {
	if override.Typed {
		v.Typed, v.Type, v.defaults = true, override.Type, override.defaults
	}
	if override.defaultValue != nil {
		v.defaultValue = override.defaultValue
	}
	v.Sensitive = v.Sensitive || override.Sensitive
	return &v
}
