package simulate

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"tglint/internal/backend"
	"tglint/internal/partial"
	"tglint/internal/source"
	"tglint/internal/tgconfig"
)

// MovedState is a state with resources that the change leaves behind.
type MovedState struct {
	// Old is the base's unit. New is the head's, or nil if there is none.
	Old, New *Unit
	// From and To are the addresses, fit to be shown.
	From, To string
	// Relation is how the addresses compare, if there is a new unit.
	Relation backend.Relation
	// Readers are the head's units that go on reading the old state.
	Readers []*Unit
	// Assumption names the possibility that nothing is lost, or is "".
	Assumption string
}

func stateAddress(u *Unit) backend.Address {
	if u.State == nil {
		return backend.UnknownAddress
	}
	return u.State.Location
}

// compareStates compares the state of a unit of the base with that of a unit of the head.
func (r *Review) compareStates(old, u *Unit) backend.Relation {
	from, to := stateAddress(old), stateAddress(u)
	switch {
	case from.IsZero() && to.IsZero() && old.Dir == u.Dir:
		return backend.Same
	case from.IsZero() && to.IsZero():
		return backend.Different // Each is in its own working copy.
	case from.IsZero() && !old.HasWholeModule(), to.IsZero() && !u.HasWholeModule():
		return backend.UnknownKey // The module may declare the backend.
	case from.IsZero() || to.IsZero():
		return backend.Different
	}
	if from == to && !from.IsKnown() {
		return r.compareUnknownParts(old, u)
	}
	return backend.Compare(from, to)
}

// compareUnknownParts takes addresses that look alike. They are equal if their unknown parts are the same variables and lookups.
func (r *Review) compareUnknownParts(old, u *Unit) backend.Relation {
	from, to := r.identity(r.Base, old).Location, r.identity(r.Head, u).Location
	switch {
	case from == to && !from.IsZero() && from.IsKnown():
		return backend.Same
	case from == to && old.Dir == u.Dir:
		return backend.Same // A command is taken to print the same in the same folder.
	case from.Key == to.Key && !from.IsZero() && partial.IsKnown(from.Key):
		return backend.UnknownContainer
	}
	return backend.UnknownKey
}

// identity evaluates a unit of one side again, with stand-ins for what is not known.
func (r *Review) identity(side *Result, u *Unit) tgconfig.StateIdentity {
	if _, isDone := r.identities[u]; !isDone {
		evaluate := r.headIdentity
		if side == r.Base {
			evaluate = r.baseIdentity
		}
		r.identities[u] = evaluate()(u.Dir)
	}
	return r.identities[u]
}

// keepsState reports whether nothing shows that a unit has another state than its predecessor.
func (r *Review) keepsState(old, u *Unit) bool {
	if r.Head.counterpart(old) == u {
		return true
	}
	relation := r.compareStates(old, u)
	return relation == backend.Same || relation == backend.UnknownContainer
}

// baseOwnerOfState finds a unit of the base that has the state of a unit of the head, or returns nil.
func (r *Review) baseOwnerOfState(u *Unit) *Unit {
	for _, owner := range r.baseStates()[stateAddress(u)] {
		if r.keepsState(owner, u) {
			return owner
		}
	}
	return nil
}

func (r *Result) unitsByState() map[backend.Address][]*Unit {
	units := map[backend.Address][]*Unit{}
	for _, u := range r.Units {
		if address := stateAddress(u); !address.IsZero() && address.Key != partial.Unknown && u.IsDeployed() {
			units[address] = append(units[address], u)
		}
	}
	return units
}

// mayBeApplied reports whether a unit may have a state. A config that is only partly read counts, unless it is at fault.
func (u *Unit) mayBeApplied() bool {
	isUnread := u.IsDeployed() && u.Partial && u.Excluded == nil && len(u.Faults) == 0
	return (u.IsWhole() || isUnread) && u.ExcludedByDefault == nil
}

// losesState takes the unit that follows an old one, or nil.
func (r *Review) losesState(old, u *Unit) bool {
	switch {
	case u == nil && r.Head.mayHide(old.Dir):
		return false
	case u != nil && (!u.IsDeployed() || u.Partial && u.Dir == old.Dir || r.compareStates(old, u) == backend.Same):
		return false
	}
	return !slices.ContainsFunc(r.headStates()[stateAddress(old)], func(heir *Unit) bool { return r.takesOverState(heir, old, u == nil) })
}

