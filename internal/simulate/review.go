package simulate

import (
	"bytes"
	"path/filepath"
	"slices"
	"sync"

	"tglint/internal/backend"
	"tglint/internal/tgconfig"
)

// Review is a change: the tree as it is applied, and as it is to be.
type Review struct {
	Base, Head *Result
	// Changed lists the paths that differ, in order. A folder that only one side has stands for all that it holds.
	Changed []string
	// Removed lists the base's deployed units that are no longer deployed where they were. Some may have moved.
	Removed []*Unit

	movedFrom map[*Unit]*Unit
	// The rest is worked out on demand, so a review serves one goroutine.
	reach                      map[*Unit]bool
	owners                     map[*Unit]stateOwner
	unapplied                  map[*Unit][]UnappliedRead
	stale                      map[*Unit][]StaleRead
	before, after              *Run
	baseStates, headStates     func() map[backend.Address][]*Unit
	identities                 map[*Unit]tgconfig.StateIdentity
	baseIdentity, headIdentity func() func(dir string) tgconfig.StateIdentity
}

// NewReview pairs the units of two simulations.
func NewReview(base, head *Result, changed []string) *Review {
	r := &Review{Base: base, Head: head, Changed: changed, movedFrom: map[*Unit]*Unit{}}
	r.owners, r.unapplied, r.stale = map[*Unit]stateOwner{}, map[*Unit][]UnappliedRead{}, map[*Unit][]StaleRead{}
	r.before, r.after = base.Settle(), head.Settle()
	r.baseStates, r.headStates = sync.OnceValue(base.unitsByState), sync.OnceValue(head.unitsByState)
	r.identities = map[*Unit]tgconfig.StateIdentity{}
	r.baseIdentity, r.headIdentity = sync.OnceValue(base.Loader.StateIdentities), sync.OnceValue(head.Loader.StateIdentities)
	r.findReach()
	r.Removed = base.deployedOnlyHere(head)
	gone, added := slices.Clone(r.Removed), head.deployedOnlyHere(base)
	for _, isSame := range []func(old, u *Unit) bool{r.hasSameState, r.isCopyUnderSameName, r.hasSameConfig, hasSameNameAndCode, r.takesOverConsumer} {
		for _, u := range added {
			if i := slices.IndexFunc(gone, func(old *Unit) bool { return r.movedFrom[u] == nil && isSame(old, u) }); i >= 0 {
				r.movedFrom[u] = gone[i]
				gone = slices.Delete(gone, i, i+1)
			}
		}
	}
	return r
}

// Before returns a unit of the head as the base has it, in the same place or moved, or nil if it is new.
func (r *Review) Before(u *Unit) *Unit {
	if old := r.movedFrom[u]; old != nil {
		return old
	}
	return r.Base.UnitOrStack(u.Dir)
}

func (r *Result) deployedOnlyHere(other *Result) (units []*Unit) {
	for _, u := range r.Units {
		if there := other.Unit(u.Dir); u.IsDeployed() && (there == nil || !there.IsDeployed()) {
			units = append(units, u)
		}
	}
	return units
}

func (r *Review) hasSameState(old, u *Unit) bool {
	return old.State != nil && old.State.CanBeShared() && stateAddress(old) == stateAddress(u) && r.keepsState(old, u)
}

func (r *Review) isCopyUnderSameName(old, u *Unit) bool {
	return filepath.Base(old.Dir) == filepath.Base(u.Dir) && r.hasSameConfig(old, u)
}

func (r *Review) hasSameConfig(old, u *Unit) bool {
	then, _ := r.Base.Files.Read(old.Config)
	now, _ := r.Head.Files.Read(u.Config)
	return bytes.Equal(then, now) && hasSameInterface(old, u)
}

func hasSameNameAndCode(old, u *Unit) bool {
	return filepath.Base(old.Dir) == filepath.Base(u.Dir) && hasSameInterface(old, u)
}

func hasSameInterface(old, u *Unit) bool {
	return old.Module != nil && u.Module != nil && slices.Equal(old.Module.OutputNames(), u.Module.OutputNames())
}

// takesOverConsumer reports whether a dependency block that led to the old unit now leads to one with the same outputs.
func (r *Review) takesOverConsumer(old, u *Unit) bool {
	return hasSameInterface(old, u) && slices.ContainsFunc(r.Base.consumersOf(old, old), func(consumer *Unit) bool {
		now := r.Head.Unit(consumer.Dir)
		return now != nil && slices.ContainsFunc(now.Dependencies, func(d Dependency) bool { return d.Producer == u })
	})
}
