package tgconfig

import (
	"slices"

	"tglint/internal/eval"
)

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
	set.repeated, set.dropped = slices.Clone(auto.repeated), slices.Clone(auto.dropped)
	for _, l := range slices.Backward(c.layers) {
		if l.strategy == "no_merge" {
			continue
		}
		own := l.ownDependencies()
		set.repeated, set.dropped = append(set.repeated, own.repeated...), append(set.dropped, own.dropped...)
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
		c.recordReadConfigDependencies(blocks)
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
		if d.Mocks.Shape() == eval.Mapping && mocks.Shape() == eval.Mapping || !d.Mocks.IsKnown() || !mocks.IsKnown() {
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

// recordReadConfigDependencies records the blocks of a read config. Terragrunt fetches their outputs whether or not anything uses them.
func (c *config) recordReadConfigDependencies(blocks []*Dependency) {
	for _, d := range blocks {
		u := c.facts()
		d.ownOptions().Reach = &ReadSite{
			Origin: eval.Origin{Span: c.via[0]}, Via: c.via, Guard: c.caller.guard,
			InDiscovery: c.caller.early(), Position: c.caller.outermost().position(), Maybe: c.caller.reach != eval.Live,
		}
		u.ReadConfigDependencies = append(u.ReadConfigDependencies, d)
	}
}
