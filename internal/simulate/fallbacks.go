package simulate

import (
	"slices"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/project"
	"tglint/internal/tgconfig"
)

// Certainty says whether something holds.
type Certainty uint8

// The answers.
const (
	No Certainty = iota
	Maybe
	Surely
)

// findFallbacks finds the reads whose value a dependency's output replaces, as in
//
//	try(dependency.vpc.outputs.id, local.from_run_cmd)
//
// The first evaluation cannot tell, since any output may be missing there.
func (r *Result) findFallbacks(u *Unit) {
	mayBeFallback := func(h *HiddenRead) bool {
		isValue := h.Kind == project.RunCmdEdge || h.Kind == project.FileEdge
		return isValue && slices.ContainsFunc(h.Uses, u.takesOutputIn) && h.Position != tgconfig.InModule && !h.AtGeneration
	}
	if !slices.ContainsFunc(u.HiddenReads, mayBeFallback) {
		return
	}
	usedWithSureOutputs := r.usedReads(u, Surely)
	usedWithAllOutputs := r.usedReads(u, Maybe)
	for _, h := range u.HiddenReads {
		switch {
		case !mayBeFallback(h):
		case usedWithSureOutputs.lacks(h):
			h.FallbackOnly = Surely
		case usedWithAllOutputs.lacks(h):
			h.FallbackOnly = Maybe
		}
	}
}

// takesOutputIn reports whether a dependency's output may reach the same setting as some other value.
func (u *Unit) takesOutputIn(setting tgconfig.Use) bool {
	mayBeSame := func(use tgconfig.Use) bool { return use.Name == setting.Name || use.Name == "" || setting.Name == "" }
	return slices.ContainsFunc(u.Unit.Reads, func(read *tgconfig.OutputRead) bool { return slices.ContainsFunc(read.Uses, mayBeSame) })
}

// readUses holds the commands and file reads that reach a setting. It is nil if the evaluation could not tell.
type readUses map[diag.Span]bool

func (used readUses) lacks(h *HiddenRead) bool { return used != nil && !used[h.Span] }

// usedReads evaluates a unit with the outputs that its dependencies surely give, or with all that they may give.
func (r *Result) usedReads(u *Unit, given Certainty) readUses {
	evaluation := r.Loader.EvaluateWithoutPlan(u.Dir, givenOutputs{run: r.First, unit: u, certainty: given})
	if evaluation.Unit.Partial || len(evaluation.Failures) > 0 {
		return nil
	}
	used := readUses{}
	for _, c := range evaluation.Unit.Commands {
		used[c.Span] = used[c.Span] || len(c.Uses) > 0
	}
	for _, f := range evaluation.Unit.Files {
		used[f.Span] = used[f.Span] || len(f.Uses) > 0
	}
	return used
}

// givenOutputs implements tgconfig.Producers with the outputs that a unit reads on the first apply. All else stays symbolic.
type givenOutputs struct {
	tgconfig.Symbolic
	run       *Run
	unit      *Unit
	certainty Certainty
}

func (g givenOutputs) Outputs(block *tgconfig.Dependency) (tgconfig.Answer, bool) {
	resolved := g.run.Resolve(g.unit.Unit, block)
	d := g.run.newDependency(&resolved)
	arrives := d.Source == RealOutputs && !d.IsUnresolved && !d.HasRefusedMerge() && !g.run.fetchesTooSoon(g.unit, &d)
	if d.InReadConfig() || !arrives || g.certainty == Surely && d.Assumption() != "" {
		return tgconfig.Answer{}, false
	}
	outputs := &outputTree{}
	for read := range g.unit.Reads {
		if read.From.Header != d.Header || len(read.Path) == 0 {
			continue
		}
		if value, isGiven := g.valueOf(g.run.Real(&d, read.Path)); isGiven {
			outputs.put(read.Path, value)
		}
	}
	return tgconfig.Answer{Value: outputs.asValue()}, true
}

// valueOf returns what a read finds. A value that is there but not known is an Identifier, which gets past a try.
func (g givenOutputs) valueOf(found Lookup) (value eval.Value, isGiven bool) {
	isFixed := found.Presence == Present && !found.Value.Provenance().Has(eval.Changeable)
	switch {
	case found.IsMissing() || found.indexesSet:
		return value, false
	case isFixed && (found.Value.IsKnown() || found.Value.IsIdentifier()):
		return found.Value, true
	}
	return eval.Identifier, g.certainty == Maybe
}

// outputTree holds values at the paths that are read. It says nothing about other keys.
type outputTree struct {
	value *eval.Value
	parts map[string]*outputTree
}

func (tree *outputTree) put(path []string, value eval.Value) {
	for _, key := range path {
		if tree.parts == nil {
			tree.parts = map[string]*outputTree{}
		}
		if tree.parts[key] == nil {
			tree.parts[key] = &outputTree{}
		}
		tree = tree.parts[key]
	}
	tree.value = &value
}

func (tree *outputTree) asValue() eval.Value {
	if tree.value != nil && (tree.value.IsKnown() || tree.parts == nil) {
		return *tree.value
	}
	attributes := map[string]eval.Value{}
	for key, part := range tree.parts {
		attributes[key] = part.asValue()
	}
	return eval.OpenObject(attributes, eval.Provenance{})
}
