package redact

import (
	"bytes"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const (
	// credentialName is how the name of a credential ends: secret_key, DB_PASSWORD, clientSecret. A plain `key` is a state's path.
	credentialName = `(?i:pass(?:word|wd|phrase)|[_-](?:pass|pwd|pat)|secret(?:[_-]?(?:string|value|id))?|token|credentials?|authorization|conn(?:ection)?[_-]?str(?:ing)?|` +
		`(?:api|app|secret|access|private|encryption|customer|account|client|license|master|signing|shared)[_-]?key(?:[_-]?(?:pem|id))?)(?:_wo)?`
	quotedText = `"((?:` + interpolation + `|\\.|[^"\\\n])*)"`
	// anyQuoted also takes the quotes of YAML and shells, and those that are escaped within a string.
	anyQuoted = `(?:` + quotedText + `|'([^'\n]*)'|\\"(.*?)\\")`
	// assigned leaves out the comparison ==, and the colon of `a ? var.token : b`.
	assigned = `(?:\\?["']\s*[:=]|[ \t]*=|:)[ \t]*`
	wrappers = `(?:(?:sensitive|base64decode|base64encode|trimspace|chomp|tostring)\(\s*)*`
	bareText = `((?:` + interpolation + `|[^\s"'\\=])(?:` + interpolation + `|[^\s"'\\])*)`
)

// In each pattern, the groups are the text to hide.
var (
	// filePatterns may span lines. Each starts with fixed text, which is quick to search for.
	filePatterns = []*regexp.Regexp{
		// --password x, in a shell line and in a list of arguments.
		regexp.MustCompile(`--[\w-]*` + credentialName + `(?:",\s*"([^"\n-][^"\n]*)"| +` + anyQuoted + `| +([^\s"'\\$-][^\s"'\\]*))`),
		regexp.MustCompile(`variable\s+"[\w-]*` + credentialName + `"\s*\{[^{}]*?\bdefault\s*=\s*` + quotedText),
		// { name = "DB_PASSWORD", value = "x" }, also as JSON.
		regexp.MustCompile(`name"?\s*[:=]\s*"[\w.-]*` + credentialName + `"\s*,?\s*"?value"?\s*[:=]\s*` + quotedText),
		regexp.MustCompile(`-----BEGIN [A-Z ]*PRIVATE KEY-----((?s).*?)(?:-----END|\z)`),
	}
	linePatterns = []*regexp.Regexp{
		regexp.MustCompile(credentialName + assigned + wrappers + anyQuoted),
		regexp.MustCompile(`\b(?:Bearer|(?i:authorization): *\w+) +([\w.~+/=-]{6,})`),
		// The tokens of AWS, GitHub, GitLab, Slack, Vault and HCP Terraform are known by their form.
		regexp.MustCompile(`\b((?:AKIA|ASIA)[A-Z0-9]{16}|(?:gh[pousr]_|github_pat_|glpat-|xox[abprs]-|hvs\.|\w+\.atlasv1\.)[\w-]{16,})`),
	}
	barePattern = regexp.MustCompile(credentialName + `(?:=|: +|[ \t]+=[ \t]*)` + bareText)
	// hclExpression is how a value with no quotes starts if it is code. In a heredoc or a command line, others are text.
	hclExpression = regexp.MustCompile(`^(?:[a-z_]\w*[.(\[]|[(!])`)
	// noValue is a keyword, a variable of a shell, or the start of a collection or a heredoc.
	noValue      = regexp.MustCompile(`^(?:(?:true|false|null|string)\W*$|[{\[$|>]|<<)`)
	heredocStart = regexp.MustCompile(`<<-?(\w+)\r?\n`)
	heredocName  = regexp.MustCompile(credentialName + `"?[ \t]*=[ \t]*$`)
)

// keywords spare most lines the slow patterns. Whatever linePatterns and barePattern match contains one.
var keywords = []string{
	"pass", "pwd", "_pat", "-pat", "secret", "token", "credential", "authorization", "conn", "key", "bearer",
	"akia", "asia", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "glpat-", "xox", "hvs.", ".atlasv1.",
}

func hasKeyword(line []byte) bool {
	lower := strings.ToLower(string(line))
	return slices.ContainsFunc(keywords, func(word string) bool { return strings.Contains(lower, word) })
}

// Source puts a star on each byte of a literal credential in a file, so that offsets and line numbers still hold.
// It reads the text and not the syntax, since it also serves files that do not parse, scripts, and code in a heredoc.
func Source(path string, content []byte) []byte {
	masked := slices.Clone(content)
	spans := append(groupsOf(filePatterns, content), heredocs(content)...)
	offset := 0
	for line := range bytes.Lines(content) {
		if hasKeyword(line) {
			for _, s := range append(groupsOf(linePatterns, line), bareValues(path, line)...) {
				spans = append(spans, span{offset + s.start, offset + s.end})
			}
		}
		offset += len(line)
	}
	for _, s := range spans {
		blankText(masked[s.start:s.end], content[s.start:s.end])
	}
	return masked
}

func groupsOf(patterns []*regexp.Regexp, content []byte) (spans []span) {
	for _, pattern := range patterns {
		for _, match := range pattern.FindAllSubmatchIndex(content, -1) {
			for group := range slices.Chunk(match[2:], 2) {
				if group[0] >= 0 {
					spans = append(spans, span{group[0], group[1]})
				}
			}
		}
	}
	return spans
}

// bareValues finds the values with no quotes, as in YAML or in -backend-config=secret_key=x.
func bareValues(path string, content []byte) (spans []span) {
	isHCL := slices.Contains([]string{".hcl", ".tf", ".tofu", ".tfvars"}, filepath.Ext(path))
	for _, match := range barePattern.FindAllSubmatchIndex(content, -1) {
		value := content[match[2]:match[3]]
		isCode := noValue.Match(value) || isHCL && hclExpression.Match(value)
		if !isCode {
			spans = append(spans, span{match[2], match[3]})
		}
	}
	return spans
}

func heredocs(content []byte) (spans []span) {
	end := 0
	for _, match := range heredocStart.FindAllSubmatchIndex(content, -1) {
		lineStart := bytes.LastIndexByte(content[:match[0]], '\n') + 1
		if match[0] < end || !heredocName.Match(content[lineStart:match[0]]) {
			continue
		}
		end = match[1]
		for line := range bytes.Lines(content[end:]) {
			if bytes.Equal(bytes.TrimSpace(line), content[match[2]:match[3]]) {
				break
			}
			end += len(line)
		}
		spans = append(spans, span{match[1], end})
	}
	return spans
}

// blankText leaves line ends, and interpolations, which are code that a finding may point at.
func blankText(masked, text []byte) {
	done := 0
	for _, code := range append(interpolationPattern.FindAllIndex(text, -1), []int{len(text), len(text)}) {
		for i := done; i < code[0]; i++ {
			if !strings.ContainsRune("\r\n", rune(text[i])) {
				masked[i] = '*'
			}
		}
		done = code[1]
	}
}

var endsAsCredential = regexp.MustCompile(credentialName + `$`)

// IsCredential reports whether a value is a credential by its name, or holds one by its form.
func IsCredential(name, text string) bool {
	isNamed := text != "" && endsAsCredential.MatchString(name)
	return isNamed || len(credentials(text)) > 0 || hasKeyword([]byte(text)) && string(Source("", []byte(text))) != text
}
