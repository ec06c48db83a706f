package tgconfig

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/partial"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
	"tglint/parser"
)

// Dependency is a dependency block, merged with those of its label in included files.
type Dependency struct {
	Label string
	// Header is that of the topmost block.
	Header diag.Span
	Target Target
	*DependencyOptions
	// Mocks is null if there are none.
	Mocks       eval.Value
	MocksSpan   diag.Span
	mocksHeader *diag.Span
	// mockKeys holds the outputs that the mocks spell out, the topmost block's first.
	mockKeys *mockKeys
	Allowed  AllowedCommands
	// Referenced is set if any expression names the block, even in a branch not taken.
	Referenced bool
}

// DependencyOptions is what few blocks have. The others share one, which spares a large tree much memory.
type DependencyOptions struct {
	Enabled, SkipOutputs Switch
	// Merge is the strategy for merging mocks with state: "", "shallow", "deep_map_only", "deep" or a partial.Unknown.
	Merge     string
	MergeSpan diag.Span
	// Replaces is an included block whose allowed list this one dropped, or nil.
	Replaces *diag.Span
	// Reach describes the read_terragrunt_config call that a borrowed block is reached through.
	Reach *ReadSite
}

var defaultOptions = &DependencyOptions{Enabled: Switch{Known: true, On: true}, SkipOutputs: Switch{Known: true}}

// ownOptions gives the block options that it may change.
func (d *Dependency) ownOptions() *DependencyOptions {
	d.DependencyOptions = new(*d.DependencyOptions)
	return d.DependencyOptions
}

// Switch is a boolean setting.
type Switch struct {
	// On means nothing unless Known is set.
	Set, Known, On bool
	// Literal is set for a plain true or false, which no environment changes.
	Literal    bool
	Span       diag.Span
	Provenance eval.Provenance
}

// Is reports whether the switch has a value here, whatever it may be in another environment.
func (s Switch) Is(value bool) bool { return s.Known && s.On == value }

// SurelyIs reports whether the switch has a value that rests on no unset variable or absent file.
func (s Switch) SurelyIs(value bool) bool { return s.Is(value) && !s.Provenance.Has(eval.Assumed) }

// AlwaysIs reports whether the switch has a value in every run, whatever the variables and feature flags.
func (s Switch) AlwaysIs(value bool) bool { return s.Is(value) && !s.Provenance.Has(eval.RunDependent) }

// A unit that a variable excludes is meant to be applied in some other run.
func (s Switch) isFixedOn() bool { return s.SurelyIs(true) && !s.Provenance.Has(eval.Varies) }

// AllowedCommands is mock_outputs_allowed_terraform_commands.
type AllowedCommands struct {
	Set, Known bool
	// IsRunDependent is set if another run may have another list.
	IsRunDependent bool
	Commands       []string
	// Span is the list that holds the command typed if one does, else the topmost.
	Span   diag.Span
	header *diag.Span
}

// Header returns that of the block which holds Span.
func (a AllowedCommands) Header() diag.Span { return *cmp.Or(a.header, &diag.Span{}) }

// MocksHeader returns that of the block which holds MocksSpan.
func (d *Dependency) MocksHeader() diag.Span { return *cmp.Or(d.mocksHeader, &diag.Span{}) }

// Names reports whether the list spells a command out.
func (a AllowedCommands) Names(command terragrunt.Command) bool {
	return slices.Contains(a.Commands, command.String())
}

// Permit reports whether the list surely lets a command use mocks. An absent or empty list lets all.
func (a AllowedCommands) Permit(command terragrunt.Command) bool {
	return a.Names(command) || a.Known && len(a.Commands) == 0
}

// Forbid reports whether the list surely keeps mocks from a command.
func (a AllowedCommands) Forbid(command terragrunt.Command) bool {
	return a.Known && !a.Permit(command)
}

// HasMocks reports whether the block surely has mocks.
func (d *Dependency) HasMocks() bool {
	return d.Mocks.Shape() != eval.NullShape && d.Mocks.Shape() != eval.AnyShape
}

// LacksMocks reports whether the block surely has none.
func (d *Dependency) LacksMocks() bool { return d.Mocks.Shape() == eval.NullShape }

// MockSpan returns where the mock of an output is written, or else where the mocks are.
func (d *Dependency) MockSpan(output string) diag.Span {
	if at, isSpelled := d.mockKeys.find(output); isSpelled {
		return at
	}
	return d.MocksSpan
}

