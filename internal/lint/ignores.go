package lint

import (
	"fmt"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/ignore"
	"tglint/internal/settings"
	"tglint/internal/simulate"
	"tglint/rules"
)

type usedIgnore struct {
	comment diag.Span
	rule    string
}

// applyIgnores parts the findings that comments hide from the rest, and adds those about the comments.
func (s *Session) applyIgnores(r *Result) (shown, hidden []diag.Finding) {
	used := map[usedIgnore]bool{}
	sortOut := func(findings []diag.Finding) {
		for _, f := range findings {
			comments, _ := s.comments.Peek(f.At.Span.Filename)
			covered := false
			for _, comment := range comments {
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
	sortOut(r.raw)
	if s.comments.Len() > 0 {
		sortOut(s.unusedIgnores(r, used))
	}
	return shown, hidden
}

func (s *Session) unusedIgnores(r *Result, used map[usedIgnore]bool) []diag.Finding {
	rule := rules.Lookup("unused-ignore")
	var findings []diag.Finding
	for _, n := range slices.Concat(r.Tree.Stacks, r.Tree.Nodes) {
		if n.Role != simulate.Deployed || n.Partial {
			continue
		}
		for _, path := range n.Sources {
			comments, _ := s.comments.Peek(path)
			for _, comment := range comments {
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
		// A unit that was not loaded may need a comment in a shared file.
		allReadersSeen := s.found.whole || file == n.Config
		if !used[usedIgnore{comment.Span, name}] && allReadersSeen && name != "unused-ignore" && s.severity(rules.Lookup(name), n.Dir, file) != diag.Off {
			findings = append(findings, diag.Finding{
				Message: fmt.Sprintf("there is no %s finding here to ignore", name),
				Help:    "remove the comment, or move it onto or above the line of the finding", Key: name,
			})
		}
	}
	return findings
}
