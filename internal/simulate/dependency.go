package simulate

import (
	"cmp"
	"iter"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/project"
	"tglint/internal/terragrunt"
	"tglint/internal/tfeval"
	"tglint/internal/tgconfig"
)

// Dependency is a dependency block, and where its outputs come from once its producer has had its turn.
type Dependency struct {
	*project.ResolvedDependency
	// Producer is nil if the path leads to a stack, or to nothing known.
	Producer *Unit
	Source   OutputSource
	// Cause says why the source is not the producer.
	Cause Cause

	// ExcludedMember is a unit of the block's stack whose exclusion leaves the stack with no outputs, or nil.
	ExcludedMember *Unit

	command terragrunt.Command
}

// OutputSource is what `outputs` holds.
type OutputSource uint8

// The sources.
const (
	UnknownSource OutputSource = iota
	RealOutputs
	OnlyMocks
	// NoOutputs leaves the block without an outputs attribute.
	NoOutputs
	// FetchFails stops the unit, whether or not anything is read.
	FetchFails
)

// IsNeverReal reports whether real outputs surely do not arrive.
func (s OutputSource) IsNeverReal() bool { return s == OnlyMocks || s == NoOutputs || s == FetchFails }

// Cause is why real outputs never arrive.
type Cause uint8

// The causes.
const (
	NoCause Cause = iota
	Disabled
	Skipped
	ProducerExcluded
	// NoOutputsDeclared is also the cause for a stack in which no unit gives any.
	NoOutputsDeclared
)

func (r *Result) newDependency(resolved *project.ResolvedDependency) Dependency {
	d := Dependency{ResolvedDependency: resolved, Producer: r.of(resolved.Producer), command: r.Command}
	switch producer := d.Producer; {
	case d.Enabled.Is(false):
		d.Cause = Disabled
	case !d.Enabled.Known || !d.SkipOutputs.Known:
		return d
	case d.SkipOutputs.On:
		d.Cause = Skipped
	case producer == nil && d.Stack == "":
		return d
	case producer == nil:
		d.Cause, d.ExcludedMember = r.whyStackGivesNothing(d.Stack)
	case d.ProducerExclusion() != nil:
		d.Cause = ProducerExcluded
	case producer.IsDeployed() && storesNoOutput(producer.Module):
		d.Cause = NoOutputsDeclared
	}
	if d.Source = RealOutputs; d.Cause != NoCause {
		d.Source = d.sourceWithoutOutputs()
	}
	return d
}

// sourceWithoutOutputs is what the block gives while the producer's outputs do not arrive.
func (d *Dependency) sourceWithoutOutputs() OutputSource {
	switch {
	case d.usesMocks() || d.HasMocks() && d.Cause == Disabled: // A disabled block ignores the list of commands.
		return OnlyMocks
	case !d.LacksMocks() && (d.Cause == Disabled || !d.refusesMocks()):
		return UnknownSource
	case d.Cause == Disabled || d.Cause == Skipped:
		return NoOutputs
	}
	return FetchFails
}

func storesNoOutput(m *tfeval.RootModule) bool { return m != nil && m.StoresNoOutput() }

// usesMocks reports whether the command may surely use the block's mocks, and refusesMocks whether it surely may not.
func (d *Dependency) usesMocks() bool    { return d.HasMocks() && d.Allowed.Permit(d.command) }
func (d *Dependency) refusesMocks() bool { return d.LacksMocks() || d.Allowed.Forbid(d.command) }

// ProducerExclusion returns the setting that keeps the producer out of the run, or nil.
func (d *Dependency) ProducerExclusion() *diag.Span {
	return cmp.Or(d.Producer.Excluded, d.Producer.ExcludedByDefault)
}

// restsOn returns the flags of the settings that decide the source.
func (d *Dependency) restsOn() eval.Provenance {
	flags := d.Enabled.Provenance.Flags
	if d.Cause != Disabled {
		flags |= d.SkipOutputs.Provenance.Flags
	}
	if d.Cause != Disabled && d.Cause != Skipped {
		flags |= d.Target.Provenance.Flags
	}
	if d.Cause == ProducerExcluded && d.Producer.Excluded == nil {
		flags |= eval.FeatureDefault
	}
	if d.ModuleAssumption() != "" {
		flags |= eval.Assumed
	}
	return eval.Provenance{Flags: flags & (eval.Assumed | eval.FeatureDefault)}
}

// IsCertain reports whether the source rests on no unset variable, absent file or guess at the producer's module.
func (d *Dependency) IsCertain() bool { return !d.restsOn().Has(eval.Assumed) }