type dependencySet struct {
	list    []*Dependency
	byLabel map[string]*Dependency
	// repeated holds the labels of blocks with an expansion, whose instances are not modelled.
	repeated []string
	// apart holds the blocks of an autoinclude that a deep include changes for the unit. The autoinclude sees them unchanged.
	apart []*Dependency
	done  bool
}

// fetched lists every block whose outputs Terragrunt asks for.
func (set *dependencySet) fetched() []*Dependency { return append(slices.Clip(set.list), set.apart...) }

func (set *dependencySet) put(d *Dependency) {
	if set.byLabel == nil {
		set.byLabel = map[string]*Dependency{}
	}
	if old := set.byLabel[d.Label]; old != nil {
		set.list[slices.Index(set.list, old)] = d
	} else {
		set.list = append(set.list, d)
	}
	set.byLabel[d.Label] = d
}

// ownDependencies evaluates the blocks of one file. Of two with one label, the last wins.
func (l *layer) ownDependencies() *dependencySet {
	if l.blocks == nil {
		l.blocks = &dependencySet{}
		for block := range l.doc.blocks("dependency") {
			if block.Block("expansion") != nil {
				l.blocks.repeated = append(l.blocks.repeated, block.Label())
				l.blocks.put(&Dependency{Label: block.Label(), Header: block.Header, DependencyOptions: &DependencyOptions{}, Mocks: eval.Null, Referenced: true})
			} else {
				l.blocks.put(l.readDependency(block))
			}
		}
		l.blocks.done = true
	}
	return l.blocks
}

func (l *layer) readDependency(block *parser.Block) *Dependency {
	d := &Dependency{Label: interned(block.Label()), Header: block.Header, DependencyOptions: defaultOptions, Mocks: eval.Null, Allowed: AllowedCommands{Known: true}}
	if enabled := l.readSwitch(block.Attribute("enabled"), inDependency, true); enabled.Set {
		d.ownOptions().Enabled = enabled
	}
	if skip := l.readSwitch(block.Attribute("skip_outputs"), inDependency, false); skip.Set {
		d.ownOptions().SkipOutputs = skip
	}
	if d.Target.Span = block.Header; block.Attribute("config_path") != nil {
		a := block.Attribute("config_path")
		d.Target = l.target(l.attribute(a, inDependency), a.Expr.Range())
	}
	if a := block.Attribute("mock_outputs"); a != nil {
		d.Mocks = l.ev.Bounded(l.attribute(a, inDependency), a.NameRange)
		d.MocksSpan, d.mocksHeader, d.mockKeys = a.NameRange, &d.Header, mockKeysOf(a.Expr)
	}
	if a := block.Attribute("mock_outputs_allowed_terraform_commands"); a != nil {
		list := l.attribute(a, inDependency)
		commands, known := list.AsStrings()
		known = known && !slices.Contains(commands, partial.Unknown) || list.Raw.IsNull()
		d.Allowed = AllowedCommands{Set: true, Known: known, Commands: l.lists.share(commands), Span: a.Range, header: &d.Header}
		d.Allowed.IsRunDependent = list.Provenance().Has(eval.RunDependent)
	}
	if strategy, at, isSet := l.readMergeStrategy(block); isSet {
		options := d.ownOptions()
		options.Merge, options.MergeSpan = strategy, at
	}
	return d
}

func (l *layer) readMergeStrategy(block *parser.Block) (strategy string, at diag.Span, isSet bool) {
	legacy := l.readSwitch(block.Attribute("mock_outputs_merge_with_state"), inDependency, false)
	a := block.Attribute("mock_outputs_merge_strategy_with_state")
	switch v := l.attribute(a, inDependency); {
	case v.Raw.IsNull() && !legacy.Known:
		return partial.Unknown, legacy.Span, true
	case v.Raw.IsNull():
		return "shallow", legacy.Span, legacy.On
	case v.PartialString() == "no_merge":
		return "", a.Range, true
	default:
		return v.PartialString(), a.Range, true
	}
}

func (l *layer) readSwitch(a *parser.Attribute, at place, otherwise bool) Switch {
	v := l.attribute(a, at)
	if v.Raw.IsNull() {
		return Switch{Known: true, On: otherwise}
	}
	on, known := v.AsBool()
	_, literal := a.Expr.(*hclsyntax.LiteralValueExpr)
	return Switch{Set: true, Literal: literal, Known: known, On: on, Span: a.Range, Provenance: v.Provenance()}
}

