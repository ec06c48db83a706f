package tgconfig

import (
	"cmp"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/modsource"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
	"tglint/internal/tfeval"
	"tglint/parser"
)

func (r *run) locator() modsource.Locator {
	return modsource.Locator{Files: r.fs, SourceMap: r.context.SourceMap, Cache: r.loader.cache, Clones: &r.loader.clones}
}

// sourceQuery asks for a source that is written in the config in dir.
func sourceQuery(dir string, written eval.Value) modsource.Query {
	return modsource.Query{Address: modsource.Parse(written.PartialString()), Dir: dir, Secret: written.Provenance().Has(eval.Secret)}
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

// assumptionAbout notes the ref at which the unit takes a mapped source, and returns the possibility that its files are the wrong ones.
func (r *run) assumptionAbout(place modsource.Place) string {
	if place.MapKey != "" {
		r.Unit.MappedRefs = append(r.Unit.MappedRefs, MappedRef{place.MapKey, place.Address.Ref})
	}
	if place.IgnoresRef && slices.Contains(r.loader.mixedMaps, place.MapKey) {
		return "the mapped directory is not the source at this ref: units pin several refs, and the source map gives one directory for all"
	}
	return place.Assumption
}

// describeSource tells a request where the unit's source is.
func (v view) describeSource(request *tfeval.Request) {
	u := v.Unit
	u.PlacedAt = v.placedAt()
	for p := range v.placementsAbove {
		u.Assumption = cmp.Or(u.Assumption, v.assumptionAbout(p.origin))
	}
	request.Locator, request.Assumption = v.locator(), u.Assumption
	written, a := v.source()
	if written.IsNull() {
		request.Copy.InPlace = !u.Version.Has(terragrunt.AlwaysRunsInCache)
		return
	}
	request.Source, request.SourceIsSecret = written.PartialString(), written.Provenance().Has(eval.Secret)
	u.SourceProvenance, v.Source = written.Provenance(), new(v.sourceAddress(written).Address)
	branches := v.sourceBranches(written, a)
	for _, branch := range branches {
		request.SourceIsSecret = request.SourceIsSecret || branch.Provenance().Has(eval.Secret)
		for _, place := range request.Locator.Candidates(v.sourceAddress(branch)) {
			place.Assumption = v.assumptionAbout(place)
			v.noteSource(place)
			request.Places = append(request.Places, place)
		}
	}
	if a == nil {
		return
	}
	if u.SourceSpan = a.Expr.Range(); len(branches) == 1 && request.Source != "" {
		v.noteIfMissing(request.Places[0], written, a, "")
	}
}

func (v view) sourceAddress(written eval.Value) modsource.Query {
	query := sourceQuery(v.sourceBase(), written)
	if query.Kind == modsource.Registry {
		return v.withVersion(query)
	}
	return query
}

// withVersion applies the terraform block's version argument, which may stand in another file than the source.
func (v view) withVersion(query modsource.Query) modsource.Query {
	for _, l := range slices.Backward(v.layers) {
		version := l.attribute(l.doc.body.Block("terraform").Attribute("version"), inSource)
		if !version.IsNull() {
			query.Address = query.WithVersion(version.PartialString())
			query.Secret = query.Secret || version.Provenance().Has(eval.Secret)
			break
		}
	}
	return query
}

// placementsAbove yields the blocks that generate the run's directory and those around it, the innermost first.
func (r *run) placementsAbove(yield func(placement) bool) {
	for dir, more := r.Unit.Dir, len(r.loader.stacks.placements) > 0; more; dir, more = source.Parent(dir) {
		if p, placed := r.loader.stacks.placements[dir]; placed {
			if r.placedBy = append(r.placedBy, p.by); !yield(p) {
				return
			}
		}
	}
}

func (r *run) placedAt() diag.Span {
	for p := range r.placementsAbove {
		if !source.InRevision(p.file) {
			return p.block.Attribute("source").Expr.Range()
		}
	}
	return diag.Span{}
}

// sourceBase is where a relative source starts: at the unit, unless its stack rewrites the source from the original.
func (v view) sourceBase() string {
	p, placed := v.loader.stacks.placements[v.dir]
	if placed && v.own.readSwitch(v.own.doc.body.Block("terraform").Attribute("update_source_with_cas"), inSource, false).On {
		return p.from
	}
	return v.dir
}

// noteIfMissing records a source that is surely looked for where nothing is.
func (r *run) noteIfMissing(place modsource.Place, written eval.Value, a *parser.Attribute, block string) {
	if place.IsExact() && r.fs.Kind(place.Dir) == source.Missing {
		missing := tfeval.Missing{Dir: place.Dir, Span: a.Expr.Range(), Block: block, Flags: written.Provenance().Flags}
		r.Unit.MissingSources = append(r.Unit.MissingSources, missing)
	}
}

// locateMember finds a source beside the generated stack file, as 1.0 does, or else beside its original, as 1.1 does.
// The place has no Dir if it holds no unit or stack.
func (c *config) locateMember(block *parser.Block, stackDir string) modsource.Place {
	a := block.Attribute("source")
	written := c.own.attribute(a, inStack)
	var place modsource.Place
	isNowhere := true
	for _, base := range []string{stackDir, cmp.Or(c.loader.stacks.placements[stackDir].from, stackDir)} {
		place = c.locator().Locate(sourceQuery(base, written))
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
		c.undecided(diag.RemoteStack, "a stack takes units from a remote source; "+place.Address.Remedy(c.shownText(place.Address.Written, written.Provenance())))
	default:
		if a != nil && isNowhere {
			c.noteIfMissing(place, written, a, blockTitle(block))
		}
		c.undecided(diag.MissingFile, MemberNotFound(blockTitle(block)))
	}
	return modsource.Place{}
}

// MemberNotFound is the message of what a stack leaves undecided for a block whose source holds no unit.
func MemberNotFound(block string) string { return "the source of " + block + " is not to be found" }

func (r *run) holdsMember(place modsource.Place) bool {
	return place.Dir != "" && r.fs.MayEnter(place.Dir) && r.fs.IsUnitOrStack(place.Dir)
}

// noteOwnCatalog marks the original of a member, since a catalog often names its own units by the address of its repository.
func (r *run) noteOwnCatalog(place modsource.Place) {
	if a := place.Address; a.IsRemote() && a.Subdir != "" && (place.Dir == "" || source.InRevision(place.Dir)) {
		if own := source.Join(r.fs.Root().Dir, a.Subdir); r.fs.IsUnitOrStack(own) {
			r.loader.stacks.Catalog[own] = true
		}
	}
}
