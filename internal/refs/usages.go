package refs

import (
	"slices"

	"tglint/internal/diag"
	"tglint/internal/project"
	"tglint/internal/simulate"
	"tglint/internal/tgconfig"
)

// Extent says how much of a producer's outputs a read takes.
type Extent string

// The extents, as they appear in JSON.
const (
	OneOutput Extent = "one"
	// AllOutputs is also the extent of a read by a name that cannot be worked out.
	AllOutputs Extent = "all"
	// SomeOutputs are those that a script, or a file that the producer writes, may or may not hold.
	SomeOutputs Extent = "unknown"
)

// Usage is one place where a unit reads another's outputs.
type Usage struct {
	Consumer *simulate.Unit
	// ProducerDir is "" if the producer cannot be worked out.
	ProducerDir string
	Kind        project.EdgeKind
	Span        diag.Span
	Extent      Extent
	// Output is set for the extent OneOutput.
	Output  string
	Reaches []tgconfig.Use
	// IsDormant is set for a read that is written but not evaluated, as in a branch that is not taken.
	IsDormant bool
}

// MayRead reports whether the usage can depend on an output.
func (u Usage) MayRead(output string) bool { return u.Extent != OneOutput || u.Output == output }

// taking narrows a usage to the output that a path starts with. An empty path takes all.
func (u Usage) taking(path ...string) Usage {
	if u.Extent, u.Output = AllOutputs, ""; len(path) > 0 {
		u.Extent, u.Output = OneOutput, path[0]
	}
	return u
}

// usageFinder finds the usages in one simulation.
type usageFinder struct{ *simulate.Result }

// Usages lists the reads of outputs that some units make, hidden ones too.
func Usages(simulation *simulate.Result, consumers []*simulate.Unit) (usages []Usage) {
	r := usageFinder{simulation}
	written := newMentions(r.Files)
	for _, u := range consumers {
		usages = append(usages, r.dependencyUsages(u)...)
		usages = append(usages, r.dormantUsages(u, written)...)
		usages = append(usages, r.hiddenUsages(u, written)...)
	}
	return usages
}

// dependencyUsages places each read where the output is named, with all that the value reaches from there.
func (r usageFinder) dependencyUsages(u *simulate.Unit) (usages []Usage) {
	byBlock := map[*simulate.Dependency][]simulate.Read{}
	for read := range u.Reads {
		byBlock[read.From] = append(byBlock[read.From], read)
	}
	for i := range u.Dependencies {
		reads := byBlock[&u.Dependencies[i]]
		for _, read := range reads {
			reaches, isContinued := reachOf(read, reads)
			switch {
			case r.NamesOutput(read):
			case r.endsBeforeOutput(read) && (len(read.Uses) > 0 || !isContinued):
				reaches = read.Uses
			default:
				continue
			}
			usages = append(usages, r.usagesThrough(read.From, read.Path, Usage{Consumer: u, Span: read.Span, Reaches: reaches})...)
		}
	}
	for _, at := range u.UnfollowedReads {
		usages = append(usages, Usage{Consumer: u, Kind: project.DependencyEdge, Span: at, Extent: SomeOutputs})
	}
	return usages
}

// endsBeforeOutput reports whether a read stops at a unit's outputs as a whole, or at a stack's.
func (r usageFinder) endsBeforeOutput(read simulate.Read) bool {
	return !r.NamesOutput(simulate.Read{OutputRead: &tgconfig.OutputRead{Path: read.Path}, From: read.From})
}

// reachOf lists the settings that a read reaches, by itself or through the later reads that select from its value.
func reachOf(read simulate.Read, ofSameBlock []simulate.Read) (reaches []tgconfig.Use, isContinued bool) {
	reaches = slices.Clip(read.Uses)
	for _, later := range ofSameBlock {
		if !continues(later, read) {
			continue
		}
		// Where the later read encloses an earlier one, it is that one's and no other's.
		isEnclosed := func(earlier simulate.Read) bool {
			return continues(later, earlier) && later.Span.Overlaps(earlier.Span)
		}
		if isEnclosed(read) || len(read.Path) == 0 || !slices.ContainsFunc(ofSameBlock, isEnclosed) {
			reaches, isContinued = append(reaches, later.Uses...), true
		}
	}
	return reaches, isContinued
}

// continues reports whether a read selects from the value of an earlier one.
func continues(r, earlier simulate.Read) bool {
	length := len(earlier.Path)
	return r.OutputRead != earlier.OutputRead && r.Inherited >= length && slices.Equal(r.Path[:length], earlier.Path)
}

// usagesThrough follows a path into a block's outputs. One that ends at a stack reads each of its units.
func (r usageFinder) usagesThrough(d *simulate.Dependency, path []string, usage Usage) (usages []Usage) {
	if usage.Kind = project.DependencyEdge; d.InReadConfig() {
		usage.Kind = project.ReadConfigEdge
	}
	switch {
	case d.Producer != nil:
		usage.ProducerDir = d.Producer.Dir
	case d.IsRemoteUnit():
		usage.ProducerDir = r.Loader.UnitDir(d.Target.Path)
	case d.Stack != "":
		return r.usagesOfStack(d.Stack, path, usage)
	case d.Target.Path != "":
		return nil // It leads to no unit.
	}
	return []Usage{usage.taking(path...)}
}

func (r usageFinder) usagesOfStack(stack string, path []string, usage Usage) (usages []Usage) {
	if len(path) == 0 {
		dirs, _ := r.UnitsOfStack(stack)
		for _, dir := range dirs {
			usage.ProducerDir = dir
			usages = append(usages, usage.taking())
		}
		return usages
	}
	// A nested stack gives no outputs.
	for _, member := range r.Loader.Stacks().Members[stack] {
		if member.Name == path[0] && !member.IsStack {
			usage.ProducerDir = member.Dir
			return []Usage{usage.taking(path[1:]...)}
		}
	}
	return nil
}

// dormantUsages finds the references that the evaluation passed over. They come alive with another variable or flag.
func (r usageFinder) dormantUsages(u *simulate.Unit, written *mentions) (usages []Usage) {
	if len(u.Dependencies) == 0 {
		return nil
	}
	for _, file := range slices.Concat([]string{u.Config}, u.Includes) {
		for _, m := range written.of(file, "dependency") {
			isEvaluated := slices.ContainsFunc(u.Unit.Reads, func(read *tgconfig.OutputRead) bool { return read.Span.Overlaps(m.span) })
			if len(m.steps) < 3 || m.steps[2] != "outputs" || isEvaluated || slices.ContainsFunc(u.UnfollowedReads, m.span.Overlaps) {
				continue
			}
			if i := slices.IndexFunc(u.Dependencies, func(d simulate.Dependency) bool { return d.Label == m.steps[1] && !d.InReadConfig() }); i >= 0 {
				usages = append(usages, r.usagesThrough(&u.Dependencies[i], m.steps[3:], Usage{Consumer: u, Span: m.span, IsDormant: true})...)
			}
		}
	}
	return usages
}
