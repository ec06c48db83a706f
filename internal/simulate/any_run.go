package simulate

import (
	"fmt"
	"path/filepath"
	"slices"

	"tglint/internal/eval"
	"tglint/internal/project"
	"tglint/internal/terragrunt"
	"tglint/internal/tfeval"
	"tglint/internal/tgconfig"
)

// The simulation follows one run. This file answers for every run, with any variables, feature flags and
// outputs of commands, since that is what a fix must hold for. Each error completes "there is no fix, because".

// anyRunModule keeps a producer's module once it has been loaded for any run. It holds nil if the code is not certain.
type anyRunModule struct{ *tfeval.RootModule }

// moduleInAnyRun returns the code that a producer has in every run, or nil.
func (r *Result) moduleInAnyRun(producer *Unit) *tfeval.RootModule {
	if !producer.IsDeployed() {
		return nil
	}
	if producer.anyRun == nil {
		producer.anyRun = &anyRunModule{r.loadForAnyRun(producer)}
	}
	return producer.anyRun.RootModule
}

func (r *Result) loadForAnyRun(u *Unit) *tfeval.RootModule {
	if !u.HasWholeModule() || u.SourceProvenance.Has(eval.RunDependent) || u.InSomeRun.HasOtherIncludes {
		return nil
	}
	m := r.Loader.LoadForAnyRun(u.Dir).Module
	if m == nil || m.Assumption != "" {
		return nil
	}
	return m
}

// neverNullOutputs lists the outputs that any apply of a producer leaves in its state.
func (r *Result) neverNullOutputs(producer *Unit) []string {
	if m := r.moduleInAnyRun(producer); m != nil {
		return m.NeverNull
	}
	return nil
}

// outputsInAnyRun returns a producer's outputs, with a flag on each that may be null or different in another run.
func (r *Result) outputsInAnyRun(producer *Unit) eval.Value {
	outputs, m := r.Second.After(producer).Outputs, r.moduleInAnyRun(producer)
	if m == nil || !outputs.IsKnown() {
		return realValue
	}
	byName := outputs.Attributes()
	for name, value := range byName {
		output, isDeclared := m.Output(name)
		if !isDeclared || !slices.Contains(m.NeverNull, name) || output.Value.Provenance().Has(eval.RunDependent) {
			byName[name] = value.Flagged(eval.Varies)
		}
	}
	return eval.Object(byName).Flagged(eval.Real)
}

// checkAlwaysGivesOutputs returns nil if every run that applies the consumer also leaves outputs in the producer's state.
func (r *Result) checkAlwaysGivesOutputs(consumer, producer *Unit) error {
	switch {
	case r.canBeLeftOut(consumer, producer):
		return fmt.Errorf("a run can leave out %s, which then gives no outputs", producer.Name)
	case r.moduleInAnyRun(producer) == nil:
		return fmt.Errorf("the module of %s is not fetched, cannot be read or can differ between runs, and may give no outputs", producer.Name)
	case len(r.neverNullOutputs(producer)) == 0:
		return fmt.Errorf("each output of %s may be null in some run, which leaves it no outputs", producer.Name)
	}
	return nil
}

func (r *Result) canBeLeftOut(consumer, producer *Unit) bool {
	isUndiscovered := filepath.Ext(producer.Config) == ".json" && producer.Version.Has(terragrunt.JSONUnitsUndiscovered)
	if !producer.IsDeployed() || producer.FilteredBy != nil || producer.InSomeRun.IsExcluded || isUndiscovered {
		return true
	}
	return slices.ContainsFunc(r.dependencyExcluders(), func(other *Unit) bool {
		return other != consumer && slices.ContainsFunc(other.Edges, func(e project.Edge) bool { return e.To == producer.Unit })
	})
}

func (r *Result) findDependencyExcluders() []*Unit {
	return slices.DeleteFunc(slices.Clone(r.Units), func(u *Unit) bool { return !u.IsDeployed() || !u.InSomeRun.ExcludesDependencies })
}

// CheckNewEdge returns nil if making the consumer wait for the producer harms no other run than this one.
// A cycle that this run has too is left to the analysis of the fixed tree.
func (r *Result) CheckNewEdge(consumer, producer *Unit) error {
	if consumer == nil || producer == nil {
		return nil
	}
	if always, _ := r.directProducers(consumer, isAlwaysEnabled); slices.Contains(always, producer) {
		return nil
	}
	if consumer.InSomeRun.ExcludesDependencies {
		return fmt.Errorf("exclude_dependencies of %s could then exclude %s", consumer.Name, producer.Name)
	}
	if always, _ := r.upstreamOf(producer, isAlwaysEnabled); always[consumer] {
		return nil
	}
	if sometimes, areAllKnown := r.upstreamOf(producer, canBeEnabled); sometimes[consumer] || !areAllKnown {
		return fmt.Errorf("%s may wait for %s in another run, which would make a cycle", producer.Name, consumer.Name)
	}
	return nil
}

func isAlwaysEnabled(enabled tgconfig.Switch) bool { return enabled.AlwaysIs(true) }
func canBeEnabled(enabled tgconfig.Switch) bool    { return !enabled.AlwaysIs(false) }

// upstreamOf returns the units that one waits for through the blocks that count, and whether no run has others.
func (r *Result) upstreamOf(start *Unit, counts func(enabled tgconfig.Switch) bool) (upstream map[*Unit]bool, areAllKnown bool) {
	upstream, areAllKnown = map[*Unit]bool{}, true
	for queue := []*Unit{start}; len(queue) > 0; queue = queue[1:] {
		producers, areKnown := r.directProducers(queue[0], counts)
		areAllKnown = areAllKnown && areKnown
		for _, producer := range producers {
			if !upstream[producer] {
				upstream[producer], queue = true, append(queue, producer)
			}
		}
	}
	return upstream, areAllKnown
}

func (r *Result) directProducers(u *Unit, counts func(enabled tgconfig.Switch) bool) (producers []*Unit, areAllKnown bool) {
	areAllKnown = !u.Partial && !u.InSomeRun.HasOtherIncludes && !u.InSomeRun.HasOtherPaths
	for i := range u.Dependencies {
		d := &u.Dependencies[i]
		isEdge := !d.NamesFile || !u.Version.Has(terragrunt.EdgesMatchDirectories)
		switch {
		case d.InReadConfig() || !counts(d.Enabled):
		case !d.Target.IsFixed():
			areAllKnown = false
		case isEdge:
			producers = slices.AppendSeq(producers, r.producersOf(d))
		}
	}
	for _, path := range u.DependenciesPaths {
		if !path.IsFixed() {
			areAllKnown = false
			continue
		}
		dirs, _ := r.UnitsOfStack(path.Path)
		for _, dir := range append(dirs, path.Path) {
			if producer := r.of(r.UnitAt(dir)); producer != nil {
				producers = append(producers, producer)
			}
		}
	}
	return producers, areAllKnown
}
