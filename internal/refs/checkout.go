package refs

import (
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tglint/internal/git"
	"tglint/internal/terragrunt"
	"tglint/internal/text"
	"tglint/internal/tfconfig"
)

// An editor cannot change a file that is not checked out, so a rename that such a file may need is refused.

var (
	// namedUse matches the uses that cannot be of another name than the one they contain.
	namedUse = regexp.MustCompile(`\b(?:dependency\.[\w-]+)?\.outputs\.[\w-]+|\bmodule\.[\w-]+(?:\[[^]]*\])?\.[\w-]+|^\s*(?:#|//).*`)
	// unnamedUse matches, in what is left of a line, a use that may take any output.
	unnamedUse = regexp.MustCompile(`\bdependency\s*(?:$|[^\s\w"])|\.outputs\b|"outputs"|\bmodule\.|\b(?:terragrunt|terraform|tofu)\b.*\boutput\b|file\(.*\.tfstate`)
	// readsUnit matches the ways to read the locals and the dependencies of a unit's config.
	readsUnit = regexp.MustCompile(`read_terragrunt_config|find_in_parent_folders\(\s*\)|` + regexp.QuoteMeta(terragrunt.UnitFile))
	// readsConfig matches the ways to read those of any other config.
	readsConfig = regexp.MustCompile(`read_terragrunt_config|\binclude\b`)
)

func (x *Index) checkCheckedOut(from *Site, family []symbol, sites []*Site) error {
	leftOut, err := git.LeftOut(x.files)
	if err != nil {
		return fmt.Errorf("cannot tell what the sparse checkout leaves out: %w", err)
	}
	for _, submodule := range leftOut.Submodules {
		if x.submoduleMayUse(submodule, from, family) {
			return fmt.Errorf("the submodule %s is not checked out, and may use it; `git submodule update --init --recursive` gets it", x.shown(submodule))
		}
	}
	paths := slices.DeleteFunc(leftOut.Files, func(path string) bool {
		return !isConfig(path) && !tfconfig.IsCode(filepath.Base(path)) && !isScript(path) && !isTest(path)
	})
	if len(paths) == 0 {
		return nil
	}
	head, err := x.headTree()
	if err != nil {
		return fmt.Errorf("cannot read what the sparse checkout leaves out: %w", err)
	}
	mayUse, search := x.leftOutUses(from, family, sites), newOutputSearch(from.Name)
	for _, path := range paths {
		const why = "is outside the sparse checkout, and may use it; `git sparse-checkout disable` gets it"
		content, err := readAll(head, path)
		if err != nil { // A partial clone lacks the content.
			return fmt.Errorf("%s %s", x.shown(path), why)
		}
		lines := strings.Split(text.Decode(content).String(), "\n")
		number := 1 + slices.IndexFunc(lines, func(line string) bool { return mayUse(path, line) })
		if isScript(path) && from.Kind() == Output {
			number = search.in(newScript(content), true)
		}
		if number > 0 {
			return fmt.Errorf("%s %s", x.line(path, number), why)
		}
	}
	return nil
}

func (x *Index) headTree() (*git.Tree, error) {
	repository, err := git.OpenCheckout(x.files.Root().Dir, x.files.Getenv)
	if err != nil {
		return nil, err
	}
	head, err := repository.Head()
	if err != nil {
		return nil, err
	}
	return repository.Tree(head, repository.Dir)
}

func readAll(tree *git.Tree, path string) ([]byte, error) {
	file, _, err := tree.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(file)
}

// leftOutUses returns the test for whether a line of a left-out file may use a name, by itself or through another file.
func (x *Index) leftOutUses(from *Site, family []symbol, sites []*Site) func(path, line string) bool {
	name := regexp.MustCompile(word(from.Name))
	if from.Kind() != Output {
		isShared := slices.ContainsFunc(sites, func(s *Site) bool { return !isUnitFile(s.Path) })
		return func(path, line string) bool {
			return isConfig(path) && (isShared && readsConfig.MatchString(line) || readsUnit.MatchString(line) && mayNameUnit(line))
		}
	}
	isReadInSharedFile := x.sharedFileMayRead(name)
	return func(path, line string) bool {
		switch {
		case isConfig(path):
			return mayTakeOutput(line, name) || isReadInSharedFile && readsConfig.MatchString(line)
		case isTest(path) || slices.ContainsFunc(family, func(s symbol) bool { return s.path == filepath.Dir(path) }):
			return name.MatchString(line)
		}
		return mayTakeOutput(line, name) && (strings.Contains(line, "module.") || strings.Contains(line, "outputs"))
	}
}

func mayTakeOutput(line string, name *regexp.Regexp) bool {
	return name.MatchString(line) || unnamedUse.MatchString(namedUse.ReplaceAllString(line, ""))
}

// sharedFileMayRead reports whether a config that a left-out unit can include may read an output for it.
func (x *Index) sharedFileMayRead(name *regexp.Regexp) bool {
	for _, path := range slices.Concat(slices.Collect(maps.Keys(x.seen)), x.unfollowed) {
		if !isConfig(path) || isUnitFile(path) {
			continue
		}
		content, _ := x.files.Read(path)
		for line := range strings.Lines(text.Decode(content).String()) {
			if mayTakeOutput(line, name) {
				return true
			}
		}
	}
	return false
}

// mayNameUnit is false for a line that names some other config, such as env.hcl.
func mayNameUnit(line string) bool {
	return strings.Contains(line, terragrunt.UnitFile) || !strings.Contains(line, ".hcl")
}
