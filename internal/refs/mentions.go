package refs

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/source"
	"tglint/internal/tgconfig"
	"tglint/parser"
)

// mention is a reference as it is written, whether or not anything evaluates it.
type mention struct {
	steps []string
	span  diag.Span
	// within names the block or the attribute, at the top of the file, that holds it.
	within string
}

// mentions parses each file once.
type mentions struct {
	files  *source.Snapshot
	byFile map[string][]mention
}

func newMentions(files *source.Snapshot) *mentions {
	return &mentions{files, map[string][]mention{}}
}

// of lists the references in a file that start with a name.
func (w *mentions) of(file, root string) []mention {
	all, isParsed := w.byFile[file]
	if !isParsed {
		if content, err := w.files.Read(file); err == nil {
			if body, fault := tgconfig.SyntaxOf(file).Parse(file, content); fault == nil {
				all = mentionsIn(body, "")
			}
		}
		w.byFile[file] = all
	}
	return slices.DeleteFunc(slices.Clone(all), func(m mention) bool { return m.steps[0] != root })
}

// codeIn lists the files of the module in a directory.
func (w *mentions) codeIn(dir string) (files []string) {
	entries, _ := w.files.List(dir)
	for _, entry := range entries {
		if extension := filepath.Ext(strings.TrimSuffix(entry.Name, ".json")); extension == ".tf" || extension == ".tofu" {
			files = append(files, filepath.Join(dir, entry.Name))
		}
	}
	return files
}

func mentionsIn(block *parser.Block, within string) (found []mention) {
	for _, a := range block.Attributes {
		holder := within
		if block.Type == "locals" {
			holder = "local." + a.Name
		} else if holder == "" {
			holder = a.Name
		}
		for _, reference := range hclsyntax.Variables(a.Expr) {
			found = append(found, mention{stepsOf(reference), reference.SourceRange(), holder})
		}
	}
	for _, inner := range block.Blocks {
		holder := within
		if holder == "" {
			holder = strings.Join(append([]string{inner.Type}, inner.Labels...), ".")
		}
		found = append(found, mentionsIn(inner, holder)...)
	}
	return found
}

// stepsOf writes a reference as names, with "" for an index that is none.
func stepsOf(reference hcl.Traversal) []string {
	steps := make([]string, len(reference))
	steps[0] = reference.RootName()
	for i := 1; i < len(reference); i++ {
		steps[i], _ = eval.StepName(reference, i)
	}
	return steps
}