// takesOverState reports whether a unit of the head, whose address looks like an old unit's, goes on to manage that state.
func (r *Review) takesOverState(heir, old *Unit, isDeleted bool) bool {
	before := r.Before(heir)
	if r.compareStates(old, heir) != backend.Same {
		return false
	}
	if address := stateAddress(old); before != nil && (!address.IsKnown() || address.Incomplete) {
		// The units of two accounts often have addresses that look alike.
		state := InAccount(r.identity(r.Base, old))
		if state == (StateInAccount{}) || state != InAccount(r.identity(r.Head, heir)) {
			return false
		}
	}
	// A unit that had a state of its own would destroy what it finds.
	return isDeleted || before == nil || stateAddress(before) == stateAddress(old)
}

func (r *Review) describeMove(old, u *Unit) (move MovedState, matters bool) {
	move = MovedState{Old: old, New: u, Readers: r.readersOfState(old)}
	if old.HasWholeModule() && old.modules[SecondApply].HasNoResources && len(move.Readers) == 0 {
		return move, false
	}
	move.From = r.Base.ShowState(old)
	if u != nil {
		move.To, move.Relation = r.Head.ShowState(u), r.compareStates(old, u)
	}
	move.Assumption = cmp.Or(assumptionAboutAddresses(move.Relation), assumptionAboutResources(old))
	return move, true
}

func assumptionAboutAddresses(relation backend.Relation) string {
	switch relation {
	case backend.OtherService:
		return "both addresses lead to the same server"
	case backend.UnknownKey, backend.UnknownContainer:
		return "the parts that are not known make both addresses the same"
	default:
		return ""
	}
}

func assumptionAboutResources(old *Unit) string {
	switch {
	case old.MayBeExcluded:
		return "a condition has kept the unit out of every apply"
	case !old.HasWholeModule():
		return "its module, which could not be read, creates nothing"
	}
	return ""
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

// ShowState writes the address of a unit's state, with what comes from the environment masked.
func (r *Result) ShowState(u *Unit) string {
	switch address := stateAddress(u); {
	case address.IsZero() && u.HasWholeModule():
		return "a local file in its working directory"
	case address.IsZero() || !partial.IsKnown(address.Backend):
		return "an address that is not known"
	}
	settings := u.State.Config
	_, isGeneratedFromSecret := r.Loader.Evaluate(u.Dir, nil).Generated()
	if isGeneratedFromSecret {
		// Generated code does not tell which of its settings holds the secret.
		settings.Settings = maps.Clone(settings.Settings)
		for name, setting := range settings.Settings {
			setting.Secret = true
			settings.Settings[name] = setting
		}
	}
	shown := settings.Masked(func(text string) string {
		return r.Loader.MaskedText(u.Unit.Unit, source.Shorten(r.Files.Root().Dir, text))
	})
	if shown.Backend == "local" && filepath.IsAbs(shown.Key) {
		shown.Key = source.Relative(r.Files.Root().Dir, shown.Key)
	}
	return shown.String()
}

// StateInAccount is equal for two units that have one state whenever they are run alike. It is zero if that is not known.
type StateInAccount struct {
	address backend.Address
	account string
}

// InAccount returns the zero value unless all of the address is known.
func InAccount(identity tgconfig.StateIdentity) StateInAccount {
	if identity.Location.IsZero() || identity.Location.Incomplete || !identity.Location.IsKnown() {
		return StateInAccount{}
	}
	return StateInAccount{identity.Location, identity.Account}
}

// MovedState returns the state that one of Units leaves behind, if there is one.
func (r *Review) MovedState(u *Unit) (move MovedState, isMoved bool) {
	old := r.Before(u)
	if old == u {
		u = nil // It is deleted.
	}
	if old == nil || old.IsStack || r.Head.counterpart(old) != nil || !old.mayBeApplied() || stateAddress(old).IsZero() || !r.losesState(old, u) {
		return move, false
	}
	return r.describeMove(old, u)
}
