package lint

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"tglint/internal/cache"
	"tglint/internal/modsource"
	"tglint/internal/source"
	"tglint/internal/tfconfig"
)

// indexing is a session's use of the index in the user's cache.
type indexing struct {
	session *Session
	file    cache.File
	// stored is empty unless the file holds an index that is valid for this run.
	stored *cache.Index
	plan   *cache.Plan
	// variables holds the names that configs have asked for, in this run or for the stored index.
	variables   source.Cache[string, bool]
	hasNewUnits bool
}

// openIndex returns nil for a run that is not about the files on disk alone.
func (s *Session) openIndex() *indexing {
	o, sources := s.options, modsource.UserCache(s.options.Env).Dir
	if !o.UsesCache || sources == "" || o.Base != "" || len(o.Overlay) > 0 || o.Watch || s.checksReadAllUnits() {
		return nil
	}
	searched := s.loadOptions(environment{}).Dirs
	name := fmt.Sprintf("%q %q %q %q %q %q", o.WorkDir, searched, s.Settings.Path, o.Environment, o.Enable, o.Disable)
	file, err := cache.Open(filepath.Join(filepath.Dir(sources), "trees"), name)
	if err != nil {
		return nil
	}
	return &indexing{session: s, file: file, stored: &cache.Index{}}
}

// noteVariable may be called on nil.
func (x *indexing) noteVariable(name string) {
	if x != nil {
		x.variables.Put(name, true)
	}
}

// setup digests all beside the tree that the findings depend on.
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
	index := &cache.Index{Salt: rand.Text(), Variables: slices.Sorted(maps.Keys(maps.Collect(x.variables.All())))}
	if !x.mayKeep(a, index) {
		return
	}
	units := func(yield func(*cache.Unit) bool) {
		for u := range x.describe(a, table) {
			if !yield(u) {
				return
			}
		}
		for _, u := range s.leftOut.units {
			kept := *u
			if kept.Reads = table.Copy(u.Reads); !yield(&kept) {
				return
			}
		}
	}
	_ = x.file.Write(cache.Draft{Units: units, Rest: func() *cache.Index {
		index.TreeReads = x.addTreeReads(a, table)
		index.Setup, index.Reads, index.Inventory = x.setup(index.Salt, index.Variables), table.Table, s.fs.Inventory()
		return index
	}})
}

func (x *indexing) addTreeReads(a *analysis, table *source.TableWriter) int32 {
	var sets []*source.ReadSet
	for _, v := range a.views {
		sets = append(sets, v.Files.DirectReads(isOwnSource), v.PipelineReads())
	}
	reads := table.Add(sets, nil)
	if len(x.session.leftOut.units) > 0 {
		return table.Join(reads, table.Copy(x.stored.TreeReads))
	}
	return reads
}

// isOwnSource reports whether a file is a config or code, which is read again only for a unit that has it in its read set.
func isOwnSource(file string) bool {
	return filepath.Ext(file) == ".hcl" || tfconfig.IsCode(filepath.Base(file))
}

// mayKeep refuses an analysis that depends on the order of work, and an index that would spell out a variable's value.
func (x *indexing) mayKeep(a *analysis, index *cache.Index) bool {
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
