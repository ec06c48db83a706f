package shell

import (
	"regexp"

	"mvdan.cc/sh/v3/pattern"
	"mvdan.cc/sh/v3/syntax"

	"tglint/internal/limit"
	"tglint/internal/partial"
)

// pattern expands a word to a shell pattern, in which what is quoted stands for itself.
func (sh *shell) pattern(word *syntax.Word) string {
	if word == nil {
		return ""
	}
	whole := ""
	for _, part := range word.Parts {
		piece := sh.text(&syntax.Word{Parts: []syntax.WordPart{part}})
		switch p := part.(type) {
		case *syntax.Lit:
			piece = p.Value
		case *syntax.SglQuoted, *syntax.DblQuoted:
			piece = pattern.QuoteMeta(piece, 0)
		}
		whole = clip(whole + piece)
	}
	return whole
}

// search finds a shell pattern in a subject, between two pieces of regular expression. It returns the pattern's
// offsets, or nil. Nothing is decided if a part is unknown, or if the search would cost too much.
func (sh *shell) search(subject, before, glob, after string, mode pattern.Mode) (at []int, decided bool) {
	if sh.steps += len(glob) * (len(subject) + 64) / 1024; sh.steps > limit.ScriptSteps || !known(subject) || !known(glob) {
		return nil, false
	}
	expression, err := pattern.Regexp(glob, mode)
	if err != nil {
		return nil, false
	}
	compiled, err := regexp.Compile(before + "(" + expression + ")" + after)
	if err != nil {
		return nil, false
	}
	if at = compiled.FindStringSubmatchIndex(subject); at != nil {
		at = at[2:4]
	}
	return at, true
}

// match is the test of a case item and of [[ subject == word ]].
func (sh *shell) match(subject string, word *syntax.Word) status {
	at, decided := sh.search(subject, "^", sh.pattern(word), "$", 0)
	if !decided {
		return undecided
	}
	return statusOf(at != nil)
}

// removals says where ${v#pattern}, ${v##pattern}, ${v%pattern} and ${v%%pattern} look for their pattern.
var removals = map[syntax.ParExpOperator]struct {
	before, after string
	mode          pattern.Mode
}{
	syntax.RemSmallPrefix: {before: "^", mode: pattern.Shortest},
	syntax.RemLargePrefix: {before: "^"},
	syntax.RemSmallSuffix: {before: "^(?s:.*)", after: "$"},
	syntax.RemLargeSuffix: {after: "$"},
}

// remove cuts a prefix or a suffix from a value.
func (sh *shell) remove(value string, e *syntax.Expansion) string {
	removal := removals[e.Op]
	at, decided := sh.search(value, removal.before, sh.pattern(e.Word), removal.after, removal.mode)
	switch {
	case !decided:
		return partial.Unknown
	case at == nil:
		return value
	}
	return value[:at[0]] + value[at[1]:]
}
