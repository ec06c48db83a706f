package lint

import (
	"cmp"
	"maps"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/source"
)

// Tally counts the findings of one rule or one folder.
type Tally struct {
	Name                    string
	Errors, Warnings, Infos int
}

// Statistics counts a run's findings in two ways. In each the worst come first.
type Statistics struct {
	Rules []Tally
	// Folders are those at which the tree first forks. A finding counts in each that holds one of its units.
	Folders []Tally
}

// maxLoneUnits is how many units at the fork may each count as a folder, before they count as one.
const maxLoneUnits = 20

// Statistics counts the findings by rule, and by the folder of their units.
func (s *Session) Statistics(r *Result) Statistics {
	if len(r.Findings) == 0 {
		return Statistics{}
	}
	folderOf := foldersAtFork(r)
	byRule, byFolder := tallies{}, tallies{}
	for _, f := range r.Findings {
		byRule.add(f.Rule, f.Severity)
		folders := map[string]bool{}
		for _, dir := range f.Units {
			folders[folderOf[dir]] = true
		}
		for folder := range folders {
			byFolder.add(s.Name(folder), f.Severity)
		}
	}
	return Statistics{Rules: byRule.worstFirst(), Folders: byFolder.worstFirst()}
}

// foldersAtFork maps each unit with a finding to the folder that it counts for.
func foldersAtFork(r *Result) map[string]string {
	folderOf := map[string]string{}
	for _, f := range r.Findings {
		for _, dir := range f.Units {
			folderOf[dir] = dir
		}
	}
	dirs := slices.Collect(maps.Keys(folderOf))
	for _, u := range r.Units {
		if u.IsDeployed() {
			dirs = append(dirs, u.Dir)
		}
	}
	fork := source.CommonDir(dirs)
	var lone []string
	for dir := range folderOf {
		folderOf[dir] = firstStep(fork, dir)
		if folderOf[dir] == dir {
			lone = append(lone, dir)
		}
	}
	if len(lone) > maxLoneUnits {
		for _, dir := range lone {
			folderOf[dir] = fork
		}
	}
	return folderOf
}

type tallies map[string]Tally

func (all tallies) add(name string, severity diag.Severity) {
	t := all[name]
	t.Name = name
	switch severity {
	case diag.Error:
		t.Errors++
	case diag.Warning:
		t.Warnings++
	default:
		t.Infos++
	}
	all[name] = t
}

func (all tallies) worstFirst() []Tally {
	return slices.SortedFunc(maps.Values(all), func(a, b Tally) int {
		return cmp.Or(b.Errors-a.Errors, b.Warnings-a.Warnings, b.Infos-a.Infos, cmp.Compare(a.Name, b.Name))
	})
}
