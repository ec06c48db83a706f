package lint

import (
	"cmp"
	"path/filepath"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/settings"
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
	parked = s.setAside(r, (*errorCensus).suspects)
	return parked, parked.Errors > 0
}

// ParkedOrShelved adds the folders of which only the name says so. That is evidence enough for a guess in the settings.
func (s *Session) ParkedOrShelved(r *Result) Parked {
	parked, found := s.Parked(r)
	if !found {
		parked = Parked{}
	}
	both := func(c *errorCensus) []string { return outermost(slices.Concat(parked.Folders, c.shelved())) }
	if wider := s.setAside(r, both); len(wider.Folders) > 0 {
		return wider
	}
	return parked
}

// setAside describes the folders that a choice picks, or none if they would leave nothing to check.
func (s *Session) setAside(r *Result, choose func(*errorCensus) []string) (parked Parked) {
	parked.SettingsFile = cmp.Or(s.Settings.Path, filepath.Join(s.options.WorkDir, settings.FileName))
	parked.Exclude = slices.Clone(s.Settings.Exclude)
	census := s.newErrorCensus(r, filepath.Dir(parked.SettingsFile))
	for _, folder := range choose(census) {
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
	if inside.units == census.all.units {
		return Parked{}
	}
	parked.Units, parked.Failing, parked.Errors = inside.units, inside.failing, census.errorsWithin(parked.Folders)
	return parked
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
