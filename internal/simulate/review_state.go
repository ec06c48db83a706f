package simulate

import (
	"path/filepath"
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/partial"
	"tglint/internal/recipe"
	"tglint/internal/redact"
	"tglint/internal/source"
)

// MovedState is a state with resources that the change leaves behind.
type MovedState struct {
	// Old is the base's unit. New is the head's, or nil if there is none.
	Old, New *Unit
	// From and To are the addresses, fit to be shown.
	From, To string
	// Readers are the head's units that go on reading the old state.
	Readers []*Unit
	// Doubt names the possibility that nothing is lost, or is "".
	Doubt string
}

type stateComparison uint8

const (
	undecidedState stateComparison = iota
	sameState
	otherState
)

// stateKey is equal for two units with one state. It is "" for a state that has no lasting place, or none that is known.
func stateKey(u *Unit) string {
	switch s := u.State; {
	case s == nil || s.Type == "local" && s.Address == "":
		return ""
	case s.Address != "":
		return s.Address
	case partial.IsKnown(s.Key):
		return s.Type + "\nkey=" + s.Key // The rest comes from the command line.
	}
	return ""
}

func compareStates(old, u *Unit) stateComparison {
	from, to := stateKey(old), stateKey(u)
	switch {
	case from == to && (from != "" || old.Dir == u.Dir):
		return sameState
	case from == "" && to == "" && old.State != nil && u.State != nil && old.State.Type == "local" && u.State.Type == "local":
		return otherState // Each is in its own working copy.
	case from == "" || to == "" || partial.MayEqual(from, to):
		return undecidedState
	case old.State.Type == u.State.Type && old.State.Key == u.State.Key && partial.IsKnown(u.State.Key) && partial.MayEqual(old.State.Container, u.State.Container):
		// What is left is a workspace, an endpoint or a way to spell the key.
		if workspaceOf(from) == workspaceOf(to) {
			return sameState
		}
	}
	return otherState
}

// workspaceOf returns the hooks and arguments by which an address picks a workspace, and the prefix that then counts.
func workspaceOf(address string) string {
	lines := slices.DeleteFunc(strings.Split(address, "\n")[1:], func(line string) bool {
		return !strings.Contains(strings.ToLower(line), "workspace") || filepath.IsAbs(line)
	})
	if !slices.ContainsFunc(lines, func(line string) bool { return !strings.HasPrefix(line, "workspace_") }) {
		return ""
	}
	return strings.Join(lines, "\n")
}

func (r *Result) unitsByState() map[string][]*Unit {
	units := map[string][]*Unit{}
	for _, u := range r.Units {
		if key := stateKey(u); key != "" && u.IsDeployed() {
			units[key] = append(units[key], u)
		}
	}
	return units
}

// MovedStates lists the states that lose their unit, in the order of the base's units.
func (r *Review) MovedStates() (moved []MovedState) {
	if len(r.Changed) == 0 {
		return nil
	}
	successors := map[*Unit]*Unit{}
	for u, old := range r.movedFrom {
		successors[old] = u
	}
	for _, old := range r.Base.Units {
		if r.Head.counterpart(old) != nil || !old.IsWhole() || old.ExcludedByDefault != nil || stateKey(old) == "" {
			continue
		}
		u := successors[old]
		if u == nil {
			u = r.Head.Unit(old.Dir)
		}
		if r.losesState(old, u) && old.hasWholeModule() {
			if move, matters := r.describeMove(old, u); matters {
				moved = append(moved, move)
			}
		}
	}
	return moved
}

// losesState takes the unit that follows an old one, or nil.
func (r *Review) losesState(old, u *Unit) bool {
	if u == nil && r.Head.mayHide(old.Dir) || u != nil && (u.Partial || !u.IsDeployed() || compareStates(old, u) != otherState) {
		return false
	}
	// A unit that the base lacks may take the state over. One that had a state of its own would destroy what it finds.
	return !slices.ContainsFunc(r.headStates()[stateKey(old)], func(heir *Unit) bool {
		before := r.Before(heir)
		return u == nil || before == nil || stateKey(before) == stateKey(old)
	})
}

func (r *Review) describeMove(old, u *Unit) (move MovedState, matters bool) {
	move = MovedState{Old: old, New: u, Readers: r.readersOfState(old)}
	if !r.before.mayHaveResources(old) && len(move.Readers) == 0 {
		return move, false
	}
	if old.MayBeExcluded {
		move.Doubt = "a condition has kept the unit out of every apply"
	}
	move.From, move.To = r.Base.showState(old), r.Head.showState(u)
	return move, true
}

// mayHaveResources first asks of the source alone, since many units share one.
func (s *settled) mayHaveResources(u *Unit) bool {
	dir := u.Module.SourceDir()
	if _, isKnown := s.alwaysCreates[dir]; !isKnown && dir != "" {
		s.alwaysCreates[dir] = recipe.Read(s.Files, []string{dir}, nil).AlwaysHasResources()
	}
	return s.alwaysCreates[dir] || s.instance(u).MayHaveResources()
}

func (r *Review) readersOfState(old *Unit) (readers []*Unit) {
	for _, u := range r.Head.Units {
		if !u.IsDeployed() || u.Module == nil {
			continue
		}
		for _, state := range u.Module.RemoteStates {
			if p, _ := r.Base.stateOwner(u, state.Backend); p.by == old && !slices.Contains(readers, u) {
				readers = append(readers, u)
			}
		}
	}
	return readers
}

// showState writes the address of a unit, which may be nil, with each setting from the environment masked.
func (r *Result) showState(u *Unit) string {
	if u == nil {
		return ""
	}
	isSecret := r.Loader.Evaluate(u.Dir, nil).IsSecretStateSetting
	shown := func(name, value string) string {
		if isSecret(name) || name == "conn_str" {
			return diag.Masked
		}
		return partial.Show(redact.URLs(value))
	}
	s, workspace := u.State, ""
	if workspaceOf(stateKey(u)) != "" {
		workspace = " (in the workspace that its config picks)"
	}
	switch s.Type {
	case "local":
		return shown("path", source.Relative(r.Files.Root().Dir, s.Key)) + workspace
	case "s3":
		return "s3://" + shown("bucket", s.Container) + "/" + shown("key", s.Key) + workspace
	case "gcs":
		return "gs://" + shown("bucket", s.Container) + "/" + shown("prefix", s.Key) + workspace
	}
	parts := []string{s.Type}
	for _, line := range strings.Split(stateKey(u), "\n")[1:] {
		if name, value, isSetting := strings.Cut(line, "="); isSetting && !strings.Contains(name, " ") {
			parts = append(parts, name+"="+shown(name, value))
		}
	}
	return strings.Join(parts, " ") + workspace
}