// FeatureAssumption is the doubt about whatever rests on the default of a feature flag.
const FeatureAssumption = "a feature flag is given another value than its default"

// Assumption names the possibility that would give the block another source, or some of its values other ones. It is "" if there is none.
func (d *Dependency) Assumption(values ...eval.Value) string {
	flags := d.restsOn()
	for _, v := range values {
		flags = flags.Join(v.OwnProvenance())
	}
	switch {
	case d.ModuleAssumption() != "":
		return d.ModuleAssumption()
	case !d.IsCertain():
		return "a variable or a file that is absent here gives the block another producer, or none"
	case d.IsFilteredOut():
		return "another run has applied " + d.Producer.Name
	case flags.Has(eval.FeatureDefault):
		return FeatureAssumption
	}
	return ""
}

// IsFilteredOut reports whether only a filter keeps the producer out of the run.
func (d *Dependency) IsFilteredOut() bool {
	return d.Cause == ProducerExcluded && d.Producer.IsFilteredOut() && d.Producer.Excluded == nil
}

// ModuleAssumption names the possibility that the producer has another module, or is "".
func (d *Dependency) ModuleAssumption() string {
	if d.Producer == nil || d.Producer.Module == nil || d.Cause == Disabled || d.Cause == Skipped || d.Cause == ProducerExcluded {
		return ""
	}
	return d.Producer.Module.Assumption
}

// IsOptional reports whether the config has a way to do without the producer.
func (d *Dependency) IsOptional() bool {
	return d.Cause == Disabled || d.Enabled.Set && !d.Enabled.Literal || d.SkipOutputs.Set && !d.SkipOutputs.Literal
}

// producersOf yields the block's producer, or the units of its stack.
func (r *Result) producersOf(d *Dependency) iter.Seq[*Unit] {
	return func(yield func(*Unit) bool) {
		if d.Producer != nil {
			yield(d.Producer)
		} else if d.Stack != "" {
			dirs, _ := r.UnitsOfStack(d.Stack)
			for _, dir := range dirs {
				if u := r.Unit(dir); u != nil && !yield(u) {
					return
				}
			}
		}
	}
}

// Read is a selection from the outputs of a dependency.
type Read struct {
	*tgconfig.OutputRead
	From *Dependency
}

// Reads yields the unit's selections from outputs, less those that are merely at hand.
func (u *Unit) Reads(yield func(Read) bool) {
	find := u.dependencyFinder()
	for _, read := range u.Unit.Reads {
		if read.Route == tgconfig.ThroughExposedInclude || read.Implicit && len(read.Uses) == 0 {
			continue
		}
		// Merging may have dropped the block.
		if from := find(read.Dependency); from != nil && !yield(Read{read, from}) {
			return
		}
	}
}

func (u *Unit) dependencyFinder() func(*tgconfig.Dependency) *Dependency {
	const fewBlocks = 16
	if len(u.Dependencies) <= fewBlocks {
		return func(block *tgconfig.Dependency) *Dependency {
			for i := range u.Dependencies {
				if u.Dependencies[i].Dependency == block {
					return &u.Dependencies[i]
				}
			}
			return nil
		}
	}
	index := make(map[*tgconfig.Dependency]*Dependency, len(u.Dependencies))
	for i := range u.Dependencies {
		index[u.Dependencies[i].Dependency] = &u.Dependencies[i]
	}
	return func(block *tgconfig.Dependency) *Dependency { return index[block] }
}

// MustSucceed reports whether a failure of the read surely fails the unit.
func (r Read) MustSucceed() bool { return r.Guard == nil && !r.Maybe && !r.Implicit }

// StopsAt reports whether a lookup ends at a key that this read, and no earlier one, selects.
func (r Read) StopsAt(found Lookup) bool { return found.IsMissing() && found.Depth >= r.Inherited }

// isPassedOn reports whether the value only goes, as it is, into inputs, where nothing can fail on it.
func (r Read) isPassedOn() bool {
	return r.MustSucceed() && len(r.Uses) > 0 && !slices.ContainsFunc(r.Uses, func(use tgconfig.Use) bool { return !use.Whole })
}

// IsUnordered reports whether a block gives outputs but makes no edge, since its path names a file.
func (r *Result) IsUnordered(u *Unit, d *Dependency) bool {
	isEnabled := !d.InReadConfig() && d.Producer != nil && d.Enabled.Is(true)
	return isEnabled && d.NamesFile && r.Order(u.Unit, d.Producer.Unit) == project.Unordered
}
