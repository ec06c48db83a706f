package rules

import (
	"slices"

	"tglint/internal/diag"
	"tglint/internal/tgconfig"
)

// followMisplaced marks a finding about a missing name as a consequence, if one of some files has something out of place
// at its top. A stray brace or a misspelt `locals` takes away every name that comes after it.
func followMisplaced(f *diag.Finding, u *unit, files ...string) {
	for _, fault := range faults(u, tgconfig.Malformed) {
		if fault.Cause != "" && slices.Contains(files, fault.Span.Filename) {
			f.Follows = fault.Cause
			return
		}
	}
}

// configFiles lists the unit's config and what that includes.
func configFiles(u *unit) []string { return append([]string{u.Config}, u.Includes...) }
