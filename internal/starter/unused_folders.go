package starter

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tglint/internal/simulate"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
)

// nearlyAll is four in five.
func nearlyAll(part, whole int) bool { return 5*part >= 4*whole }

// unusedWords are what people put in a folder's name when they stop deploying it.
const unusedWords = `(old|legacy|archived?|attic|deprecated|retired|obsolete|unused|parked|graveyard|decommissioned)`

var hasUnusedWord = regexp.MustCompile(`(?i)(^|[-_. ])` + unusedWords + `($|[-_. 0-9])`)

// onlyUnusedWord says nothing else, unlike legacy-api.
var onlyUnusedWord = regexp.MustCompile(`(?i)^[-_.]*` + unusedWords + `[-_. 0-9]*$`)

var productionName = regexp.MustCompile(`(?i)^(prod|production|prd)$`)

// seemsDeployed holds for a folder with units of production, and for one that a unit outside it needs.
func (c *errorCounts) seemsDeployed(dir string) bool {
	for folder := range c.folders {
		if source.Within(folder, dir) && slices.ContainsFunc(strings.Split(source.Relative(c.settingsDir, folder), "/"), productionName.MatchString) {
			return true
		}
	}
	return c.isNeeded(dir)
}

func (c *errorCounts) isNeeded(dir string) bool {
	return slices.ContainsFunc(c.edges(), func(e simulate.Edge) bool { return source.Within(e.ToDir, dir) && !source.Within(e.From.Dir, dir) })
}

// likelyUnused takes the evidence from the strongest down: a telling name, no unit that works, nearly all the errors.
func (c *errorCounts) likelyUnused() []string {
	candidates := slices.DeleteFunc(slices.Sorted(maps.Keys(c.folders)), func(dir string) bool { return !c.mayBeSuggested(dir) })
	var named, broken []string
	for _, dir := range candidates {
		switch count := c.folders[dir]; {
		case isWithinAny(dir, named):
		case hasUnusedWord.MatchString(filepath.Base(dir)):
			named = append(named, dir)
		case count.failing == count.units && count.units >= 3 && !c.seemsDeployed(dir):
			broken = append(broken, c.widened(dir))
		}
	}
	suspects := outermost(slices.Concat(named, broken))
	if !c.restWorks(suspects) {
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

// restWorks reports whether there are units outside some folders, and nearly all of them have no error.
func (c *errorCounts) restWorks(folders []string) bool {
	inside := c.sum(folders)
	units, failing := c.all.units-inside.units, c.all.failing-inside.failing
	return units > 0 && nearlyAll(units-failing, units)
}

// namedAsUnused lists the folders with a name such as _archive, whose units no other needs.
func (c *errorCounts) namedAsUnused() (folders []string) {
	for dir, count := range c.folders {
		if count.units > 0 && onlyUnusedWord.MatchString(filepath.Base(dir)) && c.mayExclude(dir) && !c.isNeeded(dir) {
			folders = append(folders, dir)
		}
	}
	return folders
}

// mayBeSuggested holds for a folder that may be excluded, and in which several units fail.
func (c *errorCounts) mayBeSuggested(dir string) bool {
	return c.folders[dir].failing > 1 && c.mayExclude(dir)
}

// mayExclude holds for a folder that the run saw whole, and that leaves something to check.
func (c *errorCounts) mayExclude(dir string) bool {
	isGenerated := strings.Contains(c.session.Name(dir), terragrunt.StackDir)
	return c.folders[dir].units < c.all.units && !isGenerated && c.session.IsAskedFor(dir) && !source.Within(c.settingsDir, dir)
}

// widened climbs from a folder while the one above holds no other, or mostly adds units that fail too.
func (c *errorCounts) widened(dir string) string {
	parent, _ := source.Parent(dir)
	if !c.mayBeSuggested(parent) {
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

func isWithinAny(path string, folders []string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return source.Within(path, folder) })
}

// outermost sorts folders, and drops those that lie in another.
func outermost(folders []string) (outer []string) {
	for _, folder := range slices.Sorted(slices.Values(folders)) {
		if !isWithinAny(folder, outer) {
			outer = append(outer, folder)
		}
	}
	return outer
}
