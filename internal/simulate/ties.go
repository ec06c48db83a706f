package simulate

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"tglint/internal/partial"
	"tglint/internal/project"
	"tglint/internal/source"
	"tglint/internal/tgconfig"
)

// Ties say which units bear on which. What becomes of a unit hangs only on its own read set, on its role, and
// on the units that offer a key which it needs. So a run that has all of those gives the same result for it as a
// run on the whole tree. Whatever lets one unit's hazards depend on another must have a tie here.
type Ties struct{ Needs, Offers []source.Key }

// asked is what working a unit out has taken beyond its first evaluation.
type asked struct {
	needs []source.Key
	// laterPaths and laterFiles come from the evaluations with its producers' values, and identityReads from that with stand-ins.
	laterPaths    []string
	laterFiles    []*tgconfig.FileRead
	identityReads *source.ReadSet
	// hasObscureState is set once it is clear that too little is known of its state's address to compare it with any.
	hasObscureState bool
}

// UnitKey is offered by the unit in a directory.
func UnitKey(dir string) source.Key { return source.KeyOf("unit", dir) }

// ReaderKey is offered by each unit that reads a file.
func ReaderKey(file string) source.Key { return source.KeyOf("reader of", file) }

var (
	// UnitListKey is needed where it matters which units there are. No unit offers it.
	UnitListKey = source.KeyOf("list of units", "")
	everyUnit   = source.KeyOf("every unit", "")
)

func (t *Ties) need(kind, name string)  { t.Needs = append(t.Needs, source.KeyOf(kind, name)) }
func (t *Ties) offer(kind, name string) { t.Offers = append(t.Offers, source.KeyOf(kind, name)) }

// share ties together all the units that share a name.
func (t *Ties) share(kind, name string) {
	t.need(kind, name)
	t.offer(kind, name)
}

// The kinds of key that one unit offers and another needs.
const (
	consumerOf     = "consumer of"
	readConfigOn   = "read config that depends on"
	excluderOf     = "excluder of"
	writerOf       = "writer of"
	writerIn       = "writer in"
	writerBelow    = "writer below"
	ownerOfState   = "owner of state"
	sharerOfState  = "sharer of state"
	commandCache   = "cached command"
	absentFile     = "absent file"
	missingFolder  = "missing folder"
	mappedSourceAt = "mapped source"
)

// TiesOf is complete once the rules have run, since some ties show only as they ask.
func (r *Result) TiesOf(u *Unit) Ties {
	t := Ties{Needs: slices.Clone(u.needs), Offers: []source.Key{UnitKey(u.Dir), everyUnit}}
	for _, file := range u.Sources {
		t.Offers = append(t.Offers, ReaderKey(file))
	}
	for _, mapped := range u.MappedRefs {
		t.share(mappedSourceAt, mapped.Key)
	}
	r.tieToProducers(&t, u)
	t.tieToConsumers(u)
	t.offerProducts(u)
	r.tieToProducts(&t, u)
	r.tieToCommonCauses(&t, u)
	slices.Sort(t.Needs)
	slices.Sort(t.Offers)
	return Ties{slices.Compact(t.Needs), slices.Compact(t.Offers)}
}

// evaluateAgain evaluates a unit with its producers' values, and notes where only that leads.
func (r *Result) evaluateAgain(u *Unit, producers tgconfig.Producers) *tgconfig.Evaluation {
	evaluation := r.Loader.Evaluate(u.Dir, producers)
	if r.KeepsTies {
		again := evaluation.Unit
		u.laterPaths, u.laterFiles = append(u.laterPaths, again.Neighbours()...), append(u.laterFiles, again.Files...)
	}
	return evaluation
}

func (u *Unit) noteIdentity(identity tgconfig.StateIdentity) {
	u.identityReads = identity.ReadSet
	u.hasObscureState = identity.Address == "" && !partial.IsKnown(u.State.Address)
}

func (u *Unit) dependsOnReadersOf(file string) { u.needs = append(u.needs, ReaderKey(file)) }

