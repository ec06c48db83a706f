// Package simulate is the only engine. It works out what each unit of a project is given by a command,
// first on a tree with no state and then on an applied one, and what fails on the way.
// Rules say whether that is wrong; explain and the editor show its values.
package simulate

import (
	"slices"
	"sync"

	"tglint/internal/diag"
	"tglint/internal/graph"
	"tglint/internal/limit"
	"tglint/internal/project"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
	"tglint/internal/tfeval"
)

// Scenario is how Terragrunt is run. The zero value is `run --all apply`.
// The environment is that of the project's configs, which must be evaluated for the same command.
type Scenario struct {
	Command terragrunt.Command
	// Alone runs each unit by itself, so that no producer is started.
	Alone bool
}

// String writes the scenario as Terragrunt's arguments.
func (s Scenario) String() string {
	if s.Alone {
		return s.Command.String()
	}
	return "run --all " + s.Command.String()
}

// appliesProducers reports whether a producer that is ordered first has state by its consumer's turn.
func (s Scenario) appliesProducers() bool { return s.Command == terragrunt.Apply && !s.Alone }

// Apply names one of the two runs that every lint works out.
type Apply uint8

// The first apply starts from no state. The second finds everything applied.
const (
	FirstApply Apply = iota
	SecondApply
)

// Result is the simulation of a whole project.
type Result struct {
	*project.Project
	Scenario
	// Units and Stacks are in the project's order.
	Units, Stacks []*Unit
	Cycles        [][]*project.Edge
	// First starts from no state, and Second from a tree in which all is applied.
	First, Second *Run
	// Refusal is set if the budget was spent before the end. The rest must then not be shown.
	Refusal error

	budget   *limit.Budget
	products products
	// dependencyExcluders lists the units whose exclude_dependencies takes effect in some run.
	dependencyExcluders func() []*Unit
	// blocksOn holds the dependency blocks by their producer's directory.
	blocksOn *project.Index[unitBlock]
	// consumers keeps the answers of consumersOf.
	consumers map[*Unit][]*Unit
}

// Unit is a unit, and what becomes of it.
type Unit struct {
	*project.Unit
	// Dependencies are the unit's blocks, then those of the configs that it reads.
	Dependencies []Dependency
	HiddenReads  []*HiddenRead

	// UndecidedReads says why some reads of other units could not be followed.
	UndecidedReads []diag.Undecided
	// cachedEmpty lists the producers whose outputs another unit has fetched while they were empty, which lasts for the run.
	cachedEmpty []*Unit
	// viewReads holds the files that were read to check the unit, beyond those of its evaluations.
	viewReads []*source.ReadSet

	// level is above that of each producer, unless the two are on a cycle.
	level int
	// modules holds the module as each apply leaves it. Until the unit's level is done, both are that of its symbolic evaluation.
	modules [2]*tfeval.RootModule

	effects map[diag.Span]*Effect
	outcome *outcome
	// anyRun is the unit's module as a fix may rely on it, or nil until a fix asks.
	anyRun *anyRunModule
}

// Simulate works out the first and the second apply of a project. It takes over what still holds of an earlier result, which may be nil.
func Simulate(p *project.Project, scenario Scenario, earlier *Result) *Result {
	r := &Result{Project: p, Scenario: scenario, Units: wrap(p.Units), Stacks: wrap(p.Stacks), Cycles: append(p.Cycles(), p.ReplacedCycles()...)}
	r.products = r.findProducts()
	r.dependencyExcluders = sync.OnceValue(r.findDependencyExcluders)
	afterFirst := func(u *Unit) Applied { return appliedBy(u, u.modules[FirstApply]) }
	afterSecond := func(u *Unit) Applied { return appliedBy(u, u.modules[SecondApply]) }
	r.First = &Run{Result: r, Scenario: scenario, From: NoState, After: afterFirst}
	r.Second = &Run{Result: r, Scenario: scenario, From: afterSecond, After: afterSecond}
	if earlier != nil && earlier.Scenario != scenario {
		earlier = nil
	}
	earlier = earlier.untouchedIn(p.Files)
	for _, u := range r.Units {
		if old := earlier.counterpart(u); old != nil {
			u.anyRun = old.anyRun
		}
		u.Dependencies = make([]Dependency, len(u.Resolved))
		for i := range u.Resolved {
			u.Dependencies[i] = r.newDependency(&u.Resolved[i])
		}
	}
	r.indexBlocks()
	r.findHiddenReads(earlier)
	r.judgeReadsAtGeneration()
	for _, level := range r.levels() {
		r.simulateLevel(level, earlier)
	}
	r.findCloudLookups()

	return r
}

func wrap(units []*project.Unit) []*Unit {
	wrapped, storage := make([]*Unit, len(units)), make([]Unit, len(units))
	for i, u := range units {
		storage[i], wrapped[i] = Unit{Unit: u, modules: [2]*tfeval.RootModule{u.Module, u.Module}}, &storage[i]
		if u.IsStack {
			storage[i].outcome = newOutcome(&storage[i])
		}
	}
	return wrapped
}

// levels groups the units so that each comes after the producers that it reads.
func (r *Result) levels() (levels [][]*Unit) {
	needs := graph.New(len(r.Units))
	for _, u := range r.Units {
		for i := range u.Dependencies {
			for producer := range r.producersOf(&u.Dependencies[i]) {
				needs.Add(u.Index, producer.Index)
			}
		}
		for _, h := range u.HiddenReads {
			needs.Add(u.Index, h.Producer.Index)
		}
	}
	for i, level := range needs.Levels() {
		for len(levels) <= level {
			levels = append(levels, nil)
		}
		r.Units[i].level, levels[level] = level, append(levels[level], r.Units[i])
	}
	return levels
}

// Unit returns the unit in a directory, or nil.
func (r *Result) Unit(dir string) *Unit { return r.of(r.Project.Unit(dir)) }

// UnitOrStack returns the unit in a directory, or else the stack file there, or nil.
func (r *Result) UnitOrStack(dir string) *Unit {
	if u := r.Unit(dir); u != nil {
		return u
	}
	if i := slices.IndexFunc(r.Stacks, func(stack *Unit) bool { return stack.Dir == dir }); i >= 0 {
		return r.Stacks[i]
	}
	return nil
}

func (r *Result) of(u *project.Unit) *Unit {
	if u == nil {
		return nil
	}
	return r.Units[u.Index]
}

// ReadersOf lists the units that read a file.
func (r *Result) ReadersOf(path string) []*Unit {
	readers := r.Project.ReadersOf(path)
	units := make([]*Unit, len(readers))
	for i, reader := range readers {
		units[i] = r.of(reader)
	}
	return units
}

// IsDeployed reports whether the unit is applied where it lies.
func (u *Unit) IsDeployed() bool { return u.Role == project.Deployed }

// AllUndecided lists what could not be settled about the unit, its module aside.
func (u *Unit) AllUndecided() []diag.Undecided {
	return slices.Concat(u.Undecided, u.UndecidedPaths, u.UndecidedReads)
}

func (u *Unit) undecided(reason diag.Reason, message string) {
	u.UndecidedReads = append(u.UndecidedReads, diag.Undecided{Reason: reason, Message: message})
}
