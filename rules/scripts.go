package rules

import (
	"iter"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"tglint/internal/simulate"
	"tglint/internal/source"
	"tglint/internal/text"
)

// This file reads the pipelines and scripts that run Terragrunt, without their comments.

var (
	// scriptDirs are where pipelines and their scripts lie, as seen from any directory above a unit.
	scriptDirs = strings.Fields(`. .github/workflows .gitea/workflows .gitlab .gitlab/ci .circleci .buildkite .azure-pipelines .jenkins jenkins Jenkinsfiles
		.ci ci pipeline pipelines scripts bin hack tools`)
	scriptName = regexp.MustCompile(`(?i)\.(ya?ml|sh|bash|ps1|py|mk)$|^(GNUmakefile|Makefile|justfile|Jenkinsfile|Dockerfile|Earthfile)`)
	// These match a string, which they capture so that it stays, or a comment.
	hashComment  = regexp.MustCompile(`(?m)("(?:\\.|[^"\\\n])*"|'[^'\n]*')|(?:^|[ \t])#.*`)
	slashComment = regexp.MustCompile(`(?m)("(?:\\.|[^"\\\n])*"|'[^'\n]*')|(?:^|[ \t])(?://.*|/\*(?s:.*?)\*/)`)
	// A docstring starts a file, or follows a line that ends in a colon.
	docstring    = regexp.MustCompile(`(\A(?:\s*#.*)*|:[ \t]*\r?\n)\s*r?(?s:""".*?"""|'''.*?''')`)
	blockComment = regexp.MustCompile(`(?s)<#.*?#>`)
	continuation = regexp.MustCompile(`\\\r?\n|([\[(,])[ \t]*\r?\n`)
)

// filesBesideScripts yields the files in the scriptDirs of a directory and of each above it, the nearest first.
func filesBesideScripts(p *pass, dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for top, more := dir, true; more && source.Within(top, p.Files.Root().Dir); top, more = source.Parent(top) {
			for _, path := range filesInScriptDirs(p, top) {
				if !yield(path) {
					return
				}
			}
		}
	}
}

func filesInScriptDirs(p *pass, top string) []string {
	type question string
	return simulate.Once(p.View, question(top), func() (paths []string) {
		for _, dir := range scriptDirs {
			entries, _ := p.Files.List(filepath.Join(top, dir))
			for _, entry := range entries {
				if entry.Kind == source.File {
					paths = append(paths, filepath.Join(top, dir, entry.Name))
				}
			}
		}
		return paths
	})
}

// codeLines returns the commands and settings of a file, one on each line.
func codeLines(p *pass, path string) []string {
	content, _ := p.Files.Read(path)
	code := text.Decode(content).String()
	switch extension := strings.ToLower(filepath.Ext(path)); {
	case extension == ".yml" || extension == ".yaml":
		code = pipelineSettings(code)
	case extension == ".hcl" || strings.HasPrefix(filepath.Base(path), "Jenkinsfile"):
		code = slashComment.ReplaceAllString(code, "$1")
	case extension == ".py":
		code = docstring.ReplaceAllString(code, "$1")
	case extension == ".ps1":
		code = blockComment.ReplaceAllString(code, "")
	}
	code = hashComment.ReplaceAllString(code, "$1")
	return strings.Split(continuation.ReplaceAllString(code, "$1 "), "\n")
}

// pipelineSettings writes each key of a YAML file with its value, less the titles and descriptions, which are prose.
func pipelineSettings(content string) string {
	var lines strings.Builder
	var visit func(node *yaml.Node)
	visit = func(node *yaml.Node) {
		if node.Kind != yaml.MappingNode {
			lines.WriteString(node.Value + " ")
			for _, item := range node.Content {
				visit(item)
				if node.Style != yaml.FlowStyle {
					lines.WriteString("\n")
				}
			}
			return
		}
		for pair := range slices.Chunk(node.Content, 2) {
			key, value := pair[0].Value, pair[1]
			// A name of one word may be that of a variable.
			isTitle := (key == "name" || key == "displayName") && strings.Contains(value.Value, " ")
			if !isTitle && key != "description" {
				lines.WriteString("\n" + key + ": ")
				visit(value)
			}
		}
	}
	decoder := yaml.NewDecoder(strings.NewReader(content))
	for {
		var document yaml.Node
		if decoder.Decode(&document) != nil {
			return lines.String()
		}
		visit(&document)
	}
}
