package tgconfig

import (
	"errors"
	"fmt"
	"path/filepath"

	"tglint/internal/diag"
	"tglint/internal/partial"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
)

// pin is what the version managers' files in and above a directory say.
type pin struct {
	version terragrunt.Release
	// unread holds a fault for each file that was passed over on the way.
	unread []Fault
}

var releasePinFiles = newPinFiles(terragrunt.PinFiles)

func (r *run) pinIn(dir string) pin {
	p := pin{version: terragrunt.Latest}
	for _, name := range releasePinFiles.in(r.fs, dir) {
		file := filepath.Join(dir, name)
		if kind := r.fs.Kind(file); kind == source.Missing || kind == source.Dir {
			continue
		}
		var version terragrunt.Release
		content, err := r.fs.Read(file)
		if err == nil {
			version, err = terragrunt.FromPin(name, content)
		}
		if err == nil {
			p.version = version.From(source.Relative(r.fs.Root().Dir, file))
			return p
		}
		if !errors.Is(err, terragrunt.ErrNoPin) {
			p.unread = append(p.unread, unreadPin(diag.StartOf(file), name, err.Error()))
		}
	}
	if parent, more := source.Parent(dir); more && dir != r.fs.Root().Dir {
		above := r.loader.pins.Get(r.fs, parent, func() pin { return r.pinIn(parent) })
		return pin{above.version, append(p.unread, above.unread...)}
	}
	return p
}

func unreadPin(at diag.Span, name, why string) Fault {
	return Fault{Kind: UnreadPin, Span: at, Subject: "pin", Detail: fmt.Sprintf("no Terragrunt release is taken from %s: %s", name, why)}
}

// pinVersion takes the release from the settings, the nearest pin or the pipeline, and reports whether that settles it.
func (r *run) pinVersion() bool {
	if r.context.Version != nil {
		r.Unit.Version = r.context.Version.From("--terragrunt-version or the settings")
		return true
	}
	p := r.pinIn(r.Unit.Dir)
	for _, fault := range p.unread {
		r.fault(fault)
	}
	if r.Unit.Version = p.version; p.version.Origin() == "" && r.context.Pipeline.Origin() != "" {
		r.Unit.Version = r.context.Pipeline // A constraint may yet contradict it.
	}
	return !p.version.AllowsAny()
}

// constrained is what a constraint allows, if ok is set.
type constrained struct {
	version terragrunt.Release
	ok      bool
}

func (c *config) constrainVersion() {
	const name = "terragrunt_version_constraint"
	l, a := c.wholeView(nil).topAttribute(name)
	if a == nil {
		return
	}
	value := l.attribute(a, inFlags)
	if value.IsNull() {
		return
	}
	text := value.PartialString()
	allowed := c.loader.constraints.Get(text, func() constrained {
		version, ok := terragrunt.FromConstraint(text)
		return constrained{version, ok}
	})
	isFromPipeline := c.Unit.Version == c.context.Pipeline && c.context.Pipeline.Origin() != ""
	switch {
	case allowed.ok && isFromPipeline && allowed.version.Overlaps(c.Unit.Version):
	case allowed.ok:
		c.Unit.Version = c.Unit.Version.Within(allowed.version).From(name + " in " + source.Relative(c.fs.Root().Dir, l.doc.path))
	case !partial.IsKnown(text):
		c.fault(unreadPin(a.Expr.Range(), name, "it cannot be evaluated here"))
	case text != "":
		c.fault(unreadPin(a.Expr.Range(), name, "no release meets it"))
	}
}
