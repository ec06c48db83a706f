package refs

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"tglint/internal/diag"
	"tglint/internal/limit"
	"tglint/internal/simulate"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
	"tglint/internal/tfconfig"
	"tglint/internal/tgconfig"
	"tglint/parser"
)

// builder adds what one environment makes of the tree to an index.
type builder struct {
	*Index
	simulation *simulate.Result
	loader     *tgconfig.Loader
	modules    tfconfig.Loader
	// units and code are by directory, and absent holds the producers that are not there.
	units  map[string]*unit
	code   map[string]*code
	absent map[string]*outputs
	states map[stateBlock]value
	// isListed holds the objects whose keys are in the index.
	isListed map[scope]bool
	// isMixed holds the places that take a name from one of several objects, of which one is computed.
	isMixed map[diag.Span]bool
	// matches holds the producers that each path with a variable in it may lead to.
	matches map[pathPattern]value
	// These are listed on first use.
	treeFiles, moduleDirs func() []string
	localStates           func() map[string]value
	plainRootModules      func() []*outputs
	// isUndeployed is set while a config is followed that is not applied where it lies.
	isUndeployed bool
	// current is the module that is being followed, or nil.
	current *tfconfig.Module
	// recorder is nil unless the usages of one unit are asked for.
	recorder *recorder
}

func newBuilder(x *Index, simulation *simulate.Result, modules *tfconfig.Cache) *builder {
	b := &builder{
		Index: x, simulation: simulation, units: map[string]*unit{}, code: map[string]*code{}, absent: map[string]*outputs{},
		states: map[stateBlock]value{}, isListed: map[scope]bool{}, isMixed: map[diag.Span]bool{}, matches: map[pathPattern]value{},
	}
	b.modules.Cache = modules
	b.use(simulation.Loader)
	b.treeFiles = sync.OnceValue(func() []string { return b.filesBelow(b.files.Root().Dir) })
	b.moduleDirs, b.localStates = sync.OnceValue(b.listModuleDirs), sync.OnceValue(b.listLocalStates)
	b.plainRootModules = sync.OnceValue(b.listPlainRootModules)
	return b
}

func (b *builder) use(loader *tgconfig.Loader) {
	b.loader, b.files = loader, loader.Snapshot()
	b.modules.FS = b.files.NewReader()
}

// Build indexes a tree, of which it is given a simulation for each environment. shown writes a path for a message.
func Build(simulations []*simulate.Result, shown func(path string) string) *Index {
	x := newIndex(shown)
	for i, simulation := range simulations {
		b := newBuilder(x, simulation, &tfconfig.Cache{})
		b.followUnits()
		if i == len(simulations)-1 {
			b.followOtherFiles()
		}
		b.followModules()
	}
	return x
}

const namedInGeneratedCode = "it is named in generated code"

func (b *builder) name(s symbol, at diag.Span)    { b.note(s, at, false) }
func (b *builder) declare(s symbol, at diag.Span) { b.note(s, at, true) }

func (b *builder) note(s symbol, at diag.Span, isDeclaration bool) {
	if b.isMixed[at] {
		b.obstruct(s, at, "it may be taken from a computed object too")
	}
	if b.locate(at) != at {
		b.obstruct(s, at, namedInGeneratedCode)
	} else {
		b.add(s, at, isDeclaration)
	}
}

func (b *builder) obstruct(s symbol, at diag.Span, why string) {
	b.Index.obstruct(s, b.locate(at), why)
}

// locate returns the generate block for a span in generated code, and any other span as it is.
func (b *builder) locate(at diag.Span) diag.Span {
	if b.current == nil {
		return at
	}
	return b.current.Locate(at)
}

func (b *builder) exists(path string) bool { return b.files.Kind(path) != source.Missing }

