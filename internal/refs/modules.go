package refs

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/source"
	"tglint/internal/tfconfig"
	"tglint/parser"
)

// code is the Terraform files of one directory, or those that a unit generates.
type code struct {
	scope
	bodies  []*parser.Block
	outputs map[string]bool
}

// codeIn reads a directory once, and declares its outputs.
func (b *builder) codeIn(dir string) *code {
	dir = b.files.Target(dir)
	if c := b.code[dir]; c != nil {
		return c
	}
	c := &code{scope: scope{kind: Output, path: dir}, outputs: map[string]bool{}}
	b.code[dir] = c
	entries, _ := b.files.List(dir)
	for _, entry := range entries {
		if path := filepath.Join(dir, entry.Name); tfconfig.IsCode(entry.Name) && entry.Kind == source.File {
			b.addCode(c, b.parse(b.files.Target(path)))
		}
	}
	return c
}

// addCode takes in a file, which may be nil.
func (b *builder) addCode(c *code, body *parser.Block) {
	if body == nil {
		return
	}
	c.bodies = append(c.bodies, body)
	for _, block := range blocksIn(body, "output") {
		c.outputs[block.Label()] = true
		b.declare(symbol{c.scope, block.Label()}, block.Header)
	}
}

// program is the language of one module: all the code that Terraform finds in a directory.
type program struct {
	// dir is where the paths of its calls start.
	dir                   string
	locals                map[string]*parser.Attribute
	modules, remoteStates *record
}

// program follows every expression of a module.
func (w *walker) program(dir string, parts ...*code) {
	p := &program{dir: dir, locals: map[string]*parser.Attribute{}, modules: &record{map[string]value{}}, remoteStates: &record{map[string]value{}}}
	var blocks []*parser.Block
	for _, part := range parts {
		for _, body := range part.bodies {
			blocks = append(blocks, body.Blocks...)
			maps.Copy(p.locals, localsIn(body))
		}
	}
	for _, block := range blocks {
		if name := block.Label(); block.Type == "module" {
			p.modules.fields[name] = union(p.modules.fields[name], repeated(block, w.called(p, block)))
		} else if isRemoteState(block) {
			p.remoteStates.fields[name] = repeated(block, value{&record{map[string]value{"outputs": w.stateProducers(block)}}})
		}
	}
	for _, block := range blocks {
		switch {
		case block.Type == "locals":
			w.visit(p, block)
		case block.Type == "moved" || block.Type == "removed":
		case isRemoteState(block) && block.Attribute("defaults") != nil:
			w.mock(w.attribute(p, block.Attribute("defaults")), w.stateProducers(block), block.Header)
			w.consume(p, block, "depends_on", "defaults")
		case block.Type == "import":
			w.attribute(p, block.Attribute("id"))
			w.lose(w.attribute(p, block.Attribute("for_each")), block.Header)
		default:
			w.consume(p, block, "depends_on")
		}
	}
}

func isRemoteState(block *parser.Block) bool {
	return block.Type == "data" && len(block.Labels) == 2 && block.Labels[0] == "terraform_remote_state"
}

// repeated makes a collection of a block that has count or for_each.
func repeated(block *parser.Block, instance value) value {
	if block.Attribute("count") != nil || block.Attribute("for_each") != nil {
		return value{&collection{instance}}
	}
	return instance
}

// called returns the outputs of a call, if it is of a local module.
func (w *walker) called(p *program, call *parser.Block) value {
	a := call.Attribute("source")
	if a == nil {
		return nil
	}
	path, isLiteral := eval.LiteralKey(a.Expr)
	switch {
	case !isLiteral:
		return value{unknownProducer}
	case strings.HasPrefix(path, "./") || strings.HasPrefix(path, "../") || filepath.IsAbs(path):
		return value{&outputs{code: []*code{w.codeIn(source.Join(p.dir, path))}}}
	}
	return nil
}

func (p *program) variable(_ *walker, name string) value {
	switch name {
	case "module":
		return value{p.modules}
	case "data":
		return value{&record{map[string]value{"terraform_remote_state": {p.remoteStates}}}}
	case "local":
		return value{p}
	}
	return nil
}

func (*program) call(*walker, *hclsyntax.FunctionCallExpr, []value) (value, bool) { return nil, false }

// evaluate knows only literals, since each caller gives a module other variables.
func (*program) evaluate(expr hclsyntax.Expression) eval.Value {
	if literal, isLiteral := expr.(*hclsyntax.LiteralValueExpr); isLiteral {
		return eval.Of(literal.Val)
	}
	return eval.Unknown(eval.Provenance{})
}

func (*program) fileDir() string { return "" }

// As a referent, a program is its locals. They are followed, and left to Terraform's own server to rename.
func (p *program) member(w *walker, name string, _ diag.Span) value {
	return w.attribute(p, p.locals[name])
}

func (p *program) members(w *walker, _ diag.Span, _ string) (all value) {
	for _, name := range slices.Sorted(maps.Keys(p.locals)) {
		all = union(all, w.attribute(p, p.locals[name]))
	}
	return all
}
