package diff

import (
	"maps"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/modsource"
	"tglint/internal/partial"
	"tglint/internal/simulate"
	"tglint/internal/source"
	"tglint/internal/tfconfig"
	"tglint/internal/tgconfig"
	"tglint/parser"
)

type values = map[string]eval.Value

// compareSource compares where the code comes from. Two spellings of one place are the same.
func (u *unitComparison) compareSource() {
	before, after := u.before.sourceAddress(), u.after.sourceAddress()
	if !before.Raw.IsKnown() && !after.Raw.IsKnown() {
		before, after = before.Identified(u.before.settings.Source.Identity()), after.Identified(u.after.settings.Source.Identity())
	}
	if u.before.isSameDownload(u.after) {
		return
	}
	u.add(Source, "source", before, after)
}

func (v *version) isSameDownload(other *version) bool {
	a, b := v.evaluation.Source, other.evaluation.Source
	return a != nil && b != nil && a.IsRemote() && a.Repository != "" && partial.IsKnown(a.Repository+a.Subdir+a.Ref) &&
		[3]string{a.Repository, a.Subdir, a.Ref} == [3]string{b.Repository, b.Subdir, b.Ref}
}

// sourceAddress writes a local source from the top of the checkout, and a remote one without its credentials.
func (v *version) sourceAddress() eval.Value {
	address := v.evaluation.Source
	if address == nil {
		return eval.Null
	}
	text := address.Written
	if address.Subdir != "" {
		text += "//" + address.Subdir
	}
	switch {
	case address.Kind == modsource.Local && v.module != nil && v.module.SourceDir != "":
		text = v.Relative(v.module.SourceDir)
	case address.Ref != "" && address.Kind == modsource.Registry:
		text += "?version=" + address.Ref
	case address.Ref != "":
		text += "?ref=" + address.Ref
	}
	return eval.String(text).With(v.settings.Source.Provenance())
}

func (u *unitComparison) compareState() {
	if u.edits == nil || u.Before == nil || u.State != SameState || stateLocation(u.Before) != stateLocation(u.After) {
		before, after := u.before.stateAddress(u.Before), u.after.stateAddress(u.After)
		if u.State == OtherState && eval.Compare(before, after) == eval.Same {
			before = before.Identified(eval.IdentityOf("another state")) // They differ in a part that is masked or not known.
		}
		if u.add(State, "address", before, after, u.before.settings.RemoteState, u.after.settings.RemoteState) {
			u.describeStateChange(&u.Changes[len(u.Changes)-1])
			return
		}
	}
	u.add(State, "remote_state", u.before.settings.RemoteState, u.after.settings.RemoteState)
}

func (u *unitComparison) describeStateChange(change *Change) {
	if u.edits != nil && u.Before != nil && u.State == OtherState {
		change.IsCertain, change.Note = true, "the old state keeps its resources, and nothing manages them"
	}
}

func stateLocation(u *simulate.Unit) string {
	if u.State == nil {
		return ""
	}
	return u.State.Location.String()
}

func (t *tree) stateAddress(u *simulate.Unit) eval.Value {
	if u == nil {
		return eval.Null
	}
	if u.State != nil && u.State.Location.IsZero() && u.Module != nil && u.Module.Incomplete == nil && t.root == "" {
		return eval.String("a local file in the working directory of " + t.Relative(u.Dir))
	}
	text := t.ShowState(u)
	if strings.Contains(text, diag.Masked) {
		return eval.String(text + partial.Unknown)
	}
	return eval.String(strings.ReplaceAll(text, "…", partial.Unknown))
}

func (u *unitComparison) compareDependencies() {
	// A dependency on a unit that has moved with its state is the same dependency.
	before, after := u.before.dependencies(), u.after.dependencies()
	for name, was := range before {
		if is, isKept := after[name]; isKept && was.owner == is.owner && was.owner != "" {
			delete(before, name)
			delete(after, name)
		}
	}
	u.addEach(Dependency, pathsOf(before), pathsOf(after))
}

// edge is a dependency block, or an entry of dependencies.paths.
type edge struct {
	path  eval.Value
	owner string
}

func pathsOf(edges map[string]edge) eval.Value {
	paths := values{}
	for name, e := range edges {
		paths[name] = e.path
	}
	return eval.Object(paths)
}

func (v *version) dependencies() map[string]edge {
	edges := map[string]edge{}
	if v.unit == nil {
		return edges
	}
	for _, d := range v.evaluation.Unit.Dependencies {
		if !d.Enabled.Is(false) {
			edges[d.Label] = v.edgeTo(d.Target)
		}
	}
	for _, target := range v.evaluation.Unit.DependenciesPaths {
		e := v.edgeTo(target)
		edges[partial.Show(e.path.Shown(e.path.PartialString()))] = e
	}
	return edges
}

func (v *version) edgeTo(target tgconfig.Target) edge {
	if target.Path == "" {
		return edge{path: eval.Unknown(target.Provenance).Identified(eval.IdentityOf(target.Written))}
	}
	dir := v.Loader.UnitDir(target.Path)
	e, provenance := edge{}, target.Provenance
	if producer := v.Result.Unit(dir); producer != nil {
		e.owner, provenance = v.owner(producer), provenance.Control()
	}
	path := v.Relative(dir)
	if v.root != "" && source.Within(dir, v.root) {
		path = source.Relative(v.root, dir)
	}
	e.path = eval.String(path).With(provenance)
	return e
}

