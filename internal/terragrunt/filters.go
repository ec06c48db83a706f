package terragrunt

import (
	"path"
	"regexp"
	"strings"

	"tglint/internal/text"
)

// The files that narrow a run which starts in their directory.
const (
	FiltersFile  = ".terragrunt-filters"
	ExcludesFile = ".terragrunt-excludes"
)

// Query is one line of such a file. A unit matches it if it matches every term.
type Query struct {
	// File is the file's name. Line counts from 1, and Start and End are byte offsets.
	File             string
	Line, Start, End int
	terms            []term
}

type term struct {
	negated bool
	// attribute is "path", "name", "type" or "external", or "" for what needs git, the graph or the unit's config.
	attribute string
	pattern   *regexp.Regexp
}

// ParseQueries reads one of the two files as a release does.
func ParseQueries(file string, content []byte, v Release) (queries []Query) {
	if file == FiltersFile && !v.Has(FilterQueries) || !v.Has(ExcludesFileRead) {
		return nil
	}
	number, offset := 0, 0
	for line := range strings.Lines(text.Decode(content).String()) {
		number++
		q := Query{File: file, Line: number, Start: offset, End: offset + len(strings.TrimRight(line, " \t\r\n"))}
		offset += len(line)
		switch line = strings.TrimSpace(line); {
		case line == "" || line[0] == '#':
			continue
		case file == ExcludesFile && v.Has(FilterQueries):
			line = "!" + line
		case file == ExcludesFile:
			line = "!{" + line + "}"
		}
		for written := range strings.SplitSeq(line, "|") {
			q.terms = append(q.terms, parseTerm(written))
		}
		queries = append(queries, q)
	}
	return queries
}

func parseTerm(written string) term {
	value := strings.TrimLeft(written, "! \t")
	t := term{negated: strings.Count(written[:len(written)-len(value)], "!")%2 == 1, attribute: "name"}
	value = strings.TrimSpace(value)
	if key, rest, isAttribute := strings.Cut(value, "="); isAttribute {
		t.attribute, value = strings.TrimSpace(key), strings.TrimSpace(rest)
	} else if strings.HasPrefix(value, "{") && strings.HasSuffix(value, "}") {
		t.attribute, value = "path", path.Clean(strings.TrimSpace(value[1:len(value)-1]))
	} else if strings.Contains(value, "/") || value == "." {
		t.attribute, value = "path", path.Clean(value)
	}
	pattern, err := regexp.Compile("^" + globSyntax.Replace(regexp.QuoteMeta(value)) + "$")
	if t.pattern = pattern; err != nil || value == "" || path.IsAbs(value) || strings.ContainsAny(value, `!={}[]()^\`) || strings.Contains(written, "...") {
		t.attribute = ""
	}
	return t
}

// globSyntax follows Terragrunt's globs, in which a/** does not match a, nor **/a.
var globSyntax = strings.NewReplacer(`/\*\*/`, `/(.*/)?`, `\*\*`, `.*`, `\*`, `[^/]*`, `\?`, `[^/]`)

// rejects reports whether the unit at a path surely does not match.
func (q Query) rejects(unit string) bool {
	attributes := map[string]string{"path": unit, "name": path.Base(unit), "type": "unit", "external": "false"}
	for _, t := range q.terms {
		if t.attribute == "" {
			return false // A walk of the graph may bring in what another term rejects.
		}
	}
	for _, t := range q.terms {
		if value, isKnown := attributes[t.attribute]; isKnown && t.pattern.MatchString(value) == t.negated {
			return true
		}
	}
	return false
}

func (q Query) onlyTakesAway() bool {
	for _, t := range q.terms {
		if !t.negated {
			return false
		}
	}
	return true
}

// LeftOutBy returns the query that surely keeps a unit out of the run, or nil. Its path starts at the files' directory.
func LeftOutBy(queries []Query, unit string) *Query {
	var firstToSelect *Query
	// A query that names a stack selects what it generates.
	mayBeSelected := strings.Contains(unit, StackDir)
	for i, q := range queries {
		switch {
		case q.onlyTakesAway() && q.rejects(unit):
			return &queries[i]
		case q.onlyTakesAway():
		case !q.rejects(unit):
			mayBeSelected = true
		case firstToSelect == nil:
			firstToSelect = &queries[i]
		}
	}
	if mayBeSelected {
		return nil
	}
	return firstToSelect
}
