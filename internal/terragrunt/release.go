// Package terragrunt knows which Terragrunt release does what, and which one a tree asks for.
package terragrunt

import (
	"fmt"
	"regexp"
	"strconv"
)

// Release is the Terragrunt release to follow: the newest of those that a tree allows.
type Release struct {
	followed Change
	// oldest is the other end of what the tree allows.
	oldest Change
	// allowsNewer is set if the tree allows what comes after Surveyed, and wantsOldest by a pin of min-required.
	allowsNewer, wantsOldest bool
	origin                   string
}

func exactly(c Change) Release { return Release{followed: c, oldest: c} }

// open stands for the newest release in a place that was not given, as in "0.85".
const open = 1 << 20

// Surveyed is the newest release that was read and run.
var Surveyed = Change{1, 1, 3}

// Latest is the default, for a tree that names no release and so allows any.
var Latest = Release{followed: Surveyed, allowsNewer: true}

// Change is a behaviour, named by the first release that has it: major, minor, patch.
type Change [3]int

// Each release was found by bisecting Terragrunt's tags for the code named beside it.
var (
	// GenerateNamesClash: a unit and a shallow include may not share the name of a generate block (validateGenerateConfigs).
	GenerateNamesClash = Change{0, 51, 5}
	// FindsOpenTofu: `tofu` may be run without being named (DefaultWrappedPath).
	FindsOpenTofu = Change{0, 52, 0}
	// ExcludesFileRead: .terragrunt-excludes keeps directories out of a run.
	ExcludesFileRead = Change{0, 61, 0}
	// SkipInherited: a unit takes `skip` from what it includes (Merge).
	SkipInherited = Change{0, 68, 0}
	// WorkingDirFlag: `--working-dir` is understood (WorkingDirFlagName).
	WorkingDirFlag = Change{0, 73, 0}
	// DiscoverySkipsOutputs: `run --all` fetches no outputs while it builds the graph (runner pool by default).
	DiscoverySkipsOutputs = Change{0, 89, 0}
	// EdgesMatchDirectories: a config_path that names a file orders nothing (the same).
	EdgesMatchDirectories = Change{0, 89, 0}
	// JSONUnitsUndiscovered: `run --all` passes over terragrunt.hcl.json (the same).
	JSONUnitsUndiscovered = Change{0, 89, 0}
	// ExcludedUnitsBreakCycles: a cycle through an excluded unit does not stop the run (the same).
	ExcludedUnitsBreakCycles = Change{0, 89, 0}
	// NoCacheFlag: run_cmd understands `--terragrunt-no-cache`.
	NoCacheFlag = Change{0, 90, 2}
	// DependencyInputsRemoved: `dependency.x.inputs` is refused (DetectInputsCtyUsage).
	DependencyInputsRemoved = Change{0, 91, 0}
	// SkipRemoved: `skip` and the `retry…` attributes are refused.
	SkipRemoved = Change{0, 93, 0}
	// RemoteStateInDiscovery: remote_state is decoded before any output exists (RemoteStateBlock in discovery).
	RemoteStateInDiscovery = Change{0, 96, 1}
	// FilterQueries: .terragrunt-filters is read, and .terragrunt-excludes holds queries too (FilterFlag is completed).
	FilterQueries = Change{0, 97, 0}
	// AlwaysRunsInCache: a unit with no source runs in .terragrunt-cache too (GetTerraformSourceURL).
	AlwaysRunsInCache = Change{1, 0, 0}
	// ReadConfigIsolated: a read config no longer sees its caller's dependencies (ParseTerragruntConfig).
	ReadConfigIsolated = Change{1, 0, 1}
	// ExposedIncludeMayFail: discovery goes on when an exposed include cannot be evaluated (createTerragruntEvalContext).
	ExposedIncludeMayFail = Change{1, 0, 1}
	// RemoteStateSeesDependency: discovery has a placeholder for `dependency`, which remote_state and exclude accept (PartialParseConfig).
	RemoteStateSeesDependency = Change{1, 0, 8}
	// GlobBoundary: mark_glob_as_read understands `--terragrunt-boundary`.
	GlobBoundary = Change{1, 1, 0}
	// SourceRefusesDependency: `dependency` in terraform.source fails even under try (TerraformSourceReferencesDependencyError).
	SourceRefusesDependency = Change{1, 1, 1}
)

// Has reports whether the release to follow shows a behaviour.
func (v Release) Has(change Change) bool { return !v.followed.before(change) }

// SurelyHas reports whether every release that the tree allows shows a behaviour.
func (v Release) SurelyHas(change Change) bool { return !v.oldest.before(change) }

// IsSurveyed reports whether all is known of the releases that the tree allows. A later one may accept more.
func (v Release) IsSurveyed() bool { return !v.allowsNewer && !Surveyed.before(v.followed) }

// AllowsAny reports whether nothing narrows the release down.
func (v Release) AllowsAny() bool { return v.allowsNewer && v.oldest == Change{} }

// From returns the release with a note of what named it.
func (v Release) From(origin string) Release {
	v.origin = origin
	return v
}

// Origin says what named the release, or is "" for the default.
func (v Release) Origin() string { return v.origin }

// AssumingAtLeast words what a finding about a change assumes, or gives "" if the tree allows no release without it.
func (v Release) AssumingAtLeast(change Change) string {
	if v.SurelyHas(change) {
		return ""
	}
	return fmt.Sprintf("Terragrunt is older than %s, which the tree allows; pin your release, or name it with --terragrunt-version", change)
}

func (v Release) String() string { return v.followed.String() }

func (c Change) before(other Change) bool {
	for i := range c {
		if c[i] != other[i] {
			return c[i] < other[i]
		}
	}
	return false
}

func (c Change) String() string {
	switch {
	case c[1] == open:
		return fmt.Sprintf("%d.x", c[0])
	case c[2] == open:
		return fmt.Sprintf("%d.%d", c[0], c[1])
	}
	return fmt.Sprintf("%d.%d.%d", c[0], c[1], c[2])
}

var versionPattern = regexp.MustCompile(`^v?(\d{1,5})(?:\.(\d{1,5}|x))?(?:\.(\d{1,5}|x))?(?:[-+][\w.-]+)?$`)

// ParseRelease reads "1.0.6", "v0.85", "1.x" and the like.
func ParseRelease(text string) (Release, error) {
	match := versionPattern.FindStringSubmatch(text)
	if match == nil {
		return Release{}, fmt.Errorf("%q is not a Terragrunt version such as 1.0.6 or 0.85", text)
	}
	v := Release{followed: Change{open, open, open}}
	for i, part := range match[1:] {
		if part == "" || part == "x" {
			break
		}
		v.oldest[i], _ = strconv.Atoi(part) // The pattern lets only a few digits through.
		v.followed[i] = v.oldest[i]
	}
	return v, nil
}
