package shell

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"tglint/internal/partial"
)

// The filters take their plain forms only, on text that is known. For any other they report false.

func filtered(out string, ok bool) result {
	if !ok {
		return result{out: partial.Unknown}
	}
	return result{out: clip(out)}
}

// isPlain reports whether a filter's input is known, and ASCII, on which all locales agree.
func isPlain(args []string, stdin string) bool {
	all := strings.Join(args, " ") + stdin
	return stdin != "" && known(all) && !strings.ContainsFunc(all, func(r rune) bool { return r > unicode.MaxASCII })
}

var (
	escapes   = strings.NewReplacer(`\n`, "\n", `\r`, "\r", `\t`, "\t", `\\`, `\`)
	trClasses = strings.NewReplacer("[:lower:]", "a-z", "[:upper:]", "A-Z", "[:digit:]", "0-9", "[:space:]", " \t\n\r\v\f")
)

// trSet expands the ranges of a set.
func trSet(written string) (set []byte, ok bool) {
	text := trClasses.Replace(escapes.Replace(written))
	for i := 0; i < len(text); i++ {
		if i+2 < len(text) && text[i+1] == '-' {
			for c := text[i]; c <= text[i+2]; c++ {
				set = append(set, c)
			}
			i += 2
		} else {
			set = append(set, text[i])
		}
	}
	return set, len(set) > 0 && !strings.ContainsAny(text, `[\`)
}

func tr(args []string, stdin string) (string, bool) {
	if len(args) != 2 || !isPlain(args, stdin) {
		return "", false
	}
	first, firstIsPlain := trSet(args[0])
	second, secondIsPlain := trSet(args[1])
	replacements := map[rune]rune{}
	switch {
	case !firstIsPlain || !secondIsPlain:
		return "", false
	case args[0] == "-d":
		for _, c := range second {
			replacements[rune(c)] = -1
		}
	case len(args[0]) > 1 && args[0][0] == '-':
		return "", false
	default:
		for i, c := range first {
			replacements[rune(c)] = rune(second[min(i, len(second)-1)])
		}
	}
	return strings.Map(func(r rune) rune {
		if other, isReplaced := replacements[r]; isReplaced {
			return other
		}
		return r
	}, stdin), true
}

// shortOptions reads a command line of which each flag has a value, joined or not.
func shortOptions(args []string) (map[byte]string, bool) {
	options := map[byte]string{}
	for ; len(args) > 0; args = args[1:] {
		switch flag := args[0]; {
		case len(flag) < 2 || flag[0] != '-' || len(flag) == 2 && len(args) == 1:
			return nil, false
		case len(flag) == 2:
			options[flag[1]], args = args[1], args[1:]
		default:
			options[flag[1]] = flag[2:]
		}
	}
	return options, true
}

var cutRange = regexp.MustCompile(`^(\d{0,6})(-?)(\d{0,6})$`)

// pick returns the items that a list such as 1,3- names.
func pick(items []string, list string) (picked []string, ok bool) {
	isPicked := make([]bool, len(items))
	for part := range strings.SplitSeq(list, ",") {
		match := cutRange.FindStringSubmatch(part)
		if match == nil || match[1]+match[3] == "" {
			return nil, false
		}
		from, _ := strconv.Atoi(match[1]) // An open start reads as 0.
		to, err := strconv.Atoi(match[3])
		if match[2] == "" {
			to = from
		} else if err != nil {
			to = len(items)
		}
		for i := max(from, 1); i <= min(to, len(items)); i++ {
			isPicked[i-1] = true
		}
	}
	for i, item := range items {
		if isPicked[i] {
			picked = append(picked, item)
		}
	}
	return picked, true
}

// maxArgument bounds the work that a filter does on each line.
const maxArgument = 256

func cut(args []string, stdin string) (string, bool) {
	options, ok := shortOptions(args)
	delimiter, list := options['d'], options['f']
	byCharacter := len(options) == 1 && options['c'] != ""
	if byCharacter {
		list = options['c']
	}
	if !ok || !isPlain(args, stdin) || len(list) > maxArgument || !byCharacter && (len(options) != 2 || len(delimiter) != 1) {
		return "", false
	}
	var out strings.Builder
	for line := range strings.Lines(stdin) {
		if line = strings.TrimSuffix(line, "\n"); strings.Contains(line, delimiter) {
			picked, ok := pick(strings.Split(line, delimiter), list)
			if !ok {
				return "", false
			}
			line = strings.Join(picked, delimiter)
		}
		out.WriteString(line + "\n")
	}
	return out.String(), true
}

func headOrTail(name string, args []string, stdin string) (string, bool) {
	written := strings.TrimPrefix(strings.TrimPrefix(strings.Join(args, ""), "-"), "n")
	count, err := strconv.ParseUint(written, 10, 16)
	if err != nil || args[0] == "" || args[0][0] != '-' || !isPlain(args, stdin) {
		return "", false
	}
	lines := slices.Collect(strings.Lines(stdin))
	kept := min(int(count), len(lines))
	if name == "head" {
		return strings.Join(lines[:kept], ""), true
	}
	return strings.Join(lines[len(lines)-kept:], ""), true
}

var (
	// basicSyntax turns a basic regular expression into an extended one.
	basicSyntax = strings.NewReplacer(`\\`, `\\`, `\(`, "(", `\)`, ")", `\{`, "{", `\}`, "}", `\+`, "+", `\?`, "?", `\|`, "|",
		"(", `\(`, ")", `\)`, "{", `\{`, "}", `\}`, "+", `\+`, "?", `\?`, "|", `\|`)
	// unevenSyntax means one thing to sed and another to Go, or differs between seds.
	unevenSyntax     = regexp.MustCompile(`\\[[:alnum:]<>'` + "`" + `]|\[[^\]]*\\|[^\[]\^|\$.`)
	replacementPiece = regexp.MustCompile(`\\.|&|\$`)
)

// sed follows one s command.
func sed(args []string, stdin string) (string, bool) {
	isExtended := len(args) > 0 && (args[0] == "-E" || args[0] == "-r")
	if isExtended {
		args = args[1:]
	}
	if len(args) == 2 && args[0] == "-e" {
		args = args[1:]
	}
	if len(args) != 1 || len(args[0]) < 4 || len(args[0]) > maxArgument || args[0][0] != 's' || !isPlain(args, stdin) {
		return "", false
	}
	delimiter := args[0][1:2]
	parts := strings.Split(args[0][2:], delimiter)
	if len(parts) != 3 || parts[0] == "" || parts[2] != "" && parts[2] != "g" || strings.Contains(args[0], `\`+delimiter) {
		return "", false
	}
	if !isExtended {
		parts[0] = basicSyntax.Replace(parts[0])
	}
	pattern, err := regexp.CompilePOSIX(parts[0])
	template, ok := sedReplacement(parts[1])
	if err != nil || !ok || unevenSyntax.MatchString(parts[0]) {
		return "", false
	}
	count := 1
	if parts[2] == "g" {
		count = -1
	}
	var out []byte
	for line := range strings.Lines(stdin) {
		end := 0
		for _, match := range pattern.FindAllStringSubmatchIndex(strings.TrimSuffix(line, "\n"), count) {
			out, end = pattern.ExpandString(append(out, line[end:match[0]]...), template, line, match), match[1]
			if len(out) > maxText {
				return "", false
			}
		}
		out = append(out, line[end:]...)
	}
	return string(out), true
}

// sedReplacement writes a replacement as a template of package regexp.
func sedReplacement(written string) (template string, ok bool) {
	ok = true
	template = replacementPiece.ReplaceAllStringFunc(written, func(piece string) string {
		switch {
		case piece == "&":
			return "${0}"
		case piece == "$" || piece == `\$`:
			return "$$"
		case unicode.IsDigit(rune(piece[1])):
			return "${" + piece[1:] + "}"
		}
		ok = ok && !unicode.IsLetter(rune(piece[1]))
		return piece[1:]
	})
	return template, ok
}
