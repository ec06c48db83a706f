package tgconfig

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tglint/internal/eval"
	"tglint/internal/git"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
	"tglint/internal/text"
)

// isLeftOutOfCheckout reports whether a file may be missing here, and yet be there where Terragrunt runs.
func (r *run) isLeftOutOfCheckout(path string) bool {
	isGenerated := strings.Contains(path, terragrunt.StackDir) || strings.Contains(path, ".terragrunt-cache") || filepath.Base(path) == terragrunt.ValuesFile
	return isGenerated || r.isIgnored(path) || git.IsLeftOut(r.fs, path)
}

func (r *run) isIgnored(path string) bool { return git.IsIgnored(r.fs, path) }

// textAtRoot returns a file at the top of the tree, or "".
func (r *run) textAtRoot(name string) string {
	content := r.files().Content(r.fs.NoteFile(filepath.Join(r.fs.Root().Dir, name)))
	return text.Decode([]byte(content.Bytes)).String()
}

var (
	secretName  = regexp.MustCompile(`(?i)secret|credential|password|token|sensitive|(^|[._-])(creds|private|local|override|generated|keys?)[._-]`)
	exampleName = regexp.MustCompile(`(?i)[._-]?(example|sample|template|tmpl|tpl|dist|j2|encrypted|enc|sops|gpg)[._-]?`)
	ciFiles     = strings.Fields(`.gitlab-ci.yml .circleci/config.yml .travis.yml .drone.yml azure-pipelines.yml bitbucket-pipelines.yml
		buildspec.yml cloudbuild.yaml Jenkinsfile atlantis.yaml digger.yml Makefile Taskfile.yml justfile`)
	ciFolders = []string{".github/workflows", ".buildkite", ".gitlab/ci", ".ci", "ci", "scripts"}
)

// whatMaySupply says why CI or a user may well add a file that is not committed, or returns "".
func (r *run) whatMaySupply(file eval.Sought, paths []string) string {
	name, root := filepath.Base(file.Name), r.fs.Root()
	for _, path := range paths {
		if example := r.loader.examples.Get(r.fs, path, func() string { return r.exampleBeside(path) }); example != "" {
			return "the file is made from " + example
		}
	}
	if secretName.MatchString(name) {
		return "the file is kept out of git on purpose, as its name suggests"
	}
	if ci := r.loader.ciFilesNaming.Get(r.fs, name, func() string { return r.ciFileThatNames(name) }); ci != "" {
		return ci + ", which names the file, supplies it"
	}
	if file.Below != "" && !root.IsRepository {
		return "this folder, which is no git repository, is part of a larger tree"
	}
	return ""
}

// exampleBeside returns the name of a file that is meant to be copied to a path, or "".
func (r *run) exampleBeside(path string) string {
	if examples := r.fs.List(filepath.Dir(path), func(other string) bool { return isExampleOf(filepath.Base(path), other) }); len(examples) > 0 {
		return examples[0].Name
	}
	return ""
}

// withoutSeparators makes "env.hcl" and "env_hcl" compare equal.
var withoutSeparators = strings.NewReplacer(".", "", "_", "", "-", "").Replace

func isExampleOf(name, other string) bool {
	return slices.ContainsFunc(exampleName.FindAllStringIndex(other, -1), func(at []int) bool {
		rest := withoutSeparators(other[:at[0]] + other[at[1]:])
		return rest == withoutSeparators(name) || rest == withoutSeparators(strings.TrimSuffix(name, filepath.Ext(name)))
	})
}

func (r *run) ciFileThatNames(name string) string {
	if name == terragrunt.UnitFile {
		return "" // Any pipeline names it, to find the units.
	}
	files := slices.Clone(ciFiles)
	for _, folder := range ciFolders {
		for _, entry := range r.fs.List(filepath.Join(r.fs.Root().Dir, folder), source.AnyName) {
			files = append(files, folder+"/"+entry.Name)
		}
	}
	for _, file := range files {
		if strings.Contains(r.textAtRoot(file), name) {
			return file
		}
	}
	return ""
}
