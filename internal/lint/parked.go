package lint

import (
	"cmp"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"tglint/internal/diag"
	"tglint/internal/settings"
	"tglint/internal/simulate"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
)

// Parked tells of the folders whose errors suggest that nobody deploys them any more.
type Parked struct {
	// Folders are absolute, and sorted. Units counts those in them, and Failing those of them that have an error.
	Folders        []string
	Units, Failing int
	// Errors counts those that no unit outside the folders has.
	Errors int
	// Exclude is the setting, with its present entries, that takes those errors away if it stands in SettingsFile.
	Exclude      []string
	SettingsFile string
}

// Parked looks for such folders. It finds none in a run on files or on a change, which sees too little of any folder.
func (s *Session) Parked(r *Result) (parked Parked, found bool) {
	if r.Count(diag.Error) == 0 || len(s.files) > 0 || s.options.Changed != nil || s.options.Base != "" {
		return parked, false
	}
	parked.SettingsFile = cmp.Or(s.Settings.Path, filepath.Join(s.options.WorkDir, settings.FileName))
	parked.Exclude = slices.Clone(s.Settings.Exclude)
	census := s.newErrorCensus(r, filepath.Dir(parked.SettingsFile))
	for _, folder := range census.suspects() {
		if glob, ok := settings.GlobFor(census.settingsDir, folder); ok {
			parked.Folders, parked.Exclude = append(parked.Folders, folder), append(parked.Exclude, glob)
		}
	}
	for _, dir := range orphanedTemplates(r, parked.Folders) {
		if glob, ok := settings.GlobFor(census.settingsDir, dir); ok && census.folders[dir].units == 0 {
			parked.Exclude = append(parked.Exclude, glob)
		}
	}
	inside := census.sum(parked.Folders)
	parked.Units, parked.Failing, parked.Errors = inside.units, inside.failing, census.errorsWithin(parked.Folders)
	return parked, parked.Errors > 0 && inside.units < census.all.units
}

// orphanedTemplates lists the configs elsewhere that only some folders include, or place by a stack.
// Without those folders they would pass for units, and have the same errors.
func orphanedTemplates(r *Result, folders []string) (dirs []string) {
	configs := slices.Concat(r.Simulation.Stacks, r.Simulation.Units)
	usedInside, usedOutside := map[string]bool{}, map[string]bool{}
	noteUses := func(dir, config string, includes []string) {
		used := usedOutside
		if isWithinAny(dir, folders) {
			used = usedInside
		}
		for _, path := range includes {
			used[path] = true
		}
		if isPlaced := filepath.Dir(config) != dir; isPlaced {
			used[config] = true
		}
	}
	for _, u := range configs {
		noteUses(u.Dir, u.Config, u.Includes)
	}
	for _, outline := range r.views[0].LeftOut {
		noteUses(outline.Dir, outline.Config, outline.Includes)
	}
	for _, u := range configs {
		if usedInside[u.Config] && !usedOutside[u.Config] && r.selected[u.Dir] && !u.IsDeployed() && !isWithinAny(u.Dir, folders) {
			dirs = append(dirs, u.Dir)
		}
	}
	return dirs
}

// headcount counts deployed units, those of them with an error, and the errors that no other unit has.
type headcount struct{ units, failing, errors int }

// errorCensus says where in a tree the errors come from.
type errorCensus struct {
	session     *Session
	settingsDir string
	// errors holds the units of each.
	errors  [][]string
	all     headcount
	folders map[string]headcount
	edges   func() []simulate.Edge
}

func (s *Session) newErrorCensus(r *Result, settingsDir string) *errorCensus {
	c := &errorCensus{session: s, settingsDir: settingsDir, folders: map[string]headcount{}, edges: sync.OnceValue(r.Edges)}
	fails := map[string]bool{}
	for _, u := range r.Units {
		if u.IsDeployed() {
			fails[u.Dir] = false
		}
	}
	for _, f := range r.Findings {
		if f.Severity == diag.Error {
			c.errors = append(c.errors, f.Units)
			c.add(commonFolder(f.Units), headcount{errors: 1})
			for _, dir := range f.Units {
				fails[dir] = true
			}
		}
	}
	for dir, isFailing := range fails {
		if c.add(dir, headcount{units: 1}); isFailing {
			c.add(dir, headcount{failing: 1})
		}
	}
	return c
}

func (h headcount) plus(other headcount) headcount {
	return headcount{h.units + other.units, h.failing + other.failing, h.errors + other.errors}
}

