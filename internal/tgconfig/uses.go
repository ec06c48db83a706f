package tgconfig

import (
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/source"
)

// Place is the kind of setting that a value ends up in.
type Place uint8

// The kinds of setting.
const (
	InInput Place = iota
	InSetting
)

// Use is a setting that a value reaches.
type Use struct {
	Place Place
	// Shape is that of the whole setting.
	Shape eval.Shape
	// Whole is set if the value arrives unchanged, at Path within the input. List elements are "*".
	Whole bool
	Path  []string
	// Name is the input's name or the setting's description. It is "" where all inputs are made from the value.
	Name string
	// Input is the input's true name, which no message may show, since Name masks one from the environment.
	Input string
	Span  diag.Span
	Taint eval.Taint
}

// IsGenerated reports whether the setting is a generate block.
func (use Use) IsGenerated() bool {
	return use.Place == InSetting && strings.HasPrefix(use.Name, "generate ")
}

// use notes that every read in a provenance reaches a setting.
func (r *run) use(provenance eval.Provenance, use Use) {
	// The label of a generate attribute is a key, which may be computed.
	if label, isGenerate := strings.CutPrefix(use.Name, `generate "`); isGenerate && provenance.Has(eval.Secret) && r.dependsOnRead(provenance) {
		use.Name = `generate "` + r.shownName(strings.TrimSuffix(label, `"`)) + `"`
	}
	for _, taint := range provenance.Taints() {
		if t := r.traced[taint.Origin]; t != nil {
			use.Taint = taint
			t.Uses = append(t.Uses, use)
		}
	}
}

func (c *config) useInputs() {
	if len(c.Inputs.Provenance().Taints()) == 0 {
		return
	}
	reached := map[*eval.Origin]bool{}
	for _, name := range c.Inputs.Keys() {
		input, _ := c.Inputs.Attribute(name)
		if !c.dependsOnRead(input.Provenance()) {
			continue
		}
		whole := map[*eval.Origin][]string{}
		c.findWhole(input, nil, whole)
		use := Use{Place: InInput, Input: name, Name: name, Span: c.inputSpan(name), Shape: input.Shape()}
		if mayBeFromEnv(input) {
			use.Name = c.shownName(name)
		}
		for _, taint := range input.Provenance().Taints() {
			use.Path, use.Whole = whole[taint.Origin]
			reached[taint.Origin] = true
			c.use(eval.TaintedBy(taint), use)
		}
	}
	for _, taint := range c.Inputs.Provenance().Taints() {
		if !reached[taint.Origin] && c.traced[taint.Origin] != nil {
			c.use(eval.TaintedBy(taint), Use{Place: InInput, Span: c.inputSpan("")})
		}
	}
}

// InputName returns the name of an input as it may be shown.
func (e *Evaluation) InputName(fs *source.Snapshot, name string) string {
	if input, _ := e.Inputs.Attribute(name); mayBeFromEnv(input) {
		return e.Unit.ShownName(fs, name)
	}
	return name
}

// A key that a for expression took from a merged object is no longer marked secret, but still varies.
func mayBeFromEnv(input eval.Value) bool { return input.Provenance().Has(eval.Secret | eval.Varies) }

// maxWholeDepth is deeper than any variable's type goes in practice.
const maxWholeDepth = 6

// findWhole finds the outputs that stand unchanged within a value.
func (c *config) findWhole(v eval.Value, path []string, whole map[*eval.Origin][]string) {
	if read, ok := v.Probe().(*OutputRead); ok {
		whole[&read.Origin] = slices.Clone(path)
		return
	}
	if len(v.Provenance().Taints()) == 0 || len(path) == maxWholeDepth || v.IsSet() || c.ev.Exhausted() {
		return
	}
	elements, _ := v.Elements()
	keys := v.Keys()
	c.ev.Spend(len(elements)+len(keys), c.own.doc.span(nil))
	for _, element := range elements {
		c.findWhole(element, append(path, "*"), whole)
	}
	for _, key := range keys {
		part, _ := v.Attribute(key)
		c.findWhole(part, append(path, key), whole)
	}
}

// useSettings notes the reads that reach the settings which have no evaluation step of their own.
func (v view) useSettings() {
	if len(v.traced) == 0 {
		return
	}
	if source, a := v.source(); a != nil {
		v.use(source.Provenance(), Use{Place: InSetting, Name: "terraform.source", Span: a.NameRange})
	}
	for _, d := range v.Unit.Dependencies {
		provenance := d.Target.Provenance.Join(d.Enabled.Provenance).Join(d.SkipOutputs.Provenance)
		if !d.Allowed.Forbid(v.context.Command) || !d.Enabled.Is(true) {
			provenance = provenance.Join(d.Mocks.Provenance())
		}
		if len(provenance.Taints()) > 0 {
			v.use(provenance, Use{Place: InSetting, Name: `dependency "` + d.Label + `"`, Span: d.Header})
		}
	}
	for _, wait := range v.Unit.DependenciesPaths {
		v.use(wait.Provenance, Use{Place: InSetting, Name: "dependencies", Span: wait.Span})
	}
	if l, block := v.topBlock("exclude"); block != nil {
		v.use(l.blockValue(block, inExclude).Provenance(), Use{Place: InSetting, Name: "exclude", Span: block.Header})
	}
	for _, name := range viewFields {
		if l, a := v.topAttribute(name); a != nil && (places[name] == inFlags || places[name] == atRunTime) {
			v.use(l.attribute(a, places[name]).Provenance(), Use{Place: InSetting, Name: name, Span: a.NameRange})
		}
	}
}
