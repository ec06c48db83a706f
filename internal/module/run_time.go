package module

import (
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"tglint/internal/eval"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
)

// runTime is the scope of an argument that names a file or a program, where it matters what directory the code lies in.
type runTime struct {
	repetition
	// root is the directory that Terraform runs in.
	root string
	// onFile, if set, hears of each call of a function on a file.
	onFile func(eval.Call)
}

func (r repetition) atRunTime() *runTime { return &runTime{repetition: r, root: r.unit.workingDir()} }

// atSource takes the code to run where it is written, which is where its scripts can be read.
func (r repetition) atSource() *runTime { return &runTime{repetition: r, root: r.codeDir()} }

func (in *instance) codeDir() string {
	if dir := in.result.sourceDir; dir != "" {
		return dir
	}
	return in.unit.Dir
}

// Variable implements eval.Scope.
func (s *runTime) Variable(ev *eval.Evaluator, reference hcl.Traversal) (eval.Value, int) {
	if reference.RootName() != "path" {
		return s.repetition.Variable(ev, reference)
	}
	if name, _ := eval.StepName(reference, 1); name == "module" {
		return eval.String(filepath.Join(s.root, source.Relative(s.codeDir(), s.dir))), len(reference)
	}
	return eval.String(s.root), len(reference)
}

// Call implements eval.Scope.
func (s *runTime) Call(ev *eval.Evaluator, call eval.Call) (eval.Value, bool) {
	if paths, known := call.Strings(); known && len(paths) == 1 && call.Name == "abspath" {
		return eval.String(source.Join(s.root, paths[0])).With(call.Provenance()), true
	}
	if s.onFile != nil && isFileFunction(call.Name) && len(call.Args) > 0 {
		s.onFile(call)
	}
	return s.repetition.Call(ev, call)
}

func (u *unit) runsInPlace() bool { return u.Source == "" && !u.IsCopied }

// workingDir is where Terraform runs. The two folders of a copy have other names in truth.
func (u *unit) workingDir() string {
	if u.runsInPlace() {
		return u.Dir
	}
	return filepath.Join(u.Dir, terragrunt.CacheDir, "unit", "source", source.Relative(u.place.Root, u.place.Dir))
}

// resolve returns the file that a path names, unless it is not known or lies in the unit's own copy.
func (u *unit) resolve(written eval.Value) (string, bool) {
	text, known := written.AsString()
	path := source.Join(u.workingDir(), text)
	return path, known && text != "" && !strings.HasPrefix(text, "~") && !source.Within(path, filepath.Join(u.Dir, terragrunt.CacheDir))
}
