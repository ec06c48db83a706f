package simulate

import (
	"slices"
	"strings"

	"tglint/internal/eval"
	"tglint/internal/partial"
	"tglint/internal/project"
	"tglint/internal/source"
	"tglint/internal/tfeval"
	"tglint/internal/tgconfig"
)

// maxCreators bounds the units that one lookup is compared with, which keeps a name that all units use from being quadratic.
const maxCreators = 64

// CloudLookup is a data source, and the resource of another unit that it finds by name or by tags.
type CloudLookup struct {
	*tfeval.Lookup
	// Resource is the address of the producer's block.
	Resource string
	// IsReversed is set if the producer waits for the reader.
	IsReversed bool
}

// IsInKnownPlace reports whether the two units name the same account and region, or both leave them to the credentials of the run.
func (l *CloudLookup) IsInKnownPlace() bool { return l.Place.Value().IsKnown() }

// cloudObjects returns what a unit creates and looks up, with the names that its producers' outputs give.
func (u *Unit) cloudObjects() *tfeval.CloudObjects {
	if m := u.modules[SecondApply]; m != nil && u.IsDeployed() {
		return &m.CloudObjects
	}
	return &tfeval.CloudObjects{}
}

// findCloudLookups runs after the units have been evaluated with their producers' outputs. What a lookup finds is never
// known, so its hidden read changes no evaluation.
func (r *Result) findCloudLookups() {
	hasLookups := func(u *Unit) bool { return len(u.cloudObjects().Lookups) > 0 }
	if !r.KeepsRecords && !slices.ContainsFunc(r.Units, hasLookups) {
		return
	}
	creators := project.NewIndex[*Unit]("creator of")
	for _, u := range r.Units {
		var keys []string
		for _, object := range u.cloudObjects().Created {
			keys = append(keys, indexKeys(&object)...)
		}
		slices.Sort(keys)
		for _, key := range slices.Compact(keys) {
			creators.Add(u.Unit, key, u)
		}
	}
	for _, u := range r.Units {
		lookups := u.cloudObjects().Lookups
		for i := range lookups {
			for _, producer := range r.creatorsFor(u, &lookups[i], creators) {
				r.addCloudLookup(u, &lookups[i], producer)
			}
		}
	}
}

// indexKeys leaves out a place that is not known, whose text may differ from one run to the next.
func indexKeys(object *tfeval.CloudObject) []string {
	place := object.Place.Value()
	if !place.IsKnown() {
		place = tfeval.Place{Account: partial.Unknown}
	}
	keys := make([]string, len(object.Names))
	for i, name := range object.Names {
		keys[i] = name.Value() + "\n" + place.Account + "\n" + place.Region
	}
	return keys
}

// objectFoundBy returns the first of the unit's objects that a lookup finds, or nil.
func (u *Unit) objectFoundBy(reader *Unit, lookup *tfeval.Lookup) *tfeval.CloudObject {
	created := u.cloudObjects().Created
	for i := range created {
		if created[i].Place == lookup.Place && lookup.Matches(&created[i]) && u.hasParent(&created[i], reader, lookup.Parent) {
			return &created[i]
		}
	}
	return nil
}

// hasParent reports whether an object of the unit lies in the parent, if any, that a reader asks for.
func (u *Unit) hasParent(object *tfeval.CloudObject, reader *Unit, asked *tfeval.Parent) bool {
	if asked == nil || object.Parent.HasNamesOf(asked) {
		return true
	}
	own, theirs := u.outputGiving(object.Parent), reader.outputGiving(asked)
	return own != nil && theirs != nil && own.From.Producer == theirs.From.Producer && slices.Equal(own.Path, theirs.Path)
}

// outputGiving returns the read of another unit's output that gives the id of a parent, or nil.
func (u *Unit) outputGiving(parent *tfeval.Parent) *Read {
	for read := range u.Reads {
		if parent != nil && read.Span == parent.ReadAt && read.From.Producer != nil {
			return &read
		}
	}
	return nil
}