// add counts something for a directory, and for each above it.
func (c *errorCensus) add(dir string, count headcount) {
	c.all = c.all.plus(count)
	for more := true; more; dir, more = source.Parent(dir) {
		c.folders[dir] = c.folders[dir].plus(count)
	}
}

func (c *errorCensus) sum(folders []string) (sum headcount) {
	for _, folder := range folders {
		sum = sum.plus(c.folders[folder])
	}
	return sum
}

func (c *errorCensus) errorsWithin(folders []string) (n int) {
	for _, units := range c.errors {
		if !slices.ContainsFunc(units, func(dir string) bool { return !isWithinAny(dir, folders) }) {
			n++
		}
	}
	return n
}

// nearlyAll is four in five.
func nearlyAll(part, whole int) bool { return 5*part >= 4*whole }

// parkedName matches the names that people give a folder when they stop deploying it.
var parkedName = regexp.MustCompile(`(?i)(^|[-_. ])(old|legacy|archived?|attic|deprecated|retired|obsolete|unused|parked|graveyard|decommissioned)($|[-_. 0-9])`)

var productionName = regexp.MustCompile(`(?i)^(prod|production|prd)$`)

// seemsDeployed holds for a folder with units of production, and for one that a unit outside it needs.
func (c *errorCensus) seemsDeployed(dir string) bool {
	for folder := range c.folders {
		if source.Within(folder, dir) && slices.ContainsFunc(strings.Split(source.Relative(c.settingsDir, folder), "/"), productionName.MatchString) {
			return true
		}
	}
	return slices.ContainsFunc(c.edges(), func(e simulate.Edge) bool { return source.Within(e.ToDir, dir) && !source.Within(e.From.Dir, dir) })
}

// suspects takes the evidence from the strongest down: a telling name, no unit that works, nearly all the errors.
func (c *errorCensus) suspects() []string {
	candidates := slices.DeleteFunc(slices.Sorted(maps.Keys(c.folders)), func(dir string) bool { return !c.maySetAside(dir) })
	var named, broken []string
	for _, dir := range candidates {
		switch count := c.folders[dir]; {
		case isWithinAny(dir, named):
		case parkedName.MatchString(filepath.Base(dir)):
			named = append(named, dir)
		case count.failing == count.units && count.units >= 3 && !c.seemsDeployed(dir):
			broken = append(broken, c.widened(dir))
		}
	}
	suspects := outermost(slices.Concat(named, broken))
	inside := c.sum(suspects)
	if restUnits := c.all.units - inside.units; restUnits == 0 || !nearlyAll(restUnits-(c.all.failing-inside.failing), restUnits) {
		suspects = named // Where much else fails too, a folder that fails does not stand out.
	}
	if len(named) > 0 || nearlyAll(c.errorsWithin(suspects), c.all.errors) {
		return suspects
	}
	// A folder sorts after those above it, so this finds the deepest. A few failures in a large folder are plain bugs.
	for _, dir := range slices.Backward(candidates) {
		count := c.folders[dir]
		if !nearlyAll(count.errors, c.all.errors) || 5*count.failing < count.units {
			continue
		}
		if dir = c.widened(dir); c.folders[dir].errors == c.all.errors || !c.seemsDeployed(dir) {
			return outermost(append(suspects, dir))
		}
	}
	return suspects
}

// maySetAside holds for a folder that the run saw whole, in which several units fail, and that leaves something to check.
func (c *errorCensus) maySetAside(dir string) bool {
	count := c.folders[dir]
	isGenerated := strings.Contains(c.session.Name(dir), terragrunt.StackDir)
	return count.failing > 1 && count.units < c.all.units && !isGenerated && c.session.isBelowPaths(dir) && !source.Within(c.settingsDir, dir)
}

// widened climbs from a folder while the one above holds no other, or mostly adds units that fail too.
func (c *errorCensus) widened(dir string) string {
	parent, _ := source.Parent(dir)
	if !c.maySetAside(parent) {
		return dir
	}
	inner, outer := c.folders[dir], c.folders[parent]
	isOther := func(e source.Entry) bool { return e.Kind == source.Dir && e.Name != filepath.Base(dir) }
	isAlone := outer.units == inner.units && !slices.ContainsFunc(c.session.List(parent), isOther)
	if isAlone || 2*(outer.failing-inner.failing) > outer.units-inner.units {
		return c.widened(parent)
	}
	return dir
}
