package lint

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"tglint/internal/config"
	"tglint/internal/diag"
	"tglint/internal/ignore"
	"tglint/internal/project"
	"tglint/internal/settings"
	"tglint/internal/simulate"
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
	if len(a.comments) > 0 {
		sortOut(s.unusedIgnores(a, used))
	}
	return shown, hidden
}

func (s *Session) unusedIgnores(a *analysis, used map[usedIgnore]bool) []diag.Finding {
	rule := rules.Lookup("unused-ignore")
	var findings []diag.Finding
	for _, n := range slices.Concat(a.tree.Stacks, a.tree.Nodes) {
		if n.Role != simulate.Deployed || n.Partial {
			continue
		}
		for _, path := range n.Sources {
			for _, comment := range a.comments[path] {
				for _, f := range s.judgeComment(n, comment, used) {
					f.Rule, f.Units, f.At.Span = rule.Name(), []string{n.Dir}, comment.Span
					if f, on := s.rate(rule, f); on {
						findings = append(findings, f)
					}
				}
			}
		}
	}
	return findings
}

func (s *Session) judgeComment(n *simulate.Node, comment ignore.Comment, used map[usedIgnore]bool) []diag.Finding {
	if len(comment.Rules) == 0 {
		return []diag.Finding{{Message: "this comment names no rule", Help: "write # " + ignore.Marker + " RULE -- reason"}}
	}
	file := comment.Span.Filename
	var findings []diag.Finding
	for _, name := range comment.Rules {
		if err := settings.CheckRule(name); err != nil {
			findings = append(findings, diag.Finding{Message: err.Error(), Help: "put the reason after --", Key: name})
			continue
		}
		if !used[usedIgnore{comment.Span, name}] && name != "unused-ignore" && s.severity(rules.Lookup(name), n.Dir, file) != diag.Off {
			findings = append(findings, diag.Finding{
				Message: fmt.Sprintf("there is no %s finding here to ignore", name),
				Help:    "remove the comment, or move it onto or above the line of the finding", Key: name,
			})
		}
	}
	return findings
}
