package starter

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tglint/internal/lint"
	"tglint/internal/settings"
	"tglint/internal/simulate"
	"tglint/internal/source"
)

// Environment is a guess at one way in which the tree is run.
type Environment struct {
	Name string
	// Paths are globs of its folders. Without any it covers all units.
	Paths []string
	// Variable, if set, likely holds the name during a run.
	Variable string
}

const stages = `(?:non|pre)[-_]?prod|prod|production|prd|staging|stage|stg|dev|development|test|testing|qa|uat|sandbox|integration|demo`

var (
	stageInName = regexp.MustCompile(`(?i)(?:^|[-_.])(` + stages + `)\d*(?:$|[-_.])`)
	stageName   = regexp.MustCompile(`(?i)^(?:` + stages + `)$`)
	// stageVariable matches the likes of ENV, TF_VAR_environment and DEPLOY_STAGE.
	stageVariable = regexp.MustCompile(`(?i)(?:^|_)(?:env|environment|stage)(?:_?name)?$`)
)

// likelyEnvironments goes by the folders that hold the units, or else by the files among which a variable may choose.
func likelyEnvironments(session *lint.Session, top string, units []*simulate.Unit) (found []Environment) {
	variable := mostAskedFor(units, stageVariable.MatchString)
	folders := stageFolders(top, units)
	var names []string
	switch {
	case len(folders) > 1 && (variable == "" || isAskedForIn(folders, variable, units)):
		for _, stage := range slices.Sorted(maps.Keys(folders)) {
			if e := environmentOf(stage, top, folders[stage]); len(e.Paths) > 0 {
				e.Variable = variable
				found = append(found, e)
			}
		}
	case len(folders) > 1: // The units that ask lie elsewhere, so paths would keep the variable from them.
		names = slices.Sorted(maps.Keys(folders))
	case variable != "":
		names = slices.Compact(slices.Sorted(slices.Values(stageNamesIn(session, top, maxDepth))))
	}
	for _, name := range names {
		found = append(found, Environment{Name: name, Variable: variable})
	}
	return found
}

// isAskedForIn reports whether a unit in the folders of any stage looks up a variable.
func isAskedForIn(stages map[string][]string, variable string, units []*simulate.Unit) bool {
	folders := slices.Concat(slices.Collect(maps.Values(stages))...)
	return slices.ContainsFunc(units, func(u *simulate.Unit) bool {
		holdsUnit := func(folder string) bool { return source.Within(u.Dir, folder) }
		return slices.Contains(u.ReadSet.Variables(), variable) && slices.ContainsFunc(folders, holdsUnit)
	})
}

// stageFolders finds the outermost folder of each unit that is named after a stage, and lists them by that stage.
func stageFolders(top string, units []*simulate.Unit) map[string][]string {
	folders := map[string][]string{}
	for _, u := range units {
		folder := top
		for name := range strings.SplitSeq(source.Relative(top, u.Dir), "/") {
			folder = filepath.Join(folder, name)
			match := stageInName.FindStringSubmatch(name)
			// A unit such as load-test is no environment.
			if match == nil || folder == u.Dir && !stageName.MatchString(name) {
				continue
			}
			if stage := strings.ToLower(match[1]); !slices.Contains(folders[stage], folder) {
				folders[stage] = append(folders[stage], folder)
			}
			break
		}
	}
	return folders
}

func environmentOf(stage, top string, folders []string) Environment {
	e := Environment{Name: stage}
	for _, folder := range folders {
		if glob, ok := settings.GlobFor(top, folder); ok {
			e.Paths = append(e.Paths, glob)
		}
	}
	return e
}

// maxDepth is how far below the top a file such as envs/prod.yaml is looked for.
const maxDepth = 4

// stageNamesIn lists, with repeats, the stages that have a file or a folder beside that of another.
func stageNamesIn(session *lint.Session, dir string, depth int) (names []string) {
	var here []string
	for _, entry := range session.List(dir) {
		if stem, _, _ := strings.Cut(entry.Name, "."); stageName.MatchString(stem) && !slices.Contains(here, stem) {
			here = append(here, stem)
		}
		if entry.Kind == source.Dir && depth > 1 && !strings.HasPrefix(entry.Name, ".") && !source.IsPassedOver(entry.Name) {
			names = append(names, stageNamesIn(session, filepath.Join(dir, entry.Name), depth-1)...)
		}
	}
	if len(here) > 1 {
		names = append(names, here...)
	}
	return names
}
