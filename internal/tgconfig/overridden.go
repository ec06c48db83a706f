package tgconfig

import (
	"slices"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/source"
)

// LostRead is a read whose value something else takes the place of, before Terraform starts.
type LostRead struct {
	ReadAt diag.Span
	How    Loss
	// Input is the true name of the input, and Name the one that may be shown, or else the label of the generate block.
	Input, Name string
	// Winner is where the other value is set. Setting is the input, or the if_exists that keeps a file.
	Winner, Setting diag.Span
	// IsSecret is set if the other value may be.
	IsSecret bool
}

// Loss is a way to lose a value.
type Loss uint8

// The ways.
const (
	// Replaced is a value whose key a later layer of a merge sets too.
	Replaced Loss = iota
	// MapReplaced is a value within a map that a shallow merge replaces with one that lacks its key.
	MapReplaced
	// FileKept is a value in a generate block that leaves an existing file alone.
	FileKept
)

// checkKeptFile takes back the uses of a generate block that writes nothing, since the module has a file of its name.
func (v view) checkKeptFile(g generated) {
	ifExists, contents := g.ifExists, g.contents.Provenance()
	if ifExists.PartialString() != "skip" || ifExists.Provenance().Has(eval.Changeable) || !v.dependsOnRead(contents) || v.Unit.Module.Assumption != "" {
		return
	}
	existing, isHandWritten := v.handWrittenFile(g)
	if !isHandWritten || !source.InRevision(existing) && v.isIgnored(existing) {
		return
	}
	isThisBlock := func(use Use) bool { return use.IsGenerated() && use.Span == g.span }
	for _, taint := range contents.Taints() {
		if site := v.traced[taint.Origin]; site != nil {
			site.Uses = slices.DeleteFunc(site.Uses, isThisBlock)
			lost := LostRead{ReadAt: site.Span, How: FileKept, Name: v.shownName(g.label), Winner: diag.StartOf(existing), Setting: g.spanOf("if_exists")}
			v.Unit.InKeptFiles = append(v.Unit.InKeptFiles, lost)
		}
	}
}

// LostInMerge takes a traced evaluation, and finds the part of the inputs that has taken the place of a read.
func (e *Evaluation) LostInMerge(fs *source.Snapshot, readAt diag.Span) (LostRead, bool) {
	search := lossSearch{readAt: readAt}
	for _, name := range e.Inputs.Keys() {
		input, _ := e.Inputs.Attribute(name)
		if winner, how, isFound := search.in(input); isFound {
			return LostRead{
				ReadAt: readAt, How: how, Input: name, Name: e.InputName(fs, name), Winner: winner.SetAt(), Setting: e.InputSpan(name),
				IsSecret: winner.Provenance().Has(eval.Secret),
			}, true
		}
	}
	return LostRead{}, false
}

type lossSearch struct {
	readAt  diag.Span
	visited int
}

// maxSearchedParts bounds the search in inputs that hold much data.
const maxSearchedParts = 5000

func (s *lossSearch) holdsRead(v eval.Value) bool {
	return slices.ContainsFunc(v.Provenance().Taints(), func(t eval.Taint) bool { return t.Origin.Span == s.readAt })
}

func (s *lossSearch) in(v eval.Value) (winner eval.Value, how Loss, isFound bool) {
	if s.visited++; s.visited > maxSearchedParts {
		return v, 0, false
	}
	overridden := v.Overridden()
	if i := slices.IndexFunc(overridden, s.holdsRead); i >= 0 {
		return s.compare(v, overridden[i])
	}
	for _, key := range v.Keys() {
		part, _ := v.Attribute(key)
		if winner, how, isFound = s.in(part); isFound {
			break
		}
	}
	return winner, how, isFound
}

// compare follows the read into the value that has lost. It reports false if the winner may hold the output, or another in its place.
func (s *lossSearch) compare(winner, loser eval.Value) (eval.Value, Loss, bool) {
	isMap := winner.Shape() == eval.Mapping && winner.IsKnown() && winner.Len() > 0
	for _, key := range loser.Keys() {
		if lost, _ := loser.Attribute(key); isMap && s.holdsRead(lost) {
			if part, isThere := winner.Attribute(key); isThere {
				return s.compare(part, lost)
			}
			return winner, MapReplaced, !winner.OwnProvenance().Has(eval.Changeable)
		}
	}
	provenance := winner.Provenance()
	return winner, Replaced, len(provenance.Taints()) == 0 && !provenance.Has(eval.Changeable|eval.Failed)
}
