package config

import (
	"cmp"
	"fmt"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/modsource"
	"tglint/internal/module"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
	"tglint/parser"
)

func (r *run) locator() modsource.Locator {
	return modsource.Locator{Files: r.fs, SourceMap: r.context.SourceMap, Cache: r.cache, Clones: &r.clones}
}

// locate finds a source that is written in the config in dir.
func (r *run) locate(dir string, written eval.Value) modsource.Place {
	address := modsource.Parse(written.PartialString())
	return r.locator().Locate(modsource.Query{Address: address, Dir: dir, Secret: written.Provenance().Has(eval.Secret)})
}

// noteSource lists a source among those that the unit or stack file names.
func (r *run) noteSource(place modsource.Place) {
	u := r.Unit
	if place.Fetchable && !slices.Contains(u.RemoteSources, place.Address) {
		u.RemoteSources = append(u.RemoteSources, place.Address)
	}
	if branch := (Branch{place.Branch, place.Resolved}); place.Branch != "" && !slices.Contains(u.Branches, branch) {
		u.Branches = append(u.Branches, branch)
	}
}

// doubtAbout notes the ref at which the unit takes a mapped source, and returns the possibility that its files are the wrong ones.
func (r *run) doubtAbout(place modsource.Place) string {
	if place.MapKey != "" {
		r.Unit.MappedRefs = append(r.Unit.MappedRefs, MappedRef{place.MapKey, place.Address.Ref})
	}
	if place.IgnoresRef && slices.Contains(r.mixedMaps, place.MapKey) {
		return "the mapped directory is not the source at this ref: units pin several refs, and the source map gives one directory for all"
	}
	return place.Doubt
}

// describeSource tells a request where the unit's source is.
func (v view) describeSource(request *module.Request) {
	u := v.Unit
	v.notePlacement()
	request.Locator, request.Doubt, request.IsCopied = v.locator(), u.Doubt, u.Version.SurelyHas(terragrunt.AlwaysRunsInCache) && u.Version != terragrunt.Latest
	written, a := v.source()
	if written.Raw.IsNull() {
		return
	}
	request.Source, request.SourceIsSecret = written.PartialString(), written.Provenance().Has(eval.Secret)
	branches := v.sourceBranches(written, a)
	for _, branch := range branches {
		place := v.locate(u.Dir, branch)
		place.Doubt = v.doubtAbout(place)
		v.noteSource(place)
		request.Places, request.SourceIsSecret = append(request.Places, place), request.SourceIsSecret || branch.Provenance().Has(eval.Secret)
	}
	if a == nil {
		return
	}
	if u.SourceSpan = a.Expr.Range(); len(branches) == 1 && request.Source != "" {
		v.noteIfMissing(request.Places[0], written, a, "")
	}
}

// notePlacement takes over what the stacks above a unit know of where its config comes from.
func (r *run) notePlacement() {
	u := r.Unit
	for dir, more := u.Dir, len(r.stacks.placements) > 0; more; dir, more = source.Parent(dir) {
		if p, placed := r.stacks.placements[dir]; placed {
			r.placedBy = append(r.placedBy, p.by)
			u.Doubt = cmp.Or(u.Doubt, r.doubtAbout(p.origin))
			if a := p.block.Attribute("source"); u.PlacedAt.Filename == "" && !source.InRevision(p.file) {
				u.PlacedAt = a.Expr.Range()
			}
		}
	}
}

// noteIfMissing reports whether a source is surely looked for where nothing is.
func (r *run) noteIfMissing(place modsource.Place, written eval.Value, a *parser.Attribute, block string) bool {
	if !place.IsExact() || r.fs.Kind(place.Dir) != source.Missing {
		return false
	}
	missing := module.Missing{Dir: place.Dir, Span: a.Expr.Range(), Block: block, Flags: written.Provenance().Flags}
	r.Unit.MissingSources = append(r.Unit.MissingSources, missing)
	return true
}

// locateMember finds a source beside the generated stack file, as 1.0 does, or else beside its original, as 1.1 does.
// The place has no Dir if it holds no unit or stack.
func (c *config) locateMember(block *parser.Block, stackDir string) modsource.Place {
	a := block.Attribute("source")
	written := c.own.attribute(a, inStack)
	var place modsource.Place
	isNowhere := true
	for _, base := range []string{stackDir, cmp.Or(c.stacks.placements[stackDir].from, stackDir)} {
		place = c.locate(base, written)
		if place.Address.IsRemote() || c.holdsMember(place) {
			break
		}
		isNowhere = isNowhere && place.Dir != "" && c.fs.Kind(place.Dir) == source.Missing
	}
	c.noteSource(place)
	c.noteOwnCatalog(place)
	switch {
	case c.holdsMember(place):
		return place
	case place.Address.IsRemote() && place.Dir == "":
		c.undecided(diag.RemoteStack, "a stack takes units from a remote source; "+place.Address.Remedy(written.Shown(place.Address.Written)))
	case a == nil || !isNowhere || !c.noteIfMissing(place, written, a, blockTitle(block)):
		c.undecided(diag.MissingFile, fmt.Sprintf("the source of %s is not to be found", blockTitle(block)))
	}
	return modsource.Place{}
}

func (r *run) holdsMember(place modsource.Place) bool {
	return place.Dir != "" && r.fs.MayEnter(place.Dir) && r.fs.IsUnitOrStack(place.Dir)
}

// noteOwnCatalog marks the original of a member, since a catalog often names its own units by the address of its repository.
func (r *run) noteOwnCatalog(place modsource.Place) {
	if a := place.Address; a.IsRemote() && a.Subdir != "" && (place.Dir == "" || source.InRevision(place.Dir)) {
		if own := source.Join(r.fs.Root().Dir, a.Subdir); r.fs.IsUnitOrStack(own) {
			r.stacks.Catalog[own] = true
		}
	}
}