// creatorsFor prefers the units that the reader waits for, and otherwise takes the nearest in the tree.
func (r *Result) creatorsFor(reader *Unit, lookup *tfeval.Lookup, creators *project.Index[*Unit]) []*Unit {
	if reader.objectFoundBy(reader, lookup) != nil {
		return nil
	}
	var candidates []*Unit
	for i, key := range indexKeys(&lookup.CloudObject) {
		if units := creators.Find(reader.Unit, key); i == 0 || len(units) < len(candidates) {
			candidates = units
		}
	}
	matching := func(units []*Unit) []*Unit {
		return slices.DeleteFunc(slices.Clone(units), func(u *Unit) bool { return u.objectFoundBy(reader, lookup) == nil })
	}
	mayBeOrdered := candidates
	if len(candidates) > maxCreators {
		mayBeOrdered = r.edgeTargets(reader)
	}
	isUnordered := func(u *Unit) bool { return r.Order(reader.Unit, u.Unit) != project.Ordered }
	if ordered := slices.DeleteFunc(matching(mayBeOrdered), isUnordered); len(ordered) > 0 {
		return ordered
	}
	for dir, hasDir := reader.Dir, len(candidates) > 0; hasDir; dir, hasDir = source.Parent(dir) {
		near := unitsBelow(candidates, dir)
		if len(near) > maxCreators {
			return nil
		}
		if near = matching(near); len(near) == 0 {
			continue
		}
		near = slices.DeleteFunc(near, func(u *Unit) bool { return !r.isInSamePlace(reader, u, lookup.Place.Value()) })
		if len(near) > 1 && !lookup.MayBeEmpty {
			return nil // A data source for one object cannot be meant to find several.
		}
		return near
	}
	return nil
}

func (r *Result) edgeTargets(u *Unit) (targets []*Unit) {
	for _, e := range u.Edges {
		if e.To != nil {
			targets = append(targets, r.of(e.To))
		}
	}
	return targets
}

// unitsBelow takes units that are sorted by directory.
func unitsBelow(units []*Unit, dir string) []*Unit {
	first := func(bound string) int {
		i, _ := slices.BinarySearchFunc(units, bound, func(u *Unit, bound string) int { return strings.Compare(u.Dir, bound) })
		return i
	}
	prefix := source.Join(dir, "x")
	prefix = prefix[:len(prefix)-1]
	return units[first(prefix):first(prefix+"\xff")]
}

// isInSamePlace takes two units whose providers have equal settings. Unless those name the account, each unit may be
// run with credentials of its own, so the rest of the tree has to agree.
func (r *Result) isInSamePlace(reader, producer *Unit, place tfeval.Place) bool {
	if place.NamesAccount() {
		return true
	}
	bucket := func(u *Unit) string {
		if u.State == nil {
			return partial.Unknown
		}
		return u.State.Container
	}
	// Two deployments of one module side by side are those of two accounts.
	areTwins := reader.Module.SourceDir != "" && reader.Module.SourceDir == producer.Module.SourceDir
	return !areTwins && partial.MayEqual(bucket(reader), bucket(producer)) && r.LikelyShareAccount(reader.Unit, producer.Unit)
}

func (r *Result) addCloudLookup(u *Unit, lookup *tfeval.Lookup, producer *Unit) {
	data, resource := lookup.Block.Value(), producer.objectFoundBy(u, lookup).Block.Value()
	if slices.ContainsFunc(u.HiddenReads, func(h *HiddenRead) bool {
		return h.Span == data.Span && h.Text == data.Address && h.Producer == producer
	}) {
		return
	}
	site := &tgconfig.ReadSite{Origin: eval.Origin{Span: data.Span, Text: data.Address}}
	found := &CloudLookup{Lookup: lookup, Resource: resource.Address}
	r.addHiddenRead(u, HiddenRead{ReadSite: site, Kind: project.LookupEdge, Lookup: found, Producer: producer, Product: resource.Span, Effect: noEffect})
	h := u.HiddenReads[len(u.HiddenReads)-1]
	if r.judge(h); h.Verdict == Racing {
		found.IsReversed = r.Order(producer.Unit, u.Unit) == project.Ordered
	}
}

// noEffect is shared by the reads that no config evaluates, and must not be changed.
var noEffect = &Effect{}

// withoutLookups returns the hidden reads that bear on the evaluation of a unit. Lookups come last.
func withoutLookups(reads []*HiddenRead) []*HiddenRead {
	if i := slices.IndexFunc(reads, func(h *HiddenRead) bool { return h.Lookup != nil }); i >= 0 {
		return reads[:i]
	}
	return reads
}

// FailsOnLookup reports whether the first apply stops on a data source that finds nothing, if it loses the race.
func (u *Unit) FailsOnLookup() bool {
	return slices.ContainsFunc(u.HiddenReads, func(h *HiddenRead) bool {
		return h.Lookup != nil && h.Verdict == Racing && !h.Lookup.MayBeEmpty && h.Lookup.IsInKnownPlace()
	})
}
