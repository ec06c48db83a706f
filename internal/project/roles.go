package project

import (
	"path/filepath"
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/source"
	"tglint/internal/tgconfig"
)

// Role says whether a config is applied where it lies. It follows from what refers
// to the config and from what the config needs, never from the names of its folders.
type Role uint8

// The roles.
const (
	Deployed Role = iota
	// Catalog configs work only once they are copied or included elsewhere.
	Catalog
	// Parent configs are named like a unit, but are there to be included.
	Parent
	// Scaffolding is input to a template engine.
	Scaffolding
	// FilteredOut units are kept out of the run by .terragrunt-filters or .terragrunt-excludes, so Terragrunt does not load them.
	FilteredOut
)

func (p *Project) assignRoles(overrule func(dir string) (Role, bool)) {
	included := map[string]bool{}
	for _, u := range p.everyUnit {
		for _, path := range u.Includes {
			included[path] = true
		}
	}
	for _, u := range p.Stacks {
		u.Role = p.roleByEvidence(u)
	}
	for _, u := range p.everyUnit {
		if u.Role = p.roleByEvidence(u); included[u.Config] || u.Role == Deployed && u.hasNoCode() && p.hasUnitsBelow(u) {
			u.Role = Parent
		}
	}
	p.setAsideSpareTemplates()

	isSettled := map[*Unit]bool{}
	stackRoles := map[string]Role{}
	// A stack sorts before those that it generates.
	for _, u := range slices.Concat(p.Stacks, p.everyUnit) {
		if stack, isPlaced := p.Loader.Stacks().PlacedBy(u.Dir); isPlaced && stackRoles[stack] != Deployed {
			u.Role, isSettled[u] = stackRoles[stack], true
		}
		if overrule != nil {
			if role, isSet := overrule(u.Dir); isSet && u.Role != Parent {
				u.Role, isSettled[u] = role, true
			}
		}
		if u.IsStack {
			stackRoles[u.Dir] = u.Role
		}
	}
	p.deployWhatIsDependedOn(isSettled)
	p.applyFilters(isSettled)
}

func (p *Project) roleByEvidence(u *Unit) Role {
	switch {
	case u.NotDeployable == tgconfig.Scaffolding:
		return Scaffolding
	case u.NotDeployable == tgconfig.ParentConfig:
		return Parent
	case u.NotDeployable != "" || p.Loader.Stacks().Catalog[u.Dir]:
		return Catalog
	}
	return Deployed
}

// deployWhatIsDependedOn keeps a unit that a stack copies deployed, if a deployed unit needs it where it lies.
func (p *Project) deployWhatIsDependedOn(isSettled map[*Unit]bool) {
	pending := slices.DeleteFunc(slices.Clone(p.everyUnit), func(u *Unit) bool { return u.Role != Deployed })
	for ; len(pending) > 0; pending = pending[1:] {
		for _, u := range p.blockProducers(pending[0]) {
			if u.Role == Catalog && !isSettled[u] && u.NotDeployable == "" && !u.lacksSurroundings() {
				u.Role, pending = Deployed, append(pending, u)
			}
		}
	}
}

// lacksSurroundings reports whether a config needs a neighbour, a file or a block that another place could give it.
func (u *Unit) lacksSurroundings() bool {
	if u.outline != nil {
		return u.outline.LacksSurroundings
	}
	lacksFile := slices.ContainsFunc(u.Undecided, func(open diag.Undecided) bool { return open.Reason == diag.MissingFile })
	return lacksFile || len(u.UnresolvedPaths) > 0 || slices.ContainsFunc(u.Faults, func(f tgconfig.Fault) bool {
		return f.Kind == tgconfig.UnknownLabel || f.Kind == tgconfig.AbsentFile
	})
}

// folder counts the configs below a directory.
type folder struct {
	templates, working int
	// usesTemplates is set if something deployed from the folder copies or includes a template, as a live tree does.
	usesTemplates bool
}

