package tgconfig

import (
	"fmt"
	"path/filepath"
	"strings"

	"tglint/internal/eval"
	"tglint/internal/partial"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
)

func (s *scope) pathFunction(call eval.Call) (eval.Value, bool) {
	args, known := call.Strings()
	path := func(text string) (eval.Value, bool) { return eval.String(filepath.ToSlash(text)), true }
	switch call.Name {
	case "get_terragrunt_dir":
		return path(s.dir)
	case "get_original_terragrunt_dir":
		return path(s.original().dir)
	case "get_repo_root", "get_path_from_repo_root", "get_path_to_repo_root":
		return s.repoPath(call.Name), true
	case "find_in_parent_folders", "path_relative_to_include", "path_relative_from_include", "get_parent_terragrunt_dir", "abspath":
	default:
		return eval.Value{}, false
	}
	switch {
	case !known:
		return path(partial.Unknown)
	case call.Name == "find_in_parent_folders":
		return s.findInParentFolders(call, args), true
	case call.Name == "abspath" && len(args) == 1 && filepath.IsAbs(args[0]):
		return path(filepath.Clean(args[0]))
	case call.Name == "abspath":
		// It resolves against wherever Terragrunt was started.
		return eval.String(filepath.ToSlash(source.Join(s.dir, strings.Join(args, "")))).Flagged(eval.Assumed), true
	}
	parent, ok := s.includeDir(args)
	switch {
	case !ok:
		return path(partial.Unknown)
	case call.Name == "path_relative_to_include":
		return path(source.Relative(parent, s.dir))
	case call.Name == "path_relative_from_include":
		return path(source.Relative(s.dir, parent))
	}
	return path(parent)
}

// includeDir returns the directory of the include that a path function means.
func (s *scope) includeDir(args []string) (string, bool) {
	if s.include != nil {
		return filepath.Dir(s.path), true
	}
	var includes []*layer
	for _, l := range s.layers {
		if l.include != nil && s.place != inInclude {
			includes = append(includes, l)
		}
	}
	for _, l := range includes {
		if len(includes) == 1 || len(args) == 1 && l.include.Label() == args[0] {
			return filepath.Dir(l.path), l.path != ""
		}
	}
	return s.dir, len(includes) == 0
}

func (s *scope) repoRoot() (string, bool) {
	if root, found := s.fs.FindUp(s.dir, ".git"); found {
		return root, true
	}
	return s.fs.Root().Dir, false
}

func (s *scope) repoPath(function string) eval.Value {
	path, found := s.repoRoot()
	switch function {
	case "get_path_from_repo_root":
		path = source.Relative(path, s.dir)
	case "get_path_to_repo_root":
		path = source.Relative(s.dir, path)
	}
	if !found {
		return eval.String(filepath.ToSlash(path)).Flagged(eval.Assumed)
	}
	return eval.String(filepath.ToSlash(path))
}

// nearestAbove returns the path of whichever name lies in the nearest parent folder, and of the first where several do.
func (s *scope) nearestAbove(names []string) (path string, found bool) {
	parent, hasParent := source.Parent(s.dir)
	if !hasParent {
		return "", false
	}
	nearest := ""
	for _, name := range names {
		if dir, ok := s.fs.FindUp(parent, name); ok && len(dir) > len(nearest) {
			nearest, path = dir, source.Child(dir, name)
		}
	}
	return path, nearest != ""
}

func (s *scope) findInParentFolders(call eval.Call, args []string) eval.Value {
	if len(args) > 2 {
		return s.ev.Fail(call.Span, eval.Provenance{}, "find_in_parent_folders takes a name and an optional fallback")
	}
	names := []string{terragrunt.UnitJSONFile, terragrunt.UnitFile}
	if len(args) > 0 && args[0] != "" {
		names = args[:1]
	}
	if path, found := s.nearestAbove(names); found {
		return eval.String(filepath.ToSlash(path))
	}
	if len(args) == 2 {
		return eval.String(args[1]).Flagged(eval.Assumed)
	}
	name := s.shownText(names[len(names)-1], call.Provenance())
	return unknownText(s.ev.MissingFile(call.Span, call.Provenance(), eval.Sought{Name: names[len(names)-1], Below: s.dir}, fmt.Sprintf("no parent folder holds %s", name)))
}
