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
		if f.File != nil {
			f.Assumption = v.assumptionAboutFile(*f.File)
		}
	}
}

func (v view) assumptionAboutFile(file tfeval.MissingFile) string {
	mayRunInPlace := !v.Unit.Module.HasSource && !v.Unit.SurelyRunsInCache()
	switch {
	case mayRunInPlace && (file.LeftOutBy != "" || file.IsOutsideCopy):
		return RunsInPlace
	case file.LeftOutBy != "" || source.InRevision(file.Path):
		return ""
	}
	return v.whatMaySupply(eval.Sought{Name: file.Path}, []string{file.Path})
}

func (v view) maySupply(file tfeval.MissingFile) bool {
	name := filepath.Base(file.Path)
	isWritten := slices.ContainsFunc(v.mayWrite, func(text string) bool { return strings.Contains(text, name) })
	return isWritten || file.LeftOutBy == "" && !source.InRevision(file.Path) && v.isLeftOutOfCheckout(file.Path)
}
