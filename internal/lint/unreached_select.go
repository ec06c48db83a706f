package lint

import (
	"path/filepath"
	"regexp"
	"slices"

	"tglint/internal/source"
	"tglint/internal/tfconfig"
)

// selectModulesReading adds the unreached modules that depend on some paths, and reports whether there are any.
func (s *Session) selectModulesReading(a *analysis, paths []string, selected selection) (found bool) {
	paths = slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return filepath.Ext(path) == ".hcl" })
	if len(paths) == 0 {
		return false
	}
	all, change := s.unreached(a), a.Files.ChangeAt(paths...)
	for _, m := range all.load(all.mayRead(paths)) {
		if change.Touches(m.ReadSet) {
			selected[m.Dir], found = true, true
		}
	}
	return found
}

var pathAbove = regexp.MustCompile(`\.\.(/[\w.-]+)*`)

// mayRead lists the modules that lie above one of some paths, or whose text names a folder above one. Going by the
// text spares a commit hook the parsing of all modules.
func (all *unreachedModules) mayRead(paths []string) []string {
	files := all.Files.NewReader()
	return slices.DeleteFunc(slices.Clone(all.dirs), func(dir string) bool {
		leadsToPath := func(folder string) bool {
			return slices.ContainsFunc(paths, func(path string) bool { return source.Within(path, folder) || source.Within(folder, path) })
		}
		if leadsToPath(dir) {
			return false
		}
		for _, entry := range files.List(dir, tfconfig.IsCode) {
			content, _ := files.Read(filepath.Join(dir, entry.Name)) // A file that cannot be read names nothing.
			mentionsPath := func(mention []byte) bool { return leadsToPath(filepath.Join(dir, string(mention))) }
			if entry.Link != "" || slices.ContainsFunc(pathAbove.FindAll(content, -1), mentionsPath) {
				return false
			}
		}
		return true
	})
}

// selectModuleDifferences adds the modules that read no changed file, and have other findings than before all the
// same: because no unit reaches them any more, or because a name is no longer generated, or newly so.
func (s *Session) selectModuleDifferences(now, then *analysis, selected selection) {
	is, was := s.unreached(now), s.unreached(then)
	isNewlyDeclaredOrNot := func(name string) bool { return is.addedNames[name] != was.addedNames[name] }
	namesDiffer := len(is.addedNames) != len(was.addedNames)
	for name := range is.addedNames {
		namesDiffer = namesDiffer || isNewlyDeclaredOrNot(name)
	}
	suspects := slices.DeleteFunc(slices.Clone(is.dirs), func(dir string) bool { return was.has(dir) && !namesDiffer })
	for _, m := range is.load(suspects) {
		differs := func(e tfconfig.Error) bool { return !was.has(m.Dir) || isNewlyDeclaredOrNot(e.Undeclared) }
		if slices.ContainsFunc(m.Errors, differs) {
			selected[m.Dir] = true
			s.needAllUnits()
		}
	}
}

// selectModules adds the unreached modules that a test accepts.
func (s *Session) selectModules(a *analysis, selected selection, accepts func(dir string) bool) {
	for _, dir := range s.unreached(a).dirs {
		if accepts(dir) {
			selected[dir] = true
		}
	}
}

// selectEverything adds all units and all unreached modules.
func (s *Session) selectEverything(a *analysis, selected selection) {
	selected.addAll(a)
	s.selectModules(a, selected, func(string) bool { return true })
}

// holdsUnreachedModule lets a directory with modules and no unit be named, in a tree that has units.
func (s *Session) holdsUnreachedModule(a *analysis, dir string) bool {
	s.needAllUnits()
	return len(a.dirs()) > 0 && slices.ContainsFunc(s.unreached(a).dirs, func(module string) bool { return source.Within(module, dir) })
}
