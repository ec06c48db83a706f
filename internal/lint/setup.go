package lint

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"

	"tglint/internal/baseline"
	"tglint/internal/settings"
	"tglint/internal/source"
)

func (s *Session) settingsPath() string {
	if s.options.Config != "" {
		return source.Join(s.options.WorkDir, s.options.Config)
	}
	return settings.Find(s.options.WorkDir)
}

func (s *Session) readSettings() error {
	path := s.settingsPath()
	if s.Settings = (&settings.Settings{}); path == "" {
		return nil
	}
	// A mistake in the settings is quoted, so the change must not choose a file outside the checkout.
	if s.isRedirected(path) {
		return fmt.Errorf("cannot read the settings in %s: %w", s.Name(path), errRedirected)
	}
	content, err := source.ReadFile(path)
	if s.setup[path] = content; err != nil {
		return fmt.Errorf("cannot read the settings in %s: %w", s.Name(path), err)
	}
	s.Settings, err = settings.Parse(path, content)
	return err
}

// baselinePath returns the baseline in use, or "".
func (s *Session) baselinePath() string {
	if s.options.Baseline != "" {
		return s.absolute(s.options.Baseline)
	}
	return s.Settings.Baseline
}

func (s *Session) readBaseline() error {
	path := s.baselinePath()
	if path == "" || s.options.IgnoreBaseline {
		return nil
	}
	if err := s.checkBaselinePath(); err != nil {
		return fmt.Errorf("cannot read the baseline %s: %w", s.Name(path), err)
	}
	content, err := source.ReadFile(path)
	if s.setup[path] = content; err == nil {
		s.baseline, err = baseline.Parse(content)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no baseline %s; --write-baseline makes one", s.Name(path))
	} else if err != nil {
		return fmt.Errorf("cannot read the baseline %s: %w", s.Name(path), err)
	}
	return nil
}

// SetupChanged reports whether the settings or the baseline on disk differ from those that the session read.
func (s *Session) SetupChanged() bool {
	for path, old := range s.setup {
		if now, err := source.ReadFile(path); err != nil || !bytes.Equal(now, old) {
			return true
		}
	}
	return s.settingsPath() != s.Settings.Path
}
