package config

import (
	"path/filepath"
	"slices"
	"strings"

	"tglint/internal/source"
	"tglint/internal/terragrunt"
)

// pin is what the version managers' files in and above a directory say.
type pin struct {
	version terragrunt.Release
	found   bool
}

func firstElement(path string) string {
	first, _, _ := strings.Cut(path, "/")
	return first
}

func leadsToPin(name string) bool {
	return slices.ContainsFunc(terragrunt.PinFiles, func(path string) bool { return firstElement(path) == name })
}

func (r *run) pinIn(dir string) pin {
	var p pin
	// One listing keeps the read set smaller than a probe for each name.
	entries := r.fs.List(dir, leadsToPin)
	for _, name := range terragrunt.PinFiles {
		if !slices.ContainsFunc(entries, func(e source.Entry) bool { return e.Name == firstElement(name) }) {
			continue
		}
		if content, err := r.fs.Read(filepath.Join(dir, name)); err == nil {
			if p.version, p.found = terragrunt.FromPin(name, content); p.found {
				return p
			}
		}
	}
	if parent, more := source.Parent(dir); more && dir != r.fs.Root().Dir {
		return r.pins.Get(r.fs, parent, func() pin { return r.pinIn(parent) })
	}
	return p
}

// pinVersion takes the release from the settings or the nearest pin, and reports whether either named one.
func (r *run) pinVersion() bool {
	if r.context.Version != nil {
		r.Unit.Version = *r.context.Version
		return true
	}
	p := r.pinIn(r.Unit.Dir)
	if p.found {
		r.Unit.Version = p.version
	}
	return p.found
}

func (c *config) constrainVersion() {
	if l, a := c.wholeView(nil).topAttribute("terragrunt_version_constraint"); a != nil {
		if version, bounded := terragrunt.FromConstraint(l.attribute(a, inFlags).PartialString()); bounded {
			c.Unit.Version = version
		}
	}
}
