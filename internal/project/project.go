// Package project joins the configs of a tree: which of them are deployed, where each
// dependency leads, and what waits for what. A project never changes once it is built.
package project

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"tglint/internal/diag"
	"tglint/internal/graph"
	"tglint/internal/source"
	"tglint/internal/tgconfig"
)

// Project is a tree of units.
type Project struct {
	Files  *source.Snapshot
	Loader *tgconfig.Loader
	// Unreadable lists the directories that could not be searched.
	Unreadable []string
	// Units and Stacks are sorted by directory.
	Units, Stacks []*Unit

	// KeepsRecords is as in the options.
	KeepsRecords bool

	byDir map[string]*Unit
	found map[string]bool
	// leftOut holds the units that have only an outline. With those that are loaded they make everyUnit, in order.
	leftOut   map[string]*Unit
	everyUnit []*Unit
	// missed and askedForReaders hold the questions that those units would have had a part in.
	missed, askedForReaders source.Cache[string, bool]
	// order holds the edges that Terragrunt waits on. It caches its answers, hence the lock.
	order     *graph.Graph
	orderLock sync.Mutex
	// mayWaitForMore marks, by index, the units with an edge on their way that cannot be evaluated.
	mayWaitForMore []bool
	byName         func() map[string][]*Unit
	readers        func() map[string][]*Unit
}

// Unit is a config in its place in the tree.
type Unit struct {
	*tgconfig.Unit
	// Name is the unit's path as the user knows it. Index is its position in Units.
	Name  string
	Index int
	Role  Role
	// WhyNotDeployed gives the reason for the role, unless the config is checked wherever it is used.
	WhyNotDeployed string
	// Excluded is the setting, the unit's own or a consumer's, that keeps it out of `run --all`, or nil.
	Excluded *diag.Span
	// ExcludedByDefault is the setting or filter that does so unless the run is told otherwise, or nil.
	ExcludedByDefault *diag.Span
	// Resolved holds the unit's dependency blocks, then those of the configs that it reads.
	Resolved        []ResolvedDependency
	UnresolvedPaths []UnresolvedPath
	// UndecidedPaths says why some paths could not be followed.
	UndecidedPaths []diag.Undecided
	Edges          []Edge

	// waitsFor holds what each of DependenciesPaths leads to.
	waitsFor []destination
	// outline is set for a unit that is left out.
	outline *Outline
	// record is nil unless the options ask for it. With it, followed holds the paths that were looked up.
	record   *Record
	followed []string
}

// Options are what the user says about a tree.
type Options struct {
	// WorkDir is where the names of units start.
	WorkDir string
	// RoleOf, if set, overrules the evidence on whether the config in a directory is deployed.
	RoleOf func(dir string) (Role, bool)
	// KeepsRecords gives each unit a Record, for the cache.
	KeepsRecords bool
}

// New joins the configs of a tree.
func New(configs *Configs, options Options) *Project {
	p := &Project{Files: configs.Files, Loader: configs.Loader, Unreadable: configs.Unreadable, byDir: make(map[string]*Unit, len(configs.Units))}
	p.Units, p.Stacks = place(configs.Units, options.WorkDir), place(configs.Stacks, options.WorkDir)
	for _, u := range p.Units {
		p.byDir[u.Dir] = u
	}
	p.KeepsRecords, p.found = options.KeepsRecords, configs.found
	if p.KeepsRecords {
		for _, u := range slices.Concat(p.Stacks, p.Units) {
			u.record = &Record{}
		}
		p.recordMappedSources()
	}
	p.addOutlines(configs.LeftOut)
	p.byName = sync.OnceValue(func() map[string][]*Unit {
		return index(p.everyUnit, func(u *Unit) []string { return []string{filepath.Base(u.Dir)} })
	})
	p.readers = sync.OnceValue(func() map[string][]*Unit { return index(p.Units, func(u *Unit) []string { return u.Sources }) })

	for _, u := range p.Units {
		p.resolvePaths(u)
	}
	p.assignRoles(options.RoleOf)
	p.excludeDependencies()
	p.drawEdges()
	return p
}

func place(configs []*tgconfig.Unit, workDir string) []*Unit {
	units, storage := make([]*Unit, len(configs)), make([]Unit, len(configs))
	for i, c := range configs {
		storage[i] = Unit{Unit: c, Name: source.Relative(workDir, c.Dir), Index: i, WhyNotDeployed: c.NotDeployable, Excluded: c.Excluded, ExcludedByDefault: c.ExcludedByDefault}
		units[i] = &storage[i]
	}
	return units
}

func index(units []*Unit, keysOf func(*Unit) []string) map[string][]*Unit {
	index := map[string][]*Unit{}
	for _, u := range units {
		for _, key := range keysOf(u) {
			index[key] = append(index[key], u)
		}
	}
	return index
}

// Unit returns the unit in a directory, or nil.
func (p *Project) Unit(dir string) *Unit {
	if p.leftOut[dir] != nil {
		p.missed.Put(dir, true)
	}
	return p.byDir[dir]
}

// IsOnlyFollowed reports whether a unit is in the project only since another points at it.
func (p *Project) IsOnlyFollowed(u *Unit) bool { return !u.IsStack && !p.found[u.Dir] }

// ReadersOf lists the units that read a file.
func (p *Project) ReadersOf(path string) []*Unit {
	if len(p.leftOut) > 0 {
		p.askedForReaders.Put(path, true)
	}
	return p.readers()[path]
}

// Relative writes a path as seen from the top of the tree.
func (p *Project) Relative(path string) string { return source.Relative(p.Files.Root().Dir, path) }

// PathTo writes the path to another directory as the unit's config would.
func (u *Unit) PathTo(dir string) string { return source.Relative(u.Dir, dir) }

var notInLabel = regexp.MustCompile(`\W+`)

// SuggestedLabel is a name for a dependency block on this unit.
func (u *Unit) SuggestedLabel() string {
	label := strings.Trim(notInLabel.ReplaceAllString(filepath.Base(u.Dir), "_"), "_")
	if label == "" || label[0] <= '9' {
		label = strings.TrimSuffix("unit_"+label, "_")
	}
	return label
}
