package shell

import (
	"slices"
	"strconv"
	"strings"

	"tglint/internal/partial"
)

// optionPlace is how far getopts has come within a word such as -vu.
type optionPlace struct{ word, letter int }

// getopts takes the next option.
func (sh *shell) getopts(args []string) status {
	if len(args) < 2 {
		return failed
	}
	letters, name, words := args[0], args[1], args[2:]
	if len(words) == 0 {
		words = sh.positional()
	}
	index := 1
	if written := sh.vars["OPTIND"]; written != "" {
		index, _ = strconv.Atoi(written)
	}
	if index < 1 || !known(letters) || index <= len(words) && partial.StartsUnknown(strings.TrimPrefix(words[index-1], "-")) {
		sh.vars[name], sh.vars["OPTARG"], sh.vars["OPTIND"] = partial.Unknown, partial.Unknown, partial.Unknown
		return undecided
	}
	defer func() { sh.vars["OPTIND"] = strconv.Itoa(index) }()
	sh.vars[name], sh.vars["OPTARG"] = "?", ""
	if index > len(words) || len(words[index-1]) < 2 || words[index-1][0] != '-' {
		return failed
	}
	word, at := words[index-1], 1
	if word == "--" {
		index++
		return failed
	}
	if sh.optionAt.word == index && sh.optionAt.letter < len(word) {
		at = sh.optionAt.letter
	}
	letter, rest := word[at:at+1], word[at+1:]
	takesValue := strings.Contains(letters, letter+":")
	if sh.optionAt = (optionPlace{index, at + 1}); rest == "" || takesValue {
		sh.optionAt, index = optionPlace{}, index+1
	}
	switch {
	case letter == ":" || !strings.Contains(letters, letter):
	case !takesValue || rest != "":
		if sh.vars[name] = letter; takesValue {
			sh.vars["OPTARG"] = rest
		}
	case index <= len(words):
		sh.vars[name], sh.vars["OPTARG"] = letter, words[index-1]
		index++
	case strings.HasPrefix(letters, ":"):
		sh.vars[name], sh.vars["OPTARG"] = ":", letter
	}
	return succeeded
}

// getopt prints a command line in the order that util-linux gives it, quoted for `eval set --`.
func getopt(args []string) result {
	var short string
	var long []string
	for ; len(args) > 0 && args[0] != "--"; args = args[1:] {
		flag, value, isJoined := strings.Cut(args[0], "=")
		if !isJoined && len(args) > 1 {
			value, args = args[1], args[1:]
		}
		switch flag {
		case "-o", "--options":
			short = value
		case "-l", "--long", "--longoptions":
			long = append(long, strings.Split(value, ",")...)
		case "-n", "--name":
		default:
			return opaque
		}
	}
	if len(args) == 0 {
		return opaque
	}
	var options, rest []string
	for args = args[1:]; len(args) > 0; args = args[1:] {
		flag, value, isJoined := strings.Cut(args[0], "=")
		name, isLong := strings.CutPrefix(flag, "--")
		isShort := len(args[0]) == 2 && args[0][0] == '-' && !isLong
		takesValue := isLong && slices.Contains(long, name+":") || isShort && strings.Contains(short, flag[1:]+":")
		switch {
		case takesValue && isJoined:
			options = append(options, flag, value)
		case takesValue && len(args) > 1:
			options, args = append(options, flag, args[1]), args[1:]
		case isLong && slices.Contains(long, name) || isShort && strings.Contains(short, flag[1:]):
			options = append(options, flag)
		case strings.HasPrefix(flag, "-") || partial.StartsUnknown(flag):
			return opaque
		default:
			rest = append(rest, args[0])
		}
	}
	return result{out: clip(" " + quoteAll(slices.Concat(options, []string{"--"}, rest)) + "\n")}
}

func quoteAll(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return strings.Join(quoted, " ")
}

// positional returns $1 and what follows it.
func (sh *shell) positional() []string {
	if sh.lostArgs {
		return []string{partial.Unknown}
	}
	return sh.args[1:]
}

func (sh *shell) setPositional(words []string) {
	// A word that is wholly unknown may stand for any number of them.
	sh.args, sh.lostArgs = slices.Concat(sh.args[:1], words), slices.Contains(words, partial.Unknown)
}
