package simulate

import (
	"slices"
	"sync"

	"tglint/internal/backend"
	"tglint/internal/graph"
	"tglint/internal/tgconfig"
)

// SharedState is a group of units with one state address, each of which destroys what the others made.
type SharedState struct {
	Units []*Unit
	// Assumption names the possibility that would give each a state of its own, or is "".
	Assumption string
}

// SharedStates lists the groups, in the order of their first units.
func (r *Result) SharedStates() (shared []SharedState) {
	var appliers []*Unit
	for _, u := range r.Units {
		if u.writesState() && u.State.CanBeShared() {
			appliers = append(appliers, u)
		}
	}
	identities, families := sync.OnceValue(r.Loader.StateIdentities), sync.OnceValue(r.families)
	for _, alike := range groupsBy(appliers, func(u *Unit) backend.Address { return u.State.Location }) {
		if !slices.ContainsFunc(alike, (*Unit).stateDependsOnRun) {
			shared = append(shared, SharedState{alike, assumptionAboutExclusion(alike)})
			continue
		}
		for _, group := range groupsBy(alike, func(u *Unit) stateInAccount { return u.identity(identities()) }) {
			group[0].dependsOnEveryUnit() // Any edge may join two families.
			shared = append(shared, judgeUnknownAddress(group, families())...)
		}
	}
	return shared
}

func (u *Unit) writesState() bool {
	isApplied := u.IsDeployed() && !u.Partial && u.Excluded == nil && u.ExcludedByDefault == nil
	return isApplied && u.State != nil && !u.Module.HasNoCode
}

// stateDependsOnRun reports whether other credentials or variables give the unit another state.
func (u *Unit) stateDependsOnRun() bool {
	return !u.State.Location.IsKnown() || u.State.Config.Varies()
}

// stateInAccount is equal for two units that have one state whenever they are run alike. It is zero if that is not known.
type stateInAccount struct {
	address backend.Address
	account string
}

func inAccount(identity tgconfig.StateIdentity) stateInAccount {
	if identity.Location.IsZero() || identity.Location.Incomplete || !identity.Location.IsKnown() {
		return stateInAccount{}
	}
	return stateInAccount{identity.Location, identity.Account}
}

func (u *Unit) identity(of func(dir string) tgconfig.StateIdentity) stateInAccount {
	identity := of(u.Dir)
	u.noteIdentity(identity)
	return inAccount(identity)
}

// judgeUnknownAddress takes units whose states are one if they are run alike. Those that edges join surely are.
func judgeUnknownAddress(group []*Unit, families []int) (shared []SharedState) {
	for _, joined := range groupsBy(group, func(u *Unit) int { return families[u.Index] + 1 }) {
		shared = append(shared, SharedState{joined, assumptionAboutExclusion(joined)})
	}
	if shared == nil {
		return []SharedState{{group, "these units are always run with different credentials or variables"}}
	}
	return shared
}

func assumptionAboutExclusion(units []*Unit) string {
	if slices.ContainsFunc(units, func(u *Unit) bool { return u.MayBeExcluded }) {
		return "a condition keeps all but one of them out of each run"
	}
	return ""
}

// families gives one number to the units that edges join, in either direction.
func (r *Result) families() []int {
	joined := graph.New(len(r.Units))
	for _, u := range r.Units {
		for _, e := range u.Edges {
			if e.Orders && e.Certain && e.To != nil {
				joined.Add(u.Index, e.To.Index)
				joined.Add(e.To.Index, u.Index)
			}
		}
	}
	return joined.Components()
}

// groupsBy returns the groups of several units with one key. The zero key joins none.
func groupsBy[K comparable](units []*Unit, keyOf func(*Unit) K) [][]*Unit {
	var none K
	position, groups := make(map[K]int, len(units)), make([][]*Unit, 0, len(units))
	for _, u := range units {
		key := keyOf(u)
		if i, isSeen := position[key]; isSeen {
			groups[i] = append(groups[i], u)
		} else if key != none {
			position[key], groups = len(groups), append(groups, []*Unit{u})
		}
	}
	return slices.DeleteFunc(groups, func(group []*Unit) bool { return len(group) < 2 })
}

// UnreachableStates yields the blocks that fetch outputs from a producer whose state the lookup may not reach.
func (r *Result) UnreachableStates(yield func(*Unit, *Dependency) bool) {
	for _, u := range r.Units {
		for i := range u.Dependencies {
			d := &u.Dependencies[i]
			fetches := u.IsDeployed() && u.Excluded == nil && d.Source == RealOutputs && d.IsCertain() && d.Producer != nil
			if fetches && d.Producer.IsDeployed() && d.Producer.State != nil && d.Producer.State.UnreachableState != nil && !yield(u, d) {
				return
			}
		}
	}
}