// setAsideSpareTemplates finds the configs that nothing uses yet, in a catalog. Such a one
// cannot work where it lies, and its nearest neighbours are templates.
func (p *Project) setAsideSpareTemplates() {
	var lacking []*Unit
	for _, u := range p.everyUnit {
		if u.Role == Deployed && !p.isPlaced(u) && u.lacksSurroundings() {
			lacking = append(lacking, u)
		}
	}
	spareStacks := p.stacksLackingSurroundings()
	if lacking = append(lacking, spareStacks...); len(lacking) == 0 {
		return
	}
	folders := p.countFolders(spareStacks)
	for _, u := range lacking {
		for dir := range p.foldersAbove(u) {
			if f := folders[dir]; f.usesTemplates || f.templates+f.working > 0 {
				if !f.usesTemplates && f.templates >= f.working && !p.includesTemplate(u) {
					u.Role, u.WhyNotDeployed = Catalog, "it lacks a file or a neighbour there, and lies among templates"
				}
				break
			}
		}
	}
}

// stacksLackingSurroundings lists the stacks of which no unit can work where it is placed. If that is all of them,
// it lists none, since a shared file is then more likely gone.
func (p *Project) stacksLackingSurroundings() (lacking []*Unit) {
	someWork := false
	for _, stack := range p.Stacks {
		if stack.Role != Deployed || p.isPlaced(stack) {
			continue
		}
		members := p.Loader.Stacks().Members[stack.Dir]
		mayWork := func(m tgconfig.Member) bool {
			u := p.loadedOrNot(m.Dir)
			return u == nil || !u.lacksSurroundings()
		}
		if len(members) == 0 || slices.ContainsFunc(members, mayWork) {
			someWork = someWork || len(members) > 0
		} else {
			lacking = append(lacking, stack)
		}
	}
	if !someWork {
		return nil
	}
	return lacking
}

func (p *Project) countFolders(spareStacks []*Unit) map[string]folder {
	folders := map[string]folder{}
	for _, u := range slices.Concat(p.Stacks, p.everyUnit) {
		var count folder
		switch {
		case p.isPlaced(u) || u.NotDeployable == tgconfig.ParentConfig || u.IsStack && slices.Contains(spareStacks, u):
		case u.Role == Catalog || u.Role == Parent && !p.hasUnitsBelow(u):
			count.templates = 1
		case u.Role == Deployed && (u.IsStack || p.includesTemplate(u)):
			count.usesTemplates = true
		case u.Role == Deployed && !u.lacksSurroundings():
			count.working = 1
		}
		for dir := range p.foldersAbove(u) {
			f := folders[dir]
			folders[dir] = folder{f.templates + count.templates, f.working + count.working, f.usesTemplates || count.usesTemplates}
		}
	}
	return folders
}

func (p *Project) includesTemplate(u *Unit) bool {
	return slices.ContainsFunc(u.Includes, func(path string) bool {
		included := p.loadedOrNot(filepath.Dir(path))
		return included != nil && included.Config == path && !p.hasUnitsBelow(included)
	})
}

// foldersAbove yields the directories from a config's parent up to the top of the tree.
func (p *Project) foldersAbove(u *Unit) func(yield func(string) bool) {
	return func(yield func(string) bool) {
		dir, more := source.Parent(u.Dir)
		for more && source.Within(dir, p.Files.Root().Dir) && yield(dir) {
			dir, more = source.Parent(dir)
		}
	}
}

func (p *Project) isPlaced(u *Unit) bool {
	_, placed := p.Loader.Stacks().PlacedBy(u.Dir)
	return placed
}

func (u *Unit) hasNoCode() bool {
	return u.outline != nil && u.outline.HasNoCode || u.Module != nil && u.Module.Empty && !u.Partial
}

func (p *Project) hasUnitsBelow(u *Unit) bool {
	prefix := u.Dir + string(filepath.Separator)
	next, _ := slices.BinarySearchFunc(p.everyUnit, prefix, func(other *Unit, dir string) int { return strings.Compare(other.Dir, dir) })
	return next < len(p.everyUnit) && strings.HasPrefix(p.everyUnit[next].Dir, prefix)
}
