package starter

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/lint"
	"tglint/internal/settings"
)

// SuggestedExclude describes the folders that nobody seems to deploy any more.
type SuggestedExclude struct {
	// Folders are absolute, and sorted. Units counts those in them, each of which has an error.
	Folders []string
	Units   int
	// Errors counts those that no unit outside the folders has.
	Errors int
	// Globs are the value of exclude, with its present entries, that takes those errors away if it stands in SettingsFile.
	Globs        []string
	SettingsFile string
}

// SuggestExclude goes by where the errors are. It suggests nothing in a partial run, which sees too little of any folder.
func SuggestExclude(s *lint.Session, r *lint.Result) (suggestion SuggestedExclude, found bool) {
	if r.Count(diag.Error) == 0 || s.IsPartial() {
		return SuggestedExclude{}, false
	}
	suggestion = excluding(s, r)
	if suggestion.Errors == 0 {
		return SuggestedExclude{}, false
	}
	return suggestion, true
}

// Evidence says what share of a run's errors the folders have.
func (e SuggestedExclude) Evidence(errors int, folders string) string {
	share := fmt.Sprintf("%d of the %d errors come", e.Errors, errors)
	switch {
	case e.Errors == errors && errors == 2:
		share = "Both errors come"
	case e.Errors == errors:
		share = fmt.Sprintf("All %d errors come", errors)
	}
	return fmt.Sprintf("%s from the %d units in %s.", share, e.Units, folders)
}

// excluding describes the folders that are likely unused, or none if they would leave nothing to check.
func excluding(s *lint.Session, r *lint.Result) (suggestion SuggestedExclude) {
	suggestion.SettingsFile = cmp.Or(s.Settings.Path, filepath.Join(s.WorkDir(), settings.FileName))
	suggestion.Globs = slices.Clone(s.Settings.Exclude)
	counts := countErrors(s, r, filepath.Dir(suggestion.SettingsFile))
	for _, folder := range counts.likelyUnused() {
		if glob, ok := settings.GlobFor(counts.settingsDir, folder); ok {
			suggestion.Folders, suggestion.Globs = append(suggestion.Folders, folder), append(suggestion.Globs, glob)
		}
	}
	for _, dir := range orphanedTemplates(r, suggestion.Folders) {
		if glob, ok := settings.GlobFor(counts.settingsDir, dir); ok && counts.folders[dir].units == 0 {
			suggestion.Globs = append(suggestion.Globs, glob)
		}
	}
	inside := counts.sum(suggestion.Folders)
	if inside.units == counts.all.units {
		return SuggestedExclude{}
	}
	suggestion.Units, suggestion.Errors = inside.units, counts.errorsWithin(suggestion.Folders)
	return suggestion
}

// orphanedTemplates lists the configs elsewhere that only some folders include, or place by a stack.
// Without those folders they would pass for units, and have the same errors.
func orphanedTemplates(r *lint.Result, folders []string) (dirs []string) {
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
	for _, outline := range r.LeftOut() {
		noteUses(outline.Dir, outline.Config, outline.Includes)
	}
	for _, u := range configs {
		if usedInside[u.Config] && !usedOutside[u.Config] && r.Selects(u.Dir) && !u.IsDeployed() && !isWithinAny(u.Dir, folders) {
			dirs = append(dirs, u.Dir)
		}
	}
	return dirs
}
