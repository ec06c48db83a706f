// Package shell works out which units a command line or shell script reads,
// which files it writes, and what it prints while no unit has any state.
// It follows the shell's syntax tree and runs nothing.
package shell

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/limit"
	"tglint/internal/partial"
)

// Host is what a command can see.
type Host struct {
	ReadFile func(path string) ([]byte, error)
	// Exists reports whether a path is there before any unit is applied.
	Exists func(path string) bool
	// IsIgnored reports whether git ignores a file, so that another checkout may hold another text.
	IsIgnored func(path string) bool
	// Resolve follows the symbolic links in a path.
	Resolve func(path string) string
	// RepoRoot is the answer to `git rev-parse --show-toplevel`, or "".
	RepoRoot string
	// IgnoresWorkingDir is set for releases that know only --terragrunt-working-dir.
	IgnoresWorkingDir bool
}

// Read is one look at a unit's state, or at a file.
type Read struct {
	// Tool is "terragrunt", "terraform" or "tofu", or "" for a plain file.
	Tool string
	// Path is the directory that the tool runs in, or the file. It may hold a partial.Unknown.
	Path string
	// ReadsState is false for a Terragrunt command that only loads the unit's config.
	ReadsState bool
	// Output names the one output asked for. Format is "json", "raw" or "".
	// Both mean something only if IsOutput is set.
	IsOutput       bool
	Output, Format string
	// Conditional is set behind a test that cannot be decided.
	Conditional bool
	// Inferred is set for a read that a wrapper's text suggests, in a language that is not followed.
	Inferred bool
	// OfStack is set for `stack output`, and Renders for `render`.
	OfStack, Renders bool
	// Part is what is taken of the result of those two, such as "inputs.id". It is "" for all of it.
	Part string
	// Use says what the command does with the result.
	Use Use
	// Script is where the read stands, if that is in a script file.
	Script diag.Span
}

// Effects is what a command would do.
type Effects struct {
	Reads  []Read
	Writes []string
	// Changes are all writes, those to a path that is only partly known too.
	Changes []Change
	// Scripts holds the text of each script file that is started.
	Scripts []string
	// Unfollowed holds the arguments of unknown programs, and the code in other languages: they may write what they name.
	Unfollowed []string
	// Prints is the standard output while nothing is applied, with a partial.Unknown for what is unknown.
	Prints string
	// Fails is set if the command surely exits with an error while nothing is applied.
	Fails bool
	// Direct is set if the command line is one call of the tool, with nothing around it.
	Direct bool
	// Excess names a limit that kept part of the command from being followed.
	Excess string
}

// Analyze follows a command line started in dir. Both may hold a partial.Unknown.
func Analyze(host Host, dir string, argv []string) Effects {
	if len(argv) == 0 {
		return Effects{Prints: partial.Unknown}
	}
	sh := &shell{trace: &trace{host: host}, dir: dir, vars: map[string]string{}, args: argv[:1], context: resultContext{output: Printed}}
	r := sh.run(argv, "")
	sh.effects.Prints, sh.effects.Fails = strings.TrimSuffix(r.out, "\n"), r.status == failed
	if sh.steps > limit.ScriptSteps {
		sh.effects.Excess = fmt.Sprintf("it takes more steps than the limit of %d", limit.ScriptSteps)
	}
	sh.settleUses()
	sh.effects.Reads = withoutRepeats(sh.effects.Reads)
	sh.effects.Direct = isTool(program(argv[0])) && len(sh.effects.Reads) == 1
	return sh.effects
}

// withoutRepeats keeps the first of the reads that a loop makes again and again.
func withoutRepeats(reads []Read) []Read {
	seen := map[Read]bool{}
	return slices.DeleteFunc(reads, func(read Read) bool {
		read.Conditional = false
		isRepeat := seen[read]
		seen[read] = true
		return isRepeat
	})
}

type status uint8

const (
	succeeded status = iota
	failed
	undecided
)

// result is what one command prints, and how it ends.
type result struct {
	out    string
	status status
}

var opaque = result{partial.Unknown, undecided}

func statusOf(ok bool) status {
	if ok {
		return succeeded
	}
	return failed
}

func known(text string) bool { return partial.IsKnown(text) }

func program(word string) string { return strings.TrimSuffix(filepath.Base(word), ".exe") }

// path resolves a word against the working directory.
func (sh *shell) path(word string) string {
	switch {
	case !known(word) || strings.HasPrefix(word, "~"):
		return partial.Unknown
	case filepath.IsAbs(word):
		return filepath.Clean(word)
	case !known(sh.dir):
		return partial.Unknown
	}
	return filepath.Join(sh.dir, word)
}
