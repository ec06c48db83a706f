package diff

import (
	"cmp"
	"slices"
	"strings"

	"tglint/internal/eval"
)

// Section holds the groups of one action, or of one kind of value.
type Section struct {
	Kind   Kind
	Action Action
	Groups []*Group
	// Folded holds the groups for which there is no room. They have no variants.
	Folded []*Group
}

// Group is one change, in all the units that it hits.
type Group struct {
	// Names are the addresses of its resources, or the one name of its value.
	Names []string
	Units []*Unit
	// Count is the number of its changes, in all units.
	Count    int
	Variants []*Variant
	// FoldedVariants counts those for which there is no room.
	FoldedVariants int

	hasName    map[string]bool
	byIdentity map[eval.Identity]*Variant
}

// Variant is the part of a group that has the same old and new values.
type Variant struct {
	// Change is that of the first unit, traced. Its causes are those of several units.
	Change
	Units []*Unit
}

// Room bounds a summary. Zero sets no bound.
type Room struct{ Groups, DestroyGroups, Variants int }

// sectionOrder puts what destroys first, and causes ahead of their effects.
var sectionOrder = []Section{
	{Kind: Resource, Action: Destroy}, {Kind: State}, {Kind: Resource, Action: Forget}, {Kind: Resource, Action: Move},
	{Kind: Resource, Action: Import}, {Kind: Resource, Action: Create}, {Kind: Source}, {Kind: Input}, {Kind: Dependency},
	{Kind: Generated}, {Kind: Hook}, {Kind: Setting}, {Kind: Resource, Action: Update}, {Kind: Output},
}

// Summarize groups the changes of the units that both sides have. It traces only those that it shows.
func Summarize(units []*Unit, room Room) (sections []Section) {
	for _, section := range sectionOrder {
		if section.Groups = groupsOf(units, section); len(section.Groups) > 0 {
			section.fold(room)
			sections = append(sections, section)
		}
	}
	traceVariants(sections)
	return sections
}

func groupsOf(units []*Unit, section Section) (groups []*Group) {
	byKey := map[[2]string]*Group{}
	for _, u := range units {
		for _, c := range u.Changes {
			if c.Kind != section.Kind || c.Action != section.Action || u.Before == nil || u.After == nil {
				continue
			}
			key := [2]string{c.groupName(), c.Note}
			if byKey[key] == nil {
				byKey[key] = &Group{hasName: map[string]bool{}, byIdentity: map[eval.Identity]*Variant{}}
				groups = append(groups, byKey[key])
			}
			byKey[key].add(u, c)
		}
	}
	slices.SortStableFunc(groups, func(a, b *Group) int { return cmp.Compare(len(b.Units), len(a.Units)) })
	return groups
}

// groupName joins the updates of the same arguments, whatever their resources, and the instances of one block.
func (c Change) groupName() string {
	if c.Action != Update {
		return cmp.Or(c.Block, c.Name)
	}
	paths := make([]string, len(c.Differences))
	for i, d := range c.Differences {
		paths[i] = d.Path
	}
	return strings.Join(paths, " ")
}

func (g *Group) add(u *Unit, c Change) {
	g.Count, g.Units = g.Count+1, appendUnit(g.Units, u)
	if !g.hasName[c.Name] {
		g.hasName[c.Name], g.Names = true, append(g.Names, c.Name)
	}
	id := eval.IdentityOf("")
	if c.Action == Move {
		id = eval.IdentityOf(c.From)
	}
	for _, d := range c.Differences {
		id = id.Join(eval.IdentityOf(d.Path)).Join(shownIdentity(d.Before)).Join(shownIdentity(d.After))
	}
	if g.byIdentity[id] == nil {
		g.byIdentity[id] = &Variant{Change: c}
		g.Variants = append(g.Variants, g.byIdentity[id])
	}
	g.byIdentity[id].Units = appendUnit(g.byIdentity[id].Units, u)
}

// shownIdentity is equal for two values that look the same. So it does not tell which units share a secret.
func shownIdentity(v eval.Value) eval.Identity { return eval.IdentityOf(string(v.JSON())) }

func appendUnit(units []*Unit, u *Unit) []*Unit {
	if len(units) > 0 && units[len(units)-1] == u {
		return units
	}
	return append(units, u)
}

func (s *Section) fold(room Room) {
	most := room.Groups
	if s.Action == Destroy {
		most = room.DestroyGroups
	}
	// A line that counts one more group takes as much room as that group.
	if most > 0 && len(s.Groups) > most+1 {
		s.Groups, s.Folded = s.Groups[:most], s.Groups[most:]
	}
	for _, g := range s.Folded {
		g.Variants = nil
	}
	for _, g := range s.Groups {
		slices.SortStableFunc(g.Variants, func(a, b *Variant) int { return cmp.Compare(len(b.Units), len(a.Units)) })
		if room.Variants > 0 && len(g.Variants) > room.Variants {
			g.Variants, g.FoldedVariants = g.Variants[:room.Variants], len(g.Variants)-room.Variants
		}
	}
}

// tracedPerVariant is how many units of a variant are asked for their causes.
const tracedPerVariant = 8

func traceVariants(sections []Section) {
	var variants []*Variant
	var units []*Unit
	position := map[*Unit]int{}
	for _, section := range sections {
		for _, g := range section.Groups {
			variants = append(variants, g.Variants...)
		}
	}
	for _, v := range variants {
		for _, u := range v.samples() {
			if _, isListed := position[u]; !isListed {
				position[u], units = len(units), append(units, u)
			}
		}
	}
	traced := Trace(units)
	for _, v := range variants {
		var causes []Cause
		for _, u := range slices.Backward(v.samples()) {
			for _, c := range slices.Backward(traced[position[u]].Changes) {
				if c.Kind == v.Kind && c.Action == v.Action && c.Name == v.Name {
					causes, v.Change = append(causes, c.Causes...), c
				}
			}
		}
		v.Causes = sorted(causes)
	}
}

// samples spreads over the units, since neighbours tend to read the same files.
func (v *Variant) samples() []*Unit {
	if len(v.Units) <= tracedPerVariant {
		return v.Units
	}
	samples := make([]*Unit, tracedPerVariant)
	for i := range samples {
		samples[i] = v.Units[i*len(v.Units)/tracedPerVariant]
	}
	return samples
}
