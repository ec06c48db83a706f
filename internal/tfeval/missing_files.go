package tfeval

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/partial"
	"tglint/internal/source"
)

// failOnFile records that the working copy lacks a file which the code needs.
func (s *scope) failOnFile(file string, at diag.Span, path eval.Provenance) {
	origins := s.copy.Origins(file)
	if len(origins) == 0 || s.isValidating || s.result.Incomplete != nil || s.copy.MayGenerateBelow(file) || path.Has(eval.Secret) {
		return
	}
	missing := &MissingFile{Path: origins[len(origins)-1]}
	for _, origin := range origins {
		switch {
		case s.Loader.FS.Kind(origin) == source.Missing:
		case s.copy.IsHidden(file, origin):
			missing = &MissingFile{Path: origin, LeftOutBy: "its name starts with a dot, and include_in_copy does not list it"}
		default:
			missing = &MissingFile{Path: origin, LeftOutBy: "exclude_from_copy lists it"}
		}
	}
	missing.IsOutsideCopy = !source.Within(file, s.copy.Top())
	message := source.Relative(s.copy.Dir(), file) + " is not in the folder that the module runs in"
	s.fail(Failure{Kind: FileNotThere, Span: at, Message: message, Provenance: path, File: missing})
}

// startsScript matches a command line that starts with a script, by itself or after its interpreter.
var startsScript = regexp.MustCompile(`^\s*(?:(?:(?:/usr)?/bin/)?(?:sh|bash|python3?|node|pwsh)\s+["']?([\w./-]+\.\w+)|["']?(\.{1,2}/[\w./-]+))["']?(?:\s|$)`)

// checkScript records a script that a command starts first, and that the working copy lacks.
func (s *scope) checkScript(script Script, at diag.Span) {
	line := script.Command.PartialString()
	if words, isList := script.Command.AsStrings(); isList {
		line = strings.Join(words, " ")
	}
	match := startsScript.FindStringSubmatch(line)
	if match == nil || !partial.IsKnown(match[0]+script.AsRun.Dir) || strings.Contains(line, "||") || strings.Contains(strings.TrimSpace(line), "\n") {
		return
	}
	file := source.Join(script.AsRun.Dir, match[1]+match[2])
	if _, isThere := s.copy.CopiedFrom(s.Loader.FS, file); !isThere && s.copy.Holds(file) {
		s.failOnFile(file, at, script.Provenance)
	}
}

// dropFilesThatMayBeWritten takes back each missing file that a resource or another command of the module names.
// Whether that comes in time is another question.
func (e *evaluation) dropFilesThatMayBeWritten() {
	e.result.Failures = slices.DeleteFunc(e.result.Failures, func(f Failure) bool {
		if f.File == nil || f.File.LeftOutBy != "" {
			return false
		}
		name := filepath.Base(f.File.Path)
		isOtherScript := func(script Script) bool { return script.CommandSpan != f.Span }
		return slices.ContainsFunc(e.result.Scripts, isOtherScript) || slices.ContainsFunc(e.plan.Resources, func(r *ResourceInstance) bool {
			return slices.ContainsFunc(outputArguments, func(argument string) bool {
				path, isSet := r.Arguments.Attribute(argument)
				return isSet && writesFiles(r) && partial.MayEqual(filepath.Base(path.PartialString()), name)
			})
		})
	})
}

// outputArguments name the file that a resource of the local or the archive provider writes.
var outputArguments = []string{"filename", "output_path"}

func writesFiles(r *ResourceInstance) bool {
	return strings.HasPrefix(r.Address.Resource.Type, "local_") || r.Address.Resource.Type == "archive_file"
}
