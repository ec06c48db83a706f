package project

import (
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/source"
	"tglint/internal/tgconfig"
)

// Outline stands for a unit that is not loaded. It holds what the roles of all units follow from, and names only paths that exist.
type Outline struct {
	Dir, Config string
	Includes    []string
	// Producers are the directories that its dependency blocks lead to, and WaitsFor those of its dependencies block.
	Producers, WaitsFor          []string
	NotDeployable                string
	HasNoCode, LacksSurroundings bool
	// FilteredBy is the filter file that names it, or "".
	FilteredBy string
	// Role is what came of all that.
	Role Role
}

// OutlineOf describes a unit or a stack file for a later run.
func (p *Project) OutlineOf(u *Unit) *Outline {
	o := &Outline{Dir: u.Dir, Config: u.Config, NotDeployable: u.NotDeployable, HasNoCode: u.hasNoCode(), LacksSurroundings: u.lacksSurroundings(), Role: u.Role}
	files := p.Files.NewReader()
	o.Includes = slices.DeleteFunc(slices.Clone(u.Includes), func(path string) bool { return files.Kind(path) != source.File })
	for _, d := range u.Resolved {
		if d.Producer != nil {
			o.Producers = append(o.Producers, d.Producer.Dir)
		}
	}
	for _, to := range u.waitsFor {
		if to.Producer != nil {
			o.WaitsFor = append(o.WaitsFor, to.Producer.Dir)
		}
	}
	if u.FilteredBy != nil {
		o.FilteredBy = u.FilteredBy.Filename
	}
	return o
}

// addOutlines fills in everyUnit.
func (p *Project) addOutlines(outlines []*Outline) {
	if p.everyUnit = p.Units; len(outlines) == 0 {
		return
	}
	units, facts := make([]Unit, len(outlines)), make([]tgconfig.Unit, len(outlines))
	p.leftOut, p.everyUnit = make(map[string]*Unit, len(outlines)), slices.Clone(p.Units)
	for i, o := range outlines {
		facts[i] = tgconfig.Unit{Dir: o.Dir, Config: o.Config, Includes: o.Includes, OptionalFields: o.optionalFields()}
		units[i] = Unit{Unit: &facts[i], outline: o}
		p.leftOut[o.Dir], p.everyUnit = &units[i], append(p.everyUnit, &units[i])
	}
	slices.SortFunc(p.everyUnit, func(a, b *Unit) int { return strings.Compare(a.Dir, b.Dir) })
}

func (o *Outline) optionalFields() *tgconfig.OptionalFields {
	if o.NotDeployable == "" && o.FilteredBy == "" {
		return tgconfig.NoOptionalFields
	}
	facts := &tgconfig.OptionalFields{NotDeployable: o.NotDeployable}
	if o.FilteredBy != "" {
		facts.FilteredBy = &diag.Span{Filename: o.FilteredBy}
	}
	return facts
}

// loadedOrNot returns the unit in a directory, even if it is only an outline, or nil.
func (p *Project) loadedOrNot(dir string) *Unit {
	if u := p.byDir[dir]; u != nil {
		return u
	}
	return p.leftOut[dir]
}

// blockProducers lists the units that a unit's dependency blocks lead to.
func (p *Project) blockProducers(u *Unit) (producers []*Unit) {
	if u.outline != nil {
		return p.unitsIn(u.outline.Producers)
	}
	for _, d := range u.Resolved {
		if d.Producer != nil {
			producers = append(producers, d.Producer)
		}
	}
	return producers
}

// producers lists the units that any of a unit's paths lead to.
func (p *Project) producers(u *Unit) []*Unit {
	producers := p.blockProducers(u)
	if u.outline != nil {
		return append(producers, p.unitsIn(u.outline.WaitsFor)...)
	}
	for _, to := range u.waitsFor {
		if to.Producer != nil {
			producers = append(producers, to.Producer)
		}
	}
	return producers
}

func (p *Project) unitsIn(dirs []string) (units []*Unit) {
	for _, dir := range dirs {
		if u := p.loadedOrNot(dir); u != nil {
			units = append(units, u)
		}
	}
	return units
}

// Gaps is where the outlines have not sufficed so far.
type Gaps struct {
	// Recast lists the units that are left out, and whose role is not that of their outline.
	Recast []string
	// Units were asked for, and are left out. ReadersOf lists the files whose readers were asked for.
	Units, ReadersOf []string
}

// Gaps returns nothing for a project that is loaded whole.
func (p *Project) Gaps() (gaps Gaps) {
	for dir, u := range p.leftOut {
		if u.Role != u.outline.Role {
			gaps.Recast = append(gaps.Recast, dir)
		}
	}
	for dir := range p.missed.All() {
		gaps.Units = append(gaps.Units, dir)
	}
	for path := range p.askedForReaders.All() {
		gaps.ReadersOf = append(gaps.ReadersOf, path)
	}
	return gaps
}
