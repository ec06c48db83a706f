package source_test

import (
	"io"
	"path/filepath"
	"strings"
	"testing"

	"tglint/internal/source"
	"tglint/internal/testtree"
)

// foldingDisk finds a name in any case, as the disks of macOS do.
type foldingDisk struct{ disk source.Disk }

func (d foldingDisk) stored(path string) string {
	dir, more := source.Parent(path)
	if !more {
		return path
	}
	dir = d.stored(dir)
	entries, _ := d.disk.List(dir)
	for _, entry := range entries {
		if strings.EqualFold(entry.Name, filepath.Base(path)) {
			return filepath.Join(dir, entry.Name)
		}
	}
	return path
}

func (d foldingDisk) Stat(path string) source.Entry           { return d.disk.Stat(d.stored(path)) }
func (d foldingDisk) List(dir string) ([]source.Entry, error) { return d.disk.List(d.stored(dir)) }
func (d foldingDisk) Open(path string) (io.ReadCloser, int64, error) {
	return d.disk.Open(d.stored(path))
}

func TestAWorkingDirectoryMayBeTypedInAnotherCase(t *testing.T) {
	dir := testtree.New(t, testtree.Files{"Live/prod/app/terragrunt.hcl": ""})
	typed := filepath.Join(filepath.Dir(dir), "REPO", "live", "Prod")
	workDir := source.InStoredCase(foldingDisk{}, typed)
	testtree.Equal(t, workDir, filepath.Join(dir, "Live", "prod"))

	files := source.New(foldingDisk{}, source.Root{Dir: dir, IsRepository: true}, nil)
	testtree.Equal(t, strings.Join(files.Discover(workDir).Units, " "), filepath.Join(workDir, "app"))
	testtree.Equal(t, source.InStoredCase(foldingDisk{}, filepath.Join(typed, "New.tf")), filepath.Join(workDir, "New.tf"))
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
