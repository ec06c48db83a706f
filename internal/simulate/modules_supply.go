package simulate

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tglint/internal/eval"
	"tglint/internal/git"
	"tglint/internal/partial"
	"tglint/internal/source"
	"tglint/internal/text"
	"tglint/internal/tfeval"
)

// supplySearch looks for whatever may put a folder in place that a checkout lacks.
type supplySearch struct {
	*Result
	// commands holds, by file, the words of the commands that may make a folder.
	commands map[string][]string
	// leftOut and suppliers hold the answers for each folder, which many units may share.
	leftOut   map[string]bool
	suppliers map[string]string
}

func newSupplySearch(r *Result) *supplySearch {
	return &supplySearch{Result: r, commands: map[string][]string{}, leftOut: map[string]bool{}, suppliers: map[string]string{}}
}

// configOrScript matches the files of a unit that may hold its hooks and commands.
var configOrScript = regexp.MustCompile(`\.(hcl|hcl\.json|sh|bash|py)$`)

// accountsFor reports whether the tree itself shows why a folder is not there yet.
func (s *supplySearch) accountsFor(u *Unit, missing tfeval.Missing, folder string) bool {
	if source.InRevision(missing.Dir) {
		return s.Files.IsEmptyDir(filepath.Dir(folder)) // That is how a submodule shows.
	}
	if _, known := s.leftOut[missing.Dir]; !known {
		s.leftOut[missing.Dir] = missing.Outside == "" && (s.isLeftOutOfCheckout(missing.Dir) || s.isWritten(missing.Dir, folder))
	}
	makesIt := func(path string) bool { return configOrScript.MatchString(path) && s.mayMake(path, folder) }
	return s.leftOut[missing.Dir] || slices.ContainsFunc(u.Sources, makesIt)
}

func (s *supplySearch) isLeftOutOfCheckout(dir string) bool {
	file := filepath.Join(dir, "main.tf")
	return git.IsIgnored(s.Files, file) || git.IsLeftOut(s.Files, file)
}

func (s *supplySearch) isWritten(dir, folder string) bool {
	for path := range s.products().files {
		if known, _, _ := strings.Cut(path, partial.Unknown); source.Within(known, folder) && (source.Within(known, dir) || strings.HasPrefix(dir, known)) {
			return true
		}
	}
	return false
}

// assumptionAbout names the possibility that a folder is there after all, or returns "".
func (s *supplySearch) assumptionAbout(missing tfeval.Missing, folder string) string {
	switch {
	case missing.Flags&eval.FeatureDefault != 0:
		return "a feature flag is given another value than its default"
	case missing.Flags&eval.Changeable != 0:
		return "the path is another in the environment that applies it"
	case strings.Contains(missing.Dir, "\\"):
		return "it is applied on Windows, where a backslash parts folders"
	case missing.Outside != "" || source.InRevision(folder):
		return ""
	case !source.Within(folder, s.Files.Root().Dir) || s.isLink(folder):
		return "it is checked out beside the repository before Terragrunt runs"
	}
	if _, known := s.suppliers[folder]; !known {
		s.suppliers[folder] = s.supplierOf(folder)
	}
	if supplier := s.suppliers[folder]; supplier != "" {
		return s.Relative(supplier) + " puts it there before Terragrunt runs"
	}
	return ""
}

func (s *supplySearch) isLink(path string) bool {
	entries, _ := s.Files.List(filepath.Dir(path))
	return slices.ContainsFunc(entries, func(e source.Entry) bool { return e.Name == filepath.Base(path) && e.Link != "" })
}

var (
	// scriptDirs are where pipelines and their scripts lie, as seen from any directory above the folder.
	scriptDirs = []string{".", ".github/workflows", ".gitea/workflows", ".gitlab", ".gitlab/ci", ".circleci", ".buildkite", ".ci", "ci", "scripts", "bin", "hack", "tools"}
	scriptName = regexp.MustCompile(`(?i)\.(ya?ml|sh|bash|ps1|py|mk)$|^(GNUmakefile|Makefile|justfile|Jenkinsfile|Dockerfile|Earthfile)`)
	// vendorLists name modules that a tool downloads into a folder which they need not spell out.
	vendorLists = []string{"Terrafile", "vendir.yml", "vendor.yaml"}
	// makesFolder matches a command, or the setting of a step, that puts files somewhere.
	makesFolder = regexp.MustCompile(`(?i)(^|[\s"'@;&|(])(clone|worktree|cp|mv|ln|rsync|mkdir|unzip|tar|curl|wget|sync|go-getter|copy|copy-item)["']?[\s,]|^\s*(-\s+)?(path|repository|destination):`)
)

// supplierOf returns a pipeline or a script that may make a folder, or "".
func (s *supplySearch) supplierOf(folder string) string {
	for top, more := source.Parent(folder); more && source.Within(top, s.Files.Root().Dir); top, more = source.Parent(top) {
		for _, name := range scriptDirs {
			dir := filepath.Join(top, name)
			entries, _ := s.Files.List(dir)
			for _, entry := range entries {
				path := filepath.Join(dir, entry.Name)
				if slices.Contains(vendorLists, entry.Name) || scriptName.MatchString(entry.Name) && s.mayMake(path, folder) {
					return path
				}
			}
		}
	}
	return ""
}

var notInName = regexp.MustCompile(`[^\w./-]+`)

// mayMake reports whether a file has a command that puts files somewhere, and that names a folder or ends in the one above.
func (s *supplySearch) mayMake(path, folder string) bool {
	if _, known := s.commands[path]; !known {
		s.commands[path] = s.readCommands(path)
	}
	name, parent := filepath.Base(folder), filepath.Dir(folder)
	return slices.ContainsFunc(s.commands[path], func(word string) bool {
		names := strings.Split(strings.TrimSuffix(strings.TrimRight(word, "/."), ".git"), "/")
		return slices.Contains(names, name) || parent != s.Files.Root().Dir && names[len(names)-1] == filepath.Base(parent)
	})
}

var continuation = regexp.MustCompile(`\\\r?\n|([\[(,])[ \t]*\r?\n`)

func (s *supplySearch) readCommands(path string) (words []string) {
	content, _ := s.Files.Read(path)
	for line := range strings.Lines(continuation.ReplaceAllString(text.Decode(content).String(), "$1 ")) {
		if !strings.HasPrefix(strings.TrimSpace(line), "#") && makesFolder.MatchString(line) {
			words = append(words, notInName.Split(line, -1)...)
		}
	}
	return words
}
