package report

import (
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/zclconf/go-cty/cty"

	"tglint/internal/diag"
	"tglint/internal/diff"
	"tglint/internal/eval"
	"tglint/internal/partial"
	"tglint/internal/redact"
)

const (
	// differenceWidth is how many characters a value gets, and valueContext how many of them stand before the first that differs.
	differenceWidth  = 60
	valueContext     = 20
	shownLines       = 6
	shownDifferences = 5
)

// changeLines writes what differs.
func (f folding) changeLines(c diff.Change) (lines []string) {
	if c.Action == diff.Move {
		lines = append(lines, "was "+c.From)
	} else if c.From != "" {
		lines = append(lines, "moved there from "+c.From)
	}
	var differences []diff.Difference
	for _, d := range c.Differences {
		if parts := d.InDocuments(); parts != nil {
			differences = append(differences, parts...)
		} else {
			differences = append(differences, d)
		}
	}
	for i, d := range differences {
		if i == f.most(shownDifferences) {
			return append(lines, "and "+diag.Count(len(differences)-i, "more difference"))
		}
		lines = append(lines, f.differenceLines(d)...)
	}
	return lines
}

// brief writes a value on one line. That of a failed expression will not be known after the apply either.
func brief(v eval.Value, width int) string {
	if !v.IsKnown() && v.Provenance().Has(eval.Failed) {
		return "(cannot be evaluated)"
	}
	return v.Brief(width)
}

// differenceLines writes the old and the new value. Of a long text or list, it writes the part that differs.
func (f folding) differenceLines(d diff.Difference) []string {
	label := ""
	if d.Path != "" {
		label = strings.TrimPrefix(d.Path, ".") + ": "
	}
	before, isBeforeText := shownText(d.Before)
	after, isAfterText := shownText(d.After)
	width := f.most(differenceWidth)
	was, is := brief(d.Before, width), brief(d.After, width)
	switch {
	case was == diag.Masked && is == diag.Masked && d.IsCertain:
		return []string{label + "changed " + diag.Masked}
	case isBeforeText && isAfterText && before != after && strings.Contains(before+after, "\n"):
		return f.changedLines(label, before, after)
	case isBeforeText && isAfterText && before != after:
		before, after = contrast(before, after, width)
		was, is = strconv.Quote(before), strconv.Quote(after)
	case len(was)+len(is) > differenceWidth:
		if lines := f.changedElements(label, d); lines != nil {
			return lines
		}
	}
	if was == is && !d.IsCertain {
		return []string{label + "may change, to " + is}
	}
	return []string{label + was + " -> " + is}
}

// shownText returns a string that is not secret and is known at least in part.
func shownText(v eval.Value) (string, bool) {
	text := v.PartialString()
	isText := v.Is(cty.String) && !v.IsNull() && text != partial.Unknown && !v.Provenance().Has(eval.Secret)
	return strings.ReplaceAll(redact.URLs(text), partial.Unknown, eval.KnownAfterApply), isText
}

// contrast cuts two texts so that their first difference shows.
func contrast(a, b string, width int) (string, string) {
	left, right := []rune(a), []rune(b)
	common := 0
	for common < min(len(left), len(right)) && left[common] == right[common] {
		common++
	}
	cut := func(text []rune) string {
		if max(len(left), len(right)) > width && common > valueContext {
			text = append([]rune{'…'}, text[common-valueContext:]...)
		}
		return clip(string(text), width)
	}
	return cut(left), cut(right)
}

func (f folding) changedLines(label, before, after string) []string {
	var deleted, added []string
	for _, edit := range udiff.Lines(before, after) {
		deleted, added = append(deleted, trimmedLines(before[edit.Start:edit.End])...), append(added, trimmedLines(edit.New)...)
	}
	if len(deleted) == len(added) {
		for i := range deleted {
			deleted[i], added[i] = contrast(deleted[i], added[i], f.most(2*differenceWidth)-len("- "))
		}
	}
	return f.underLabel(label, deleted, added)
}

func trimmedLines(text string) (lines []string) {
	for line := range strings.Lines(text) {
		lines = append(lines, strings.TrimSpace(line))
	}
	return lines
}

// changedElements lists what a list loses and gains. It is nil if the values are no lists, or only their order differs.
func (f folding) changedElements(label string, d diff.Difference) []string {
	before, isBeforeList := d.Before.Elements()
	after, isAfterList := d.After.Elements()
	if !isBeforeList || !isAfterList {
		return nil
	}
	onlyIn := func(elements, others []eval.Value) (lines []string) {
		isInOthers := map[eval.Identity]bool{}
		for _, other := range others {
			isInOthers[other.Identity()] = true
		}
		for _, element := range elements {
			if !isInOthers[element.Identity()] {
				lines = append(lines, element.Brief(f.most(2*differenceWidth)))
			}
		}
		return lines
	}
	return f.underLabel(label, onlyIn(before, after), onlyIn(after, before))
}

// underLabel writes what is deleted and what is added. Each gets at least half of the room.
func (f folding) underLabel(label string, deleted, added []string) (lines []string) {
	room := f.most(shownLines)
	write := func(sign string, texts, others []string) {
		shown := min(len(texts), max(room/2, room-len(others)))
		for _, text := range texts[:shown] {
			lines = append(lines, label+clip(sign+text, f.most(2*differenceWidth)))
		}
		if shown < len(texts) {
			lines = append(lines, label+sign+"and "+strconv.Itoa(len(texts)-shown)+" more")
		}
	}
	write("- ", deleted, added)
	write("+ ", added, deleted)
	return lines
}
