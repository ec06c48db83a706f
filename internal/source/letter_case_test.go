package source_test

import (
	"path/filepath"
	"strings"
	"testing"

	"tglint/internal/source"
	"tglint/internal/testtree"
)

func TestAWorkingDirectoryMayBeTypedInAnotherCase(t *testing.T) {
	dir := testtree.New(t, testtree.Files{"Live/prod/app/terragrunt.hcl": ""})
	typed := filepath.Join(filepath.Dir(dir), "REPO", "live", "Prod")
	workDir := source.InStoredCase(testtree.FoldingDisk{}, typed)
	testtree.Equal(t, workDir, filepath.Join(dir, "Live", "prod"))

	files := source.New(testtree.FoldingDisk{}, source.Root{Dir: dir, IsRepository: true}, nil)
	testtree.Equal(t, strings.Join(files.Discover(workDir).Units, " "), filepath.Join(workDir, "app"))
	testtree.Equal(t, source.InStoredCase(testtree.FoldingDisk{}, filepath.Join(typed, "New.tf")), filepath.Join(workDir, "New.tf"))
}

func TestCaseStaysWhereTheDiskTellsCasesApart(t *testing.T) {
	dir := testtree.New(t, testtree.Files{"prod/a": "", "PROD/b": ""})
	if (source.Disk{}).Stat(filepath.Join(dir, "prod", "b")).Kind != source.Missing {
		t.Skip("this disk folds case")
	}
	for _, name := range []string{"prod", "PROD", "Prod"} {
		testtree.Equal(t, source.Canonical(filepath.Join(dir, name)), filepath.Join(dir, name))
	}
}
