package lint

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"tglint/internal/modsource"
	"tglint/internal/module"
	"tglint/internal/simulate"
	"tglint/internal/source"
	"tglint/internal/warm"
)

// indexing is a session's use of the index in the user's cache.
type indexing struct {
	session *Session
	file    warm.File
	// stored is empty unless the file holds an index that is valid for this run.
	stored *warm.Index
	plan   *warm.Plan
	// variables holds the names that configs have asked for, in this run or for the stored index.
	variables   source.Cache[string, bool]
	hasNewUnits bool
}

// openIndex returns nil for a run that is not about the files on disk alone.
func (s *Session) openIndex() *indexing {
	o, sources := s.options, modsource.UserCache(s.options.Env).Dir
	if !o.UsesCache || sources == "" || o.Base != "" || len(o.Overlay) > 0 || o.Watch {
		return nil
	}
	searched := s.loadOptions(environment{}).Dirs
	name := fmt.Sprintf("%q %q %q %q %q %q", o.WorkDir, searched, s.Settings.Path, o.Environment, o.Enable, o.Disable)
	file, err := warm.Open(filepath.Join(filepath.Dir(sources), "trees"), name)
	if err != nil {
		return nil
	}
	return &indexing{session: s, file: file, stored: &warm.Index{}}
}

// noteVariable may be called on nil.
func (x *indexing) noteVariable(name string) {
	if x != nil {
		x.variables.Put(name, true)
	}
}

// setup digests all beside the tree that the findings hang on.
func (x *indexing) setup(salt string, variables []string) string {
	s, hash := x.session, sha256.New()
	o := s.options
	_, _ = fmt.Fprintf(hash, "%s %v %q %q %q %q %#v\n", salt, s.fs.Root(), s.setup[s.Settings.Path], o.Variables, o.Features, s.sourceMap(), o.TerragruntVersion)
	_, _ = fmt.Fprintf(hash, "%q %q\n", s.Settings.AllowPaths, modsource.UserCache(o.Env))
	for _, name := range variables {
		value, isSet := o.Env(name)
		_, _ = fmt.Fprintf(hash, "%q %t\n", value, isSet)
	}
	return string(hash.Sum(nil))
}

func (x *indexing) read() {
	if index := x.file.Read(); index != nil && index.Setup == x.setup(index.Salt, index.Variables) {
		x.stored = index
		for _, name := range index.Variables {
			x.noteVariable(name)
		}
	}
}

// save writes the index for the units of an analysis and those that it has left out.
func (x *indexing) save(a *analysis) {
	s, table := x.session, source.NewTableWriter(x.stored.Reads)
	index := &warm.Index{Salt: rand.Text(), Units: x.describe(a, table)}
	index.Variables = slices.Sorted(maps.Keys(maps.Collect(x.variables.All())))
	if !x.mayKeep(a, index) {
		return
	}
	for _, u := range s.leftOut.units {
		kept := *u
		kept.Reads, index.Units = table.Copy(u.Reads), append(index.Units, &kept)
	}
	var treeReads []*source.ReadSet
	for _, v := range a.views {
		treeReads = append(treeReads, v.Files.DirectReads(isOwnSource))
	}
	if index.TreeReads = table.Add(treeReads, nil); len(s.leftOut.units) > 0 {
		index.TreeReads = table.Join(index.TreeReads, table.Copy(x.stored.TreeReads))
	}
	index.Setup, index.Reads, index.Inventory = x.setup(index.Salt, index.Variables), table.Table, s.fs.Inventory()
	_ = x.file.Write(index)
}

// isOwnSource reports whether a file is a config or code, which is read again only for a unit that has it in its read set.
func isOwnSource(file string) bool {
	return filepath.Ext(file) == ".hcl" || module.IsCode(filepath.Base(file))
}

// mayKeep refuses an analysis that hangs on the order of work, and an index that would spell out a variable's value.
func (x *indexing) mayKeep(a *analysis, index *warm.Index) bool {
	computed := slices.Clone(index.Variables)
	for _, v := range a.views {
		for _, u := range slices.Concat(v.Units, v.Stacks) {
			if u.Crash != "" {
				return false
			}
			if stack, isPlaced := v.Loader.Stacks().PlacedBy(u.Dir); isPlaced && v.simulation.UnitOrStack(stack).CallsGetEnv(v.Files) {
				computed = append(computed, strings.TrimPrefix(u.Dir, stack))
			}
		}
	}
	return !slices.ContainsFunc(a.views, func(v *view) bool {
		return len(v.Loader.CostlyFiles()) > 0 || slices.ContainsFunc(index.Variables, func(name string) bool {
			value, _ := x.session.variable(v.environment, name)
			return value != "" && slices.ContainsFunc(computed, func(text string) bool { return strings.Contains(text, value) })
		})
	})
}

// describe returns what an index would say of the units of an analysis. Without a table it leaves out what they have read.
func (x *indexing) describe(a *analysis, table *source.TableWriter) (units []*warm.Unit) {
	type place struct {
		dir     string
		isStack bool
	}
	byPlace := map[place]*warm.Unit{}
	for _, v := range a.views {
		for _, u := range slices.Concat(v.simulation.Stacks, v.simulation.Units) {
			described, isKnown := byPlace[place{u.Dir, u.IsStack}]
			if !isKnown {
				described = &warm.Unit{Dir: u.Dir, IsStack: u.IsStack}
				byPlace[place{u.Dir, u.IsStack}], units = described, append(units, described)
			}
			ties := v.simulation.TiesOf(u)
			described.Needs, described.Offers = append(described.Needs, ties.Needs...), append(described.Offers, ties.Offers...)
			described.Outlines = append(described.Outlines, warm.Outline{Environment: v.Name, Outline: v.simulation.OutlineOf(u.Unit)})
			if table == nil {
				continue
			}
			reads := table.Add(append([]*source.ReadSet{u.ReadSet}, u.LaterReads...), u.PathsToUnits())
			if isKnown {
				reads = table.Join(described.Reads, reads)
			}
			described.Reads = reads
		}
	}
	x.addFindings(a, func(dir string) *warm.Unit {
		if u := byPlace[place{dir, false}]; u != nil {
			return u
		}
		return byPlace[place{dir, true}]
	})
	return units
}

// addFindings notes what other units' findings take from each unit's.
func (x *indexing) addFindings(a *analysis, unitIn func(dir string) *warm.Unit) {
	for _, f := range a.raw {
		for _, dir := range f.Units[1:] {
			if u := unitIn(dir); u != nil && dir != f.Units[0] {
				u.Needs = append(u.Needs, simulate.UnitKey(f.Units[0]))
			}
		}
	}
	for i := range a.shown {
		if f := &a.shown[i]; unitIn(f.Units[0]) != nil {
			unitIn(f.Units[0]).Causes = append(unitIn(f.Units[0]).Causes, causeOf(f, x.session.nameOf(f)))
		}
	}
	for dir, uses := range a.usedIgnores {
		for _, use := range uses {
			if u := unitIn(dir); u != nil {
				u.UsedIgnores = append(u.UsedIgnores, use.stored())
			}
		}
	}
}

func (use usedIgnore) stored() warm.UsedIgnore {
	at := use.comment
	return warm.UsedIgnore{Readers: simulate.ReaderKey(at.Filename), Digest: digest(fmt.Appendf(nil, "%q %d %s", at.Filename, at.Start.Byte, use.rule))}
}
