// Package terragrunt knows which Terragrunt release does what, and which one a tree asks for.
package terragrunt

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
)

// Release is a Terragrunt release: major, minor, patch.
type Release [3]int

// open stands for the newest release in a place that was not given, as in "0.85".
const open = 1 << 20

// Latest is the default: the newest 1.x.
var Latest = Release{1, open, open}

// Change is a behaviour, named by the first release that has it.
type Change Release

// Each release was found by bisecting Terragrunt's tags for the code named beside it.
var (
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
	// AlwaysRunsInCache: a unit with no source runs in .terragrunt-cache too (GetTerraformSourceURL).
	AlwaysRunsInCache = Change{1, 0, 0}
	// ReadConfigIsolated: a read config no longer sees its caller's dependencies (ParseTerragruntConfig).
	ReadConfigIsolated = Change{1, 0, 1}
	// ExposedIncludeMayFail: discovery goes on when an exposed include cannot be evaluated (createTerragruntEvalContext).
	ExposedIncludeMayFail = Change{1, 0, 1}
	// RemoteStateSeesDependency: discovery has a placeholder for `dependency` in remote_state (PartialParseConfig).
	RemoteStateSeesDependency = Change{1, 0, 8}
	// SourceRefusesDependency: `dependency` in terraform.source fails even under try (TerraformSourceReferencesDependencyError).
	SourceRefusesDependency = Change{1, 1, 1}
)

// Has reports whether v shows a behaviour.
func (v Release) Has(change Change) bool { return slices.Compare(v[:], change[:]) >= 0 }

// SurelyHas is Has, but takes the oldest release where v leaves a place open.
func (v Release) SurelyHas(change Change) bool {
	for i := range v {
		v[i] %= open
	}
	return v.Has(change)
}

func (c Change) String() string { return Release(c).String() }

func (v Release) String() string {
	switch {
	case v[1] == open:
		return fmt.Sprintf("%d.x", v[0])
	case v[2] == open:
		return fmt.Sprintf("%d.%d", v[0], v[1])
	}
	return fmt.Sprintf("%d.%d.%d", v[0], v[1], v[2])
}

var versionPattern = regexp.MustCompile(`^v?(\d{1,5})(?:\.(\d{1,5}|x))?(?:\.(\d{1,5}|x))?(?:[-+][\w.-]+)?$`)

// ParseRelease reads "1.0.6", "v0.85", "1.x" and the like.
func ParseRelease(text string) (Release, error) {
	match := versionPattern.FindStringSubmatch(text)
	if match == nil {
		return Release{}, fmt.Errorf("%q is not a Terragrunt version such as 1.0.6 or 0.85", text)
	}
	v := Release{open, open, open}
	for i, part := range match[1:] {
		if part == "" || part == "x" {
			break
		}
		v[i], _ = strconv.Atoi(part) // The pattern lets only a few digits through.
	}
	return v, nil
}
