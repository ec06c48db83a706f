package lint

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/firstapply"
	"tglint/internal/fix"
	"tglint/internal/source"
)

// propose returns the rewrites for a unit's remedy that keep the meaning of every unit which shares the file.
// Its error completes the sentence "there is no fix, because".
func (s *Session) propose(tree *firstapply.Tree, consumer *firstapply.Node, remedy diag.Remedy) ([]fix.Proposal, error) {
	path := remedy.Span.Filename
	if err := s.checkRemedy(tree, remedy); err != nil {
		return nil, err
	}
	content, err := s.fs.Read(path)
	if err != nil {
		return nil, err
	}
	request := fix.Request{Remedy: remedy, Content: content}
	if producer := tree.Node(remedy.Producer); producer != nil {
		request.Path, request.Label = consumer.PathTo(producer), freeLabel(tree.ReadersOf(path), producer)
	}
	if remedy.Kind != diag.UseDependency {
		return fix.Propose(request)
	}
	replaced, err := tree.ReplaceCommand(remedy.Span)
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
func (s *Session) checkRemedy(tree *firstapply.Tree, remedy diag.Remedy) error {
	switch path := remedy.Span.Filename; {
	case filepath.Ext(path) == ".json":
		return errors.New("JSON configs are not rewritten")
	case strings.Contains(path, source.StackDir) || strings.Contains(path, source.CacheDir):
		return errors.New("the file is generated")
	case !slices.ContainsFunc(s.roots, func(root string) bool { return source.Within(path, root) }):
		return errors.New("the file is outside the repository")
	case remedy.ChangesValue:
		return errors.New("the real output would replace the fallback that is deployed today")
	case remedy.Kind == diag.LimitMocks:
		return tree.MocksOnlyStandIn(remedy.Span)
	}
	return nil
}

func freeLabel(units []*firstapply.Node, producer *firstapply.Node) string {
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
func (s *Session) isReadFromOtherFile(tree *firstapply.Tree, path string, locals []string) bool {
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

// withdrawUnsafeRemedies takes the remedy from each finding that can have no fix, and says why.
func (s *Session) withdrawUnsafeRemedies(r *Result) {
	for i := range r.Findings {
		f := &r.Findings[i]
		if f.Remedy == nil {
			continue
		}
		err := s.checkRemedy(r.Tree, *f.Remedy)
		if consumer := r.Tree.Node(f.Remedy.Consumer); err == nil && f.Remedy.Kind != diag.AddEdge && consumer != nil {
			_, err = s.propose(r.Tree, consumer, *f.Remedy)
		}
		if err != nil {
			withdrawRemedy(f, err)
		}
	}
}

func withdrawRemedy(f *diag.Finding, reason error) {
	f.Remedy, f.Help = nil, fmt.Sprintf("%s (there is no automatic fix, because %v)", f.Help, reason)
}
