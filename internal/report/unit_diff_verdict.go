package report

import (
	"fmt"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/diff"
	"tglint/internal/lint"
)

// diffVerdict is the last line. It calls a change not effective only if all that the change reaches was compared.
func diffVerdict(d lint.Diff) string {
	changed, undecided := 0, 0
	for _, u := range d.Units {
		if u.Differs() {
			changed++
		}
		if len(u.NotCompared) > 0 {
			undecided++
		}
	}
	gap := diag.Count(undecided, "unit") + " could not be compared in full."
	var text string
	switch total := diag.Count(d.Total, "unit"); {
	case changed+undecided == 0 && d.IsOfEnvironments():
		return "No difference in " + total + "."
	case changed+undecided == 0:
		return "No effective change in " + total + "."
	case changed == 0 && undecided == d.Total:
		return gap
	case changed == 0:
		text = "No difference in " + diag.Count(d.Total-undecided, "unit")
	case d.IsOfEnvironments():
		text = fmt.Sprintf("Differences in %d of %s, from %s to %s", changed, total, d.First, d.Second)
	default:
		text = fmt.Sprintf("Changes in %d of %s%s", changed, total, actionCounts(d.Units))
	}
	if undecided > 0 {
		return text + "; " + gap
	}
	return text + "."
}

func actionCounts(units []*diff.Unit) string {
	certain, uncertain := map[diff.Action]int{}, 0
	for _, u := range units {
		for _, c := range u.Changes {
			if c.IsCertain {
				certain[c.Action]++
			} else if c.Kind == diff.Resource {
				uncertain++
			}
		}
	}
	var counts []string
	for _, action := range []diff.Action{diff.Destroy, diff.Forget, diff.Move, diff.Import, diff.Create, diff.Update} {
		if certain[action] > 0 {
			counts = append(counts, fmt.Sprintf("%d to %s", certain[action], action))
		}
	}
	if uncertain > 0 {
		counts = append(counts, fmt.Sprintf("%d that may change", uncertain))
	}
	if len(counts) == 0 {
		return ""
	}
	return ": " + strings.Join(counts, ", ")
}
