// Package tgconfig evaluates one Terragrunt unit or stack file, with its includes
// and read configs, into facts. Other units' outputs stay symbolic, so units can
// be evaluated in any order and the facts outlive the syntax trees.
package tgconfig

import (
	"slices"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/limit"
	"tglint/internal/modsource"
	"tglint/internal/partial"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
	"tglint/internal/tfeval"
)

// Unit is what is known of one unit without looking at any other. It never changes once returned.
type Unit struct {
	Dir string
	// Config is the file that the user edits.
	Config  string
	IsStack bool
	// Partial is set if some of the config is unreadable, so that it may declare more than is listed.
	Partial  bool
	Version  terragrunt.Release
	Includes []string

	// Dependencies are the merged blocks.
	Dependencies []*Dependency
	Reads        []*OutputRead

	// SourceSpan is the value of terraform.source. It may be zero.
	SourceSpan diag.Span
	Module     *tfeval.RootModule
	State      *State

	// ReadSet is all that the facts depend on. Sources are the files that the unit reads or looks for, in order.
	ReadSet *source.ReadSet
	Sources []string
	// Kept holds the values that Context.Keep asks for, or is nil.
	Kept *Evaluation
	// Cost is what evaluating it took of the run's budget.
	Cost limit.Cost
	*OptionalFields
}

// OptionalFields holds the fields that are empty in most units. Those units share NoOptionalFields, which saves memory in a large tree.
type OptionalFields struct {
	// NotDeployable says why the config cannot work where it lies, as in a catalog. It is "" for an ordinary unit.
	NotDeployable string

	// ReadConfigDependencies stand in read configs and make no edge.
	ReadConfigDependencies []*Dependency
	// ReplacedDependencies are the unit's own blocks that its autoinclude replaces.
	ReplacedDependencies []*Dependency
	// DependenciesPaths are the entries of dependencies.paths.
	DependenciesPaths []Target
	Exclusion
	InSomeRun InSomeRun

	// UnfollowedReads are those from a block that cannot be told.
	UnfollowedReads []diag.Span
	Commands        []*Command
	Files           []*FileRead
	Writes          []tfeval.Write
	LateWrites      []LateWrite
	// InKeptFiles holds the reads in generate blocks that write nothing.
	InKeptFiles []LostRead

	// PlacedAt is the value of the source by which a stack places the unit, in the nearest stack file that is not remote itself. It may be zero.
	PlacedAt         diag.Span
	SourceProvenance eval.Provenance
	// Assumption is the possibility that a stack places another config than this one, or "".
	Assumption string
	// RemoteSources are read from the cache whenever it has them, those of the modules that an output needs too.
	RemoteSources []modsource.Address
	Branches      []Branch
	MappedRefs    []MappedRef
	// MissingSources are the unit's own, or those of a stack's members.
	MissingSources []tfeval.Missing

	Faults    []Fault
	Undecided []diag.Undecided
	// Crash is set if tglint itself failed on this unit.
	Crash string
}

// Branch is a ref that can move, as repository@ref, and the commit or version at which it was read.
type Branch struct{ Name, ReadAt string }

// MappedRef is the ref of a source that an entry of the source map matches.
type MappedRef struct{ Key, Ref string }

// Scaffolding is the NotDeployable reason of a config that a template engine has yet to fill in.
const Scaffolding = "it is a scaffolding template"

// HasRead reports whether a change to the content of a file can change the unit.
func (u *Unit) HasRead(path string) bool {
	_, read := slices.BinarySearch(u.Sources, path)
	return read
}

// Target is a path to another unit, as a config gives it.
type Target struct {
	// Path is absolute and clean, or "" if it cannot be evaluated.
	Path string
	// Written is the text of the path, masked if it is secret.
	Written    string
	Span       diag.Span
	Provenance eval.Provenance
}

// IsFixed reports whether the path is known, and the same in every run.
func (t Target) IsFixed() bool { return t.Path != "" && !t.Provenance.Has(eval.RunDependent) }

// ReadSite is something read from another unit, and where its value goes.
type ReadSite struct {
	eval.Origin
	// InDiscovery is set if Terragrunt evaluates it while it builds the graph. Position names the place.
	InDiscovery bool
	Position    string
	// AtGeneration is set if a stack evaluates it once, and writes the result into the unit.
	AtGeneration bool
	// Maybe is set behind a condition that cannot be decided.
	Maybe bool
	// Guard is the try, can or lookup around it, or nil.
	Guard *diag.Span
	// Via lists the read_terragrunt_config calls that lead to it, the unit's own first.
	Via  []diag.Span
	Uses []Use
}

// OutputRead is a selection from a dependency's outputs.
type OutputRead struct {
	ReadSite
	Dependency *Dependency
	// Path holds the keys as far as they are known. The first Inherited of them belong to an earlier read.
	Path      []string
	Inherited int
	// Route says how the config got hold of the dependency.
	Route Route
	// Implicit is set where the outputs are merely at hand, in an object that holds more.
	Implicit bool
	// FailsDiscovery is set if a failure of the read keeps `run --all` from starting.
	FailsDiscovery bool
}

// Route is a way to reach a dependency.
type Route uint8

// The routes.
const (
	Directly Route = iota
	ThroughReadConfig
	ThroughExposedInclude
)

// FileRead is a look at a file that is not there, or at a state file that git ignores.
type FileRead struct {
	ReadSite
	Function string
	// Path is a glob for fileset.
	Path string
	// Missed is set if the read fails, uncaught, for want of the file.
	Missed *diag.Undecided
}

// Neighbours lists the paths at which the unit expects other units.
func (u *Unit) Neighbours() []string {
	var paths []string
	for _, d := range slices.Concat(u.Dependencies, u.ReadConfigDependencies) {
		paths = append(paths, d.Target.Path)
	}
	for _, wait := range u.DependenciesPaths {
		paths = append(paths, wait.Path)
	}
	for _, c := range u.Commands {
		for _, read := range c.Reads {
			if read.Tool != "" {
				paths = append(paths, read.Path)
			}
		}
	}
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" || !partial.IsKnown(path) })
}
