package shell

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
)

// jqPath matches the one kind of filter that is followed: a path, with an optional default.
var jqPath = regexp.MustCompile(`^\s*(\.|(?:\.[\w]+|\.?\["[^"]*"\]|\."[^"]*")+)\s*(?://\s*(empty|"[^"\\]*"|\{\}|\[\]|null|\d+)\s*)?$`)

// jq says what a filter makes of the little that an unapplied unit prints.
func (sh *shell) jq(args []string, stdin string) result {
	var words []string
	options := ""
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case slices.Contains([]string{"--arg", "--argjson"}, arg):
			i += 2
		case arg == "--raw-output":
			options += "r"
		case arg == "--exit-status":
			options += "e"
		case strings.HasPrefix(arg, "--"):
		case strings.HasPrefix(arg, "-"):
			options += arg
		default:
			words = append(words, arg)
		}
	}
	if len(words) > 1 {
		return sh.readFiles(words[1:], "")
	}
	match := jqPath.FindStringSubmatch(strings.Join(words, ""))
	if match != nil && known(match[1]) {
		sh.notePart(match[1], stdin)
	}
	switch input := strings.TrimSpace(stdin); {
	case strings.ContainsAny(options, "nsR") || !known(input):
		return opaque
	case input == "":
		return result{}
	case !json.Valid([]byte(input)):
		return result{status: failed}
	case match == nil || input != "{}":
		return opaque
	case match[1] == ".":
		return result{out: "{}\n"}
	}
	return jqDefault(match[2], options)
}

var jqPunctuation = strings.NewReplacer(`.["`, ".", `["`, ".", `"]`, "", `"`, "")

// notePart records which part a filter takes of what `render` or `stack output` has just printed.
func (sh *shell) notePart(path, stdin string) {
	if len(sh.effects.Reads) == 0 || stdin == "" {
		return
	}
	read := &sh.effects.Reads[len(sh.effects.Reads)-1]
	if !read.Renders && !read.OfStack {
		return
	}
	part := strings.TrimPrefix(jqPunctuation.Replace(path), ".")
	if read.Part == "" {
		read.Part = part
		return
	}
	another := *read
	another.Part = part
	sh.effects.Reads = append(sh.effects.Reads, another)
}

func jqDefault(value, options string) result {
	strict := strings.Contains(options, "e")
	switch {
	case value == "empty":
		return result{status: statusOf(!strict)}
	case value == "" || value == "null":
		return result{"null\n", statusOf(!strict)}
	case strings.Contains(options, "r"):
		value = strings.Trim(value, `"`)
	}
	return result{out: value + "\n"}
}