// dependsOnEveryUnit is for the rare question that has no narrower tie.
func (u *Unit) dependsOnEveryUnit() { u.needs = append(u.needs, everyUnit) }

// PathsToUnits lists where a unit expects others, in any evaluation.
func (u *Unit) PathsToUnits() []string { return append(u.Neighbours(), u.laterPaths...) }

func (r *Result) tieToProducers(t *Ties, u *Unit) {
	var dirs []string
	for _, path := range u.PathsToUnits() {
		if r.Unit(path) == nil {
			path = r.Loader.UnitDir(path)
		}
		members, _ := r.UnitsOfStack(path)
		dirs = append(append(dirs, path), members...)
	}
	for _, dir := range dirs {
		t.Needs = append(t.Needs, UnitKey(dir))
		t.need(readConfigOn, dir)
		if t.offer(consumerOf, dir); u.InSomeRun.ExcludesDependencies {
			t.offer(excluderOf, dir)
		}
	}
	for _, h := range u.HiddenReads {
		if h.Kind == project.ReadConfigEdge {
			t.offer(readConfigOn, h.Producer.Dir)
		}
	}
	if len(u.UnresolvedPaths) > 0 {
		t.Needs = append(t.Needs, UnitListKey) // For the unit that may have been meant.
	}
}

func (t *Ties) tieToConsumers(u *Unit) {
	t.need(excluderOf, u.Dir)
	for _, h := range u.HiddenReads {
		switch {
		case h.Kind == project.ReadConfigEdge && h.Verdict.IsFault():
			t.need(consumerOf, h.Producer.Dir)
		case h.Command != nil && h.Command.CacheKey != "":
			t.share(commandCache, h.Command.CacheKey)
		}
	}
}

// offerProducts mirrors findProducts.
func (t *Ties) offerProducts(u *Unit) {
	offerFile := func(path string) {
		t.offer(writerOf, path)
		t.offer(writerIn, filepath.Dir(path))
		known, _, _ := strings.Cut(path, partial.Unknown)
		for dir, more := filepath.Clean(known), true; more; dir, more = source.Parent(dir) {
			t.offer(writerBelow, dir)
		}
	}
	for _, write := range u.Writes {
		offerFile(write.Path)
	}
	if state := u.State; state != nil {
		t.offer(ownerOfState, state.Type+" "+state.Key)
		if u.writesState() && !u.hasObscureState && state.Address != "" {
			t.share(sharerOfState, state.Address)
		}
		if state.Type == "local" {
			offerFile(state.Key)
		}
	}
}

func (r *Result) tieToProducts(t *Ties, u *Unit) {
	for _, read := range slices.Concat(u.Files, u.laterFiles) {
		if t.need(writerOf, read.Path); read.Function == "fileset" {
			base, _ := doublestar.SplitPattern(filepath.ToSlash(read.Path))
			t.need(writerIn, filepath.FromSlash(base))
		}
	}
	for _, c := range u.Commands {
		for _, call := range c.Reads {
			if t.need(writerOf, call.Path); call.OfStack {
				t.Needs = append(t.Needs, everyUnit)
			}
		}
	}
	if u.Module == nil {
		return
	}
	for _, state := range u.Module.RemoteStates {
		t.need(writerOf, source.Join(u.Dir, state.Backend.Key))
		t.need(ownerOfState, state.Backend.Type+" "+state.Backend.Key)
	}
	if len(u.Module.Unset) > 0 {
		t.need(writerIn, u.Dir)
	}
}

// tieToCommonCauses covers the faults that are reported once for all the units that have them.
func (r *Result) tieToCommonCauses(t *Ties, u *Unit) {
	for _, fault := range u.Faults {
		if fault.Kind == tgconfig.AbsentFile {
			t.share(absentFile, fault.Detail)
		}
		for _, path := range fault.Paths {
			t.need(writerOf, path)
		}
	}
	for _, missing := range u.missingCode() {
		folder := r.highestMissing(missing.Dir)
		t.share(missingFolder, folder)
		if t.need(writerBelow, folder); missing.Outside != "" {
			t.share(missingFolder, "")
		}
	}
}
