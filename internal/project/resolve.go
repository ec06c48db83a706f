package project

import (
	"path/filepath"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/git"
	"tglint/internal/partial"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
	"tglint/internal/tgconfig"
)

// ResolvedDependency is a dependency block, and what its config_path leads to.
type ResolvedDependency struct {
	*tgconfig.Dependency
	destination
	// IsUnresolved is set if the block surely stops the run, for want of a producer.
	IsUnresolved bool
}

// InReadConfig reports whether the block stands in a config that the unit reads, and so makes no edge.
func (d *ResolvedDependency) InReadConfig() bool { return d.Reach != nil }

// UnresolvedPath is a path that surely leads to no unit.
type UnresolvedPath struct {
	tgconfig.Target
	// Label is the dependency's, or "" in a dependencies block.
	Label string
	// Found is what is there instead.
	Found source.Kind
}

// destination is what a path leads to. All of it is unset where that cannot be told.
type destination struct {
	// Producer is the unit, and Stack the directory of the stack, that the path names.
	Producer *Unit
	Stack    string
	// NamesFile is set if the path names the producer's config file, not its directory.
	NamesFile bool
	// remoteUnit is the directory of a unit that a stack would download.
	remoteUnit string
	isNowhere  bool
}

// IsRemoteUnit reports whether the path leads to a unit that a stack would download.
func (d destination) IsRemoteUnit() bool { return d.remoteUnit != "" }

func (d destination) isFound() bool { return d.Producer != nil || d.Stack != "" || d.remoteUnit != "" }

func (p *Project) resolvePaths(u *Unit) {
	u.Resolved = make([]ResolvedDependency, 0, len(u.Dependencies)+len(u.ReadConfigDependencies))
	for _, blocks := range [][]*tgconfig.Dependency{u.Dependencies, u.ReadConfigDependencies} {
		for _, block := range blocks {
			resolved := p.Resolve(u, block)
			u.Resolved = append(u.Resolved, resolved)
			if isNeeded(block) && !resolved.isFound() {
				p.noteDeadEnd(u, UnresolvedPath{Target: block.Target, Label: block.Label}, resolved.IsUnresolved)
			}
		}
	}
	for _, path := range u.DependenciesPaths {
		to := p.lookUp(u, path.Path)
		if to.NamesFile {
			to = destination{isNowhere: true} // A dependencies block takes directories only.
		}
		if u.waitsFor = append(u.waitsFor, to); !to.isFound() {
			p.noteDeadEnd(u, UnresolvedPath{Target: path}, to.isNowhere && !path.Provenance.Has(eval.Assumed))
		}
	}
}

// isNeeded reports whether Terragrunt surely follows a block's path.
func isNeeded(block *tgconfig.Dependency) bool {
	return block.Enabled.SurelyIs(true) && (block.Reach == nil || block.Reach.Guard == nil && !block.Reach.Maybe)
}

// Resolve follows the path of a block, which may come from any evaluation of the unit.
func (p *Project) Resolve(u *Unit, block *tgconfig.Dependency) ResolvedDependency {
	to := p.lookUp(u, block.Target.Path)
	// Older releases accept any config file as a dependency.
	if to.isNowhere && !u.Version.Has(terragrunt.EdgesMatchDirectories) && p.Files.Kind(block.Target.Path) == source.File {
		to.isNowhere = false
	}
	return ResolvedDependency{block, to, to.isNowhere && isNeeded(block) && !block.Target.Provenance.Has(eval.Assumed)}
}

func (p *Project) noteDeadEnd(u *Unit, path UnresolvedPath, isCertain bool) {
	undecided := diag.Undecided{Reason: diag.UnknownPath, Message: "a dependency's path leads to no unit here, but may elsewhere"}
	switch {
	case isCertain:
		path.Found = p.Files.Kind(path.Path)
		u.UnresolvedPaths = append(u.UnresolvedPaths, path)
		return
	case path.Provenance.Has(eval.Failed):
		return
	case path.Path == "":
		undecided.Message = "the path of a dependency cannot be evaluated"
	}
	u.UndecidedPaths = append(u.UndecidedPaths, undecided)
}

// UnitAt returns the unit that a path names, by its directory or its config, or nil.
func (p *Project) UnitAt(path string) *Unit { return p.follow(path).Producer }

// Follow is UnitAt for a path in a unit's config, and records the lookup.
func (p *Project) Follow(from *Unit, path string) *Unit { return p.lookUp(from, path).Producer }

func (p *Project) lookUp(from *Unit, path string) destination {
	if from.record != nil && path != "" && partial.IsKnown(path) {
		dir := path
		if p.Unit(path) == nil {
			dir = p.Loader.UnitDir(path)
		}
		members, _ := p.UnitsOfStack(dir)
		for _, dir := range append(members, dir) {
			from.Need(UnitKey(dir))
		}
		from.followed = append(from.followed, path)
	}
	return p.follow(path)
}

func (p *Project) follow(path string) destination {
	if u := p.Unit(path); u != nil || path == "" {
		return destination{Producer: u}
	}
	stacks := p.Loader.Stacks()
	dir, kind := p.Loader.UnitDir(path), p.Files.Kind(path)
	isSecondConfig := kind == source.File && filepath.Ext(path) == ".hcl" && p.Files.IsUnit(filepath.Dir(path))
	switch {
	case p.Unit(dir) != nil && kind != source.Missing:
		return destination{Producer: p.Unit(dir), NamesFile: kind == source.File}
	case stacks.Files[dir] != nil && filepath.Base(path) == terragrunt.StackFile:
		return destination{isNowhere: true} // A stack is named by its directory only.
	case stacks.Files[dir] != nil:
		return destination{Stack: dir}
	case !p.Files.MayEnter(dir) || p.Files.IsUnit(dir) && kind == source.Dir || isSecondConfig:
		return destination{}
	}
	for above, more := dir, true; more; above, more = source.Parent(above) {
		if stacks.Open[above] {
			return destination{}
		}
		for _, member := range stacks.Members[above] {
			if !member.Expanded && source.Within(dir, member.Dir) {
				return destination{remoteUnit: dir}
			}
		}
	}
	return destination{isNowhere: !p.isOutOfSight(dir)}
}

// isOutOfSight reports whether a unit may be in a folder that this checkout leaves out, or that cannot be read.
func (p *Project) isOutOfSight(dir string) bool {
	if !p.Files.IsUnit(dir) && git.IsLeftOut(p.Files, filepath.Join(dir, terragrunt.UnitFile)) {
		return true
	}
	for p.Files.Kind(dir) == source.Missing {
		dir = filepath.Dir(dir)
	}
	_, err := p.Files.List(dir)
	return p.Files.Kind(dir) == source.Dir && err != nil
}