// compareModuleSettings compares what the module says besides its resources. Generated files have shown their own changes.
func (u *unitComparison) compareModuleSettings() {
	if u.Before == nil || !u.before.isModuleRead() || !u.after.isModuleRead() {
		return
	}
	before, after := u.before.config.remoteCalls(), u.after.config.remoteCalls()
	for _, name := range keysOf(before, after) {
		was, isInBefore := before.Attribute(name)
		if is, isInAfter := after.Attribute(name); isInBefore && isInAfter && u.add(Source, name, was, is) {
			call := u.after.config.callNamed(name)
			u.Changes[len(u.Changes)-1].Causes = u.causesAt(nil, u.after.config.sourceLines(call))
		}
	}
	u.addEach(Setting, u.before.config.terraformSettings(), u.after.config.terraformSettings())
	if !u.has(Generated) {
		u.addEach(Setting, u.before.config.providers(), u.after.config.providers())
	}
}

// remoteCalls holds the source and the version of each module block that names no local path.
func (c *config) remoteCalls() eval.Value {
	calls := values{}
	for _, m := range c.modules {
		for _, call := range m.Calls {
			text := constant(call.Attribute("source")).PartialString()
			if strings.HasPrefix(text, "./") || strings.HasPrefix(text, "../") {
				continue
			}
			if version := constant(call.Attribute("version")); !version.Raw.IsNull() {
				text += " " + version.PartialString()
			}
			calls[callAddress(m.Path, call).String()] = eval.String(text)
		}
	}
	return eval.Object(calls)
}

func callAddress(path []tfconfig.CallInstance, call *tfconfig.Call) pattern {
	return append(patternOf(tfconfig.Address{Module: path}), step{call: call.Name})
}

func (c *config) callNamed(address string) (call pattern) {
	for _, name := range strings.Split(strings.TrimPrefix(address, "module."), ".module.") {
		call = append(call, step{call: name})
	}
	return call
}

// sourceLines returns the source and the version of each call on the way to an address.
func (c *config) sourceLines(address pattern) (lines []eval.Lines) {
	for i := range address.module() {
		for _, name := range []string{"source", "version"} {
			if a := c.block(address[:i+1]).Attribute(name); a != nil {
				lines = append(lines, linesAt(a.Range))
			}
		}
	}
	return lines
}

// terraformSettings holds the constraints in the terraform blocks of the root module's own files.
func (c *config) terraformSettings() eval.Value {
	settings := values{}
	if len(c.modules) == 0 {
		return eval.Object(nil)
	}
	for _, block := range c.modules[0].Settings {
		if c.modules[0].Locate(block.Header) != block.Header {
			continue
		}
		if a := block.Attribute("required_version"); a != nil {
			settings[a.Name] = writtenAt(constant(a), a)
		}
		if providers := block.Block("required_providers"); providers != nil {
			for _, a := range providers.Attributes {
				settings["required_providers."+a.Name] = writtenAt(requirement(a), a)
			}
		}
	}
	return eval.Object(settings)
}

// requirement leaves out configuration_aliases, which holds references.
func requirement(a *parser.Attribute) eval.Value {
	v := constant(a)
	if parts := v.Attributes(); len(parts) > 0 {
		maps.DeleteFunc(parts, func(name string, _ eval.Value) bool { return name == "configuration_aliases" })
		return eval.Object(parts)
	}
	return v
}

var tracer = eval.Tracing()

// writtenAt gives a constant the lines of its argument as its causes.
func writtenAt(v eval.Value, a *parser.Attribute) eval.Value {
	return eval.New(tracer).WrittenAt(v, "", a.Range)
}

func (c *config) providers() eval.Value {
	providers := values{}
	for _, p := range c.Providers {
		name := strings.TrimSuffix("provider."+p.Name+"."+p.Alias, ".")
		arguments := p.Arguments
		if earlier, isRepeated := providers[name]; isRepeated {
			arguments = eval.Tuple([]eval.Value{earlier, arguments})
		}
		providers[name] = arguments
	}
	return eval.Object(providers)
}

// metaArguments holds what a resource or a module block tells Terraform itself, where that can change a plan.
func metaArguments(block *parser.Block) eval.Value {
	arguments := values{}
	lifecycle := block.Block("lifecycle")
	for _, a := range []*parser.Attribute{
		block.Attribute("provider"), block.Attribute("providers"), lifecycle.Attribute("ignore_changes"), lifecycle.Attribute("replace_triggered_by"),
	} {
		if a != nil {
			arguments[a.Name] = writtenAt(eval.String(strings.Join(referencesIn(a.Expr), ", ")), a)
		}
	}
	for _, name := range []string{"prevent_destroy", "create_before_destroy"} {
		if isSet, _ := constant(lifecycle.Attribute(name)).AsBool(); isSet {
			arguments[name] = writtenAt(eval.Bool(true), lifecycle.Attribute(name))
		}
	}
	return eval.Object(arguments)
}

// referencesIn writes the references in a meta-argument. Old code and JSON put them in quotes.
func referencesIn(expr hclsyntax.Expression) (references []string) {
	switch e := expr.(type) {
	case *hclsyntax.TupleConsExpr:
		for _, element := range e.Exprs {
			references = append(references, referencesIn(element)...)
		}
	case *hclsyntax.ObjectConsExpr:
		for _, item := range e.Items {
			references = append(references, strings.Join(append(referencesIn(item.KeyExpr), referencesIn(item.ValueExpr)...), " = "))
		}
	case *hclsyntax.ObjectConsKeyExpr:
		return referencesIn(e.Wrapped)
	case *hclsyntax.TemplateExpr:
		if e.IsStringLiteral() {
			return referencesIn(e.Parts[0])
		}
	default:
		if steps, isReference := tfconfig.Traversal(expr, unknownKey); isReference {
			return []string{referenceText(steps)}
		}
	}
	return references
}
