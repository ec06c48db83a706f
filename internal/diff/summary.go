package diff

import (
	"cmp"
	"slices"
	"strings"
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
	Names    []string
	Units    []*Unit
	Variants []*Variant
	// FoldedVariants counts those for which there is no room.
	FoldedVariants int

	isCertain bool
	hasName   map[string]bool
	byText    map[string]*Variant
}

// Variant is the part of a group that reads the same.
type Variant struct {
	// Change is that of the first unit, traced. Its causes are those of several units.
	Change
	Units []*Unit

	members []member
}

// member is one change of a variant.
type member struct {
	unit *Unit
	name string
}

// Room bounds the groups of a section, and the variants of a group.
type Room struct{ Groups, DestroyGroups, Variants int }

// sectionOrder puts what destroys first, and causes ahead of their effects.
var sectionOrder = []Section{
	{Kind: Resource, Action: Destroy}, {Kind: State}, {Kind: Resource, Action: Forget}, {Kind: Resource, Action: Move},
	{Kind: Resource, Action: Import}, {Kind: Resource, Action: Create}, {Kind: Source}, {Kind: Input}, {Kind: Dependency},
	{Kind: Generated}, {Kind: Hook}, {Kind: Setting}, {Kind: DataSource}, {Kind: Resource, Action: Update}, {Kind: Output},
}

// Summarize groups the changes of the units that both sides have. It traces only those that it shows.
// describe writes a change as the reader will see it: two files that differ in the same lines are one variant, and so are two secrets.
func Summarize(units []*Unit, room Room, describe func(Change) string) (sections []Section) {
	for _, section := range sectionOrder {
		if section.Groups = groupsOf(units, section, describe); len(section.Groups) > 0 {
			section.fold(room)
			sections = append(sections, section)
		}
	}
	traceVariants(sections)
	return sections
}

func groupsOf(units []*Unit, section Section, describe func(Change) string) (groups []*Group) {
	byKey := map[[2]string]*Group{}
	for _, u := range units {
		for _, c := range u.Changes {
			if c.Kind != section.Kind || c.Action != section.Action || u.Before == nil || u.After == nil {
				continue
			}
			key := [2]string{c.groupName(), c.Note}
			if byKey[key] == nil {
				byKey[key] = &Group{hasName: map[string]bool{}, byText: map[string]*Variant{}}
				groups = append(groups, byKey[key])
			}
			byKey[key].add(u, c, describe(c))
		}
	}
	slices.SortStableFunc(groups, func(a, b *Group) int { return cmp.Compare(b.weight(), a.weight()) })
	return groups
}

// weight puts what surely changes ahead of what may, and then what hits more units.
func (g *Group) weight() int {
	if g.isCertain {
		return 1<<30 + len(g.Units)
	}
	return len(g.Units)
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

func (g *Group) add(u *Unit, c Change, text string) {
	g.Units, g.isCertain = appendUnit(g.Units, u), g.isCertain || c.IsCertain
	if !g.hasName[c.Name] {
		g.hasName[c.Name], g.Names = true, append(g.Names, c.Name)
	}
	v := g.byText[text]
	if v == nil {
		v = &Variant{Change: c}
		g.Variants, g.byText[text] = append(g.Variants, v), v
	}
	v.Units, v.members = appendUnit(v.Units, u), append(v.members, member{u, c.Name})
}

func appendUnit(units []*Unit, u *Unit) []*Unit {
	if len(units) > 0 && units[len(units)-1] == u {
		return units
	}
	return append(units, u)
}

func (g *Group) lowestLevel() int {
	return slices.MinFunc(g.Units, func(a, b *Unit) int { return cmp.Compare(a.After.Level(), b.After.Level()) }).After.Level()
}

func (s *Section) fold(room Room) {
	most := room.Groups
	if s.Action == Destroy {
		most = room.DestroyGroups
	}
	// A line that counts one more group takes as much room as that group.
	if len(s.Groups)-1 > most {
		s.Groups, s.Folded = s.Groups[:most], s.Groups[most:]
	}
	if s.Kind == Input || s.Kind == Output {
		// A producer's value goes ahead of what its readers make of it.
		slices.SortStableFunc(s.Groups, func(a, b *Group) int { return cmp.Compare(a.lowestLevel(), b.lowestLevel()) })
	}
	for _, g := range s.Folded {
		g.Variants = nil
	}
	for _, g := range s.Groups {
		slices.SortStableFunc(g.Variants, func(a, b *Variant) int { return cmp.Compare(len(b.Units), len(a.Units)) })
		if len(g.Variants) > room.Variants {
			g.Variants, g.FoldedVariants = g.Variants[:room.Variants], len(g.Variants)-room.Variants
		}
	}
}

// tracedPerVariant is how many changes of a variant are asked for their causes.
const tracedPerVariant = 8

func traceVariants(sections []Section) {
	var variants []*Variant
	for _, section := range sections {
		for _, g := range section.Groups {
			variants = append(variants, g.Variants...)
		}
	}
	traced := traceSamples(variants)
	for _, v := range variants {
		var causes []Cause
		// Untraced values may show a secret, so none is kept if the trace finds no such change.
		v.Differences = nil
		for _, m := range slices.Backward(v.samples()) {
			if c, isFound := traced[changeKey{m, v.Kind, v.Action}]; isFound {
				causes, v.Change = append(causes, c.Causes...), c
			}
		}
		v.Causes = sorted(causes)
	}
}

type changeKey struct {
	member
	kind   Kind
	action Action
}

func traceSamples(variants []*Variant) map[changeKey]Change {
	var units []*Unit
	isListed := map[*Unit]bool{}
	for _, v := range variants {
		for _, m := range v.samples() {
			if !isListed[m.unit] {
				units, isListed[m.unit] = append(units, m.unit), true
			}
		}
	}
	changes := map[changeKey]Change{}
	for i, traced := range Trace(units) {
		for _, c := range traced.Changes {
			changes[changeKey{member{units[i], c.Name}, c.Kind, c.Action}] = c
		}
	}
	return changes
}

// samples spreads over the members, since neighbours tend to read the same files.
func (v *Variant) samples() []member {
	if len(v.members) <= tracedPerVariant {
		return v.members
	}
	samples := make([]member, tracedPerVariant)
	for i := range samples {
		samples[i] = v.members[i*len(v.members)/tracedPerVariant]
	}
	return samples
}
