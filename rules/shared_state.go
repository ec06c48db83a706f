package rules

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"tglint/internal/backend"
	"tglint/internal/diag"
	"tglint/internal/graph"
	"tglint/internal/partial"
	"tglint/internal/simulate"
)

var sharedState = &Rule{
	name:     "shared-state",
	severity: diag.Error,
	check:    checkSharedState,
	offers:   stateAddresses,
	looksAt:  simulate.OwnModule | simulate.Everything,
	page: page{
		finds: "Two deployed units have one state address.",
		why: "Each apply finds the other unit's resources in its state and destroys them, and it replaces the other unit's " +
			"outputs. The rule compares the `local`, `s3`, `gcs`, `azurerm`, `http`, `consul`, `pg`, `kubernetes`, `oss`, `cos`, " +
			"`oci` and `remote` backends and the `cloud` block. It includes the workspace that a hook or `TF_WORKSPACE` selects.\n\n" +
			"Two addresses may hold the same unknown variable or account number. The units are then left alone if they name " +
			"different roles, profiles or accounts. Otherwise the finding is an error if dependencies connect the units, and a " +
			"warning if not.",
		bad: `
# app/main.tf
resource "terraform_data" "app" {}

# app/terragrunt.hcl
remote_state {
  backend  = "s3"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config   = { bucket = "state", key = "vpc.tfstate" }
}

# vpc/terragrunt.hcl
remote_state {
  backend  = "s3"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config   = { bucket = "state", key = "vpc.tfstate" }
}
`,
		good: `
# app/main.tf
resource "terraform_data" "app" {}

# app/terragrunt.hcl
remote_state {
  backend  = "s3"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config   = { bucket = "state", key = "app.tfstate" }
}

# vpc/terragrunt.hcl
remote_state {
  backend  = "s3"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config   = { bucket = "state", key = "vpc.tfstate" }
}
`,
	},
}

func checkSharedState(p *pass, u *unit) {
	for _, address := range stateAddresses(p, u) {
		if alike := p.unitsOffering(address); len(alike) > 1 {
			type question string
			groups := simulate.Once(p.View, question(address), func() map[*unit]stateGroup { return groupByState(p, alike) })
			if group, isShared := groups[u]; isShared {
				p.report(sharedStateFinding(p, u, group))
			}
		}
	}
}

// stateAddresses returns the address that a unit writes to, if another unit can have the same.
func stateAddresses(p *pass, u *unit) []string {
	if !writesState(u) || !u.State.CanBeShared() {
		return nil
	}
	// A key from a command looks the same in all units, and to compare them all would make each warm run a full one.
	// One that contains the unit's name has few to compare with, and is not worth a second evaluation yet.
	address := u.State.Location
	mayLookLikeAll := !partial.IsKnown(address.Key) && !strings.Contains(address.Key, filepath.Base(u.Dir))
	if mayLookLikeAll && simulate.InAccount(p.StateIdentity(u)) == (simulate.StateInAccount{}) {
		return nil
	}
	return []string{address.String()}
}

// stateGroup holds units with one state, each of which destroys what the others made.
type stateGroup struct {
	units []*unit
	// assumption names the possibility that would give each a state of its own, or is "".
	assumption string
}

// groupByState takes units whose addresses read the same, and returns the group of each that shares its state.
func groupByState(p *pass, units []*unit) map[*unit]stateGroup {
	var groups []stateGroup
	for _, alike := range groupsBy(units, func(u *unit) backend.Address { return u.State.Location }) {
		if !slices.ContainsFunc(alike, stateDependsOnRun) {
			groups = append(groups, stateGroup{alike, assumptionAboutExclusion(alike)})
			continue
		}
		for _, group := range groupsBy(alike, func(u *unit) simulate.StateInAccount { return simulate.InAccount(p.StateIdentity(u)) }) {
			groups = append(groups, groupsRunTogether(group, connectedComponents(p))...)
		}
	}
	byUnit := map[*unit]stateGroup{}
	for _, group := range groups {
		for _, u := range group.units {
			byUnit[u] = group
		}
	}
	return byUnit
}

// groupsRunTogether takes units whose states are one if they are run alike. Those that edges join surely are.
func groupsRunTogether(units []*unit, components []int) (groups []stateGroup) {
	for _, joined := range groupsBy(units, func(u *unit) int { return components[u.Index] + 1 }) {
		groups = append(groups, stateGroup{joined, assumptionAboutExclusion(joined)})
	}
	if groups == nil {
		return []stateGroup{{units, "these units are always run with different credentials or variables"}}
	}
	return groups
}

// connectedComponents gives one number to the units that edges join, in either direction.
func connectedComponents(p *pass) []int {
	type question struct{}
	return simulate.Once(p.View, question{}, func() []int {
		units := p.AllUnits()
		joined := graph.New(len(units))
		for _, u := range units {
			for _, e := range u.Edges {
				if e.Orders && e.Certain && e.To != nil {
					joined.Add(u.Index, e.To.Index)
					joined.Add(e.To.Index, u.Index)
				}
			}
		}
		return joined.Components()
	})
}

func writesState(u *unit) bool {
	isApplied := u.IsDeployed() && !u.Partial && u.Excluded == nil && u.ExcludedByDefault == nil
	return isApplied && u.State != nil && !u.Module.HasNoCode
}

// stateDependsOnRun reports whether other credentials or variables give the unit another state.
func stateDependsOnRun(u *unit) bool {
	return !u.State.Location.IsKnown() || u.State.Config.Varies()
}

func assumptionAboutExclusion(units []*unit) string {
	if slices.ContainsFunc(units, func(u *unit) bool { return u.MayBeExcluded }) {
		return "a condition keeps all but one of them out of each run"
	}
	return ""
}

// groupsBy returns the groups of several units with one key. The zero key joins none.
func groupsBy[K comparable](units []*unit, keyOf func(*unit) K) [][]*unit {
	var none K
	position, groups := make(map[K]int, len(units)), make([][]*unit, 0, len(units))
	for _, u := range units {
		key := keyOf(u)
		if i, isSeen := position[key]; isSeen {
			groups[i] = append(groups[i], u)
		} else if key != none {
			position[key], groups = len(groups), append(groups, []*unit{u})
		}
	}
	return slices.DeleteFunc(groups, func(group []*unit) bool { return len(group) < 2 })
}

func sharedStateFinding(p *pass, u *unit, group stateGroup) diag.Finding {
	first := group.units[0]
	f := diag.Finding{
		Message: fmt.Sprintf("%s has the same state as %s, so applying one destroys what another made", first.Name, diag.List(unitNames(group.units[1:]), 2)),
		At:      label{Span: first.State.Span, Message: "gives each the same address"},
		Related: []label{{Span: u.State.Span, Message: "the same address"}},
		Help:    "put path_relative_to_include() into the address, after moving each unit's resources to its new state",
		Key:     p.Relative(first.Dir),
	}
	if u == first {
		f.Related[0].Span = group.units[1].State.Span
	}
	if f.Related[0].Span.Filename != f.At.Span.Filename {
		f.Help = "give each of these files an address of its own, after moving each unit's resources to its new state"
	}
	unless(&f, group.assumption)
	return f
}
