package refs

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tglint/internal/text"
)

// Scripts, pipelines and programs are not followed. Their text is searched for the ways to read an output.

var scriptExtensions = []string{
	".sh", ".bash", ".zsh", ".ksh", ".fish", ".ps1", ".psm1", ".bat", ".cmd", ".envrc", ".mk", ".just", ".yml", ".yaml", ".toml",
	".py", ".rb", ".pl", ".go", ".js", ".mjs", ".cjs", ".ts", ".groovy", ".bats",
}

// isScript takes a file with no extension for one, unless it is named in capitals, as README is.
func isScript(path string) bool {
	name := filepath.Base(path)
	return slices.Contains(scriptExtensions, filepath.Ext(name)) || filepath.Ext(name) == "" && name != strings.ToUpper(name)
}

// scriptLine is a line with those that continue it.
type scriptLine struct {
	number int
	text   string
}

// continued matches the end of a line that goes on: a backslash, PowerShell's backtick, cmd's caret, or an open list of arguments.
var continued = regexp.MustCompile("[\\\\`^,(\\[|]\\s*$")

type script []scriptLine

func newScript(content []byte) (lines script) {
	var joined strings.Builder
	number, first := 0, 1
	for line := range strings.Lines(text.Decode(content).String()) {
		number++
		joined.WriteString(strings.TrimRight(line, "\r\n") + " ")
		if !continued.MatchString(line) {
			lines = append(lines, scriptLine{first, joined.String()})
			joined.Reset()
			first = number + 1
		}
	}
	return append(lines, scriptLine{first, joined.String()})
}

// find returns the first line that matches, or 0.
func (s script) find(pattern *regexp.Regexp) int {
	for _, line := range s {
		if pattern.MatchString(line.text) {
			return line.number
		}
	}
	return 0
}

// outputCommand matches the command, also behind an alias or a variable, as in `$TG output -raw`.
const outputCommand = `(?:(?i:\b(?:terragrunt|terraform|tofu)\b).*\boutput\b|\boutput\s+--?(?:raw|json)\b)`

var (
	// asksForAll matches a command that names no output, and asksByVariable one that takes the name from a variable.
	asksForAll     = regexp.MustCompile(outputCommand + `(?:\W+--?[\w-]+(?:=\S+|\s+[./$"]\S*)?)*\W*?(?:$|[|>);&\]` + "`" + `])`)
	asksByVariable = regexp.MustCompile(outputCommand + `(?:\s+--?[\w-]+)*\s+"?[$%{]`)
	// usesTerratest matches a call such as terraform.OutputList(t, options, "subnets").
	usesTerratest = regexp.MustCompile(`\.(?:Tg)?(?:Stack)?Output(?:[A-Z]\w*)?\(\s*\w`)
)

// outputSearch looks for one output in scripts.
type outputSearch struct {
	// direct matches a line that reads it by itself, and inJSON one that takes it from the JSON of all outputs.
	direct, inJSON *regexp.Regexp
	// selected matches it as a key, quoted as a string, and named in any way.
	selected, quoted, named *regexp.Regexp
}

func newOutputSearch(name string) outputSearch {
	escaped := regexp.QuoteMeta(name)
	valueOf := escaped + `["'\]]*(?:\.|\[["'])[vV]alue\b`
	return outputSearch{
		direct:   regexp.MustCompile(outputCommand + `.*` + word(name) + `|\boutputs\W+` + escaped + `[^\w-]+value\b`),
		inJSON:   regexp.MustCompile(`[."']` + valueOf),
		selected: regexp.MustCompile(`(?:\.|\[\s*["']|\.")` + escaped + `(?:$|[^\w-])`),
		quoted:   regexp.MustCompile("[\"`]" + escaped + "[\"`]"),
		named:    regexp.MustCompile(word(name)),
	}
}

// in returns the first line of a script that may read the output, or 0. isDumped is set if any script asks for all outputs,
// since one may write them to a file that another reads.
func (o outputSearch) in(s script, isDumped bool) int {
	patterns := []*regexp.Regexp{o.direct}
	if isDumped {
		patterns = append(patterns, o.inJSON)
	}
	if s.find(asksForAll) > 0 {
		patterns = append(patterns, o.selected)
	}
	if s.find(usesTerratest) > 0 {
		patterns = append(patterns, o.quoted)
	}
	if s.find(asksByVariable) > 0 {
		patterns = append(patterns, o.named)
	}
	for _, pattern := range patterns {
		if line := s.find(pattern); line > 0 {
			return line
		}
	}
	return 0
}
