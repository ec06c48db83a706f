package refs

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
	"tglint/internal/tfconfig"
	"tglint/parser"
)

// module is the language of a Terraform module, as tfconfig assembles it.
type module struct {
	*tfconfig.Module
	workingCopy *tfconfig.WorkingCopy
	dir         string
	// dependsOnEngine is set if OpenTofu and Terraform load different files.
	dependsOnEngine     bool
	calls, remoteStates *record
}

// followDir follows the module in a directory of the tree, by itself.
func (b *builder) followDir(dir string) { b.followModule(&tfconfig.WorkingCopy{InPlace: true}, dir) }

// followWorkingCopy follows a unit's root module, and the other directories that it generates code in.
func (b *builder) followWorkingCopy(workingCopy *tfconfig.WorkingCopy) {
	dirs := []string{workingCopy.Dir()}
	for _, g := range workingCopy.Generated {
		dir := filepath.Join(workingCopy.Dir(), filepath.Dir(g.Name))
		if generatedMayNameOutput(g) && !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	for _, dir := range dirs {
		b.followModule(workingCopy, dir)
	}
}

// followModule follows a module once for each engine that loads other files of it.
func (b *builder) followModule(workingCopy *tfconfig.WorkingCopy, dir string) {
	load := func(engine terragrunt.Engine) *tfconfig.Module {
		forEngine := *workingCopy
		forEngine.Engine = engine
		return b.modules.Load(&forEngine, dir)
	}
	variants := []*tfconfig.Module{load(terragrunt.OpenTofu)}
	isTofuFile := func(f *tfconfig.File) bool { return filepath.Ext(strings.TrimSuffix(f.Name, ".json")) == ".tofu" }
	if slices.ContainsFunc(variants[0].Files, isTofuFile) {
		variants = append(variants, load(terragrunt.Terraform))
	}
	for _, loaded := range variants {
		b.current = loaded
		b.newWalker().module(&module{Module: loaded, workingCopy: workingCopy, dir: dir, dependsOnEngine: len(variants) > 1})
	}
	b.current = nil
}

// module follows every expression of a module, those that an override file replaces too.
func (w *walker) module(m *module) {
	m.calls, m.remoteStates = &record{map[string]value{}}, &record{map[string]value{}}
	for _, call := range m.Calls {
		m.calls.fields[call.Name] = repeated(call.Block, w.called(m, call))
	}
	for _, resource := range m.Resources {
		if isRemoteState(resource.Block) {
			m.remoteStates.fields[resource.Address.Name] = repeated(resource.Block, value{remoteState{m, resource.Block}})
		}
	}
	for _, f := range m.Files {
		for _, block := range f.Blocks {
			w.moduleBlock(m, block)
		}
		if isGenerated(f) && !f.IsWhole() {
			w.searchGenerated(m.workingCopy.GeneratedAt(filepath.Join(m.dir, f.Name)))
		}
	}
}

func (w *walker) moduleBlock(m *module, block *parser.Block) {
	switch {
	case block.Type == "locals":
		w.visit(m, block)
	case block.Type == "moved" || block.Type == "removed":
	case isRemoteState(block) && block.Attribute("defaults") != nil:
		var producers value
		if merged := m.Resource(tfconfig.ResourceAddress{Mode: tfconfig.Data, Type: block.Labels[0], Name: block.Labels[1]}); merged != nil {
			producers = w.stateProducers(remoteState{m, merged.Block})
		}
		w.mock(w.attribute(m, block.Attribute("defaults")), producers, block.Header)
		w.consume(m, block, "depends_on", "defaults")
	case block.Type == "import":
		w.attribute(m, block.Attribute("id"))
		w.escape(w.attribute(m, block.Attribute("for_each")), block.Header)
	default:
		w.consume(m, block, "depends_on")
	}
}

var outputInText = regexp.MustCompile(`(?:\bmodule\.[\w-]+(?:\[[^]]*\])?|\.outputs)\.([\w-]+)`)

// searchGenerated searches the text of a generated file, which may be nil, if not all of its syntax is known.
func (w *walker) searchGenerated(g *tfconfig.Generated) {
	if g == nil {
		return
	}
	for _, match := range outputInText.FindAllStringSubmatch(g.Contents, -1) {
		unknownProducer.obstruct(w.builder, match[1], g.Span, namedInGeneratedCode)
	}
}

// repeated makes a collection of a block that has count or for_each.
func repeated(block *parser.Block, instance value) value {
	if block.Attribute("count") != nil || block.Attribute("for_each") != nil {
		return value{&collection{instance}}
	}
	return instance
}

// called returns the outputs of a call, if it is of a local module.
func (w *walker) called(m *module, call *tfconfig.Call) value {
	a := call.Attribute("source")
	if a == nil {
		return nil
	}
	path, isLiteral := eval.LiteralKey(a.Expr)
	if !isLiteral {
		return value{unknownProducer}
	}
	if !strings.HasPrefix(path, "./") && !strings.HasPrefix(path, "../") && !filepath.IsAbs(path) {
		return nil
	}
	dir := source.Join(m.dir, path)
	origins := w.codeAt(m.workingCopy.Origins(dir))
	if callerOrigins := m.workingCopy.Origins(m.dir); len(origins) == 0 && len(callerOrigins) > 0 {
		// The working copy lacks the directory, but the path still says which module is meant.
		meant := source.Join(w.files.Target(callerOrigins[len(callerOrigins)-1]), path)
		w.noteModuleSource(meant, a.Range)
		origins = w.codeAt([]string{meant})
	}
	if len(origins) == 0 {
		origins = []*code{newCode(dir, nil)}
	}
	called := w.assemble(m.workingCopy, dir, origins)
	if !called.isAssembled && !origins[0].hasFiles() {
		return nil
	}
	for _, c := range origins {
		w.isCalled[c.scope] = true
	}
	return value{called}
}

// codeAt takes directories with the topmost first, and returns the code of those that have any, the topmost last.
func (b *builder) codeAt(dirs []string) (found []*code) {
	for _, dir := range slices.Backward(dirs) {
		if c := b.codeIn(dir); c.hasFiles() && !slices.Contains(found, c) {
			found = append(found, c)
		}
	}
	return found
}

func (m *module) variable(_ *walker, name string) value {
	switch name {
	case "module":
		return value{m.calls}
	case "data":
		return value{&record{map[string]value{remoteStateType: {m.remoteStates}}}}
	case "local":
		return value{moduleLocals{m}}
	}
	return nil
}

func (*module) call(*walker, *hclsyntax.FunctionCallExpr, []value) (value, bool) { return nil, false }

// evaluate knows only literals, since each caller gives a module other variables.
func (*module) evaluate(expr hclsyntax.Expression) eval.Value {
	if literal, isLiteral := expr.(*hclsyntax.LiteralValueExpr); isLiteral {
		return eval.Of(literal.Val)
	}
	return eval.Unknown(eval.Provenance{})
}

func (*module) fileDir() string { return "" }

// moduleLocals are followed, and left to Terraform's own language server to rename.
type moduleLocals struct{ module *module }

func (l moduleLocals) member(w *walker, name string, _ diag.Span) value {
	return w.attribute(l.module, l.module.Local(name))
}

func (l moduleLocals) members(w *walker, _ diag.Span, _ string) (all value) {
	for _, a := range l.module.Locals {
		all = union(all, w.attribute(l.module, a))
	}
	return all
}
