package report

import (
	"slices"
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
	differenceWidth = 60
	valueContext    = 20
	shownLines      = 6
)

// differenceLines writes the old and the new value. Of a long text or list, it writes the part that differs.
func (p *Printer) differenceLines(d diff.Difference) []string {
	label := ""
	if d.Path != "" {
		label = strings.TrimPrefix(d.Path, ".") + ": "
	}
	before, isBeforeText := shownText(d.Before)
	after, isAfterText := shownText(d.After)
	width := p.most(differenceWidth)
	was, is := d.Before.Brief(width), d.After.Brief(width)
	switch {
	case was == diag.Masked && is == diag.Masked && d.IsCertain:
		return []string{label + "changed " + diag.Masked}
	case isBeforeText && isAfterText && before != after && strings.Contains(before+after, "\n"):
		return p.changedLines(label, before, after)
	case isBeforeText && isAfterText && before != after:
		was, is = contrast(before, after, width)
	case strings.HasSuffix(was, "…") || strings.HasSuffix(is, "…"):
		if lines := p.changedElements(label, d); lines != nil {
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
	isText := v.Raw.Type() == cty.String && !v.Raw.IsNull() && text != partial.Unknown && !v.Provenance().Has(eval.Secret)
	return strings.ReplaceAll(redact.URLs(text), partial.Unknown, eval.KnownAfterApply), isText
}

// contrast quotes two texts, cut so that their first difference shows.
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
		return strconv.Quote(clip(string(text), width))
	}
	return cut(left), cut(right)
}

func (p *Printer) changedLines(label, before, after string) []string {
	var lines []string
	for _, edit := range udiff.Lines(before, after) {
		for line := range strings.Lines(before[edit.Start:edit.End]) {
			lines = append(lines, "- "+strings.TrimSpace(line))
		}
		for line := range strings.Lines(edit.New) {
			lines = append(lines, "+ "+strings.TrimSpace(line))
		}
	}
	return p.underLabel(label, lines)
}

// changedElements lists what a list loses and gains. It is nil if the values are no lists, or only their order differs.
func (p *Printer) changedElements(label string, d diff.Difference) []string {
	before, isBeforeList := d.Before.Elements()
	after, isAfterList := d.After.Elements()
	if !isBeforeList || !isAfterList {
		return nil
	}
	onlyIn := func(sign string, elements, others []eval.Value) (lines []string) {
		isInOthers := map[eval.Identity]bool{}
		for _, other := range others {
			isInOthers[other.Identity()] = true
		}
		for _, element := range elements {
			if !isInOthers[element.Identity()] {
				lines = append(lines, sign+element.Brief(p.most(2*differenceWidth)))
			}
		}
		return lines
	}
	return p.underLabel(label, slices.Concat(onlyIn("- ", before, after), onlyIn("+ ", after, before)))
}

func (p *Printer) underLabel(label string, lines []string) []string {
	if most := p.most(shownLines); len(lines) > most {
		lines = append(lines[:most], "and "+strconv.Itoa(len(lines)-most)+" more")
	}
	for i, line := range lines {
		lines[i] = label + clip(line, p.most(2*differenceWidth))
	}
	return lines
}
