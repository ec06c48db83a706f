package unit

import (
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/source"
)

// use notes that every read in a flow reaches a setting.
func (r *run) use(flow eval.Flow, use Use) {
	// The label of a generate attribute is a key, which may be computed.
	if label, isGenerate := strings.CutPrefix(use.Name, `generate "`); isGenerate && flow.Has(eval.Secret) && r.hangsOnRead(flow) {
		use.Name = `generate "` + r.Unit.ShownName(r.fs, strings.TrimSuffix(label, `"`)) + `"`
	}
	for _, mark := range flow.Marks {
		if t := r.traced[mark.Origin]; t != nil {
			use.Mark = mark
			t.Uses = append(t.Uses, use)
		}
	}
}

func (c *config) useInputs() {
	if len(c.Inputs.Flow().Marks) == 0 && c.scenario == nil {
		return
	}
	if c.scenario != nil {
		c.Inputs = c.ev.Bounded(c.Inputs, c.inputSpan(""))
	}
	reached := map[*eval.Origin]bool{}
	for _, name := range c.Inputs.Keys() {
		input, _ := c.Inputs.Attribute(name)
		if !c.hangsOnRead(input.Flow()) {
			continue
		}
		whole := map[*eval.Origin][]string{}
		c.findWhole(input, nil, whole)
		use := Use{Place: InInput, Name: c.InputName(c.fs, name), Span: c.inputSpan(name), Shape: input.Shape()}
		for _, mark := range input.Flow().Marks {
			use.Path, use.Whole = whole[mark.Origin]
			if use.Name == diag.Masked {
				use.Path = append([]string{name}, use.Path...)
			}
			reached[mark.Origin] = true
			c.use(eval.Flow{Marks: []eval.Mark{mark}}, use)
		}
	}
	for _, mark := range c.Inputs.Flow().Marks {
		if !reached[mark.Origin] && c.traced[mark.Origin] != nil {
			c.use(eval.Flow{Marks: []eval.Mark{mark}}, Use{Place: InInput, Span: c.inputSpan("")})
		}
	}
}

// InputName returns the name of an input as it may be shown.
func (e *Evaluation) InputName(fs *source.FS, name string) string {
	input, _ := e.Inputs.Attribute(name)
	// A key that a for expression took from a merged object is no longer marked secret, but still varies.
	if input.Flow().Has(eval.Secret | eval.Varies) {
		return e.Unit.ShownName(fs, name)
	}
	return name
}

// Input returns the true name of the input, which no message may show, and the path within it.
// Where Name is masked, Path starts with that name.
func (u Use) Input() (name string, path []string) {
	if u.Name == diag.Masked {
		return u.Path[0], u.Path[1:]
	}
	return u.Name, u.Path
}

// maxWholeDepth is deeper than any variable's type goes in practice.
const maxWholeDepth = 6

// findWhole finds the outputs that stand unchanged within a value.
func (c *config) findWhole(v eval.Value, path []string, whole map[*eval.Origin][]string) {
	if read, ok := v.Probe().(*OutputRead); ok {
		whole[&read.Origin] = slices.Clone(path)
		return
	}
	if len(v.Flow().Marks) == 0 || len(path) == maxWholeDepth || c.ev.Exhausted() {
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
		v.use(source.Flow(), Use{Place: InSetting, Name: "terraform.source", Span: a.NameRange})
	}
	for _, d := range v.Unit.Dependencies {
		flow := d.Target.Flow.Join(d.Enabled.Flow).Join(d.SkipOutputs.Flow)
		if !d.Allowed.Forbid("apply") || !d.Enabled.Is(true) {
			flow = flow.Join(d.Mocks.Flow())
		}
		v.use(flow, Use{Place: InSetting, Name: `dependency "` + d.Label + `"`, Span: d.Header})
	}
	for _, wait := range v.Unit.Waits {
		v.use(wait.Flow, Use{Place: InSetting, Name: "dependencies", Span: wait.Span})
	}
	if l, block := v.topBlock("exclude"); block != nil {
		v.use(l.blockValue(block, inExclude).Flow(), Use{Place: InSetting, Name: "exclude", Span: block.Header})
	}
	for _, name := range viewFields {
		if l, a := v.topAttribute(name); a != nil && (places[name] == inFlags || places[name] == atRunTime) {
			v.use(l.attribute(a, places[name]).Flow(), Use{Place: InSetting, Name: name, Span: a.NameRange})
		}
	}
}
