package refs

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/eval"
	"tglint/internal/partial"
	"tglint/internal/source"
)

// variesByRun holds the flags of a value that an environment variable or a feature flag can change.
const variesByRun = eval.Varies | eval.FeatureDefault

// These bound the combinations of branches in one template, and the length of each.
const (
	maxTexts     = 64
	maxPathBytes = 4096
)

// possibleTexts lists the strings that a value may be in any run. A part that a variable sets is a partial.Unknown.
func (w *walker) possibleTexts(v value) (texts []string) {
	for _, r := range v {
		if branch, isOpaque := r.(*opaque); isOpaque && branch != unknown {
			if _, isStarted := w.texts[branch]; !isStarted {
				w.texts[branch] = nil // A local may refer to itself.
				w.texts[branch] = w.branchTexts(branch)
			}
			texts = append(texts, w.texts[branch]...)
		}
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}

func (w *walker) branchTexts(branch *opaque) []string {
	here := branch.value()
	if text, isKnown := here.AsString(); isKnown && !here.Provenance().Has(variesByRun) {
		return []string{text}
	}
	if template, isTemplate := branch.expr.(*hclsyntax.TemplateExpr); isTemplate {
		return w.templateTexts(branch.frame, template)
	}
	// An expression in a loop fails only because it is evaluated without the loop's variables.
	if here.Provenance().Has(eval.Failed) && !here.Provenance().Has(variesByRun) && len(branch.bound) == 0 {
		return nil
	}
	return []string{partial.Unknown}
}

func (w *walker) templateTexts(f frame, template *hclsyntax.TemplateExpr) []string {
	texts := []string{""}
	for _, part := range template.Parts {
		endings := w.possibleTexts(w.follow(f, part))
		if len(texts)*len(endings) > maxTexts {
			endings = []string{partial.Unknown}
		}
		var longer []string
		for _, text := range texts {
			for _, ending := range endings {
				if len(text)+len(ending) > maxPathBytes {
					return []string{partial.Unknown}
				}
				longer = append(longer, text+ending)
			}
		}
		texts = longer
	}
	return texts
}

// pathPattern is an absolute path with forward slashes, of which some parts may be a partial.Unknown.
type pathPattern string

const anyPath pathPattern = partial.Unknown

// patternOf resolves a path against a directory. A variable at the start of a folder's name may hold "../", so
// "../${peer}/vpc" matches every folder named vpc, and "../vpc-${env}" only those beside the directory.
func patternOf(dir, written string) pathPattern {
	written = "/" + filepath.ToSlash(written)
	start := strings.LastIndex(written, "/"+partial.Unknown)
	if start < 0 {
		return pathPattern(filepath.ToSlash(source.Join(dir, written[1:])))
	}
	ending := path.Clean(written[start:])
	if strings.HasPrefix(ending, "/"+partial.Unknown) {
		return pathPattern(ending[1:])
	}
	return pathPattern(partial.Unknown + strings.TrimSuffix(ending, "/"))
}

// matching returns the paths that fit the pattern.
func (p pathPattern) matching(paths []string) []string {
	fits := regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(strings.ToValidUTF8(string(p), partial.Unknown)), partial.Unknown, ".*") + "$")
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !fits.MatchString(filepath.ToSlash(path)) })
}
