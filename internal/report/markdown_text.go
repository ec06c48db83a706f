package report

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode"
)

// longestText is where a message or a name is cut, in characters.
const longestText = 600

var (
	backticks = regexp.MustCompile("`+")
	// proseToken is a command that tglint has put between backticks, or a word. Either may have punctuation after it.
	proseToken = regexp.MustCompile("`[^`]+`[.,;:]?(?: |$)|[^ ]+")
	// plainWord holds nothing that a forge takes for markup, a mention, an issue or an emoji.
	// Its classes of letters take milliseconds to compile, which no hook should pay.
	plainWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:[\pL\pN]+(?:_[\pL\pN]+)*|[-.,;'"()/?=])*:?$`) })
)

func clip(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return text
}

// markdownCode writes text as a code span, which is also safe in a table.
func markdownCode(text string) string {
	text = clip(Plain(text), longestText)
	if strings.Contains(text, "|") {
		// Renderers disagree on how to escape a bar in a code span, but not on entities.
		return "<code>" + htmlEntities(text) + "</code>"
	}
	fence := "`"
	for _, run := range backticks.FindAllString(text, -1) {
		fence = max(fence, run+"`")
	}
	if fence != "`" || strings.TrimSpace(text) != text || text == "" {
		text = " " + text + " "
	}
	return fence + text + fence
}

func htmlEntities(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == ' ' {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, "&#%d;", r)
		}
	}
	return out.String()
}

// markdownProse writes a sentence that may hold users' text, for any place but the start of a line.
// Odd words become code, since a backslash does not keep a forge from linking a URL or calling an @name.
func markdownProse(text string) string {
	tokens := proseToken.FindAllString(clip(Plain(text), longestText), -1)
	for i, token := range tokens {
		token = strings.TrimSuffix(token, " ")
		word := strings.TrimRight(token, ".,;:")
		switch punctuation := token[len(word):]; {
		case plainWord().MatchString(token) && !strings.Contains(strings.ToLower(token), "www."):
			tokens[i] = token
		case len(word) > 2 && word[0] == '`' && word[len(word)-1] == '`':
			tokens[i] = markdownCode(word[1:len(word)-1]) + punctuation
		default:
			tokens[i] = markdownCode(word) + punctuation
		}
	}
	return strings.Join(tokens, " ")
}