func (l *layer) target(v eval.Value, at diag.Span) Target {
	t := Target{Span: at, Provenance: v.Provenance()}
	if text, ok := v.AsString(); ok {
		t.Path, t.Written = source.Join(l.dir, text), interned(v.Shown(text))
	}
	return t
}

// mergedDependencies merges from the top down, as Terragrunt does.
func (c *config) mergedDependencies() *dependencySet {
	if c.dependencies != nil {
		return c.dependencies
	}
	set := &dependencySet{}
	c.dependencies = set
	auto := &dependencySet{}
	if c.auto != nil {
		auto = c.auto.mergedDependencies()
	}
	for _, d := range auto.list {
		set.put(d)
	}
	set.repeated = slices.Clone(auto.repeated)
	for _, l := range slices.Backward(c.layers) {
		if l.strategy == "no_merge" {
			continue
		}
		own := l.ownDependencies()
		set.repeated = append(set.repeated, own.repeated...)
		for _, below := range own.list {
			switch above := set.byLabel[below.Label]; {
			case above == nil:
				set.put(below)
			case l.strategy == "deep":
				set.put(c.deepMerged(*below, above))
			case below.Allowed.Set && !above.Allowed.Set:
				above.ownOptions().Replaces = &below.Allowed.Span
			}
		}
	}
	set.apart = slices.DeleteFunc(slices.Clone(auto.list), func(d *Dependency) bool { return set.byLabel[d.Label] == d })
	if set.done = true; c.beneath == nil {
		c.fetch(set.fetched())
	}
	return set
}

// fetch asks for the outputs of the merged blocks, as Terragrunt does whether or not anything reads them.
func (c *config) fetch(blocks []*Dependency) {
	if c.kind == readConfig {
		c.borrow(blocks)
	}
	for _, d := range blocks {
		if c.producers == nil {
			break
		}
		if answer, _ := c.producers.Outputs(d); answer.Fatal {
			c.note([]eval.Problem{{Span: d.Header, Provenance: eval.Provenance{Flags: eval.Fallback | answer.Value.Provenance().Flags&eval.Changeable}}}, false)
		}
	}
}

// deepMerged keeps the lower block's strategy for merging with state: Terragrunt does not carry the upper one over.
func (c *config) deepMerged(d Dependency, above *Dependency) *Dependency {
	d.Header, d.Referenced = above.Header, d.Referenced || above.Referenced
	if above.Target.Written != "" || above.Target.Path == "" {
		d.Target = above.Target
	}
	if above.Enabled.Set {
		d.ownOptions().Enabled = above.Enabled
	}
	if above.SkipOutputs.Set {
		d.ownOptions().SkipOutputs = above.SkipOutputs
	}
	if !above.LacksMocks() {
		mocks := above.Mocks
		if d.Mocks.Shape() == eval.Mapping && mocks.Shape() == eval.Mapping || !d.Mocks.Raw.IsKnown() || !mocks.Raw.IsKnown() {
			mocks = c.ev.Merge(above.MocksSpan, true, asMapping(d.Mocks), asMapping(mocks))
		}
		d.Mocks, d.MocksSpan, d.mocksHeader = mocks, above.MocksSpan, above.mocksHeader
		d.mockKeys = above.mockKeys.over(d.mockKeys)
	}
	if above.Allowed.Set {
		if !d.Allowed.Names(c.context.Command) {
			d.Allowed.Span, d.Allowed.header = above.Allowed.Span, above.Allowed.header
		}
		d.Allowed.Set, d.Allowed.Known = true, d.Allowed.Known && above.Allowed.Known
		d.Allowed.IsRunDependent = d.Allowed.IsRunDependent || above.Allowed.IsRunDependent
		d.Allowed.Commands = slices.Concat(d.Allowed.Commands, above.Allowed.Commands)
	}
	return &d
}

func asMapping(v eval.Value) eval.Value {
	if v.Shape() == eval.Primitive || v.Shape() == eval.Sequence {
		return eval.Unknown(v.Provenance())
	}
	return v
}

// borrow records the blocks of a read config. Terragrunt fetches their outputs whether or not anything uses them.
func (c *config) borrow(blocks []*Dependency) {
	for _, d := range blocks {
		u := c.facts()
		d.ownOptions().Reach = &ReadSite{
			Origin: eval.Origin{Span: c.via[0]}, Via: c.via, Guard: c.caller.guard,
			InDiscovery: c.caller.early(), Position: c.caller.outermost().position(), Maybe: c.caller.reach != eval.Live,
		}
		u.ReadConfigDependencies = append(u.ReadConfigDependencies, d)
	}
}
