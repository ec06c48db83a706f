package tgconfig

import (
	"path/filepath"
	"slices"
	"strings"

	"tglint/internal/eval"
	"tglint/internal/source"
	"tglint/internal/tfeval"
)

// locateFailures says where the config sets the input behind each failure of the module. It drops a missing file that
// the unit's own commands may write, or that this checkout leaves out.
func (v view) locateFailures(m *tfeval.RootModule) {
	if len(m.Failures) == 0 {
		return
	}
	m.Failures = slices.DeleteFunc(m.Failures, func(f tfeval.Failure) bool { return f.File != nil && v.maySupply(*f.File) })
	for i := range m.Failures {
		f := &m.Failures[i]
		if len(f.Inputs) > 0 {
			f.InputSpan = v.Plan.AssignmentSpan(f.Inputs[0])
			if _, isInput := v.Inputs.Attribute(f.Inputs[0]); isInput && f.InputSpan.Filename == "" {
				f.InputSpan = v.inputSpan(f.Inputs[0])
			}
		}
		if f.File != nil && f.File.LeftOutBy == "" && !source.InRevision(f.File.Path) {
			f.Assumption = v.whatMaySupply(eval.Sought{Name: f.File.Path}, []string{f.File.Path})
		}
	}
}

func (v view) maySupply(file tfeval.MissingFile) bool {
	name := filepath.Base(file.Path)
	isWritten := slices.ContainsFunc(v.mayWrite, func(text string) bool { return strings.Contains(text, name) })
	return isWritten || file.LeftOutBy == "" && !source.InRevision(file.Path) && v.isLeftOutOfCheckout(file.Path)
}
