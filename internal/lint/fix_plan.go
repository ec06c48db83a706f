package lint

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/fix"
	"tglint/internal/simulate"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
)

// propose returns the rewrites for a unit's suggestion that keep the meaning of every unit which shares the file.
// Its error completes the sentence "there is no fix, because".
func (s *Session) propose(simulation *simulate.Result, consumer *simulate.Unit, suggestion diag.SuggestedFix) ([]fix.Proposal, error) {
	request, err := s.requestFor(simulation, consumer, suggestion)
	if err != nil {
		return nil, err
	}
	proposals, err := fix.Propose(request)
	if err == nil {
		err = s.checkRemoval(simulation, suggestion, proposals[0].RemovedLocals)
	}
	if err != nil {
		return nil, err
	}
	return proposals, nil
}

// planFix gives the error of propose, without making the rewrites.
func (s *Session) planFix(simulation *simulate.Result, consumer *simulate.Unit, suggestion diag.SuggestedFix) (fix.Plan, error) {
	request, err := s.requestFor(simulation, consumer, suggestion)
	if err != nil {
		return fix.Plan{}, err
	}
	plan, err := s.rewrites.plan(request)
	if err != nil {
		return fix.Plan{}, err
	}
	return plan, s.checkRemoval(simulation, suggestion, plan.RemovedLocals)
}

func (s *Session) requestFor(simulation *simulate.Result, consumer *simulate.Unit, suggestion diag.SuggestedFix) (fix.Request, error) {
	path := suggestion.Span.Filename
	if err := s.checkSuggestion(simulation, suggestion); err != nil {
		return fix.Request{}, err
	}
	content, err := s.fs.Read(path)
	if err != nil {
		return fix.Request{}, err
	}
	request := fix.Request{SuggestedFix: suggestion, Content: content}
	if producer := simulation.Unit(suggestion.Producer); producer != nil {
		request.Path, request.Label = consumer.PathTo(producer.Dir), freeLabel(simulation.ReadersOf(path), producer)
	}
	if suggestion.Kind != diag.UseDependency {
		return request, nil
	}
	replaced, err := simulation.ReplaceCommand(suggestion.Span)
	if err != nil {
		return fix.Request{}, err
	}
	request.Outputs, request.WorksUnapplied = replaced.Outputs, replaced.WorksUnapplied
	if d := replaced.Existing; d != nil {
		request.Existing = &fix.ExistingBlock{Label: d.Label, Mocks: d.MocksSpan}
	}
	return request, nil
}

func (s *Session) checkRemoval(simulation *simulate.Result, suggestion diag.SuggestedFix, locals []string) error {
	if suggestion.Kind == diag.UseDependency && s.isReadFromOtherFile(simulation, suggestion.Span.Filename, locals) {
		return errors.New("another file may read the locals or inputs that would change")
	}
	return nil
}

// checkSuggestion gives the reasons against a fix that need no look at the text.
func (s *Session) checkSuggestion(simulation *simulate.Result, suggestion diag.SuggestedFix) error {
	switch path := suggestion.Span.Filename; {
	case filepath.Ext(path) == ".json":
		return errors.New("JSON configs are not rewritten")
	case strings.Contains(path, terragrunt.StackDir) || strings.Contains(path, terragrunt.CacheDir):
		return errors.New("the file is generated")
	case source.InRevision(path):
		return errors.New("the file comes from a remote source")
	case !slices.ContainsFunc(s.roots, func(root string) bool { return source.Within(path, root) }):
		return errors.New("the file is outside the repository")
	case suggestion.ChangesValue:
		return errors.New("the real output would replace the fallback that is deployed today")
	case suggestion.Kind == diag.LimitMocks:
		return simulation.MocksOnlyStandIn(suggestion.Span)
	case suggestion.Kind == diag.MergeMocks:
		return simulation.NewMocksStayOffApply(suggestion.Span)
	case suggestion.Kind == diag.NameDirectory:
		return simulation.AlwaysNamesFile(suggestion.Span)
	case suggestion.Kind == diag.AddEdge:
		return simulation.CheckNewEdge(simulation.Unit(suggestion.Consumer), simulation.Unit(suggestion.Producer))
	}
	return nil
}

func freeLabel(units []*simulate.Unit, producer *simulate.Unit) string {
	taken := map[string]bool{}
	for _, n := range units {
		for _, link := range n.Dependencies {
			taken[link.Label] = true
		}
	}
	label := producer.SuggestedLabel()
	for n := 2; taken[label]; n++ {
		label = fmt.Sprintf("%s_%d", producer.SuggestedLabel(), n)
	}
	return label
}

// isReadFromOtherFile looks for reads of what a fix moves. Under try, they would fail silently.
func (s *Session) isReadFromOtherFile(simulation *simulate.Result, path string, locals []string) bool {
	seen := map[string]bool{path: true}
	for _, n := range simulation.ReadersOf(path) {
		for _, other := range n.Sources {
			if n.Config == path || seen[other] || filepath.Ext(other) != ".hcl" {
				continue
			}
			seen[other] = true
			if content, _ := s.fs.Read(other); fix.MayReadFromOtherFile(other, content, locals) {
				return true
			}
		}
	}
	return false
}

// withdrawUnsafeFixes takes the suggestion from each finding that can have no fix, and says why.
func (s *Session) withdrawUnsafeFixes(r *Result) {
	s.rewrites.age()
	for i := range r.Findings {
		f := &r.Findings[i]
		if f.SuggestedFix == nil {
			continue
		}
		simulation := r.SimulationOf(f.SuggestedFix.Consumer)
		var err error
		if consumer := simulation.Unit(f.SuggestedFix.Consumer); f.SuggestedFix.Kind != diag.AddEdge && consumer != nil {
			_, err = s.planFix(simulation, consumer, *f.SuggestedFix)
		} else {
			err = s.checkSuggestion(simulation, *f.SuggestedFix)
		}
		if err != nil {
			withdrawFix(f, err)
		}
	}
}

func withdrawFix(f *diag.Finding, reason error) {
	f.SuggestedFix, f.Help = nil, fmt.Sprintf("%s (there is no automatic fix, because %v)", f.Help, reason)
}
