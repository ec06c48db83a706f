package tgconfig

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/partial"
)

// printedPart is a part of what `render` or `stack output` prints.
type printedPart struct {
	command *Command
	path    []string
}

// Select implements eval.Probe.
func (p printedPart) Select(_ *eval.Evaluator, from eval.Value, keys []cty.Value, _ diag.Span) eval.Value {
	path := slices.Clone(p.path)
	for _, key := range keys {
		path = append(path, eval.Of(key).PartialString())
	}
	isSame := func(other []string) bool { return slices.Equal(other, path) }
	if c := p.command; len(c.selections) < maxPicks && !slices.ContainsFunc(c.selections, isSame) {
		c.selections = append(c.selections, path)
	}
	return eval.Probed(printedPart{p.command, path}, from.Provenance())
}

// MayTake reports whether the config may use what lies at a path in the result of `render` or `stack output`.
// The command line has already narrowed that result to a part, such as "inputs.id", or to "".
func (c *Command) MayTake(part string, path ...string) bool {
	if part != "" {
		return overlaps(strings.Split(part, "."), path)
	}
	return len(c.selections) == 0 || slices.ContainsFunc(c.selections, func(selection []string) bool {
		goesDeeper := func(other []string) bool {
			return len(other) > len(selection) && slices.Equal(other[:len(selection)], selection)
		}
		return overlaps(selection, path) && !slices.ContainsFunc(c.selections, goesDeeper)
	})
}

// overlaps reports whether one path may lie within the other.
func overlaps(a, b []string) bool {
	shared := min(len(a), len(b))
	return slices.EqualFunc(a[:shared], b[:shared], partial.MayEqual)
}
