// Package cache keeps an index of a tree between runs, and tells from it which units a run on a few
// paths must load. The index holds no finding and no value: only digests, and the names of files that exist.
package cache

import (
	"tglint/internal/diag"
	"tglint/internal/project"
	"tglint/internal/source"
)

// Index describes a whole tree as one run saw it.
type Index struct {
	// Variables names those that were asked for.
	Variables []string
	// Setup is a digest of their values, the settings and the flags. Salt makes it useless elsewhere.
	Setup, Salt string
	Inventory   source.Inventory
	Reads       source.ReadTable
	// TreeReads is the position in Reads of what was read for no one unit, such as a pipeline's variables.
	TreeReads int32
	Units     []*Unit
}

// Unit is a unit or a stack file, in all environments.
type Unit struct {
	Dir     string
	IsStack bool
	// Reads is a position in the index's table.
	Reads int32
	project.Record
	Outlines []Outline
	Costs    []Cost
	// Causes and UsedIgnores are all that other units' findings take from this one's.
	Causes      []Cause
	UsedIgnores []UsedIgnore
}

// Outline is a unit's outline in one environment.
type Outline struct {
	Environment string
	*project.Outline
}

// Cause is the place of a finding among those of the same name, from which the fingerprints of all follow.
type Cause struct {
	Name       uint64
	Start, End int
	Severity   diag.Severity
}

// UsedIgnore is a rule in an ignore comment that hides a finding.
type UsedIgnore struct {
	// Readers is the key of the units that read the comment's file.
	Readers source.Key
	Digest  uint64
}
