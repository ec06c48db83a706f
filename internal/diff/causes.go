package diff

import (
	"cmp"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/eval"
)

// Cause is a changed line that a difference comes from. Between two environments, it is a line that sets the value.
type Cause struct {
	File string
	Line int
	// IsDeleted is set if the change only takes the line away. Line is then its number in the base.
	IsDeleted bool
	// place is the line of the working tree at which it stands, or stood.
	place int
}

func linesAt(at diag.Span) eval.Lines {
	return eval.Lines{File: at.Filename, First: at.Start.Line, Last: at.End.Line}
}

func (u *unitComparison) causesOf(differences []Difference) []Cause {
	var before, after []eval.Lines
	for _, d := range differences {
		if u.edits != nil {
			before, after = append(before, d.Before.Causes()...), append(after, d.After.Causes()...)
		} else {
			before = append(before, linesThatSet(d.Before, d.After)...)
			after = append(after, linesThatSet(d.After, d.Before)...)
		}
	}
	return u.causesAt(before, after)
}

// linesThatSet returns where a value is set. If that of another environment is computed there too, it follows the operands that differ.
func linesThatSet(v, other eval.Value) (lines []eval.Lines) {
	steps, otherSteps := v.Trace(), other.Trace()
	if len(steps) > 0 && len(otherSteps) > 0 && steps[0].Span == otherSteps[0].Span {
		for i, operand := range steps[0].Operands {
			if others := otherSteps[0].Operands; i < len(others) && !isSame(operand, others[i]) {
				lines = append(lines, linesAt(operand.SetAt()))
			}
		}
	}
	if len(lines) == 0 {
		return []eval.Lines{linesAt(v.SetAt())}
	}
	return lines
}

// causesAt picks the changed ones among some lines of each side, and joins them to others.
func (u *unitComparison) causesAt(before, after []eval.Lines, others ...Cause) []Cause {
	if !u.isTraced {
		return nil
	}
	causes := slices.Clone(others)
	if u.edits == nil {
		for _, lines := range slices.Concat(before, after) {
			if lines.File != "" {
				causes = append(causes, Cause{File: lines.File, Line: lines.First})
			}
		}
		return sorted(causes)
	}
	for _, lines := range after {
		for _, h := range u.edits.hunksAround(lines, inHead) {
			if line, isChanged := h.after.firstOf(lines); isChanged {
				causes = append(causes, Cause{File: lines.File, Line: line, place: line})
			}
		}
	}
	for _, lines := range before {
		for _, h := range u.edits.hunksAround(lines, inBase) {
			isInHunk := func(c Cause) bool {
				return c.File == lines.File && h.after.start <= c.place && c.place < max(h.after.end, h.after.start+1)
			}
			if line, isChanged := h.before.firstOf(lines); isChanged && !slices.ContainsFunc(causes, isInHunk) {
				causes = append(causes, h.causeFor(lines.File, line))
			}
		}
	}
	return sorted(causes)
}

func (r lineRange) firstOf(lines eval.Lines) (int, bool) {
	line := max(r.start, lines.First)
	return line, line < r.end && line <= lines.Last
}

// causeFor takes a line of the base. If the hunk edits it in place, the cause is the new line.
func (h hunk) causeFor(file string, line int) Cause {
	if edited := h.after.start + line - h.before.start; h.after.end-h.after.start == h.before.end-h.before.start {
		return Cause{File: file, Line: edited, place: edited}
	}
	return Cause{File: file, Line: line, IsDeleted: true, place: h.after.start}
}

// sorted puts the lines of configs ahead of those of code, since that is where a value starts.
func sorted(causes []Cause) []Cause {
	rank := func(c Cause) int {
		if isCodeFile(c.File) {
			return 1
		}
		return 0
	}
	slices.SortFunc(causes, func(a, b Cause) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	return slices.Compact(causes)
}

// sourceCauses returns the lines that give the unit other code: another source, or else other generated code, which has no lines of its own.
func (u *unitComparison) sourceCauses() []Cause {
	for _, c := range u.Changes {
		if c.Kind == Source && c.Name == "source" || c.Kind == Generated && isCodeFile(c.Name) {
			return c.Causes
		}
	}
	return nil
}

func (u *unitComparison) orSourceCauses(causes []Cause) []Cause {
	if len(causes) > 0 {
		return causes
	}
	return u.sourceCauses()
}

// codeCauses returns the lines that put an instance in other code: another source, or another version of a call.
func (u *unitComparison) codeCauses(c instanceChange) []Cause {
	return u.causesAt(nil, u.after.plan.sourceLines(c.at), u.sourceCauses()...)
}

// actionCauses returns the lines that make an instance come, go or move.
func (u *unitComparison) actionCauses(c instanceChange) []Cause {
	if u.edits == nil {
		return nil
	}
	ofRepetitions := u.repetitionCauses(c)
	if u.State == OtherState {
		i := slices.IndexFunc(u.Changes, func(c Change) bool { return c.Kind == State })
		if i >= 0 {
			return u.Changes[i].Causes
		}
	}
	var before, after []eval.Lines
	for _, at := range c.blocks {
		after = append(after, smallBlockAt(at))
	}
	if c.before != nil {
		if gone := u.after.plan.outermostMissing(patternOf(c.before.Address)); gone != nil {
			before = append(before, linesAt(u.before.plan.header(gone)))
		}
	}
	if added := u.before.plan.outermostMissing(c.at); added != nil && c.after != nil {
		after = append(after, linesAt(u.after.plan.header(added)))
	}
	causes := u.causesAt(before, after)
	if len(causes) == 0 {
		causes = ofRepetitions
	}
	if len(causes) == 0 {
		causes = u.codeCauses(c)
	}
	return causes
}

// smallBlockAt returns the lines of a moved, removed or import block that hold its arguments.
func smallBlockAt(header diag.Span) eval.Lines {
	return eval.Lines{File: header.Filename, First: header.Start.Line, Last: header.Start.Line + 3}
}

// covers reports whether some lines hold the start of a span.
func covers(all []eval.Lines, at diag.Span) bool {
	return slices.ContainsFunc(all, func(lines eval.Lines) bool {
		return lines.File == at.Filename && lines.First <= at.Start.Line && at.Start.Line <= lines.Last
	})
}

// isEdited reports whether the change writes or edits the small block that starts at a header.
func (u *unitComparison) isEdited(header diag.Span) bool {
	return len(u.causesAt(nil, []eval.Lines{smallBlockAt(header)})) > 0
}
