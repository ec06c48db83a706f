package tgconfig

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/limit"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
	"tglint/parser"
)

// Stacks is what the stack files of a tree generate.
type Stacks struct {
	// Files holds the facts of each stack file, generated ones too, by directory.
	Files map[string]*Unit
	// Members lists the units and stacks that each stack places, those with remote sources too.
	Members map[string][]Member
	// Open holds the stacks that may place more than Members lists.
	Open map[string]bool
	// Catalog holds the directories that some stack copies.
	Catalog map[string]bool

	placements map[string]placement
	// spent counts the steps that the stack files have taken.
	spent int
}

// KnowsAllMembers reports whether dir holds a stack that places no more than Members lists.
func (s *Stacks) KnowsAllMembers(dir string) bool { return s.Files[dir] != nil && !s.Open[dir] }

// Member is one unit or stack block.
type Member struct {
	Name, Dir string
	IsStack   bool
	// Expanded is false if the source is not to be had offline.
	Expanded bool
}

func newStacks() *Stacks {
	return &Stacks{
		Files: map[string]*Unit{}, Members: map[string][]Member{}, Open: map[string]bool{},
		Catalog: map[string]bool{}, placements: map[string]placement{},
	}
}

func (s *Stacks) clone() *Stacks {
	return &Stacks{maps.Clone(s.Files), maps.Clone(s.Members), maps.Clone(s.Open), maps.Clone(s.Catalog), maps.Clone(s.placements), s.spent}
}

// Stacks returns what has been expanded so far.
func (l *Loader) Stacks() *Stacks { return l.stacks }

// PlacedBy returns the directory of the stack that generates dir.
func (s *Stacks) PlacedBy(dir string) (string, bool) {
	p, placed := s.placements[dir]
	return p.stack, placed
}

// UnitDir returns the directory under which a path's unit is known: behind any
// symlink, but where a stack puts it.
func (l *Loader) UnitDir(path string) string {
	if name := filepath.Base(path); name == terragrunt.UnitFile || name == terragrunt.UnitJSONFile || name == terragrunt.StackFile {
		path = filepath.Dir(path)
	}
	if _, placed := l.stacks.PlacedBy(path); placed || strings.Contains(path, terragrunt.StackDir) {
		return path
	}
	return l.snapshot.Target(path)
}

// WithoutStacks is For, for a snapshot in which no stack is expanded yet.
func (l *Loader) WithoutStacks(files *source.Snapshot) *Loader {
	next := l.For(files.WithoutMounts())
	next.stacks = newStacks()
	return next
}

// WithStacks returns a loader in whose snapshot some more stacks, and those nested in them, are generated.
// The stacks of one level do not see each other's units, so their order does not matter.
func (l *Loader) WithStacks(dirs []string) *Loader {
	next := l.For(l.snapshot)
	next.stacks = l.stacks.clone()
	for depth := 0; len(dirs) > 0; depth++ {
		mounts, nested := map[string]string{}, []string(nil)
		for _, dir := range dirs {
			for _, member := range next.expand(dir, depth) {
				if !member.Expanded {
					continue
				}
				if mounts[member.Dir] = next.stacks.placements[member.Dir].from; member.IsStack {
					nested = append(nested, member.Dir)
				}
			}
		}
		next, dirs = next.For(next.snapshot.WithMounts(mounts)), nested
	}
	return next
}

// expand returns the members of a stack that has not been expanded before.
func (l *Loader) expand(dir string, depth int) []Member {
	if l.stacks.Files[dir] != nil {
		return nil
	}
	r := l.newRun(dir, nil)
	r.Unit.IsStack = true
	r.protect(func() { r.placeMembersWithinBudget(depth) })
	r.chargeStack()
	l.stacks.Files[dir] = r.Unit
	return l.stacks.Members[dir]
}

func (r *run) placeMembers(depth int) {
	u := r.Unit
	r.pinVersion()
	u.PlacedAt = r.placedAt()
	c := r.stackAt(u.Dir)
	if u.Config = c.own.doc.path; c.own.doc.absence == diag.Template || r.isScaffolding(u.Dir) {
		u.NotDeployable = Scaffolding
	}
	r.loader.stacks.Open[u.Dir] = c.isPartial()
	for block := range c.own.doc.blocks("locals") {
		c.own.evaluateBlock(block, inLocals)
	}
	c.checkStackSchema()
	c.checkStackIsAlone()
	taken := claims{}
	for _, p := range c.members() {
		host := r.stackAt(p.stack)
		if p.block.Block("expansion") != nil {
			r.loader.stacks.Open[u.Dir] = true
			continue
		}
		host.placedValues(p)
		dir, known := host.destination(p.block, u.Dir)
		if !host.checkMemberPath(p.block) || !known {
			r.loader.stacks.Open[u.Dir] = true
			continue
		}
		if !r.claim(taken, p.block, "name", blockTitle(p.block)) || !r.claim(taken, p.block, "path", dir) {
			r.loader.stacks.Open[u.Dir] = true
			continue
		}
		member := Member{Name: p.block.Label(), Dir: dir, IsStack: p.block.Type == "stack"}
		if p.origin = host.locateMember(p.block, u.Dir); p.origin.Dir != "" {
			p.from = r.fs.Target(p.origin.Dir)
			host.checkRelativeSource(p.block, u.Dir, p.origin)
		}
		if p.from != "" && r.mayPlace(p, depth) {
			member.Expanded = true
			r.loader.stacks.placements[dir], r.loader.stacks.Catalog[p.from] = p, true
		}
		r.loader.stacks.Members[u.Dir] = append(r.loader.stacks.Members[u.Dir], member)
	}
	r.seekMissingMembers()
	// Each unit follows the reads in its own values; here they would count twice.
	u.Commands, u.Files, u.ReadConfigDependencies, u.Reads = nil, nil, nil, nil
}

// members lists the stack's blocks, with those that its parent injects in place of any of the same name.
func (c *config) members() []placement {
	var all []placement
	add := func(stack, file string, body *parser.Block) {
		for _, kind := range []string{"unit", "stack"} {
			for block := range blocksOf(body, kind) {
				if stack != c.dir {
					all = slices.DeleteFunc(all, func(p placement) bool { return p.block.Type == kind && p.block.Label() == block.Label() })
				}
				all = append(all, placement{stack: stack, by: c.dir, file: file, block: block})
			}
		}
	}
	for _, l := range c.layers {
		add(c.dir, l.doc.path, l.doc.body)
	}
	parent, _ := c.placementOf(c.dir)
	if c.Unit.Version.Has(terragrunt.StackDependenciesExperiment) {
		add(parent.stack, parent.file, parent.block.Block("autoinclude"))
	}
	return all
}

func (r *run) mayPlace(p placement, depth int) bool {
	switch {
	case p.block.Type == "stack" && depth >= limit.StackDepth:
		r.ev.Refuse(p.block.Header, fmt.Sprintf("stacks are nested deeper than the limit of %d", limit.StackDepth))
	case len(r.loader.stacks.placements) >= limit.StackUnits:
		r.ev.Refuse(p.block.Header, fmt.Sprintf("stacks generate more units than the limit of %d", limit.StackUnits))
	case p.block.Type == "stack" && r.isPlacedFrom(r.Unit.Dir, p.from):
		r.ev.Fail(p.block.Header, eval.Provenance{}, "the stack places a copy of itself, without end")
	default:
		return true
	}
	return false
}

func (r *run) isPlacedFrom(dir, from string) bool {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if r.loader.stacks.Files[dir] != nil || dir == r.Unit.Dir {
			if r.fs.Target(dir) == from {
				return true
			}
		}
	}
	return false
}
