package rules

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tglint/internal/eval"
	"tglint/internal/git"
	"tglint/internal/partial"
	"tglint/internal/simulate"
	"tglint/internal/source"
	"tglint/internal/tfeval"
)

// This file looks for whatever may put a folder in place that a checkout lacks.

// configOrScript matches the files of a unit that may hold its hooks and commands.
var configOrScript = regexp.MustCompile(`\.(hcl|hcl\.json|sh|bash|py)$`)

// isAccountedFor reports whether git or the unit's own hooks show why a folder is not there yet. The module then counts as not checked.
func isAccountedFor(p *pass, u *unit, missing tfeval.Missing, folder string) bool {
	if source.InRevision(missing.Dir) {
		return p.Files.IsEmptyDir(filepath.Dir(folder)) // That is how a submodule shows.
	}
	makesIt := func(path string) bool { return configOrScript.MatchString(path) && mayMake(p, path, folder) }
	return missing.Outside == "" && isMadeLater(p, missing.Dir, folder) || slices.ContainsFunc(u.Sources, makesIt)
}

// isMadeLater reports whether the checkout leaves a directory out, or a unit writes it.
func isMadeLater(p *pass, dir, folder string) bool {
	type question string
	return simulate.Once(p.View, question(dir), func() bool {
		file := filepath.Join(dir, "main.tf")
		return git.IsIgnored(p.Files, file) || git.IsLeftOut(p.Files, file) || slices.ContainsFunc(p.FilesWrittenBelow(folder), func(path string) bool {
			known, _, _ := strings.Cut(path, partial.Unknown)
			return source.Within(known, dir) || strings.HasPrefix(dir, known)
		})
	})
}

// assumptionAboutFolder names the possibility that a folder is there after all, or returns "".
func assumptionAboutFolder(p *pass, missing tfeval.Missing, folder string) string {
	switch {
	case missing.Flags&eval.FeatureDefault != 0:
		return "a feature flag is given another value than its default"
	case missing.Flags&eval.Changeable != 0:
		return "the path is another in the environment that applies it"
	case strings.Contains(filepath.ToSlash(missing.Dir), "\\"):
		return "it is applied on Windows, where a backslash parts folders"
	case missing.Outside != "" || source.InRevision(folder):
		return ""
	case !source.Within(folder, p.Files.Root().Dir) || isLink(p, folder):
		return "it is checked out beside the repository before Terragrunt runs"
	}
	type question string
	if supplier := simulate.Once(p.View, question(folder), func() string { return supplierOf(p, folder) }); supplier != "" {
		return p.Relative(supplier) + " puts it there before Terragrunt runs"
	}
	return ""
}

func isLink(p *pass, path string) bool {
	entries, _ := p.Files.List(filepath.Dir(path))
	return slices.ContainsFunc(entries, func(e source.Entry) bool { return e.Name == filepath.Base(path) && e.Link != "" })
}

var (
	// vendorLists name modules that a tool downloads into a folder which they need not name.
	vendorLists = []string{"Terrafile", "vendir.yml", "vendor.yaml"}
	// makesFolder matches a command, or the setting of a step, that puts files somewhere.
	makesFolder = regexp.MustCompile(`(?i)(^|[\s"'@;&|(])(clone|worktree|cp|mv|ln|rsync|mkdir|unzip|tar|curl|wget|sync|go-getter|copy|copy-item)["']?[\s,]|^\s*(-\s+)?(path|repository|destination):`)
	notInName   = regexp.MustCompile(`[^\w./-]+`)
)

// supplierOf returns a pipeline or a script that may make a folder, or "".
func supplierOf(p *pass, folder string) string {
	for path := range filesBesideScripts(p, filepath.Dir(folder)) {
		name := filepath.Base(path)
		if slices.Contains(vendorLists, name) || scriptName.MatchString(name) && mayMake(p, path, folder) {
			return path
		}
	}
	return ""
}

// mayMake reports whether a file has a command that puts files somewhere, and that names a folder or ends in the one above.
func mayMake(p *pass, path, folder string) bool {
	name, parent := filepath.Base(folder), filepath.Dir(folder)
	namesFolder := func(word string) bool {
		names := strings.Split(strings.TrimSuffix(strings.TrimRight(word, "/."), ".git"), "/")
		return slices.Contains(names, name) || parent != p.Files.Root().Dir && names[len(names)-1] == filepath.Base(parent)
	}
	type question string
	lines := simulate.Once(p.View, question(path), func() []string { return codeLines(p, path) })
	return slices.ContainsFunc(lines, func(line string) bool {
		mayNameIt := strings.Contains(line, name) || strings.Contains(line, filepath.Base(parent))
		return mayNameIt && makesFolder.MatchString(line) && slices.ContainsFunc(notInName.Split(line, -1), namesFolder)
	})
}
