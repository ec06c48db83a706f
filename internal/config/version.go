package config

import (
	"path/filepath"
	"strings"

	"tglint/internal/source"
	"tglint/internal/terragrunt"
)

// pin is what the version managers' files in and above a directory say.
type pin struct {
	version terragrunt.Release
	found   bool
	files   []string
}

func (l *Loader) pinIn(dir string) pin {
	var p pin
	for _, name := range terragrunt.PinFiles {
		first, _, _ := strings.Cut(name, "/")
		if l.fs.Has(dir, first) == source.Missing {
			continue
		}
		path := l.fs.Target(filepath.Join(dir, name))
		if content, err := l.fs.Read(path); err == nil {
			p.files = append(p.files, path)
			if p.version, p.found = terragrunt.FromPin(name, content); p.found {
				return p
			}
		}
	}
	if parent, more := source.Parent(dir); more && dir != l.fs.Root().Dir {
		above := l.pins.Get(parent, func() pin { return l.pinIn(parent) })
		above.files = append(p.files, above.files...)
		return above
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
	if r.Unit.Sources = append(r.Unit.Sources, p.files...); p.found {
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
