package refs

import (
	"path/filepath"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/limit"
	"tglint/internal/project"
	"tglint/internal/simulate"
	"tglint/internal/tfconfig"
	"tglint/internal/tfeval"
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
	// NoOutputs is the extent of a data source that looks up what the producer creates.
	NoOutputs Extent = "none"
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
func (u Usage) MayRead(output string) bool {
	return u.Extent != NoOutputs && (u.Extent != OneOutput || u.Output == output)
}

// taking narrows a usage to the output that a path starts with. An empty path takes all.
func (u Usage) taking(path ...string) Usage {
	u.Extent, u.Output = AllOutputs, ""
	if len(path) > 0 {
		u.Extent, u.Output = OneOutput, path[0]
	}
	return u
}

// usageFinder finds the usages in one simulation.
type usageFinder struct {
	*simulate.Result
	modules *tfconfig.Cache
}

// Usages lists the reads of outputs that some units make, hidden ones too. The simulation has those that are evaluated,
// and the walker that a rename uses finds the rest.
func Usages(simulation *simulate.Result, consumers []*simulate.Unit) []Usage {
	r := usageFinder{simulation, &tfconfig.Cache{}}
	usages := make([][]Usage, len(consumers))
	limit.Parallel(len(consumers), func(i int) {
		u := consumers[i]
		references := r.referencesOf(u)
		usages[i] = slices.Concat(r.dependencyUsages(u), r.dormantUsages(u, references), r.hiddenUsages(u, references))
	})
	return slices.Concat(usages...)
}

// referencesOf follows a unit's config for its dependency blocks, and its modules for their remote states.
func (r usageFinder) referencesOf(u *simulate.Unit) []reference {
	hasRemoteStates := u.Module != nil && len(u.Module.RemoteStates) > 0
	if len(u.Dependencies) == 0 && !hasRemoteStates {
		return nil
	}
	b := newBuilder(newIndex(r.Relative), r.Result, r.modules)
	b.recorder = &recorder{unit: u}
	evaluated := &unit{Evaluation: r.Loader.Evaluate(u.Dir, nil)}
	if outline := evaluated.Outline(); outline != nil && len(u.Dependencies) > 0 {
		// With no other unit in the index, there is no use in searching for those that a path may lead to.
		b.followConfig(outline, true)
	}
	if hasRemoteStates {
		b.followStateReaders(evaluated.workingCopy(), u.Module.RemoteStates)
	}
	return b.recorder.all()
}

// followStateReaders follows the root module, and the called modules that declare one of its remote states.
func (b *builder) followStateReaders(workingCopy *tfconfig.WorkingCopy, states []*tfeval.RemoteState) {
	b.followWorkingCopy(workingCopy)
	isFollowed := map[string]bool{}
	for _, f := range b.modules.Load(workingCopy, workingCopy.Dir()).Files {
		isFollowed[filepath.Dir(f.Path)] = true
	}
	for _, state := range states {
		dir := filepath.Dir(state.Span.Filename)
		if tfconfig.IsCode(filepath.Base(state.Span.Filename)) && !isFollowed[dir] {
			isFollowed[dir] = true
			b.followDir(dir)
		}
	}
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
	usage.Kind = project.DependencyEdge
	if d.InReadConfig() {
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

// dormantUsages finds the references that are not evaluated here, and may be with another variable or feature flag.
func (r usageFinder) dormantUsages(u *simulate.Unit, references []reference) (usages []Usage) {
	for _, ref := range references {
		if ref.dependency != nil && !isEvaluated(u, ref) {
			usages = append(usages, r.usagesThrough(ref.dependency, ref.path, Usage{Consumer: u, Span: ref.span, IsDormant: true})...)
		}
	}
	return usages
}

func isEvaluated(u *simulate.Unit, ref reference) bool {
	// dependency[name].outputs.id is a reference to every block, and is evaluated for one.
	isDirect := ref.span == ref.origin
	isSame := func(read *tgconfig.OutputRead) bool {
		isSameBlock := read.Dependency.Label == ref.dependency.Label
		// A loop over the blocks reads their outputs once, and can(d.outputs) in its body makes no further read.
		isOnlyTested := len(ref.path) == 0 && !ref.hasEscaped && len(read.Path) == 0 && isSameBlock
		return isOnlyTested || read.Span.Overlaps(ref.span) && (isDirect || isSameBlock)
	}
	return slices.ContainsFunc(u.Unit.Reads, isSame) || slices.ContainsFunc(u.UnfollowedReads, ref.span.Overlaps)
}
