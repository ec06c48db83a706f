package lint

import (
	"maps"
	"path/filepath"
	"slices"

	"tglint/internal/config"
	"tglint/internal/diag"
	"tglint/internal/ignore"
	"tglint/internal/project"
	"tglint/internal/settings"
	"tglint/rules"
)

// comments holds the ignore comments of the files that have any.
type comments map[string][]ignore.Comment

// scanComments looks only at the files of the units that are new since the previous analysis.
func scanComments(configs *project.Configs, previous *analysis) comments {
	all, scanned := comments{}, map[string]bool{}
	maps.Copy(all, previous.comments)
	known := make(map[*config.Unit]bool, len(previous.Units))
	for _, u := range slices.Concat(previous.Units, previous.Stacks) {
		known[u] = true
	}
	for _, u := range slices.Concat(configs.Units, configs.Stacks) {
		if known[u] {
			continue
		}
		for _, path := range u.Sources {
			if extension := filepath.Ext(path); scanned[path] || extension != ".hcl" && extension != ".tf" && extension != ".tofu" {
				continue
			}
			scanned[path] = true
			content, _ := configs.Files.Read(path)
			if all[path] = ignore.Scan(path, content); len(all[path]) == 0 {
				delete(all, path)
			}
		}
	}
	return all
}

type usedIgnore struct {
	comment diag.Span
	rule    string
}

// applyIgnores parts the findings that comments hide from the rest, and adds those about the comments.
func (s *Session) applyIgnores(a *analysis) (shown, hidden []diag.Finding) {
	used := map[usedIgnore]bool{}
	sortOut := func(findings []diag.Finding) {
		for _, f := range findings {
			covered := false
			for _, comment := range a.comments[f.At.Span.Filename] {
				if comment.Covers(&f) && f.Key != diag.RefusedKey {
					covered, used[usedIgnore{comment.Span, f.Rule}] = true, true
				}
			}
			if covered {
				hidden = append(hidden, f)
			} else {
				shown = append(shown, f)
			}
		}
	}
	sortOut(a.raw)
	idle := s.idleComments(a, used)
	for _, rule := range rules.All() {
		sortOut(s.rated(rule, rule.CheckIgnores(a.simulation, idle)))
	}
	return shown, hidden
}

func (s *Session) idleComments(a *analysis, used map[usedIgnore]bool) (idle []ignore.Idle) {
	if len(a.comments) == 0 {
		return nil
	}
	for _, u := range slices.Concat(a.simulation.Stacks, a.simulation.Units) {
		for _, path := range u.Sources {
			for _, comment := range a.comments[path] {
				if u.IsDeployed() && !u.Partial {
					idle = append(idle, s.idleNames(u.Dir, comment, used)...)
				}
			}
		}
	}
	return idle
}

func (s *Session) idleNames(unitDir string, comment ignore.Comment, used map[usedIgnore]bool) (idle []ignore.Idle) {
	if len(comment.Rules) == 0 {
		return []ignore.Idle{{Span: comment.Span, Unit: unitDir}}
	}
	for _, name := range comment.Rules {
		rule := rules.Lookup(name)
		couldHaveFired := rule != nil && !rule.JudgesIgnores() && s.severity(rule, unitDir, comment.Span.Filename) != diag.Off
		if rule == nil || couldHaveFired && !used[usedIgnore{comment.Span, name}] {
			idle = append(idle, ignore.Idle{Span: comment.Span, Unit: unitDir, Rule: name, Mistake: settings.CheckRule(name)})
		}
	}
	return idle
}
