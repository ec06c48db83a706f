package lint

import (
	"fmt"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/simulate"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
)

// Explanation is the prediction for one unit, with the findings that affect it.
type Explanation struct {
	*simulate.Prediction
	Findings []diag.Finding
}

// Explain predicts the unit that a path names: its directory, or its config.
func (s *Session) Explain(r *Result, path string) (*Explanation, error) {
	n := r.Tree.Node(simulate.UnitDir(s.fs, s.loader.Stacks(), source.Join(s.options.WorkDir, path)))
	if n == nil {
		return nil, fmt.Errorf("%s is not a unit: it holds no %s; `tglint graph` lists the units", path, terragrunt.UnitFile)
	}
	e := &Explanation{Prediction: r.Tree.Predict(n)}
	for _, f := range r.Findings {
		if slices.Contains(f.Units, n.Dir) {
			e.Findings = append(e.Findings, f)
		}
	}
	return e, nil
}

// Remarks say what a table of the inputs cannot.
func (e *Explanation) Remarks() []string {
	var remarks []string
	if e.Node.Role != simulate.Deployed {
		remarks = append(remarks, "This config is not applied where it lies; explain a unit that includes or places it.")
	}
	if !e.First.Inputs.Raw.IsKnown() {
		remarks = append(remarks, "There may be more inputs: part of them cannot be evaluated here.")
	}
	switch {
	case e.Stuck:
		remarks = append(remarks, "Terragrunt stops while it builds the graph, so a second run gets no further.")
	case e.Second.Fails():
		remarks = append(remarks, "Terragrunt fails on this unit on every apply, so no input arrives.")
	case e.First.Fails():
		remarks = append(remarks, "Terragrunt fails on this unit on the first apply, so no input arrives then.")
	}
	return remarks
}
