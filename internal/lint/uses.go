package lint

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/refs"
	"tglint/internal/simulate"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
	"tglint/internal/tgconfig"
)

// Uses is who reads the outputs of one unit, in any environment.
type Uses struct {
	Unit *simulate.Unit
	// Output is the one asked about, or "" for all.
	Output string
	// Missing says that the unit has no such output, or is "".
	Missing string
	// Reads surely go to the unit. Unfollowed ones go to a producer that cannot be worked out.
	Reads, Unfollowed []refs.Usage
	// Unseen is the code that was not read, and that may hold more reads.
	Unseen []Unseen
}

// Unseen is one kind of code that was not read, and the units or stacks that have it.
type Unseen struct {
	Part UnseenPart
	Dirs []string
}

// UnseenPart names such a kind.
type UnseenPart string

// The kinds, as they appear in JSON.
const (
	UnseenConfig UnseenPart = "config"
	UnseenStack  UnseenPart = "stack"
	UnseenModule UnseenPart = "module"
)

// Uses lists the reads of the unit that a path names. An output that the unit lacks is an error, unless something names it all the same.
func (s *Session) Uses(r *Result, path, output string) (*Uses, error) {
	dir := r.Simulation.Loader.UnitDir(source.Join(s.options.WorkDir, path))
	simulation := r.SimulationOf(dir)
	u := simulation.Unit(dir)
	if u == nil {
		u = unitOfConfig(simulation, dir)
	}
	if u == nil {
		return nil, s.notAUnit(simulation, path, dir)
	}
	uses := &Uses{Unit: u, Output: output, Unseen: r.unseen(u)}
	for _, usage := range r.Usages(func(string) bool { return true }) {
		switch {
		case output != "" && !usage.MayRead(output):
		case usage.ProducerDir == u.Dir:
			uses.Reads = append(uses.Reads, usage)
		case usage.ProducerDir == "" && usage.Consumer.IsDeployed() && usage.Consumer.Dir != u.Dir && !r.lacksOutput(u.Dir, usage.Output):
			uses.Unfollowed = append(uses.Unfollowed, usage)
		}
	}
	if r.lacksOutput(u.Dir, output) {
		uses.Missing = describeMissingOutput(u, output)
		if !slices.ContainsFunc(uses.Reads, func(read refs.Usage) bool { return read.Output == output }) {
			return nil, errors.New(uses.Missing)
		}
	}
	return uses, nil
}

func unitOfConfig(simulation *simulate.Result, path string) *simulate.Unit {
	if u := simulation.UnitAt(path); u != nil {
		return simulation.Unit(u.Dir)
	}
	return nil
}

func (s *Session) notAUnit(simulation *simulate.Result, path, dir string) error {
	var all, below, sameName []string
	for _, u := range simulation.Units {
		if all = append(all, u.Name); source.Within(u.Dir, dir) {
			below = append(below, u.Name)
		} else if filepath.Base(u.Dir) == filepath.Base(dir) {
			sameName = append(sameName, u.Name)
		}
	}
	const most = 3
	hint := cmp.Or(diag.Suggest(s.Name(dir), all), "; `tglint graph` lists the units")
	if len(below) > 0 {
		hint = "; name one below it: " + diag.List(below, most)
	} else if len(sameName) > 0 {
		hint = "; units of that name: " + diag.List(sameName, most)
	}
	return fmt.Errorf("%s is not a unit: it holds no %s%s", path, terragrunt.UnitFile, hint)
}

// lacksOutput reports whether a unit's module surely declares no such output, in any environment.
func (r *Result) lacksOutput(dir, output string) bool {
	return output != "" && !slices.ContainsFunc(r.viewsOf(dir), func(v *view) bool {
		u := v.simulation.Unit(dir)
		if u == nil || u.Module == nil || u.Module.Incomplete != nil {
			return true
		}
		_, isDeclared := u.Module.Output(output)
		return isDeclared
	})
}

func describeMissingOutput(u *simulate.Unit, output string) string {
	const most = 8
	names, hint := u.Module.OutputNames(), "; it declares none"
	if len(names) > 0 {
		hint = cmp.Or(diag.Suggest(output, names), "; it has "+diag.List(names, most))
	}
	return fmt.Sprintf("%s has no output %q%s", u.Name, output, hint)
}

// Unread lists the outputs that the unit is known to declare, and that no read names.
func (u *Uses) Unread() (names []string) {
	if u.Unit.Module == nil {
		return nil
	}
	for _, name := range u.Unit.Module.OutputNames() {
		isNamed := slices.ContainsFunc(u.Reads, func(read refs.Usage) bool { return read.Output == name })
		if !isNamed && (u.Output == "" || u.Output == name) {
			names = append(names, name)
		}
	}
	return names
}

// KnowsOutputs reports whether the unit's module was read in full.
func (u *Uses) KnowsOutputs() bool { return u.Unit.Module != nil && u.Unit.Module.Incomplete == nil }

// Usages lists the reads that some consumers make, in each environment that covers them.
func (r *Result) Usages(isWanted func(consumerDir string) bool) (usages []refs.Usage) {
	for _, v := range r.views {
		consumers := slices.DeleteFunc(slices.Clone(v.simulation.Units), func(u *simulate.Unit) bool { return !v.covers(u.Dir) || !isWanted(u.Dir) })
		usages = append(usages, refs.Usages(v.simulation, consumers)...)
	}
	return usages
}

// TreeEdges lists the edges of all units, selected or not, in each environment that covers them.
func (r *Result) TreeEdges() (edges []simulate.Edge) {
	for _, v := range r.views {
		edges = append(edges, slices.DeleteFunc(v.simulation.Edges(), func(e simulate.Edge) bool { return !v.covers(e.From.Dir) })...)
	}
	return edges
}

func (r *Result) unseen(producer *simulate.Unit) (unseen []Unseen) {
	dirs := map[UnseenPart][]string{}
	for _, v := range r.views {
		dirs[UnseenConfig] = append(dirs[UnseenConfig], v.Unreadable...)
		for _, stack := range v.Stacks {
			members := v.Loader.Stacks().Members[stack.Dir]
			isMissing := slices.ContainsFunc(members, func(m tgconfig.Member) bool { return !m.Expanded })
			if v.covers(stack.Dir) && (stack.Partial || isMissing || v.Loader.Stacks().Open[stack.Dir]) {
				dirs[UnseenStack] = append(dirs[UnseenStack], stack.Dir)
			}
		}
		for _, u := range v.simulation.Units {
			switch {
			case !v.covers(u.Dir) || !u.IsDeployed() || u.Dir == producer.Dir:
			case u.Partial:
				dirs[UnseenConfig] = append(dirs[UnseenConfig], u.Dir)
			case u.Module != nil && u.Module.Incomplete != nil && !u.Module.Empty:
				dirs[UnseenModule] = append(dirs[UnseenModule], u.Dir)
			}
		}
	}
	for _, part := range []UnseenPart{UnseenConfig, UnseenStack, UnseenModule} {
		if len(dirs[part]) > 0 {
			unseen = append(unseen, Unseen{part, slices.Compact(slices.Sorted(slices.Values(dirs[part])))})
		}
	}
	return unseen
}
