package project

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/terragrunt"
)

// maxCandidates keeps many wrong paths in a large directory from being quadratic.
const maxCandidates = 200

// MeantUnit guesses which unit a path that leads nowhere was meant to name: one
// of that name some levels up or down, or else a misspelt sibling.
func (p *Project) MeantUnit(from *Unit, path string) *Unit {
	from.Need(UnitListKey)
	parent, name := filepath.Dir(path), filepath.Base(path)
	if name == terragrunt.UnitFile && p.Unit(parent) != nil {
		return p.Unit(parent)
	}
	namesakes := p.byName()[name]
	namesakes = slices.DeleteFunc(slices.Clone(namesakes[:min(len(namesakes), maxCandidates)]), func(u *Unit) bool {
		return !skipsLevels(u.Dir, path) && !skipsLevels(path, u.Dir) || p.isInOtherEnvironment(from, u)
	})
	if u := Nearest(from, namesakes); u != nil {
		return u
	}
	var siblings []string
	entries, _ := p.Files.List(parent)
	for _, entry := range entries[:min(len(entries), maxCandidates)] {
		if u := p.Unit(filepath.Join(parent, entry.Name)); u != nil && u != from {
			siblings = append(siblings, entry.Name)
		}
	}
	if near := diag.Nearest(name, siblings); near != "" {
		return p.Unit(filepath.Join(parent, near))
	}
	return nil
}

var environmentName = regexp.MustCompile(`(?i)(^|[_-])(dev|development|test|qa|uat|stg|stage|staging|(non|pre)?prod|prd|production|sandbox)($|[_-])`)

// isInOtherEnvironment reports whether two units lie in parallel trees, such as dev and prod.
// A dependency across those would be worse than the wrong path.
func (p *Project) isInOtherEnvironment(from, other *Unit) bool {
	own, theirs := strings.Split(from.Dir, string(filepath.Separator)), strings.Split(other.Dir, string(filepath.Separator))
	fork := sharedDepth(from.Dir, other.Dir)
	if fork >= len(own)-1 || fork >= len(theirs)-1 {
		return false
	}
	twin := strings.Join(slices.Concat(theirs[:fork+1], own[fork+1:]), string(filepath.Separator))
	return p.Unit(twin) != nil || environmentName.MatchString(own[fork]) && environmentName.MatchString(theirs[fork])
}

// skipsLevels reports whether one path is another with some directories left out.
func skipsLevels(short, long string) bool {
	left := strings.Split(short, string(filepath.Separator))
	for name := range strings.SplitSeq(long, string(filepath.Separator)) {
		if len(left) > 0 && left[0] == name {
			left = left[1:]
		}
	}
	return len(left) == 0
}

// Nearest returns the other unit that shares the most directories with one, if no second shares as many.
func Nearest(to *Unit, candidates []*Unit) *Unit {
	var found *Unit
	best := -1
	for _, u := range candidates {
		switch nearness := sharedDepth(u.Dir, to.Dir); {
		case u == to:
		case nearness > best:
			found, best = u, nearness
		case nearness == best:
			found = nil
		}
	}
	return found
}

func sharedDepth(a, b string) int {
	depth := 0
	for i := 0; i < min(len(a), len(b)) && a[i] == b[i]; i++ {
		if a[i] == filepath.Separator {
			depth++
		}
	}
	return depth
}
