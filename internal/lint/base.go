package lint

import (
	"cmp"
	"context"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/git"
	"tglint/internal/project"
	"tglint/internal/simulate"
	"tglint/internal/source"
	"tglint/internal/tgconfig"
)

// base is the tree as it is taken to be applied: the merge base of --base and HEAD.
type base struct {
	*analysis
	changed []string
	setup   *baseSetup
}

// comparison is a merge base, and the paths at which the working tree differs from it.
type comparison struct {
	tree    *git.Tree
	changed []string
	setup   *baseSetup
}

func (s *Session) comparisonWith(ref string) (*comparison, error) {
	against := *s
	against.options.Base = ref
	tree, changed, err := against.openBase()
	if err != nil {
		return nil, err
	}
	setup := s.readBaseSetup(tree)
	return &comparison{tree, changed, setup}, s.checkComplete(tree)
}

// compare uses the comparison that Open made, if no file has been edited since.
func (s *Session) compare() (*comparison, error) {
	opened := s.opened
	s.opened = nil
	if opened != nil && len(s.edited) == 0 {
		return opened, nil
	}
	return s.comparisonWith(s.options.Base)
}

func (s *Session) checkComplete(tree *git.Tree) error {
	if err := tree.Err(); err != nil {
		return s.unreadableBase(err)
	}
	return nil
}

// analyzeAll analyses the working tree, and under --base first the tree that it changes.
func (s *Session) analyzeAll(ctx context.Context) (*analysis, error) {
	load := func(e environment) (*project.Configs, error) { return s.load(ctx, e) }
	if s.options.Base == "" {
		return s.analyze(load, s.latest, nil)
	}
	c, err := s.compare()
	if err != nil {
		return nil, err
	}
	if err := s.followMovedPin(ctx, c); err != nil {
		return nil, err
	}
	s.touched = tgconfig.NewTouchedUnits(c.changed)
	s.checkReleaseAgainstPin()
	if s.moves, err = s.readMoves(c.setup); err != nil {
		return nil, err
	}
	// The base takes over from the working tree each unit that the change does not touch.
	heads := map[string]*project.Configs{}
	applied, err := s.analyze(func(e environment) (_ *project.Configs, err error) {
		if heads[e.Name], err = load(e); err != nil {
			return nil, err
		}
		options, reusable := s.loadOptions(e), heads[e.Name]
		release := s.baseRelease(c.setup)
		if !isSameRelease(release, options.Context.Version) {
			reusable = nil
		}
		options.Context.Version, options.Progress = release, nil
		return project.Load(ctx, s.fs.WithTree(c.tree, c.changed...), options, reusable)
	}, nil, nil)
	if err != nil {
		return nil, err
	}
	if err := s.checkComplete(c.tree); err != nil {
		return nil, err
	}
	return s.analyze(func(e environment) (*project.Configs, error) {
		if head := heads[e.Name]; head != nil {
			return head, nil
		}
		return load(e)
	}, applied, &base{applied, c.changed, c.setup})
}

// review pairs an environment's simulation with that of the base.
func (b *base) review(v *view) *simulate.Review {
	applied := b.viewNamed(v.Name).simulation
	if applied == nil {
		applied = b.views[0].simulation
	}
	return simulate.NewReview(applied, v.simulation, b.changed)
}

// newFindings takes from each finding the units that had it in the base. Files and lines do not count, since they move.
func (a *analysis) newFindings(findings []diag.Finding) (fresh, old []diag.Finding) {
	type cause struct {
		rule, key, unit string
		severity        diag.Severity
	}
	keyOf := func(f diag.Finding, dir string) string {
		// A mistake with no key is told from its neighbours by its words.
		return withoutDir(cmp.Or(f.Key, f.Message), source.Relative(a.Files.Root().Dir, dir))
	}
	left := map[cause]int{}
	for _, f := range mergeByPlace(slices.Clone(a.base.shown)) {
		for _, dir := range f.Units {
			left[cause{f.Rule, keyOf(f, dir), dir, f.Severity}]++
		}
	}
	// A unit may meet one finding in several environments.
	isOld := map[[2]string]bool{}
	for _, f := range findings {
		units := slices.DeleteFunc(slices.Clone(f.Units), func(dir string) bool {
			id, c := [2]string{f.Fingerprint, dir}, cause{f.Rule, keyOf(f, dir), a.dirInBase(dir), f.Severity}
			if !isOld[id] && left[c] > 0 {
				isOld[id] = true
				left[c]--
			}
			return isOld[id]
		})
		if len(units) == 0 {
			old = append(old, f)
		} else {
			f.Units = units
			fresh = append(fresh, f)
		}
	}
	return append(fresh, a.deleted...), old
}

// withoutDir lets a key that names its own unit stay the same when that moves.
func withoutDir(key, dir string) string {
	if key == dir {
		return ""
	}
	return key
}

func (a *analysis) dirInBase(dir string) string {
	for _, review := range a.reviews {
		if u := review.Head.Unit(dir); u != nil && review.Before(u) != nil {
			return review.Before(u).Dir
		}
	}
	return dir
}
