package simulate

import (
	"slices"
	"sync"

	"tglint/internal/project"
	"tglint/internal/source"
	"tglint/internal/tgconfig"
)

// View is the tree as it is seen from one unit. It records each lookup of another unit, so the cache knows what the
// unit's findings depend on. The units that the unit's own fields lead to, such as a block's producer, are recorded already.
type View struct {
	// Files gives what belongs to no unit, such as a pipeline. A change to what is read here makes the next run a full one.
	Files  *source.Snapshot
	unit   *Unit
	shared *viewsShare
}

// viewsShare is what the views of one simulation work out once. It serves one goroutine.
type viewsShare struct {
	result     *Result
	answers    map[any]answer
	identities map[*Unit]tgconfig.StateIdentity
	identityOf func() func(dir string) tgconfig.StateIdentity
}

type answer struct {
	value any
	needs []source.Key
}

// Views returns a function that gives each unit its view.
func (r *Result) Views() func(*Unit) View {
	shared := &viewsShare{r, map[any]answer{}, map[*Unit]tgconfig.StateIdentity{}, sync.OnceValue(r.Loader.StateIdentities)}
	return func(u *Unit) View { return View{r.Files, u, shared} }
}

// Once answers a question that many units ask, and records its lookups for each of them. The question is a value of a
// type of its own, and must hold all that the answer depends on.
func Once[Question comparable, Answer any](v View, question Question, work func() Answer) Answer {
	known, isKnown := v.shared.answers[question]
	if isKnown {
		v.unit.Need(known.needs...)
	} else {
		known.needs = v.unit.NeedsOf(func() { known.value = work() })
		v.shared.answers[question] = known
	}
	value, _ := known.value.(Answer)
	return value
}

// UnitAt returns the unit that a path names, by its directory or its config, or nil.
func (v View) UnitAt(path string) *Unit {
	return v.shared.result.of(v.shared.result.Follow(v.unit.Unit, path))
}

// ReadersOf lists the units that read a file.
func (v View) ReadersOf(file string) []*Unit {
	v.unit.Need(project.ReaderKey(file))
	return v.shared.result.ReadersOf(file)
}

// AllUnits makes each warm run that checks this unit load the whole tree. It is for a question that has no key.
func (v View) AllUnits() []*Unit {
	v.unit.Need(project.EveryUnitKey)
	return v.shared.result.Units
}

// IsWritten reports whether applying some unit creates one of the files.
func (v View) IsWritten(paths ...string) bool { return v.shared.result.isWritten(v.unit, paths) }

// FilesWrittenIn lists the files that applying any unit creates in a folder.
func (v View) FilesWrittenIn(dir string) []string {
	return pathsOf(v.shared.result.products.inDir.Find(v.unit.Unit, dir))
}

// FilesWrittenBelow is FilesWrittenIn at any depth. The rest of a path may be unknown.
func (v View) FilesWrittenBelow(dir string) []string {
	return pathsOf(v.shared.result.products.belowDir.Find(v.unit.Unit, dir))
}

func pathsOf(files []*product) (paths []string) {
	for _, file := range files {
		paths = append(paths, file.path)
	}
	return paths
}

// Cycles lists the cycles whose first edge is the unit's.
func (v View) Cycles() (cycles [][]*project.Edge) {
	for _, legs := range v.shared.result.Cycles {
		if legs[0].From == v.unit.Unit {
			cycles = append(cycles, legs)
		}
	}
	return cycles
}

// MeantUnit guesses which unit a path that leads nowhere was meant to name. It may return nil.
func (v View) MeantUnit(path string) *project.Unit {
	return v.shared.result.MeantUnit(v.unit.Unit, path)
}

// StateIdentity evaluates a unit again, with stand-ins for what is not known, so that two state addresses can be compared.
func (v View) StateIdentity(u *Unit) tgconfig.StateIdentity {
	identity, isKnown := v.shared.identities[u]
	if !isKnown {
		identity = v.shared.identityOf()(u.Dir)
		v.shared.identities[u] = identity
		if identity.ReadSet != nil {
			u.viewReads = append(u.viewReads, identity.ReadSet)
		}
	}
	return identity
}

// Real follows a path into what a block's producer gives once it is applied.
func (v View) Real(d *Dependency, path []string) Lookup { return v.shared.result.Real(d, path) }

// MergedMock says whether the merge strategy supplies a mock for what the real outputs lack.
func (v View) MergedMock(read Read, actual Lookup) Presence {
	return v.shared.result.mergedMock(read, actual)
}

// Relative writes a path as seen from the top of the tree.
func (v View) Relative(path string) string { return v.shared.result.Relative(path) }

// ShownName returns a name that a unit may have computed, or the mask if it may come from the environment.
func (v View) ShownName(u *Unit, name string) string { return v.shared.result.ShownName(u, name) }

// ShownPath writes a path that a unit has computed, less the parts of it that may be secret.
func (v View) ShownPath(u *Unit, path string, mayBeSecret bool) string {
	return v.shared.result.ShownPath(u, path, mayBeSecret)
}

// PublicNames returns those of the names on offer that may be shown.
func (v View) PublicNames(l Lookup) []string { return v.shared.result.PublicNames(l) }

// PublicOutputs returns those of a unit's outputs whose names may be shown.
func (v View) PublicOutputs(u *Unit) []string { return v.shared.result.PublicOutputs(u) }

// IsSpare reports whether a unit is a template of which no copy is deployed.
func (v View) IsSpare(u *Unit) bool {
	return u.Role == project.Catalog && !u.IsStack && !slices.ContainsFunc(v.ReadersOf(u.Config), (*Unit).IsDeployed)
}

// IsUnordered reports whether a block of the unit gives outputs but makes no edge.
func (v View) IsUnordered(d *Dependency) bool { return v.shared.result.IsUnordered(v.unit, d) }
