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
func (s *Session) propose(tree *simulate.Tree, consumer *simulate.Node, suggestion diag.SuggestedFix) ([]fix.Proposal, error) {
	path := suggestion.Span.Filename
	if err := s.checkRemedy(tree, suggestion); err != nil {
		return nil, err
	}
	content, err := s.fs.Read(path)
	if err != nil {
		return nil, err
	}
	request := fix.Request{SuggestedFix: suggestion, Content: content}
	if producer := tree.Node(suggestion.Producer); producer != nil {
		request.Path, request.Label = consumer.PathTo(producer), freeLabel(tree.ReadersOf(path), producer)
	}
	if suggestion.Kind != diag.UseDependency {
		return fix.Propose(request)
	}
	replaced, err := tree.ReplaceCommand(suggestion.Span)
	if err != nil {
		return nil, err
	}
	request.Outputs, request.WorksUnapplied = replaced.Outputs, replaced.WorksUnapplied
	if d := replaced.Existing; d != nil {
		request.Existing = &fix.ExistingBlock{Label: d.Label, Mocks: d.MocksSpan}
	}
	proposals, err := fix.Propose(request)
	if err == nil && s.isReadFromOtherFile(tree, path, proposals[0].RemovedLocals) {
		return nil, errors.New("another file may read the locals or inputs that would change")
	}
	return proposals, err
}

// checkRemedy gives the reasons against a fix that need no look at the text.
func (s *Session) checkRemedy(tree *simulate.Tree, suggestion diag.SuggestedFix) error {
	switch path := suggestion.Span.Filename; {
	case filepath.Ext(path) == ".json":
		return errors.New("JSON configs are not rewritten")
	case strings.Contains(path, terragrunt.StackDir) || strings.Contains(path, terragrunt.CacheDir):
		return errors.New("the file is generated")
	case !slices.ContainsFunc(s.roots, func(root string) bool { return source.Within(path, root) }):
		return errors.New("the file is outside the repository")
	case suggestion.ChangesValue:
		return errors.New("the real output would replace the fallback that is deployed today")
	case suggestion.Kind == diag.LimitMocks:
		return tree.MocksOnlyStandIn(suggestion.Span)
	}
	return nil
}

func freeLabel(units []*simulate.Node, producer *simulate.Node) string {
	taken := map[string]bool{}
	for _, n := range units {
		for _, link := range n.Links {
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
func (s *Session) isReadFromOtherFile(tree *simulate.Tree, path string, locals []string) bool {
	seen := map[string]bool{path: true}
	for _, n := range tree.ReadersOf(path) {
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

// withdrawUnsafeRemedies takes the suggestion from each finding that can have no fix, and says why.
func (s *Session) withdrawUnsafeRemedies(r *Result) {
	for i := range r.Findings {
		f := &r.Findings[i]
		if f.SuggestedFix == nil {
			continue
		}
		err := s.checkRemedy(r.Tree, *f.SuggestedFix)
		if consumer := r.Tree.Node(f.SuggestedFix.Consumer); err == nil && f.SuggestedFix.Kind != diag.AddEdge && consumer != nil {
			_, err = s.propose(r.Tree, consumer, *f.SuggestedFix)
		}
		if err != nil {
			withdrawRemedy(f, err)
		}
	}
}

func withdrawRemedy(f *diag.Finding, reason error) {
	f.SuggestedFix, f.Help = nil, fmt.Sprintf("%s (there is no automatic fix, because %v)", f.Help, reason)
}
