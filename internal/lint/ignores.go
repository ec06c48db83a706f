package lint

import (
	"maps"
	"path/filepath"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/ignore"
	"tglint/internal/source"
	"tglint/internal/tgconfig"
	"tglint/rules"
)

// comments holds the ignore comments of the files that have any.
type comments map[string][]ignore.Comment

// scanComments looks only at the files of the units that are new since the previous analysis.
func scanComments(a, previous *analysis) comments {
	all, scanned := comments{}, map[string]bool{}
	if previous != nil {
		maps.Copy(all, previous.comments)
	}
	for _, v := range a.views {
		old := previous.viewNamed(v.Name)
		known := make(map[*tgconfig.Unit]bool, len(old.Units))
		for _, u := range slices.Concat(old.Units, old.Stacks) {
			known[u] = true
		}
		for _, u := range slices.Concat(v.Units, v.Stacks) {
			if !known[u] {
				all.scan(v.Files, u.Sources, scanned)
			}
		}
	}
	return all
}

func (all comments) scan(files *source.Snapshot, paths []string, scanned map[string]bool) {
	for _, path := range paths {
		if extension := filepath.Ext(path); scanned[path] || extension != ".hcl" && extension != ".tf" && extension != ".tofu" {
			continue
		}
		scanned[path] = true
		content, _ := files.NewReader().Read(path) // It is in the unit's read set already.
		if all[path] = ignore.Scan(path, content); len(all[path]) == 0 {
			delete(all, path)
		}
	}
}

// cover reports whether a comment hides a finding.
func (all comments) cover(f *diag.Finding) bool {
	return slices.ContainsFunc(all[f.At.Span.Filename], func(comment ignore.Comment) bool { return comment.Covers(f) })
}

type usedIgnore struct {
	comment diag.Span
	rule    string
}

// applyIgnores parts the findings that comments hide from the rest, and adds those about the comments.
func (s *Session) applyIgnores(a *analysis) (shown, hidden []diag.Finding) {
	used := map[usedIgnore]bool{}
	a.usedIgnores = map[string][]usedIgnore{}
	sortOut := func(findings []diag.Finding) {
		for _, f := range findings {
			covered := false
			for comment := range a.comments.covering(&f) {
				if f.Key != diag.RefusedKey {
					use := usedIgnore{comment.Span, f.Rule}
					covered, used[use], a.usedIgnores[f.Units[0]] = true, true, append(a.usedIgnores[f.Units[0]], use)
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
	// An environment that is not checked may need any comment.
	if len(a.comments) == 0 || s.options.Environment != "" {
		return shown, hidden
	}
	for _, v := range a.views {
		idle := s.idleComments(a, v, used)
		for _, rule := range rules.All() {
			sortOut(v.own(s.rated(rule, rule.CheckIgnores(v.simulation, idle))))
		}
	}
	return shown, hidden
}

func (s *Session) idleComments(a *analysis, v *view, used map[usedIgnore]bool) (idle []ignore.Idle) {
	for _, u := range slices.Concat(v.simulation.Stacks, v.simulation.Units) {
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
		rule := s.Settings.Rule(name)
		couldHaveFired := rule != nil && !rule.JudgesIgnores() && s.severity(rule, unitDir, comment.Span.Filename) != diag.Off
		if use := (usedIgnore{comment.Span, name}); rule == nil || couldHaveFired && !used[use] && !s.leftOut.uses(use) {
			idle = append(idle, ignore.Idle{Span: comment.Span, Unit: unitDir, Rule: name, Mistake: s.Settings.CheckRule(name)})
		}
	}
	return idle
}
