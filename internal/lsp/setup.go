package lsp

import (
	"errors"
	"fmt"
	"io/fs"

	"tglint/internal/diag"
	"tglint/internal/lint"
	"tglint/internal/settings"
	"tglint/internal/source"
)

// setupFinding puts a fault of the settings or the baseline on the file that has it. One in the flags has no file.
func (s *server) setupFinding(w *workspace) (f diag.Finding, isInFile bool) {
	if mistake, ok := errors.AsType[*settings.Error](w.fault); ok {
		return diag.Finding{Severity: diag.Error, Message: mistake.Message, At: diag.Label{Span: mistake.Span}}, true
	}
	path := s.faultyFile(w)
	return diag.Finding{Severity: diag.Error, Message: w.fault.Error(), At: diag.Label{Span: diag.StartOf(path)}}, path != ""
}

// faultyFile returns the baseline if that is at fault, the settings if they cannot be read or name a baseline that is not there, or else "".
func (s *server) faultyFile(w *workspace) string {
	settingsPath, baseline := settings.Find(w.dir), ""
	if s.options.Config != "" {
		settingsPath = source.Join(w.dir, s.options.Config)
	}
	if settingsPath != "" {
		content, err := source.ReadFile(settingsPath)
		if err != nil {
			return settingsPath
		}
		if read, err := settings.Parse(settingsPath, content); err == nil {
			baseline = read.Baseline
		}
	}
	if s.options.Baseline != "" {
		settingsPath, baseline = "", source.Join(w.dir, s.options.Baseline)
	}
	options := s.optionsFor(w)
	options.IgnoreBaseline = true
	if _, err := lint.Open(options); err != nil {
		return ""
	}
	if _, err := source.ReadFile(baseline); errors.Is(err, fs.ErrNotExist) {
		return settingsPath
	}
	return baseline
}

// whyNoResult is for a workspace that has none.
func (w *workspace) whyNoResult() error {
	if mistake, ok := errors.AsType[*settings.Error](w.fault); ok {
		return fmt.Errorf("%s:%d: %s", source.Relative(w.dir, mistake.Span.Filename), mistake.Span.Start.Line, mistake.Message)
	}
	return fmt.Errorf("the tree cannot be checked: %w", w.fault)
}
