package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/lint"
	"tglint/internal/settings"
)

const fetchRemedy = "run `tglint fetch`, or pass --source-map"

// CoverageText says in one line how much was checked, and the most that was not.
func CoverageText(c lint.Coverage) string {
	if gaps := coverageGaps(c); len(gaps) > 0 {
		return checkedText(c) + ". Not checked: " + gaps[0]
	}
	return checkedText(c)
}

func checkedText(c lint.Coverage) string {
	modules := fmt.Sprintf("the module in %d of %s", c.ModulesChecked, diag.Count(c.Modules, "unit"))
	if c.Reads == 0 {
		return "checked " + modules
	}
	return fmt.Sprintf("checked %d of %s, and %s", c.Checked, diag.Count(c.Reads, "output read"), modules)
}

// notChecked says, a line for each cause, what was not checked, why, and what would help.
func notChecked(c lint.Coverage, undecided []diag.Undecided) []string {
	return append(coverageGaps(c), undecidedGaps(undecided)...)
}

// coverageGaps words the stacks, modules and reads that were not checked.
func coverageGaps(c lint.Coverage) (gaps []string) {
	const mostObstacles = 4
	if c.RemoteStacks > 0 {
		gaps = append(gaps, fmt.Sprintf("some units of %s, because their source is remote; %s", diag.Count(c.RemoteStacks, "stack"), fetchRemedy))
	}
	if others := c.IncompleteStacks - c.RemoteStacks; others > 0 {
		gaps = append(gaps, fmt.Sprintf("some units of %s, because their source or path cannot be followed", diag.Count(others, "stack")))
	}
	var rest lint.Obstacle
	for i, obstacle := range c.Obstacles {
		if i < mostObstacles {
			gaps = append(gaps, costText(obstacle)+", because "+causeText(obstacle))
		} else {
			rest.Reads, rest.Modules = rest.Reads+obstacle.Reads, rest.Modules+obstacle.Modules
		}
	}
	if len(c.Obstacles) > mostObstacles {
		gaps = append(gaps, costText(rest)+", for other reasons")
	}
	if c.UnfetchedCalls > 0 {
		gaps = append(gaps, fmt.Sprintf("the remote child modules of %s, because they are not in the cache; run `tglint fetch`", diag.Count(c.UnfetchedCalls, "unit")))
	}
	return gaps
}

func costText(obstacle lint.Obstacle) string {
	var parts []string
	if obstacle.Reads > 0 {
		parts = append(parts, diag.Count(obstacle.Reads, "output read"))
	}
	if obstacle.Modules > 0 {
		parts = append(parts, "the module and inputs of "+diag.Count(obstacle.Modules, "unit"))
	}
	return strings.Join(parts, ", and ")
}

// causeText completes "because", and says what the user can do.
func causeText(obstacle lint.Obstacle) string {
	switch obstacle.Reason {
	case diag.RemoteModule, diag.RemoteStack:
		return "the source is remote; " + fetchRemedy
	case diag.UnsetEnv:
		return fmt.Sprintf("there is no value for %s; give one with --env or in %s", obstacle.Subject, settings.FileName)
	case diag.Command:
		return fmt.Sprintf("tglint does not run %s; say what it prints in a command block of %s", obstacle.Subject, settings.FileName)
	case diag.OutsideFile:
		return "the code is outside the repository; list it under allow_paths in " + settings.FileName
	case diag.UnreadableModule:
		return "the module is missing or cannot be read in full"
	case diag.Template:
		return "the dependency is on a template"
	}
	return "of " + reasons[obstacle.Reason]
}

// undecidedGaps words what else is undecided: templates, the conditions of check blocks, and single values.
func undecidedGaps(undecided []diag.Undecided) (gaps []string) {
	templates, withChecks, withValues, valueReasons := map[string]bool{}, map[string]bool{}, map[string]bool{}, map[string]bool{}
	conditions := 0
	for _, open := range undecided {
		units := withValues
		switch open.Reason {
		case diag.RemoteModule, diag.UnreadableModule, diag.RemoteStack:
			continue // The coverage has these.
		case diag.Template:
			units = templates
		case diag.Check:
			units, conditions = withChecks, conditions+len(open.Units)
		default:
			valueReasons[reasons[open.Reason]] = true
		}
		for _, dir := range open.Units {
			units[dir] = true
		}
	}
	if conditions > 0 {
		gaps = append(gaps, fmt.Sprintf("%s of check blocks in %s, because a value is not known", diag.Count(conditions, "condition"), diag.Count(len(withChecks), "unit")))
	}
	if len(withValues) > 0 {
		gaps = append(gaps, fmt.Sprintf("in %s, what depends on %s", diag.Count(len(withValues), "unit"), anyOf(slices.Sorted(maps.Keys(valueReasons)))))
	}
	if len(templates) > 0 {
		gaps = append(gaps, fmt.Sprintf("the values in %s, because a template works only once it is copied or included", diag.Count(len(templates), "template")))
	}
	return gaps
}

func anyOf(phrases []string) string {
	last := len(phrases) - 1
	if last == 0 {
		return phrases[0]
	}
	return strings.Join(phrases[:last], ", ") + " or " + phrases[last]
}

// coverageSeverity is how loudly a format for CI tells of the coverage.
func coverageSeverity(c lint.Coverage) diag.Severity {
	if c.IsNil() {
		return diag.Warning
	}
	return diag.Info
}
