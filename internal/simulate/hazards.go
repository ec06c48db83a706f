package simulate

import (
	"path/filepath"
	"slices"
	"sync"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/project"
	"tglint/internal/terragrunt"
	"tglint/internal/tgconfig"
)

// Hazards is what goes wrong with a unit's dependency blocks. Each hidden read has a verdict of its own.
type Hazards struct {
	MissingOutputs []MissingOutput
	MissingPicks   []MissingPick
	NullOutputs    []MissingOutput
	Unavailable    []Unavailable
	// EndlessFallbacks are guarded reads of a block that never has outputs.
	EndlessFallbacks []Read
	// ExposedReads go through an exposed include, which carries no outputs.
	ExposedReads []*tgconfig.OutputRead

	DeployedMocks []DeployedMock
	// MocksOnApply holds, for each block, a read that gets a mock if the unit is applied before its producer.
	MocksOnApply      []MockedRead
	MissingMocks      []MissingMock
	MockTypeMismatchs []MockTypeMismatch
	FailingMocks      []FailingMock
	// RefusedMerges have a strategy that Terragrunt rejects.
	RefusedMerges []*Dependency

	InputTypeMismatchs []InputTypeMismatch
	OverriddenInputs   []OverriddenInput

	// UnorderedBlocks make no edge, since their path names a file.
	UnorderedBlocks []*Dependency
	// UndiscoveredProducers have only a JSON config, which `run --all` passes over.
	UndiscoveredProducers []*Dependency

	// OtherFailures stop the unit for a cause that none of the above names.
	OtherFailures []Failure
}

// noHazards is shared by the units that have none, and must not be changed.
var noHazards = &Hazards{}

// spareHazards holds those that stayed empty, as most do.
var spareHazards = sync.Pool{New: func() any { return &Hazards{} }}

// ownHazards gives the unit hazards that it may add to.
func (u *Unit) ownHazards() *Hazards {
	if u.Hazards == noHazards {
		u.Hazards, _ = spareHazards.Get().(*Hazards)
	}
	return u.Hazards
}

func (h *Hazards) isEmpty() bool {
	return len(h.MissingOutputs)+len(h.MissingPicks)+len(h.NullOutputs)+len(h.Unavailable)+len(h.EndlessFallbacks)+len(h.ExposedReads)+
		len(h.DeployedMocks)+len(h.MocksOnApply)+len(h.MissingMocks)+len(h.MockTypeMismatchs)+len(h.FailingMocks)+len(h.OverriddenInputs)+len(h.RefusedMerges)+
		len(h.InputTypeMismatchs)+len(h.UnorderedBlocks)+len(h.UndiscoveredProducers)+len(h.OtherFailures) == 0
}

// Failure is an expression that fails on what another unit gives.
type Failure struct {
	eval.Problem
	// FirstOnly is set if it passes once everything is applied.
	FirstOnly bool
}

// Reads lists the first few reads of other units that the failure depends on.
func (f Failure) Reads() (reads []diag.Label) {
	const most = 3
	for _, taint := range f.Provenance.Taints {
		if !taint.Origin.Undecided && len(reads) < most {
			reads = append(reads, diag.Label{Span: taint.Origin.Span, Message: taint.Origin.Text})
		}
	}
	return reads
}

func (r *Result) findHazards(u *Unit) {
	if !u.IsDeployed() {
		return
	}
	u.ownHazards()
	for read := range u.Reads {
		actual := r.Real(read.From, read.Path)
		r.checkOutput(u, read, actual)
		r.checkMock(u, read, actual)
		u.checkInputs(read, actual)
	}
	u.keepWorstDeployedMocks()
	u.collectFailingMocks()
	u.MocksOnApply = r.MockedReads(u, r.Command)
	r.checkAvailability(u)
	u.dropRepeats()
	r.checkBlocks(u)
	u.checkPicks()
	u.checkExposedReads()
	if u.Excluded == nil {
		r.collectOtherFailures(u)
	}
	if u.isEmpty() {
		spareHazards.Put(u.Hazards)
		u.Hazards = noHazards
	}
}

func (r *Result) checkBlocks(u *Unit) {
	for i := range u.Dependencies {
		d := &u.Dependencies[i]
		if d.hasRefusedMerge() {
			u.RefusedMerges = append(u.RefusedMerges, d)
		}
		switch {
		case d.InReadConfig() || d.Producer == nil || !d.Enabled.Is(true):
		case d.NamesFile && r.Order(u.Unit, d.Producer.Unit) == project.Unordered:
			u.UnorderedBlocks = append(u.UnorderedBlocks, d)
		case filepath.Ext(d.Producer.Config) == ".json" && u.Version.Has(terragrunt.JSONUnitsUndiscovered):
			u.UndiscoveredProducers = append(u.UndiscoveredProducers, d)
		}
	}
}

// collectOtherFailures keeps each predicted failure that no hazard accounts for, so that none goes unreported.
func (r *Result) collectOtherFailures(u *Unit) {
	first, second := u.outcome.failures[FirstApply], u.outcome.failures[SecondApply]
	if len(first)+len(second) == 0 {
		return
	}
	explained := r.explainedPlaces(u)
	for i, p := range slices.Concat(second, first) {
		isExplained := explained[p.Span] || slices.ContainsFunc(p.Provenance.Taints, func(t eval.Taint) bool { return explained[t.Origin.Span] })
		if !isExplained {
			explained[p.Span] = true
			u.OtherFailures = append(u.OtherFailures, Failure{p, i >= len(second)})
		}
	}
}

// explainedPlaces returns the blocks and reads whose failure has a hazard.
func (r *Result) explainedPlaces(u *Unit) map[diag.Span]bool {
	places := map[diag.Span]bool{}
	for i := range u.Dependencies {
		d := &u.Dependencies[i]
		isAtFault := d.IsUnresolved || slices.Contains(u.UnorderedBlocks, d) || slices.Contains(u.RefusedMerges, d)
		places[d.Header] = places[d.Header] || isAtFault || u.GetsEmptyOutputsOf(d.Producer)
	}
	for _, unavailable := range u.Unavailable {
		places[unavailable.Header] = true
	}
	for _, h := range u.HiddenReads {
		if places[h.Span] = places[h.Span] || h.Verdict.IsFault(); h.Verdict.IsFault() && h.Dependency != nil {
			places[h.Dependency.Header] = true
		} else if h.Verdict == GatesEdge {
			places[h.GatedDependency().Header] = true
		}
	}
	for _, missing := range slices.Concat(u.MissingOutputs, u.NullOutputs) {
		if missing.Guard == nil {
			places[missing.Span], places[missing.From.Header] = true, places[missing.From.Header] || missing.From.Source == FetchFails
		}
	}
	for _, missing := range u.MissingPicks {
		places[missing.Command.Span] = true
	}
	for _, read := range u.Unit.Reads {
		places[read.Span] = places[read.Span] || places[read.Dependency.Header] || slices.Contains(u.ExposedReads, read)
	}
	return places
}
