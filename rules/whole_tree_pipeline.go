package rules

import (
	"path/filepath"
	"regexp"

	"tglint/internal/simulate"
)

var (
	// tg_command is the input of Gruntwork's action.
	runsApply  = regexp.MustCompile(`(\bterragrunt|\btg_command:)\s(.*\s)?apply(\s|$)`)
	runsAll    = regexp.MustCompile(`\s(run-all|--all|stack\s+run)(\s|$)`)
	runsSome   = regexp.MustCompile(`--(filter|queue-(include|exclude|ignore|strict)|terragrunt-(include-dir|exclude-dir|ignore|strict))|working-dir[= ]+"?\$`)
	isYAMLFile = regexp.MustCompile(`(?i)\.ya?ml$`).MatchString
)

// wholeTreePipeline returns a pipeline that applies all units in order. It returns "" if there is none, or if any
// pipeline or script above the unit applies fewer.
func wholeTreePipeline(p *pass, u *unit) (pipeline string) {
	for path := range filesBesideScripts(p, u.Dir) {
		applies := appliesIn(p, path)
		if applies.some {
			return ""
		}
		if applies.all && pipeline == "" && isYAMLFile(path) {
			pipeline = path
		}
	}
	return pipeline
}

// applies says whether a file applies all units, and whether it applies only some.
type applies struct{ all, some bool }

func appliesIn(p *pass, path string) applies {
	type question string
	return simulate.Once(p.View, question(path), func() (found applies) {
		if !scriptName.MatchString(filepath.Base(path)) {
			return found
		}
		for _, line := range codeLines(p, path) {
			if runsApply.MatchString(line) {
				isWholeTree := runsAll.MatchString(line) && !runsSome.MatchString(line)
				found.all, found.some = found.all || isWholeTree, found.some || !isWholeTree
			}
		}
		return found
	})
}
