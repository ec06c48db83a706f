//go:build unix

package lint_test

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"tglint/internal/diag"
	"tglint/internal/lint"
	"tglint/internal/simulate"
	"tglint/internal/testtree"
)

func TestOnlyRegularFilesAreRead(t *testing.T) {
	for name, create := range map[string]func(path string) error{
		"FIFO":         func(path string) error { return syscall.Mkfifo(path, 0o644) },
		"symlink loop": func(path string) error { return os.Symlink(filepath.Base(path), path) },
		"device":       func(path string) error { return os.Symlink("/dev/zero", path) },
	} {
		for _, file := range []string{"bad/data", "bad/zip", "bad/main.tf", "bad/terragrunt.hcl"} {
			t.Run(name+" as "+file, func(t *testing.T) {
				dir := tree(t, bystander+"# .tglint.hcl\nallow_paths = [\"/dev\"]\n# bad/terragrunt.hcl\n"+input(`[file("data"), filemd5("zip")]`)+mistake)
				testtree.Write(t, dir, testtree.Files{"bad/data": "", "bad/zip": ""})
				_ = os.Remove(filepath.Join(dir, file))
				testtree.Must(t, create(filepath.Join(dir, file)))
				switch filepath.Ext(file) {
				case ".hcl":
					checkRefusal(t, dir, file, "not a regular file")
				case ".tf":
					checkUndecided(t, dir, diag.UnreadableModule, "not a regular file")
				default:
					checkUndecided(t, dir, diag.MissingFile, file+" is not read: it is not a regular file")
				}
			})
		}
	}
}

func TestNothingOutsideTheRepositoryIsRead(t *testing.T) {
	dir := tree(t, `# app/terragrunt.hcl
inputs = {
  path   = file("../../outside/secret.txt")
  link   = file("link")
  hash   = filemd5("link")
  exists = fileexists("../../outside/secret.txt")
  set    = fileset("../../outside", "*")
  config = read_terragrunt_config("../../outside/secret.hcl")
}`)
	testtree.Write(t, filepath.Dir(dir), testtree.Files{"outside/secret.txt": "hunter2", "outside/secret.hcl": `locals { a = "hunter2" }`})
	testtree.Must(t, os.Symlink("../../outside/secret.txt", filepath.Join(dir, "app/link")))
	known := func() (n int, reasons string) {
		session, result := testtree.Lint(t, dir, lint.Options{})
		explanation, err := session.Explain(t.Context(), result, "app", simulate.Scenario{})
		testtree.Must(t, err)
		for _, input := range explanation.Inputs() {
			if input.First.IsKnown() {
				n++
			}
		}
		return n, undecidedReasons(result)
	}
	n, reasons := known()
	testtree.Equal(t, n, 0)
	testtree.Contains(t, reasons, "outside-repository")
	testtree.Write(t, dir, testtree.Files{".tglint.hcl": `allow_paths = ["../outside"]`})
	n, _ = known()
	testtree.Equal(t, n, 6)
}
