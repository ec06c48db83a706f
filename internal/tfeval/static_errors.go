package tfeval

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/partial"
	"tglint/internal/source"
	"tglint/internal/tfconfig"
	"tglint/parser"
)

// StaticFacts is what holds of a unit's code whatever its inputs.
type StaticFacts struct {
	// Errors are those of the root module, of each module that it calls, and of its variable files.
	Errors []tfconfig.Error
	// AddedNames lists what the generated files, and those beside the config, declare on top of the source.
	AddedNames []string
}

// validation walks the tree of module calls. Like `terraform validate`, it enters a call that has no instance too.
type validation struct {
	*evaluation
	visited map[*code]bool
}

func (e *evaluation) findStaticErrors() {
	root := e.plan.root
	v := validation{e, map[*code]bool{}}
	v.checkModule(root, e.withGeneratedBackend(root.Module), true)
	v.checkVarFiles()
	e.result.mergeFailuresIntoErrors()
	for _, f := range root.Files {
		if dir, _ := source.Parent(f.Path); f.Path == "" || e.Source != "" && dir == e.copy.UnitDir {
			e.result.AddedNames = append(e.result.AddedNames, f.Addresses()...)
		}
	}
}

// mergeFailuresIntoErrors drops each failure that an error explains. That failure shows that the expression is evaluated.
func (m *RootModule) mergeFailuresIntoErrors() {
	for i := range m.Errors {
		e := &m.Errors[i]
		before := len(m.Failures)
		m.Failures = slices.DeleteFunc(m.Failures, func(f Failure) bool { return f.Kind == FailingExpression && e.Overlaps(f.Span) })
		if len(m.Failures) < before && e.Assumption == tfconfig.NeverEvaluated {
			e.Assumption = ""
		}
	}
}

// withGeneratedBackend adds the file of remote_state's generate setting, where that can clash with the module or replace part of it.
func (e *evaluation) withGeneratedBackend(root *tfconfig.Module) *tfconfig.Module {
	backend := e.GeneratedBackend
	if backend == nil || root.Backend() == nil && !slices.ContainsFunc(root.Files, func(f *tfconfig.File) bool { return f.Name == backend.Name }) {
		return root
	}
	withBackend := *e.copy
	withBackend.Generated = append(slices.Clip(e.copy.Generated), *backend)
	return e.Loader.Load(&withBackend, e.copy.Dir())
}

// checkModule takes hasInstance = false below a call with count, for_each or enabled.
func (v validation) checkModule(m *moduleInstance, module *tfconfig.Module, hasInstance bool) {
	v.visited[m.code] = true
	// An assumption says that a hook, or a file that cannot be read, may add code.
	mayGainCode := v.Incomplete != nil || v.Assumption != "" || v.copy.GeneratesUnknownName()
	how := tfconfig.Validation{Engine: v.copy.Engine, IsRoot: m.call == nil, MayGainCode: mayGainCode}
	if how.IsRoot && v.result.Incomplete != nil {
		how.MayGainCode = true
	}
	errors := module.Errors(how)
	how.MayGainCode = mayGainCode
	called := map[*tfconfig.Call]*tfconfig.Module{}
	for _, call := range m.Calls {
		child := m.anyChild(call)
		if child == nil {
			continue
		}
		called[call] = child.Module
		errors = append(errors, m.CallErrors(call, child.Module, how)...)
		if !v.visited[child.code] {
			v.checkModule(child, child.Module, hasInstance && tfconfig.Repetition(call.Block) == nil)
		}
	}
	for _, e := range append(errors, m.CallCycles(called)...) {
		if e.NeedsInstance && !hasInstance || e.Provider != "" && !m.usesProvider(e.Provider, map[providerIn]bool{}) {
			continue
		}
		if e.Assumption == tfconfig.EmptyDynamicBlock && m.makesBlockAt(e.Span) {
			e.Assumption = ""
		}
		if e.Undeclared != "" && how.IsRoot {
			e.Assumption = cmp.Or(e.Assumption, v.result.Assumption)
		}
		v.add(module.LocateError(v.Loader.FS, e))
	}
}

func (v validation) add(e tfconfig.Error) {
	// In a fetched module, which the user cannot change, only what surely breaks the unit is worth a finding.
	if source.InRevision(e.Span.Filename) && e.Assumption != "" {
		return
	}
	if v.Incomplete != nil {
		e.Assumption = cmp.Or(e.Assumption, "a hook, or a part of the config that cannot be read, changes the code")
	}
	e.Assumption = cmp.Or(e.Assumption, v.copy.Source.Assumption, v.Assumption)
	if !slices.ContainsFunc(v.result.Errors, func(other tfconfig.Error) bool { return other.Span == e.Span && other.Key == e.Key }) {
		v.result.Errors = append(v.result.Errors, e)
	}
}

