package starter_test

import (
	"path/filepath"
	"testing"

	"tglint/internal/lint"
	"tglint/internal/settings"
	"tglint/internal/starter"
	"tglint/internal/testtree"
)

var brokenLegacy = testtree.Files{
	"legacy/a/terragrunt.hcl": "inputs = {\n",
	"legacy/b/terragrunt.hcl": "inputs = [\n",
}

func TestSuggestExclude(t *testing.T) {
	dir := testtree.New(t, testtree.VPC, brokenLegacy)
	suggestion, found := starter.SuggestExclude(testtree.Lint(t, dir, lint.Options{}))
	if !found {
		t.Fatal("nothing is suggested")
	}
	testtree.Equal(t, filepath.Base(suggestion.Folders[0]), "legacy")
	testtree.Equal(t, suggestion.Evidence(2, "legacy"), "Both errors come from the 2 units in legacy.")
}

func TestExcludeMustLeaveSomethingToCheck(t *testing.T) {
	_, found := starter.SuggestExclude(testtree.Lint(t, testtree.New(t, brokenLegacy), lint.Options{}))
	testtree.Equal(t, found, false)
}

func TestGuessesAreCommentedOut(t *testing.T) {
	text := starter.Survey{
		Release:   starter.Release{Version: "1.0.6"},
		Variables: []starter.Variable{{Name: "STAGE", Units: 2}},
		Exclude:   starter.SuggestedExclude{Folders: []string{"/old"}, Globs: []string{"old"}},
	}.Text()
	testtree.Contains(t, text, `# terragrunt_version = "1.0.6"`, `STAGE = ""`, `# exclude = ["old"]`)
	parsed, err := settings.Parse(settings.FileName, []byte(text))
	testtree.Must(t, err)
	if parsed.TerragruntVersion != nil || len(parsed.Env)+len(parsed.Exclude) > 0 {
		t.Errorf("a guess takes effect: %+v", parsed)
	}
}

func TestCreateReplacesNothing(t *testing.T) {
	dir := t.TempDir()
	testtree.Must(t, starter.Create(dir, "first"))
	if starter.Create(dir, "second") == nil {
		t.Error("the second file was written")
	}
	testtree.Equal(t, testtree.Read(t, dir, settings.FileName), "first")
}
