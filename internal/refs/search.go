package refs

import (
	"bytes"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tglint/internal/source"
	"tglint/internal/terragrunt"
	"tglint/internal/text"
	"tglint/internal/tfconfig"
)

// These checks search the text of the files whose syntax cannot be followed.

func word(name string) string { return `(?:^|[^\w-])` + regexp.QuoteMeta(name) + `(?:$|[^\w-])` }

// wholeOutputs matches outputs from which no name is taken.
const wholeOutputs = `\.outputs(?:$|[^.\w])`

// find returns the first line of a file that matches.
func (x *Index) find(path string, pattern *regexp.Regexp) (line int, found bool) {
	content, _ := x.files.Read(path)
	for each := range bytes.Lines(text.Decode(content).Bytes) {
		line++
		if pattern.Match(each) {
			return line, true
		}
	}
	return 0, false
}

func (x *Index) contains(path, pattern string) bool {
	_, found := x.find(path, regexp.MustCompile(pattern))
	return found
}

func (x *Index) checkParsed(from *Site, family []symbol, sites []*Site) error {
	for _, path := range slices.Sorted(maps.Keys(x.broken)) {
		if x.mayUse(path, from, family, sites) {
			return fmt.Errorf("%s does not parse, and may use it", x.shown(path))
		}
	}
	return nil
}

// mayUse reports whether a broken file may name something, or lead to a file that does.
func (x *Index) mayUse(path string, from *Site, family []symbol, sites []*Site) bool {
	names := func(path string) bool { return x.contains(path, word(from.Name)) }
	switch {
	case tfconfig.IsCode(filepath.Base(path)):
		isInModule := slices.ContainsFunc(family, func(s symbol) bool { return s.path == filepath.Dir(path) })
		return from.Kind() == Output && (isInModule || names(path) && x.contains(path, `module\.|terraform_remote_state`))
	case from.Kind() == Output:
		isHiddenReader := func(other string) bool { return isConfig(other) && names(other) }
		isSharedFile := func(s *Site) bool {
			return isConfig(s.Path) && !isUnitFile(s.Path) && x.contains(path, word(filepath.Base(s.Path)))
		}
		return names(path) || x.contains(path, wholeOutputs) || slices.ContainsFunc(x.unfollowed, isHiddenReader) || slices.ContainsFunc(sites, isSharedFile)
	}
	isShared := slices.ContainsFunc(sites, func(s *Site) bool { return !isUnitFile(s.Path) })
	return names(path) && (isShared || x.contains(path, `read_terragrunt_config|`+regexp.QuoteMeta(terragrunt.UnitFile)))
}

// checkUnfollowed looks for an output in the scripts that no unit runs, such as those of CI, and in its module's tests.
func (x *Index) checkUnfollowed(from *Site, family []symbol, _ []*Site) error {
	if from.Kind() != Output {
		return nil
	}
	search, isDumped := newOutputSearch(from.Name), slices.ContainsFunc(x.unfollowed, x.asksForAllOutputs)
	inTest := regexp.MustCompile(`\b(?:output|run\.[\w-]+)` + word(from.Name))
	for _, path := range x.unfollowed {
		content, _ := x.files.Read(path)
		isInModule := func(s symbol) bool { return s.kind == Output && source.Within(path, s.path) }
		switch {
		case !bytes.Contains(text.Decode(content).Bytes, []byte(from.Name)):
		case isScript(path):
			if line := search.in(newScript(content), isDumped); line > 0 {
				return fmt.Errorf("a script may ask for it, at %s", x.line(path, line))
			}
		case isTest(path) && slices.ContainsFunc(family, isInModule):
			if line, found := x.find(path, inTest); found {
				return fmt.Errorf("a test of the module names it, at %s", x.line(path, line))
			}
		}
	}
	return nil
}

func (x *Index) asksForAllOutputs(path string) bool {
	content, _ := x.files.Read(path)
	return isScript(path) && bytes.Contains(content, []byte("output")) && newScript(content).find(asksForAll) > 0
}

func isUnitFile(path string) bool {
	return filepath.Base(path) == terragrunt.UnitFile || filepath.Base(path) == terragrunt.UnitJSONFile
}

func isConfig(path string) bool {
	return filepath.Ext(strings.TrimSuffix(path, ".json")) == ".hcl" && !isTest(path) && !strings.HasPrefix(filepath.Base(path), ".")
}

func isTest(path string) bool {
	return strings.HasSuffix(path, ".tftest.hcl") || strings.HasSuffix(path, ".tofutest.hcl")
}
