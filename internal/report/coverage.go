package report

import (
	"fmt"

	"tglint/internal/diag"
	"tglint/internal/lint"
	"tglint/internal/settings"
)

// CoverageText says how much was checked, and what one step would gain most.
func CoverageText(c lint.Coverage) string {
	text := fmt.Sprintf("checked %d of %s", c.Checked, diag.Count(c.Reads, "output read"))
	if c.IncompleteStacks > 0 {
		text += fmt.Sprintf("; units are missing from %s", diag.Count(c.IncompleteStacks, "stack"))
	}
	if c.RemoteStacks > 0 {
		return text + ", which `tglint fetch` would get"
	}
	for _, obstacle := range c.Obstacles {
		if step := stepPast(obstacle); step != "" {
			return fmt.Sprintf("%s; %s would reach %d more", text, step, obstacle.Reads)
		}
	}
	if len(c.Obstacles) > 0 {
		text += fmt.Sprintf("; %d hang on %s", c.Obstacles[0].Reads, reasons[c.Obstacles[0].Reason])
	}
	return text
}

// stepPast says what the user can do about an obstacle, or is "".
func stepPast(obstacle lint.Obstacle) string {
	switch obstacle.Reason {
	case diag.RemoteModule, diag.RemoteStack:
		return "`tglint fetch` or --source-map"
	case diag.UnsetEnv:
		return fmt.Sprintf("setting %s, with --env or in %s,", obstacle.Subject, settings.FileName)
	case diag.Command:
		return fmt.Sprintf("a command block for %s in %s", obstacle.Subject, settings.FileName)
	case diag.OutsideFile:
		return "allow_paths in " + settings.FileName
	}
	return ""
}

// coverageSeverity is how loudly a format for CI tells of the coverage.
func coverageSeverity(c lint.Coverage) diag.Severity {
	if c.IsNil() {
		return diag.Warning
	}
	return diag.Info
}