// makesBlockAt reports whether an instance of a resource surely has the nested block that holds a span.
func (m *moduleInstance) makesBlockAt(at diag.Span) bool {
	return slices.ContainsFunc(m.Resources, func(resource *tfconfig.Resource) bool {
		return resource.Range.Overlaps(at) && slices.ContainsFunc(m.resourceInstances(resource), func(instance *resourceScope) bool {
			return !instance.mayNotExist && instance.makesNestedBlockAt(resource.Block, at)
		})
	})
}

func (s *scope) makesNestedBlockAt(outer *parser.Block, at diag.Span) bool {
	i := slices.IndexFunc(outer.Blocks, func(block *parser.Block) bool { return block.Range.Overlaps(at) })
	if i < 0 {
		return true
	}
	block := outer.Blocks[i]
	if block.Type != "dynamic" || block.Block("content") == nil || !block.Block("content").Range.Overlaps(at) {
		return s.makesNestedBlockAt(block, at)
	}
	collection := s.attribute(block.Attribute("for_each"))
	keys, values, isKnown := collection.Entries()
	if !isKnown || len(keys) == 0 || collection.Provenance().Has(eval.Changeable) {
		return false
	}
	first := eval.Object(map[string]eval.Value{"key": keys[0], "value": values[0]})
	return s.with(tfconfig.IteratorOf(block), first).makesNestedBlockAt(block.Block("content"), at)
}

type providerIn struct {
	code    *code
	address string
}

// usesProvider reports whether a resource in or below the module surely uses one of its provider configurations.
func (m *moduleInstance) usesProvider(address string, visited map[providerIn]bool) bool {
	if visited[providerIn{m.code, address}] {
		return false
	}
	visited[providerIn{m.code, address}] = true
	return m.UsesProvider(address) || slices.ContainsFunc(m.Calls, func(call *tfconfig.Call) bool {
		child, passed := m.anyChild(call), call.PassedProviders()
		if len(passed) == 0 && !strings.Contains(address, ".") {
			passed[address] = address
		}
		for inner, outer := range passed {
			if outer == address && child != nil && len(child.Providers) == 0 && child.usesProvider(inner, visited) {
				return true
			}
		}
		return false
	})
}

// checkVarFiles reads the variable files again, if one of them did not parse or gave a value that is not known.
func (v validation) checkVarFiles() {
	isSuspect := v.given.isOpen
	for _, a := range v.given.set {
		isSuspect = isSuspect || !a.Value.IsWhollyKnown()
	}
	if !isSuspect {
		return
	}
	paths := (&varReader{evaluation: v.evaluation}).automaticFiles()
	for _, flag := range v.Overrides.Flags {
		if flag.File != "" && partial.IsKnown(flag.File) && flag.Value.Provenance().Flags == 0 {
			paths = append(paths, filepath.Clean(flag.File))
		}
	}
	for _, path := range paths {
		if f := v.varFile(path); f != nil {
			isUsed := func(a *parser.Attribute) bool {
				winner := v.given.set[a.Name].Span
				return v.result.Variable(a.Name) != nil && v.given.sure[a.Name] && (winner == a.NameRange || winner == f.GeneratedBy && f.Path == "")
			}
			for _, e := range tfconfig.VarFileErrors(f, isUsed) {
				v.add(f.LocateError(v.Loader.FS, e))
			}
		}
	}
}

// varFile returns nil for a file that may not be there, and for JSON, in which no string is an expression.
func (v validation) varFile(name string) *tfconfig.File {
	if filepath.Ext(name) == ".json" {
		return nil
	}
	path := source.Join(v.copy.Dir(), name)
	if g := v.copy.GeneratedAt(path); g != nil {
		if _, isSure := v.Overrides.Generated[name]; !isSure || g.KeepsExisting {
			return nil
		}
		return g.ParseVarFile()
	}
	origin, isThere := v.copy.CopiedFrom(v.Loader.FS, path)
	if !isThere || v.Overrides.Unknown {
		return nil
	}
	origin = v.Loader.FS.NoteFile(origin)
	content, err := v.Loader.FS.Read(origin)
	if err != nil {
		return nil
	}
	return tfconfig.ParseVarFile(filepath.Base(origin), origin, content)
}

func eitherStaticFacts(a, b StaticFacts) StaticFacts {
	either := StaticFacts{Errors: slices.Concat(a.Errors, b.Errors), AddedNames: slices.Concat(a.AddedNames, b.AddedNames)}
	for i, e := range either.Errors {
		either.Errors[i].Assumption = cmp.Or(e.Assumption, "a condition that is not known picks another source")
	}
	return either
}
