package shell

import (
	"path/filepath"
	"slices"
	"strings"

	"tglint/internal/partial"
	"tglint/internal/source"
)

// eachLine prints a line for each word.
func eachLine(words []string, transform func(string) string) result {
	if len(words) == 0 || !known(strings.Join(words, "")) {
		return result{out: partial.Unknown}
	}
	var out strings.Builder
	for _, word := range words {
		out.WriteString(transform(word) + "\n")
	}
	return result{out: out.String()}
}

// dirname does not clean its result, unlike filepath.Dir.
func dirname(path string) string {
	parent, _ := filepath.Split(strings.TrimRight(path, "/"))
	switch trimmed := strings.TrimRight(parent, "/"); {
	case trimmed != "":
		return trimmed
	case strings.HasPrefix(path, "/"):
		return "/"
	}
	return "."
}

func basename(args []string) result {
	words, suffix := operands(args), ""
	switch {
	case len(args) > 2 && args[0] == "-s":
		words, suffix = args[2:], args[1]
	case len(args) > 1 && strings.HasPrefix(args[0], "--suffix="):
		suffix = strings.TrimPrefix(args[0], "--suffix=")
	case len(args) > 1 && args[0] == "-a":
	case len(args) == 2 && args[0] != "--":
		words, suffix = args[:1], args[1]
	case len(words) != 1:
		return result{out: partial.Unknown}
	}
	if !known(suffix) {
		return result{out: partial.Unknown}
	}
	return eachLine(words, func(path string) string {
		if name := filepath.Base(path); name != suffix {
			return strings.TrimSuffix(name, suffix)
		}
		return suffix
	})
}

func (sh *shell) realpath(name string, args []string) result {
	var words []string
	base, followsLinks, isWhole := "", true, name == "realpath"
	for i := 0; i < len(args); i++ {
		switch flag, value, _ := strings.Cut(args[i], "="); {
		case args[i] == "--relative-to" && i+1 < len(args):
			i++
			base = args[i]
		case flag == "--relative-to":
			base = value
		case slices.Contains([]string{"-s", "--strip", "--no-symlinks"}, flag) && name == "realpath":
			followsLinks = false
		case slices.Contains([]string{"-f", "-e", "-m", "--canonicalize", "--canonicalize-existing", "--canonicalize-missing"}, flag):
			isWhole = true
		case flag == "--" || flag == "-q" || flag == "-P":
		case strings.HasPrefix(flag, "-"):
			return result{out: partial.Unknown}
		default:
			words = append(words, args[i])
		}
	}
	if !isWhole {
		return opaque // A plain readlink prints the link's own text.
	}
	resolve := func(word string) string {
		if path := sh.path(word); followsLinks && known(path) {
			return sh.host.Resolve(path)
		}
		return sh.path(word)
	}
	return eachLine(words, func(word string) string {
		switch path := resolve(word); {
		case base == "":
			return path
		case known(path) && known(resolve(base)):
			return source.Relative(resolve(base), path)
		}
		return partial.Unknown
	})
}

// git answers the questions about where the repository is. Branches and commits differ from run to run.
func (sh *shell) git(args []string) result {
	dir, root := sh.dir, sh.host.RepoRoot
	if len(args) > 2 && args[0] == "-C" {
		dir, args = sh.path(args[1]), args[2:]
	}
	if len(args) != 2 || args[0] != "rev-parse" || root == "" || known(dir) && !source.Within(dir, root) {
		return opaque
	}
	asPrefix := func(relative string) result { return result{out: strings.TrimPrefix(relative+"/", "./") + "\n"} }
	switch {
	case args[1] == "--show-toplevel":
		return result{out: root + "\n"}
	case args[1] == "--is-inside-work-tree":
		return result{out: "true\n"}
	case args[1] == "--show-prefix" && known(dir):
		return asPrefix(source.Relative(root, sh.host.Resolve(dir)))
	case args[1] == "--show-cdup" && known(dir):
		return asPrefix(source.Relative(sh.host.Resolve(dir), root))
	}
	return opaque
}
