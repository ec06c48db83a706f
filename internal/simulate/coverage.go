package simulate

import (
	"slices"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/modsource"
)

// Coverage counts a unit's reads of outputs by name, each place once.
type Coverage struct {
	Reads, Checked int
	// Obstacles counts the reads that are not checked, by what stands in the way.
	Obstacles map[Obstacle]int
}

// Obstacle is why a module, or the outputs of a producer, are not known.
type Obstacle struct {
	Reason diag.Reason
	// Subject names the variables or the command concerned, or is "".
	Subject string
}

// CoverageOf says which of a deployed unit's reads were compared with what their producers declare.
func (r *Result) CoverageOf(u *Unit) (c Coverage) {
	var places []diag.Span
	obstacles := map[diag.Span]Obstacle{}
	for read := range u.Reads {
		name, isNamed := r.outputName(read)
		if !isNamed {
			continue
		}
		places = append(places, read.Span)
		if actual := r.Real(read.From, name); actual.Presence == Undecided && actual.Output == nil {
			obstacles[read.Span] = obstacleTo(read.From)
		}
	}
	for _, at := range u.UnfollowedReads {
		places, obstacles[at] = append(places, at), u.obstacle()
	}
	slices.SortFunc(places, diag.CompareSpans)
	c.Reads = len(slices.Compact(places))
	if c.Checked = c.Reads - len(obstacles); len(obstacles) > 0 {
		c.Obstacles = map[Obstacle]int{}
	}
	for _, obstacle := range obstacles {
		c.Obstacles[obstacle]++
	}
	return c
}

// outputName returns the path up to the name of the output, if this read, and no earlier one, selects that.
func (r *Result) outputName(read Read) (path []string, isNamed bool) {
	length := 1
	for stack := read.From.Stack; stack != "" && length < len(read.Path); length++ {
		member, _ := r.member(stack, read.Path[length-1])
		if stack = ""; member != nil && member.IsStack {
			stack = member.Dir
		}
	}
	if len(read.Path) < length || read.Inherited >= length {
		return nil, false
	}
	return read.Path[:length], true
}

func obstacleTo(d *Dependency) Obstacle {
	producer := d.Producer
	switch {
	case producer == nil && d.Target.Path == "":
		return obstacleIn(d.Target.Provenance, diag.UnknownPath)
	case producer == nil && (d.Stack != "" || d.IsRemoteUnit()):
		return Obstacle{Reason: diag.RemoteStack}
	case producer == nil:
		return Obstacle{Reason: diag.UnknownPath}
	case !producer.IsDeployed():
		return Obstacle{Reason: diag.Template}
	}
	return producer.ModuleObstacle()
}

// IsModuleChecked reports whether all of the code of the unit's root module was read.
func (u *Unit) IsModuleChecked() bool { return u.Module != nil && u.Module.Incomplete == nil }

// CallsUnfetchedModule reports whether the unit's module calls a remote one that is not in the cache.
func (u *Unit) CallsUnfetchedModule() bool {
	return u.Module != nil && slices.ContainsFunc(u.Module.Called, func(called modsource.Place) bool { return called.Dir == "" })
}

// ModuleObstacle says why the unit's module is not known in full.
func (u *Unit) ModuleObstacle() Obstacle {
	switch {
	case u.Module == nil || u.Module.Incomplete == nil || u.Partial && !u.Module.HasSource:
		return u.obstacle()
	case u.Module.Incomplete.Reason == diag.RemoteModule && u.Module.Incomplete.Address.IsKnown():
		// All that is unknown is a credential in the URL, which a fetch does not need.
		return Obstacle{Reason: diag.RemoteModule}
	}
	return obstacleIn(u.SourceProvenance, u.Module.Incomplete.Reason)
}

// obstacle says why a unit's config was not read whole.
func (u *Unit) obstacle() Obstacle {
	if slices.ContainsFunc(u.Undecided, func(open diag.Undecided) bool { return open.Reason == diag.MissingFile }) {
		return Obstacle{Reason: diag.MissingFile}
	}
	return Obstacle{Reason: diag.UnreadableModule}
}

// obstacleIn names the variables, or else the commands, that an unknown value waits for.
func obstacleIn(provenance eval.Provenance, otherwise diag.Reason) Obstacle {
	for _, reason := range []diag.Reason{diag.UnsetEnv, diag.Command} {
		var subjects []string
		for _, taint := range provenance.Taints() {
			if taint.Origin.Reason == reason {
				subjects = append(subjects, taint.Origin.Subject)
			}
		}
		if slices.Sort(subjects); len(subjects) > 0 {
			return Obstacle{reason, diag.List(slices.Compact(subjects), 4)}
		}
	}
	return Obstacle{Reason: otherwise}
}
