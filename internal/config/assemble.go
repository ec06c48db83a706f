package config

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/module"
	"tglint/internal/partial"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
)

func (r *run) evaluateUnit() {
	u := r.Unit
	pinned := r.pinVersion()
	path := r.configFile(u.Dir)
	u.Config = r.fs.Target(path)
	// The unit's own syntax tree is not cached: it is the bulk of a tree, and nothing else needs it.
	doc := r.parseDocument(u.Config)
	c := &config{run: r, dir: u.Dir}
	r.root = c
	c.open(doc, path)
	c.addAutoInclude()
	if !pinned {
		c.constrainVersion()
	}
	if doc.absence == diag.Template || r.isScaffolding(u.Dir) {
		u.NotDeployable = Scaffolding
	} else if doc.absence != "" {
		r.undecided(doc.absence, r.describeAbsence(doc.absence, path, eval.Null))
	}
	c.evaluateAll()

	whole := c.wholeView(&scope{layer: c.own, place: atRunTime})
	u.Dependencies = c.mergedDependencies().list
	c.collectDependenciesPaths()
	whole.collectExclusion()
	if r.Inputs = whole.inputs(); r.Inputs.Raw.IsNull() {
		r.Inputs = eval.Object(nil)
	}
	c.useInputs()
	whole.useSettings()
	whole.loadModule()
	whole.locateState()
}

func (c *config) collectDependenciesPaths() {
	for l := range c.merged {
		a := l.doc.body.Block("dependencies").Attribute("paths")
		list := l.attribute(a, inDependencies)
		paths, known := list.Elements()
		if !known && !list.Raw.IsNull() {
			paths = []eval.Value{eval.Unknown(list.Provenance())}
		}
		for i, path := range paths {
			at := a.Expr.Range()
			if tuple, ok := a.Expr.(*hclsyntax.TupleConsExpr); ok && known {
				at = tuple.Exprs[i].Range()
			}
			c.Unit.DependenciesPaths = append(c.Unit.DependenciesPaths, l.target(path, at))
		}
	}
}

func (v view) collectExclusion() {
	u := v.Unit
	if l, block := v.topBlock("exclude"); block != nil {
		condition := l.readSwitch(block.Attribute("if"), inExclude, false)
		actions, _ := l.attribute(block.Attribute("actions"), inExclude).AsStrings()
		coversCommand := slices.ContainsFunc(actions, func(action string) bool {
			return action == "all" || action == "all_except_output" || strings.EqualFold(action, v.context.Command.String())
		})
		if coversCommand && u.excludeIf(condition) {
			u.ExcludesDependencies = l.readSwitch(block.Attribute("exclude_dependencies"), inExclude, false).isFixedOn()
		}
	}
	if l, a := v.topAttribute("skip"); a != nil && !u.Version.Has(terragrunt.SkipRemoved) {
		u.Skipped = u.excludeIf(l.readSwitch(a, inFlags, false))
	}
}

// excludeIf reports whether a condition keeps the unit out of every run.
func (u *Unit) excludeIf(condition Switch) bool {
	switch {
	case !condition.isFixedOn():
		return false
	case condition.Provenance.Has(eval.FeatureDefault):
		u.ExcludedByDefault = &condition.Span
		return false
	}
	u.Excluded = &condition.Span
	return true
}

// RunsInCache reports whether Terragrunt runs the unit's code in a copy, away from its directory.
func (u *Unit) RunsInCache() bool {
	return u.Version.Has(terragrunt.AlwaysRunsInCache) || u.Module == nil || u.Module.HasSource
}

func (v view) loadModule() {
	u := v.Unit
	request := module.Request{Dir: u.Dir, Inputs: v.Inputs}
	v.describeSource(&request)
	if u.Partial {
		request.Incomplete = &module.Incomplete{Reason: diag.UnreadableModule, Detail: "part of the config cannot be read"}
	}
	for _, g := range v.generates() {
		v.addGenerated(&request, g)
	}
	v.followTerraformBlocks(&request)
	request.MayBeIdle = u.inputsFromDisabledBlocks()
	u.Module = v.modules.Load(v.ev, request)
	for _, place := range u.Module.Called {
		v.noteSource(place)
	}
	u.Writes = append(u.Writes, u.Module.Writes...)
	for _, script := range u.Module.Scripts {
		for _, path := range (&scope{layer: v.own, place: atRunTime}).analyze(script.Dir, []string{"sh", "-c", script.Text}, script.Span).Writes {
			u.Writes = append(u.Writes, module.Write{Path: path, Span: script.Span})
		}
	}
}

func (u *Unit) inputsFromDisabledBlocks() (names []string) {
	for _, read := range u.Reads {
		for _, use := range read.Uses {
			if use.Place == InInput && read.Dependency.Enabled.Is(false) {
				names = append(names, use.Input)
			}
		}
	}
	return names
}

func (v view) addGenerated(request *module.Request, g generated) {
	field := func(name string) eval.Value {
		if value, ok := g.value.Attribute(name); ok {
			return value
		}
		return eval.Unknown(eval.Provenance{})
	}
	disable := field("disable")
	if disabled, _ := disable.AsBool(); disabled && !disable.Provenance().Has(eval.Assumed) {
		return
	}
	v.use(g.value.Provenance(), Use{Place: InSetting, Name: `generate "` + g.label + `"`, Span: g.span})
	name := field("path").PartialString()
	if filepath.IsAbs(name) {
		v.Unit.Writes = append(v.Unit.Writes, module.Write{Path: filepath.Clean(name), Span: g.span})
		if filepath.Dir(name) == v.dir {
			name = filepath.Base(name)
		}
	}
	request.Generated = append(request.Generated, module.Generated{
		Name: strings.TrimPrefix(name, "./"), Contents: field("contents").PartialString(), Span: g.span, KeepsExisting: field("if_exists").PartialString() == "skip",
	})
}

func (v view) locateState() {
	u := v.Unit
	state, a := v.remoteState()
	backend, hasBackend := state.Attribute("backend")
	settings, hasSettings := state.Attribute("config")
	switch {
	case hasBackend && hasSettings:
		v.use(state.Provenance(), Use{Place: InSetting, Name: "remote_state", Span: a.NameRange})
		u.State = new(module.NewBackend(backend.PartialString(), settings, func(name string) diag.Span { return keySpan(a, name) }))
	case u.Module.Backend != nil:
		u.State = new(*u.Module.Backend)
	case a == nil && !u.Partial:
		u.State = &module.Backend{Type: "local", Key: "terraform.tfstate", Span: diag.StartOf(u.Config)}
	}
	if u.State != nil && u.State.Type == "local" && partial.IsKnown(u.State.Key) {
		u.State.Key = source.Join(u.Dir, u.State.Key)
	}
}
