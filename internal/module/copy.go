package module

import (
	"path/filepath"
	"slices"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/eval"
	"tglint/internal/modsource"
	"tglint/internal/source"
	"tglint/parser"
)

// Exclusions are what exclude_from_copy keeps out of the working copy.
type Exclusions struct {
	patterns []string
	// roots are the folders that Terragrunt copies, at each of which the patterns start.
	roots []string
}

func exclusionsOf(request *Request, place modsource.Place) Exclusions {
	switch {
	case len(request.ExcludeFromCopy) == 0:
		return Exclusions{}
	case place.Address.IsRemote():
		return Exclusions{request.ExcludeFromCopy, []string{request.Dir}}
	}
	return Exclusions{request.ExcludeFromCopy, []string{request.Dir, place.Root}}
}

// Covers reports whether a file, or a folder above it, is left out.
func (e Exclusions) Covers(path string) bool {
	for _, root := range e.roots {
		if !source.Within(path, root) {
			continue
		}
		relative := source.Relative(root, path)
		for _, pattern := range e.patterns {
			pattern = filepath.ToSlash(filepath.Clean(pattern))
			if doublestar.MatchUnvalidated(pattern, relative) || doublestar.MatchUnvalidated(pattern+"/**", relative) {
				return true
			}
		}
	}
	return false
}

// copied returns those of a directory's files that reach the working copy.
func (e Exclusions) copied(dir string, files []*file) []*file {
	if len(e.patterns) == 0 {
		return files
	}
	return slices.DeleteFunc(slices.Clone(files), func(f *file) bool { return e.Covers(filepath.Join(dir, f.name)) })
}

// DependencyReferences lists the references to a dependency's outputs in generated code, where they mean nothing.
func DependencyReferences(name, contents string) (references []string) {
	root, fault := parser.Parse(name, []byte(contents))
	if fault != nil {
		return nil
	}
	eachExpression(root, func(expr hclsyntax.Expression) {
		for _, reference := range expr.Variables() {
			label, _ := eval.StepName(reference, 1)
			if field, _ := eval.StepName(reference, 2); reference.RootName() == "dependency" && field == "outputs" {
				references = append(references, "dependency."+label+".outputs")
			}
		}
	})
	slices.Sort(references)
	return slices.Compact(references)
}
