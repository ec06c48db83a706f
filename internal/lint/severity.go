package lint

import (
	"slices"

	"tglint/internal/diag"
	"tglint/internal/settings"
	"tglint/rules"
)

// severity is the rule's level for a unit and a file: --disable wins over overrides, those over --enable, and that over rule blocks.
func (s *Session) severity(rule *rules.Rule, unitDir, file string) diag.Severity {
	return s.severityOr(rule.Severity(), rule, unitDir, file)
}

// severityOr takes the level that holds if the rule is on and the settings name no other.
func (s *Session) severityOr(usual diag.Severity, rule *rules.Rule, unitDir, file string) diag.Severity {
	name, level := rule.Name(), diag.Off
	configured, named := s.Settings.Rules[name]
	switch {
	case configured != nil:
		level = *configured
	case named || rule.OnByDefault():
		level = usual
	}
	if level == diag.Off && slices.Contains(s.options.Enable, name) {
		level = usual
	}
	for _, override := range s.Settings.Overrides {
		if own, sets := override.Rules[name]; sets && (s.Settings.Matches(override.Paths, unitDir) || s.Settings.Matches(override.Paths, file)) {
			level = own
		}
	}
	if slices.Contains(s.options.Disable, name) || s.Settings.Excludes(file) {
		return diag.Off
	}
	return level
}

func (s *Session) mayBeOn(rule *rules.Rule) bool {
	return s.severity(rule, "", "") != diag.Off || slices.ContainsFunc(s.Settings.Overrides, func(o settings.Override) bool { return o.Rules[rule.Name()] != diag.Off })
}

// rated sets the severity of a rule's findings, within any ceiling that the rule gave them, and drops those that are off.
func (s *Session) rated(rule *rules.Rule, findings []diag.Finding) []diag.Finding {
	for i := range findings {
		f := &findings[i]
		usual := rule.Severity()
		if f.Severity == diag.Error {
			usual = diag.Error
		}
		switch level := s.severityOr(usual, rule, f.Units[0], f.At.Span.Filename); {
		case f.Key == diag.RefusedKey:
			f.Severity = diag.Error
		case f.Severity == diag.Off:
			f.Severity = level
		default:
			f.Severity = min(f.Severity, level)
		}
	}
	return slices.DeleteFunc(findings, func(f diag.Finding) bool { return f.Severity == diag.Off })
}
