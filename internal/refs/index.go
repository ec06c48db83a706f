// Package refs finds the definitions and the uses of each output, dependency label and local of a tree, and decides
// whether a rename can reach all of them.
//
// It follows syntax, not values, so a branch that is not taken counts like any other. Only paths are evaluated.
package refs

import (
	"bytes"
	"cmp"
	"maps"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/source"
)

// Kind is what a name stands for.
type Kind string

// The kinds, in the words of messages.
const (
	Output Kind = "output"
	Label  Kind = "dependency"
	Local  Kind = "local"
	// key is that of an object literal, which may serve as mocks or as a fallback for outputs.
	key Kind = "key"
)

// scope holds names of one kind: a module's outputs, a config's labels, a file's locals or an object's keys.
type scope struct {
	kind Kind
	// path is a module's directory or a file. It is "" for the outputs of a producer that cannot be worked out.
	path string
	// offset is where an object starts in its file.
	offset int
}

type symbol struct {
	scope
	name string
}

// Place is where a name is written, without its quotes.
type Place struct {
	Path       string
	Start, End int
}

// Site is a name as it is written. One in a shared file may stand for something else in each unit.
type Site struct {
	Place
	Name          string
	IsDeclaration bool
	line          int
	symbols       map[symbol]bool
}

// obstacle is a use that a rename cannot follow.
type obstacle struct {
	at diag.Span
	// why is a clause.
	why string
}

// Index is the names of one snapshot. It is not safe for concurrent use.
type Index struct {
	files *source.Snapshot
	// shown writes a path as the user sees it.
	shown func(path string) string

	sites    map[Place]*Site
	bySymbol map[symbol][]*Site
	// obstacles holds the first of each symbol. Under the name "" is one that applies to all of a scope.
	obstacles map[symbol]obstacle
	// neighbours lists the scopes whose names must differ from a scope's, as those of a source and of the files laid over it.
	neighbours map[scope][]scope
	// unresolved holds the reads of configs whose path cannot be worked out.
	unresolved []unresolvedConfig
	// seen holds the files that were followed, and broken those that do not parse.
	seen   map[string]bool
	broken map[string]bool
	// unfollowed holds the tree's other configs, scripts and tests, of which only the text is searched.
	unfollowed []string

	// isRoot holds the code that a unit runs, and isCalled the code that a module block calls.
	isRoot, isCalled map[scope]bool
	// moduleSources holds the local sources of units and calls, and missingConfigs the configs that are named and are not there.
	moduleSources, missingConfigs map[string]bool
	hasUnreadStackMembers         bool
	// unreadModules holds the source that names each module outside the repository, by the module's directory.
	unreadModules map[string]diag.Span
}

func newIndex(shown func(path string) string) *Index {
	return &Index{
		shown: shown, sites: map[Place]*Site{}, bySymbol: map[symbol][]*Site{}, obstacles: map[symbol]obstacle{},
		neighbours: map[scope][]scope{}, seen: map[string]bool{}, broken: map[string]bool{},
		isRoot: map[scope]bool{}, isCalled: map[scope]bool{}, moduleSources: map[string]bool{}, missingConfigs: map[string]bool{},
		unreadModules: map[string]diag.Span{},
	}
}

// add notes that a name, written within a span, stands for a symbol.
func (x *Index) add(s symbol, within diag.Span, isDeclaration bool) {
	content, _ := x.files.Read(within.Filename)
	i := bytes.LastIndex(within.SliceBytes(content), []byte(s.name))
	if i < 0 || s.name == "" {
		x.obstruct(s, within, "the name is written with escapes")
		return
	}
	at := Place{within.Filename, within.Start.Byte + i, within.Start.Byte + i + len(s.name)}
	site := x.sites[at]
	if site == nil {
		site = &Site{Place: at, Name: s.name, line: within.Start.Line, symbols: map[symbol]bool{}}
		x.sites[at] = site
	}
	site.IsDeclaration = site.IsDeclaration || isDeclaration
	if !site.symbols[s] {
		site.symbols[s], x.bySymbol[s] = true, append(x.bySymbol[s], site)
	}
}

func (x *Index) obstruct(s symbol, at diag.Span, why string) {
	if _, has := x.obstacles[s]; !has {
		x.obstacles[s] = obstacle{at, why}
	}
}

// At returns the output, label or local that is named at an offset in a file, or nil.
func (x *Index) At(path string, offset int) *Site {
	for at, site := range x.sites {
		if at.Path == path && at.Start <= offset && offset <= at.End && site.Kind() != key {
			return site
		}
	}
	return nil
}

// Kind says what the name stands for.
func (s *Site) Kind() Kind {
	for _, kind := range []Kind{Output, Label, Local} {
		for named := range s.symbols {
			if named.kind == kind {
				return kind
			}
		}
	}
	return key
}

// References lists, in order, every place that names what a site does, the site itself too.
func (x *Index) References(from *Site) []*Site {
	return x.sitesOf(x.family(from))
}

// family is what a site stands for, with the labels and keys that shared lines connect to it.
func (x *Index) family(from *Site) []symbol {
	members := slices.SortedFunc(maps.Keys(from.symbols), compareSymbols)
	isMember, isVisited := maps.Clone(from.symbols), map[*Site]bool{}
	for i := 0; i < len(members); i++ {
		if members[i].path == "" {
			continue // Unknown producers have only their name in common.
		}
		for _, site := range x.bySymbol[members[i]] {
			if isVisited[site] {
				continue
			}
			isVisited[site] = true
			for other := range site.symbols {
				if !isMember[other] && (other.kind == Label || other.kind == key) {
					isMember[other], members = true, append(members, other)
				}
			}
		}
	}
	slices.SortFunc(members, compareSymbols)
	return members
}

func (x *Index) sitesOf(symbols []symbol) (sites []*Site) {
	for _, s := range symbols {
		sites = append(sites, x.bySymbol[s]...)
	}
	slices.SortFunc(sites, compareSites)
	return slices.Compact(sites)
}

func compareSites(a, b *Site) int {
	return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Start, b.Start))
}

func compareSymbols(a, b symbol) int {
	return cmp.Or(cmp.Compare(b.kind, a.kind), cmp.Compare(a.path, b.path), cmp.Compare(a.offset, b.offset))
}
