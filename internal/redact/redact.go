// Package redact keeps literal credentials out of what tglint prints.
package redact

import (
	"regexp"
	"slices"
	"strings"
)

// span is a range of bytes.
type span struct{ start, end int }

const interpolation = `\$\{[^{}]*\}`

var (
	interpolationPattern = regexp.MustCompile(interpolation)
	// One slash is what is left of a URL that was cleaned as a path.
	urlPattern  = regexp.MustCompile(`[A-Za-z][A-Za-z0-9]:(?://?|\\/\\/)((?:` + interpolation + `|\\"|[^\s"])+)`)
	hostPattern = regexp.MustCompile(`^(git@)?([\w-]+(\.[\w-]+)+|localhost|\[[\w:]+\])(:\d+)?$`)
	dottedHost  = regexp.MustCompile(`^[\w.-]+\.[A-Za-z]{2,}([/:?]|$)`)
	queryStart  = regexp.MustCompile(`\?[\w.-]+=`)
	// bareLogin is user:password@host with no scheme, as in a short source or a database's address.
	bareLogin = regexp.MustCompile(`(?:^|[\s"'=/]|::)([\w.%+-]+:[^\s"':/][^\s"']*)@(?:[\w-]+(?:\.[\w-]+)+[/:]|tcp\()`)
	parameter = regexp.MustCompile(`(?i)[?&;](?:[\w.-]*(?:token|secret|passw|pwd|key|signature|credential|auth|jwt)[\w.-]*|sig|pass|code|pat|sas)=((?:` +
		interpolation + `|[^\s"'&#\\])+)`)
)

// URLs replaces each credential in a text with three stars. One that Blank has covered keeps its length.
func URLs(text string) string {
	spans := credentials(text)
	if len(spans) == 0 {
		return text
	}
	var out strings.Builder
	done := 0
	for _, s := range spans {
		if strings.Trim(text[s.start:s.end], "*") != "" {
			out.WriteString(text[done:s.start] + "***")
			done = s.end
		}
	}
	return out.String() + text[done:]
}

// Blank puts a star on each byte of a credential, so that offsets into a source line still hold.
func Blank(line []byte) []byte {
	blanked := slices.Clone(line)
	for _, s := range credentials(string(line)) {
		copy(blanked[s.start:], strings.Repeat("*", s.end-s.start))
	}
	return blanked
}

// WithoutLogin drops the user and password from one URL. The user git is part of the address.
func WithoutLogin(url string) string {
	scheme, rest, _ := strings.Cut(url, "://")
	if n := loginLength(rest); n > 0 {
		return scheme + "://" + rest[n+1:]
	}
	return url
}

// loginLength finds the @ that ends the user and password in what follows a scheme, or returns 0.
// People paste passwords unescaped, so a slash or an earlier @ does not end them.
func loginLength(rest string) int {
	first := strings.Index(rest, "@")
	if first < 0 {
		return 0
	}
	if query := queryStart.FindStringIndex(rest[first:]); query != nil {
		rest = rest[:first+query[0]]
	}
	last := strings.LastIndex(rest, "@")
	authority, _, _ := strings.Cut(rest, "/")
	host, _, _ := strings.Cut(authority, "?")
	switch {
	case authority == "" || hostPattern.MatchString(host) || strings.HasPrefix(authority, "git@"):
		return 0
	case strings.Contains(authority, ":") || dottedHost.MatchString(rest[last+1:]):
		return last
	}
	return max(0, strings.LastIndex(authority, "@"))
}

// credentials returns the stretches to hide, in order and apart.
func credentials(text string) []span {
	if !strings.Contains(text, "@") && (!strings.Contains(text, "=") || !strings.ContainsAny(text, "?&;")) {
		return nil
	}
	secret := make([]bool, len(text))
	mark := func(start, end int, value bool) {
		for i := start; i < end; i++ {
			secret[i] = value
		}
	}
	for _, url := range urlPattern.FindAllStringSubmatchIndex(text, -1) {
		for _, start := range afterSchemes(text, url[2], url[3]) {
			mark(start, start+loginLength(text[start:url[3]]), true)
		}
	}
	for _, pattern := range []*regexp.Regexp{bareLogin, parameter} {
		for _, match := range pattern.FindAllStringSubmatchIndex(text, -1) {
			mark(match[2], match[3], true)
		}
	}
	// An interpolation is code, and may be the very thing that a finding points at.
	for _, match := range interpolationPattern.FindAllStringIndex(text, -1) {
		if !strings.Contains(text[match[0]:match[1]], "://") {
			mark(match[0], match[1], false)
		}
	}
	return runsOf(secret)
}

// maxNested keeps a word made of very many URLs from being quadratic.
const maxNested = 16

// afterSchemes returns start, and where each further URL in the same word goes on, as in a list or behind a proxy.
func afterSchemes(text string, start, end int) []int {
	starts := []int{start}
	for len(starts) < maxNested {
		next := strings.Index(text[start:end], "://")
		if next < 0 {
			break
		}
		start += next + len("://")
		starts = append(starts, start)
	}
	return starts
}

func runsOf(marked []bool) []span {
	var runs []span
	for i, on := range marked {
		if on && i > 0 && marked[i-1] {
			runs[len(runs)-1].end++
		} else if on {
			runs = append(runs, span{i, i + 1})
		}
	}
	return runs
}
