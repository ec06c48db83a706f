package lint

import (
	"context"
	"fmt"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/project"
	"tglint/internal/simulate"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
)

// Explanation is the prediction for one unit, with the findings that affect it.
type Explanation struct {
	*simulate.Prediction
	// Change is set under --base. The prediction is then for the state that the base leaves.
	Change *simulate.ChangePrediction
	// Environment is the one of the settings that the prediction is for, or "".
	Environment string
	Findings    []diag.Finding
	// Trace is set if one input is asked about.
	Trace *simulate.InputTrace
}

// Explain predicts the unit that a path names, by its directory or its config. Its findings are those of the run, whatever the scenario.
func (s *Session) Explain(ctx context.Context, r *Result, path string, scenario simulate.Scenario) (*Explanation, error) {
	dir := r.Simulation.Loader.UnitDir(source.Join(s.options.WorkDir, path))
	v := r.viewsOf(dir)[0]
	simulation := v.simulation
	if scenario != simulation.Scenario {
		options := s.loadOptions(v.environment)
		options.Context.Command, options.Progress = scenario.Command, nil
		configs, err := project.Load(ctx, s.fs, options, nil)
		if err != nil {
			return nil, err
		}
		if simulation = s.simulate(configs, scenario, nil); simulation.Refusal != nil {
			return nil, simulation.Refusal
		}
	}
	u := simulation.Unit(dir)
	if u == nil {
		return nil, fmt.Errorf("%s is not a unit: it holds no %s; `tglint graph` lists the units", path, terragrunt.UnitFile)
	}
	e := &Explanation{Prediction: simulation.Predict(u), Environment: v.Name}
	if i := slices.IndexFunc(r.Reviews, func(review *simulate.Review) bool { return review.Head == simulation }); i >= 0 {
		e.Change = r.Reviews[i].Predict(u)
		e.Prediction = e.Change.Prediction
		if harms := v.compared().Harms(u); harms != nil && harms.StopsPlan() {
			e.Change.PlanFails = true
		}
	}
	for _, f := range r.Findings {
		if slices.Contains(f.Units, u.Dir) {
			e.Findings = append(e.Findings, f)
		}
	}
	return e, nil
}

// Remarks say what a table of the inputs cannot.
func (e *Explanation) Remarks() (remarks []string) {
	if e.Environment != "" {
		remarks = append(remarks, fmt.Sprintf("This is the environment %q; --environment names another.", e.Environment))
	}
	if !e.Unit.IsDeployed() {
		remarks = append(remarks, "This config is not applied where it lies; explain a unit that includes or places it.")
	} else if e.Unit.Excluded != nil && !e.Alone {
		remarks = append(remarks, "This unit is excluded, so `run --all` passes over it.")
	}
	if !e.First.Inputs.IsKnown() {
		remarks = append(remarks, "There may be more inputs: part of them cannot be evaluated here.")
	}
	if e.Change != nil {
		remarks = append(remarks, e.changeRemarks()...)
	}
	remarks = append(remarks, e.lookupRemarks()...)
	switch {
	case e.IsStuck():
		remarks = append(remarks, "Terragrunt stops while it builds the graph, so a second run gets no further.")
	case e.Fails(simulate.SecondApply):
		remarks = append(remarks, fmt.Sprintf("Terragrunt fails on this unit on every %s, so no input arrives.", e.Command))
	case e.Fails(simulate.FirstApply) && e.Scenario == simulate.Scenario{}:
		remarks = append(remarks, "Terragrunt fails on this unit on the first apply, so no input arrives then.")
	case e.Fails(simulate.FirstApply):
		remarks = append(remarks, "Terragrunt fails on this unit until its producers are applied.")
	case slices.ContainsFunc(e.Unit.Undecided, func(u diag.Undecided) bool { return u.Reason == diag.Environment }):
		remarks = append(remarks, "An expression fails with the variables that are set here, and may work with others.")
	}
	return remarks
}

func (e *Explanation) changeRemarks() (remarks []string) {
	if e.Change.Applied == nil {
		remarks = append(remarks, "The base does not have this unit, or its config cannot be read there.")
	}
	if dropped := e.Change.Dropped(); len(dropped) > 0 {
		remarks = append(remarks, "The change no longer sets "+diag.List(dropped, 8)+".")
	}
	if e.Change.PlanFails {
		remarks = append(remarks, "The plan of this change fails on this unit.")
	}
	if e.Change.Applies > 1 {
		remarks = append(remarks, fmt.Sprintf("It takes %d applies until all of the change has reached this unit.", e.Change.Applies))
	}
	return remarks
}
