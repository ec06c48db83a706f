package starter

import (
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

// hasUnusedWord finds what people put in a folder's name when they stop deploying it.
var hasUnusedWord = regexp.MustCompile(`(?i)(^|[-_. ])(old|legacy|archived?|attic|deprecated|retired|obsolete|unused|parked|graveyard|decommissioned)($|[-_. 0-9])`)

var hasProductionWord = regexp.MustCompile(`(?i)(^|[-_./ ])(prod|production|prd)($|[-_./ 0-9])`)

// mayBeLive holds unless every unit in a folder fails, for more than one cause, and nothing else speaks of it.
// A name such as legacy proves nothing, and a single error is better fixed than hidden.
func (c *errorCounts) mayBeLive(dir string) bool {
	count := c.folders[dir]
	return count.failing < count.units || count.errors < 2 || c.holdsProduction(dir) || c.isNeeded(dir) || c.isNamedByPipeline(dir)
}

func (c *errorCounts) holdsProduction(dir string) bool {
	for folder := range c.folders {
		if source.Within(folder, dir) && hasProductionWord.MatchString(source.Relative(c.session.Root(), folder)) {
			return true
		}
	}
	return false
}

func (c *errorCounts) isNamedByPipeline(dir string) bool {
	path := regexp.MustCompile(`(^|[^\w-])` + regexp.QuoteMeta(strings.ToValidUTF8(source.Relative(c.session.Root(), dir), "")) + `($|[^\w-])`)
	return slices.ContainsFunc(c.session.Pipelines(), func(pipeline string) bool {
		content, _ := c.session.Read(pipeline)
		return path.Match(content)
	})
}

// isNeeded reports whether a unit outside a folder depends on a unit in it, or runs a module in it.
func (c *errorCounts) isNeeded(dir string) bool {
	leadsIn := func(from, to string) bool { return source.Within(to, dir) && !source.Within(from, dir) }
	return slices.ContainsFunc(c.edges(), func(e simulate.Edge) bool { return leadsIn(e.From.Dir, e.ToDir) }) ||
		slices.ContainsFunc(c.units, func(u *simulate.Unit) bool {
			return u.Module != nil && u.Module.SourceDir != "" && leadsIn(u.Dir, u.Module.SourceDir)
		})
}

// likelyUnused picks, of the folders that cannot be deployed, those with a telling name and those that have nearly all the errors.
func (c *errorCounts) likelyUnused() []string {
	var named, broken []string
	for dir, count := range c.folders {
		switch {
		case count.failing < 2 || !c.mayExclude(dir) || c.mayBeLive(dir):
		case hasUnusedWord.MatchString(filepath.Base(dir)):
			named = append(named, dir)
		case count.units >= 3:
			broken = append(broken, dir)
		}
	}
	// Where much else fails too, a folder that fails does not stand out.
	if all := outermost(slices.Concat(named, broken)); c.restWorks(all) && (len(named) > 0 || nearlyAll(c.errorsWithin(all), c.all.errors)) {
		return all
	}
	return outermost(named)
}

// restWorks reports whether there are units outside some folders, and nearly all of them have no error.
func (c *errorCounts) restWorks(folders []string) bool {
	inside := c.sum(folders)
	units, failing := c.all.units-inside.units, c.all.failing-inside.failing
	return units > 0 && nearlyAll(units-failing, units)
}

// mayExclude holds for a folder that the run saw whole, and that leaves something to check.
func (c *errorCounts) mayExclude(dir string) bool {
	isGenerated := strings.Contains(c.session.Name(dir), terragrunt.StackDir)
	return c.folders[dir].units < c.all.units && !isGenerated && c.session.IsAskedFor(dir) && !source.Within(c.settingsDir, dir)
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
