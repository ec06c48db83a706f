package project

import (
	"cmp"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/graph"
	"tglint/internal/terragrunt"
	"tglint/internal/tgconfig"
)

// EdgeKind says what makes one unit need another.
type EdgeKind string

// The kinds of edge, as they appear in JSON. Terragrunt waits on the first two only.
const (
	DependencyEdge   EdgeKind = "dependency"
	DependenciesEdge EdgeKind = "dependencies"
	RunCmdEdge       EdgeKind = "run_cmd"
	ReadConfigEdge   EdgeKind = "read_terragrunt_config"
	FileEdge         EdgeKind = "file"
	RemoteStateEdge  EdgeKind = "remote_state"
	LookupEdge       EdgeKind = "lookup"
)

// Edge runs from a consumer to a producer.
type Edge struct {
	From *Unit
	// To is nil for a unit that a stack takes from a remote source. ToDir is always set.
	To    *Unit
	ToDir string
	Kind  EdgeKind
	Span  *diag.Span
	// Orders is set if Terragrunt waits on the edge, and Certain if it does so in every environment.
	Orders, Certain bool
}

// excludeDependencies carries out exclude_dependencies, which reaches one level down.
func (p *Project) excludeDependencies() {
	excluders := NewIndex[*diag.Span]("excluder of")
	for _, u := range p.Units {
		if u.ExcludesDependencies || u.InSomeRun.ExcludesDependencies {
			p.addExclusions(excluders, u)
		}
	}
	for _, u := range p.Units {
		u.Excluded = cmp.Or(u.Excluded, cmp.Or(excluders.Find(u, u.Dir)...))
	}
}

// addExclusions enters nil for a producer that only another run may exclude, since a fix must hold there too.
func (p *Project) addExclusions(excluders *Index[*diag.Span], u *Unit) {
	add := func(to destination, path tgconfig.Target, isEdge bool) {
		members, _ := p.UnitsOfStack(to.Stack)
		for _, dir := range members {
			excluders.Add(u, dir, nil)
		}
		switch {
		case to.Producer == nil:
		case isEdge && u.ExcludesDependencies && u.Role == Deployed && !path.Provenance.Has(eval.Assumed):
			excluders.Add(u, to.Producer.Dir, u.Unit.Excluded)
		default:
			excluders.Add(u, to.Producer.Dir, nil)
		}
	}
	for _, d := range u.Resolved {
		add(d.destination, d.Target, !d.InReadConfig() && !d.NamesFile && d.Enabled.SurelyIs(true))
	}
	for i, to := range u.waitsFor {
		add(to, u.DependenciesPaths[i], true)
	}
}

func (p *Project) drawEdges() {
	p.order = graph.New(len(p.Units))
	var unsure []int
	for _, u := range p.Units {
		u.Edges = make([]Edge, 0, len(u.Dependencies)+len(u.waitsFor))
		isComplete := !u.Partial
		for _, d := range u.Resolved[:len(u.Dependencies)] {
			isComplete = p.draw(u, d.destination, DependencyEdge, &d.Target, d.Enabled) && isComplete
		}
		for i, to := range u.waitsFor {
			isComplete = p.draw(u, to, DependenciesEdge, &u.DependenciesPaths[i], tgconfig.Switch{Known: true, On: true}) && isComplete
		}
		if !isComplete {
			unsure = append(unsure, u.Index)
		}
	}
	p.mayWaitForMore = p.order.LeadingTo(unsure)
}

// draw adds the edges for one path, and reports whether they are all that the path can give.
func (p *Project) draw(u *Unit, to destination, kind EdgeKind, path *tgconfig.Target, enabled tgconfig.Switch) (isComplete bool) {
	isAssumed := path.Provenance.Has(eval.Assumed)
	add := func(producer *Unit, dir string) {
		orders := !to.NamesFile || !u.Version.Has(terragrunt.EdgesMatchDirectories)
		u.Edges = append(u.Edges, Edge{u, producer, dir, kind, &path.Span, orders, enabled.SurelyIs(true) && !isAssumed})
		if orders && producer != nil && !u.leavesQueue() {
			p.order.Add(u.Index, producer.Index)
		}
	}
	switch {
	case enabled.Is(false):
		return enabled.SurelyIs(false)
	case to.Producer != nil:
		add(to.Producer, to.Producer.Dir)
		return !isAssumed
	case to.remoteUnit != "":
		add(nil, to.remoteUnit)
		return false
	case to.Stack == "":
		return to.isNowhere && !isAssumed
	}
	dirs, isComplete := p.UnitsOfStack(to.Stack)
	for _, dir := range dirs {
		add(p.Unit(dir), dir)
		isComplete = isComplete && p.Unit(dir) != nil
	}
	return isComplete && !isAssumed
}

// leavesQueue reports whether a unit is dropped with its edges, so that nothing waits through it.
func (u *Unit) leavesQueue() bool { return u.Excluded != nil && !u.Skipped }

// UnitsOfStack lists the directories of a stack's units, those of nested stacks too.
func (p *Project) UnitsOfStack(dir string) (dirs []string, isComplete bool) {
	stacks := p.Loader.Stacks()
	isComplete = stacks.KnowsAllMembers(dir)
	for _, member := range stacks.Members[dir] {
		if !member.IsStack {
			dirs = append(dirs, member.Dir)
			continue
		}
		inner, isWhole := p.UnitsOfStack(member.Dir)
		dirs, isComplete = append(dirs, inner...), isComplete && isWhole
	}
	return dirs, isComplete
}