// unitDirs lists the simulation's units, and those that the settings exclude: a rename must reach them too.
func (b *builder) unitDirs() (dirs []string) {
	isInStackDir := func(dir string) bool { return strings.Contains(dir, terragrunt.StackDir) }
	found := b.simulation.Files.Discover(b.simulation.Files.Root().Dir)
	stacks := slices.DeleteFunc(found.Stacks, func(dir string) bool { return isInStackDir(dir) || b.loader.Stacks().Files[dir] != nil })
	if len(stacks) > 0 {
		b.use(b.loader.WithStacks(stacks))
	}
	dirs = slices.DeleteFunc(found.Units, isInStackDir)
	for _, members := range b.loader.Stacks().Members {
		for _, member := range members {
			if member.Expanded && !member.IsStack {
				dirs = append(dirs, member.Dir)
			}
		}
	}
	for _, u := range b.simulation.Units {
		dirs = append(dirs, u.Dir)
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}

func (b *builder) followUnits() {
	dirs := b.unitDirs()
	units := make([]*unit, len(dirs))
	limit.Parallel(len(dirs), func(i int) {
		e := b.loader.Evaluate(dirs[i], nil)
		units[i] = &unit{Evaluation: e, outline: e.Outline(), simulated: b.simulation.Unit(dirs[i])}
	})
	for i, u := range units {
		b.units[dirs[i]] = u
		b.findOutputs(u)
	}
	for _, u := range units {
		b.findOtherSources(u)
	}
	for _, dir := range slices.Sorted(maps.Keys(b.loader.Stacks().Files)) {
		b.followConfig(b.loader.StackOutline(dir), false)
		b.noteMissingMembers(dir)
	}
	for _, u := range units {
		w := b.newWalker()
		if u.outline == nil {
			b.noteIfBroken(u.Unit.Config)
		} else if !u.isUndeployed() {
			w.config(newConfiguration(u.outline, nil))
			b.followOtherIncludes(u)
		}
		w.noteCommands(u)
		b.noteRemoteStates(u)
	}
	// A config that is only there to be included or placed has been followed as part of the units that use it.
	isUsed := maps.Clone(b.seen)
	for _, u := range units {
		if u.isUndeployed() && u.outline != nil && !isUsed[u.outline.Own.Path] {
			b.followConfig(u.outline, true)
		}
	}
}

func (b *builder) followConfig(outline *tgconfig.Outline, isUndeployed bool) {
	b.isUndeployed = isUndeployed
	b.newWalker().config(newConfiguration(outline, nil))
	b.isUndeployed = false
}

// noteMissingMembers refuses to rename the outputs of a stack's units if other units of the stack cannot be read.
func (b *builder) noteMissingMembers(stack string) {
	members := b.loader.Stacks().Members[stack]
	if !slices.ContainsFunc(members, func(m tgconfig.Member) bool { return !m.Expanded }) {
		return
	}
	b.hasUnreadStackMembers = true
	for _, member := range members {
		if u := b.units[member.Dir]; u != nil {
			at := diag.StartOf(b.loader.Stacks().Files[stack].Config)
			u.outputs.obstruct(b, "", at, "its stack has units that cannot be read, and that may use it; `tglint fetch` gets remote ones")
		}
	}
}

// followOtherFiles follows what no unit leads to: configs that nothing reads, modules that only Terraform runs, and scripts.
func (b *builder) followOtherFiles() {
	for _, u := range b.units {
		for _, path := range u.Unit.Sources {
			b.seen[path] = b.seen[path] || isScript(path)
		}
	}
	isUsed := maps.Clone(b.seen)
	for _, path := range b.treeFiles() {
		switch {
		case tfconfig.IsCode(filepath.Base(path)):
			b.codeIn(filepath.Dir(path))
		case isUsed[b.files.Target(path)]:
		case isConfig(path):
			b.unfollowed = append(b.unfollowed, path)
			if b.parse(path) == nil {
				delete(b.broken, path) // Nothing reads it, and it may not be Terragrunt's at all.
			} else {
				b.followConfig(b.loader.FileOutline(b.files.Target(path)), true)
			}
		case isScript(path) || isTest(path):
			b.unfollowed = append(b.unfollowed, path)
		}
	}
}

func (b *builder) filesBelow(dir string) (paths []string) {
	entries, _ := b.files.List(dir)
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name)
		isPassedOver := source.IsPassedOver(entry.Name) || entry.Name == terragrunt.StackDir || entry.Name == "node_modules"
		if entry.Kind == source.File {
			paths = append(paths, path)
		} else if entry.Kind == source.Dir && !isPassedOver && b.files.Target(path) == path {
			paths = append(paths, b.filesBelow(path)...)
		}
	}
	return paths
}

// followModules follows each directory's code by itself, and again for each unit that lays more over it.
func (b *builder) followModules() {
	for _, dir := range slices.Sorted(maps.Keys(b.units)) {
		if u := b.units[dir]; u.needsAssembling() {
			b.followWorkingCopy(u.workingCopy())
		}
	}
	// Following one module finds those that it calls.
	for isDone := map[string]bool{}; len(isDone) < len(b.code); {
		for _, dir := range slices.Sorted(maps.Keys(b.code)) {
			if !isDone[dir] {
				isDone[dir] = true
				b.followDir(dir)
			}
		}
	}
}

var templateMarkup = regexp.MustCompile(`(?m)^[^"#\n]*(\{\{.*\}\}|\{%.*%\}|<%.*%>)`)

// parse returns nil for a file that is missing or broken.
func (b *builder) parse(path string) *parser.Block {
	content, err := b.files.Read(path)
	if err != nil {
		return nil
	}
	body, fault := tgconfig.SyntaxOf(path).Parse(path, content)
	if fault != nil && !templateMarkup.Match(content) {
		b.broken[path] = true
	}
	return body
}

func (b *builder) noteIfBroken(path string) bool {
	return path != "" && b.parse(path) == nil && b.broken[path]
}
