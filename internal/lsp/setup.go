package lsp

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"tglint/internal/diag"
	"tglint/internal/lint"
	"tglint/internal/settings"
	"tglint/internal/source"
)

func (s *server) settingsPath(w *workspace) string {
	if s.options.Config != "" {
		return source.Join(w.dir, s.options.Config)
	}
	return settings.Find(w.dir)
}

// setupFindings says what is wrong with the settings or the baseline. Settings take effect once saved, but a mistake shows as it is typed.
func (s *server) setupFindings(w *workspace) []diag.Finding {
	if doc := s.documentOf(source.Canonical(s.settingsPath(w))); doc != nil {
		_, err := settings.Parse(doc.path, doc.text)
		if mistake, ok := errors.AsType[*settings.Error](err); ok {
			return []diag.Finding{findingOf(mistake)}
		}
		if _, isFixedInBuffer := errors.AsType[*settings.Error](w.fault); isFixedInBuffer {
			return nil
		}
	}
	if w.session != nil {
		return nil
	}
	if mistake, ok := errors.AsType[*settings.Error](w.fault); ok {
		return []diag.Finding{findingOf(mistake)}
	}
	if path := s.faultyFile(w); path != "" {
		return []diag.Finding{{Severity: diag.Error, Message: w.fault.Error(), At: diag.Label{Span: diag.StartOf(path)}}}
	}
	return nil // One in the flags has no file.
}

// warnOfFault says why a tree is not checked, since an empty list of problems looks like a clean tree. It says each cause once.
func (s *server) warnOfFault(w *workspace) {
	warning := ""
	if w.result == nil {
		warning = fmt.Sprintf("nothing in %s is checked: %v", filepath.Base(w.dir), w.cause())
	}
	if warning != "" && warning != w.warning {
		s.show(warningMessage, warning)
	}
	w.warning = warning
}

func findingOf(mistake *settings.Error) diag.Finding {
	return diag.Finding{Severity: diag.Error, Message: mistake.Message, At: diag.Label{Span: mistake.Span}}
}

// faultyFile returns the baseline if that is at fault, the settings if they cannot be read or name a baseline that is not there, or else "".
func (s *server) faultyFile(w *workspace) string {
	settingsPath, baseline := s.settingsPath(w), ""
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
	options := s.optionsFor(w.dir)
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
	return fmt.Errorf("the tree cannot be checked: %w", w.cause())
}

func (w *workspace) cause() error {
	if mistake, ok := errors.AsType[*settings.Error](w.fault); ok {
		return fmt.Errorf("%s:%d: %s", source.Relative(w.dir, mistake.Span.Filename), mistake.Span.Start.Line, mistake.Message)
	}
	return w.fault
}
