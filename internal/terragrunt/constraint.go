package terragrunt

import (
	"regexp"
	"slices"
	"sync"

	"github.com/hashicorp/go-version"
)

// lastPatches holds the last patch release of each minor release of each major release, from Terragrunt's tags.
var lastPatches = [][]int{{
	11, 5, 0, 0, 0, 1, 4, 4, 1, 9, 3, 1, 25, 25, 11, 3, 14, 4, 7, 31,
	5, 13, 5, 40, 4, 5, 7, 4, 24, 10, 7, 11, 6, 2, 3, 20, 12, 4, 12, 2,
	2, 0, 8, 3, 5, 18, 3, 0, 7, 1, 17, 9, 7, 8, 22, 21, 5, 13, 15, 7,
	1, 1, 3, 8, 5, 0, 9, 16, 17, 13, 4, 5, 9, 16, 0, 10, 8, 22, 4, 3,
	4, 10, 4, 2, 1, 1, 3, 7, 1, 4, 2, 5, 1, 13, 0, 1, 1, 2, 0, 5,
}, {8, 3}}

// published lists the releases up to Surveyed, the oldest first.
var published = sync.OnceValue(func() (all []Change) {
	for major, minors := range lastPatches {
		for minor, last := range minors {
			for patch := range last + 1 {
				all = append(all, Change{major, minor, patch})
			}
		}
	}
	return all
})

var number = regexp.MustCompile(`\d{1,5}(\.\d{1,5}){0,2}`)

// mentioned lists the releases that a text names, and the patch release after each. They stand in for those not yet known.
func mentioned(text string) (all []Change) {
	for _, written := range number.FindAllString(text, -1) {
		if v, err := ParseRelease(written); err == nil {
			all = append(all, v.oldest, Change{v.oldest[0], v.oldest[1], v.oldest[2] + 1})
		}
	}
	slices.SortFunc(all, func(a, b Change) int { return slices.Compare(a[:], b[:]) })
	return all
}

func filter(releases []Change, accepts func(Change) bool) []Change {
	return slices.DeleteFunc(slices.Clone(releases), func(c Change) bool { return !accepts(c) })
}

// FromConstraint returns the newest known release that a constraint allows, or else the first that it asks for.
// It reports false for what is no constraint, or allows nothing.
func FromConstraint(text string) (Release, bool) {
	constraint, err := version.NewConstraint(text)
	if err != nil {
		return Release{}, false
	}
	allows := func(c Change) bool { return constraint.Check(version.Must(version.NewVersion(c.String()))) }
	if known := filter(published(), allows); len(known) > 0 {
		next := Change{Surveyed[0], Surveyed[1], Surveyed[2] + 1}
		return Release{followed: known[len(known)-1], oldest: known[0], allowsNewer: allows(next)}, true
	}
	if later := filter(mentioned(text), allows); len(later) > 0 {
		return exactly(later[0]), true
	}
	return Release{}, false
}

// newestMatching is tgenv's latest:REGEX.
func newestMatching(expression string) (Release, bool) {
	pattern, err := regexp.Compile(expression)
	if err != nil {
		return Release{}, false
	}
	matches := func(c Change) bool { return pattern.MatchString(c.String()) }
	found := filter(published(), matches)
	if len(found) == 0 {
		found = filter(mentioned(regexpSyntax.ReplaceAllString(expression, "")), matches)
	}
	if len(found) == 0 {
		return Release{}, false
	}
	return exactly(found[len(found)-1]), true
}

var regexpSyntax = regexp.MustCompile(`[\\^$]`)

// Within returns the release to follow where a pin, or the lack of one, leaves the choice to a constraint.
func (v Release) Within(constraint Release) Release {
	if v.wantsOldest {
		constraint.followed, constraint.allowsNewer = constraint.oldest, false
	}
	return constraint
}
