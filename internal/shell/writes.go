package shell

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tglint/internal/limit"
	"tglint/internal/partial"
)

// ChangeKind says how a command changes a file.
type ChangeKind uint8

// The kinds of change.
const (
	Written ChangeKind = iota
	Copied
	// Edited files keep most of their text.
	Edited
)

// Change is a write to a file. Path and Text may hold a partial.Unknown, and Path a glob.
type Change struct {
	Kind       ChangeKind
	Path, Text string
}

func (sh *shell) wrote(word string) {
	if path := sh.path(word); known(path) && path != "/dev/null" {
		sh.effects.Writes = append(sh.effects.Writes, path)
	}
}

func (sh *shell) changed(kind ChangeKind, word, text string) {
	path := sh.path(word)
	if !known(path) {
		// The name still tells what kind of file it is.
		path = filepath.Join(partial.Unknown, filepath.Base(word))
	}
	if !strings.HasPrefix(filepath.ToSlash(word), "/dev/") {
		sh.effects.Changes = append(sh.effects.Changes, Change{kind, path, text})
	}
}

func hasShortFlag(args []string, letters string) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		return strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--") && strings.ContainsAny(arg, letters)
	})
}

func (sh *shell) copyFiles(name string, args []string) {
	words := operands(args)
	if len(words) == 0 {
		return
	}
	sources, target := words[:len(words)-1], words[len(words)-1]
	if name == "cp" || name == "mv" {
		sh.wrote(target)
	}
	if len(words) == 1 || name != "rsync" && hasShortFlag(args, "t") {
		sources, target = words, partial.Unknown
	}
	isRecursive := hasShortFlag(args, "rRa") || slices.Contains(args, "--recursive")
	for _, from := range sources {
		to, base := target, filepath.Base(from)
		if strings.HasSuffix(base, "*") || isRecursive && filepath.Ext(strings.TrimRight(base, ".")) == "" {
			base = partial.Unknown
		}
		if filepath.Ext(strings.TrimRight(target, ".")) == "" || strings.HasSuffix(target, "/") || len(sources) > 1 || sh.path(target) == sh.dir && known(sh.dir) {
			to = target + "/" + base
		}
		sh.changed(Copied, to, sh.committedText(from))
	}
}

func (sh *shell) editInPlace(args []string) {
	if hasShortFlag(args, "i") || slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "--in-place") }) {
		for _, word := range operands(args) {
			sh.changed(Edited, word, strings.Join(args, " "))
		}
	}
}

var (
	// readers write no file that they are given.
	readers = strings.Fields("ls grep egrep rg wc diff cmp stat file rm chmod chown md5sum sha256sum shasum tflint tfsec trivy checkov terrascan conftest")
	// outputFlags may name the file that any program writes.
	outputFlags  = []string{"-o", "-O", "-out", "--out", "--output", "--outfile", "--output-file", "--output-document"}
	interpreters = regexp.MustCompile(`^(python[\d.]*|node|ruby|perl|pwsh|powershell|php|deno|uv)$`)
)

// unknownProgram notes what a program that cannot be followed may write.
func (sh *shell) unknownProgram(name string, args []string, stdin string) result {
	if slices.Contains(readers, name) {
		return opaque
	}
	outputs := outputsOf(name, args)
	for _, word := range outputs {
		sh.wrote(word)
	}
	if outputs == nil {
		outputs = flagValues(args, outputFlags...)
	}
	for _, word := range outputs {
		sh.changed(Written, word, partial.Unknown)
	}
	sh.effects.Unfollowed = append(sh.effects.Unfollowed, args...)
	if interpreters.MatchString(name) {
		sh.effects.Unfollowed = append(sh.effects.Unfollowed, stdin)
		for _, word := range operands(args) {
			if path := sh.path(word); known(path) {
				if code, err := sh.host.ReadFile(path); err == nil && len(code) <= limit.ScriptBytes {
					sh.effects.Unfollowed = append(sh.effects.Unfollowed, string(code))
					break
				}
			}
		}
	}
	return opaque
}
