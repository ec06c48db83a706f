package terragrunt

import (
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"tglint/internal/text"
)

// PinFiles are the files in which version managers name a release, strongest first.
var PinFiles = []string{
	".terragrunt-version", "mise.local.toml", ".mise.local.toml", "mise.toml", ".mise.toml",
	"mise/config.toml", ".mise/config.toml", ".config/mise.toml", ".config/mise/config.toml", ".tool-versions",
}

// FromPin reads the release from one of PinFiles.
func FromPin(name string, content []byte) (Release, bool) {
	pins := text.Decode(content).String()
	if strings.HasSuffix(name, ".toml") {
		return fromMise(pins)
	}
	for line := range strings.Lines(pins) {
		line, _, _ = strings.Cut(line, "#")
		switch fields := strings.Fields(line); {
		case name == ".terragrunt-version" && len(fields) > 0:
			return pinned(fields[0])
		case len(fields) > 1 && fields[0] == "terragrunt":
			return pinned(fields[1])
		}
	}
	return Release{}, false
}

func pinned(version string) (Release, bool) {
	if version == "latest" {
		return Latest, true
	}
	v, err := ParseRelease(strings.TrimPrefix(version, "prefix:"))
	return v, err == nil
}

func fromMise(pins string) (Release, bool) {
	// A tool's value is a string, a list or a table.
	var config struct{ Tools map[string]any }
	if toml.Unmarshal([]byte(pins), &config) != nil {
		return Release{}, false
	}
	for _, name := range []string{"terragrunt", "aqua:gruntwork-io/terragrunt", "ubi:gruntwork-io/terragrunt", "github:gruntwork-io/terragrunt", "asdf:terragrunt"} {
		tool := config.Tools[name]
		if list, ok := tool.([]any); ok && len(list) > 0 {
			tool = list[0]
		}
		if table, ok := tool.(map[string]any); ok {
			tool = table["version"]
		}
		if version, ok := tool.(string); ok {
			return pinned(version)
		}
	}
	return Release{}, false
}

var constraintPattern = regexp.MustCompile(`^\s*(<=|<|~>|=|)\s*v?(\d[\d.]*)\s*$`)

// FromConstraint returns the newest release that a constraint with an upper bound allows.
func FromConstraint(constraint string) (Release, bool) {
	newest, bounded := Surveyed, false
	for part := range strings.SplitSeq(constraint, ",") {
		match := constraintPattern.FindStringSubmatch(part)
		if match == nil {
			continue
		}
		if bound, err := ParseRelease(match[2]); err == nil {
			if v := newestAllowed(match[1], bound.followed); v.before(newest) {
				newest, bounded = v, true
			}
		}
	}
	return Release{followed: newest}, bounded
}

func newestAllowed(operator string, v Change) Change {
	if operator == "~>" {
		if v[2] == open {
			v[1] = open
		}
		v[2] = open
		return v
	}
	v[1], v[2] = v[1]%open, v[2]%open
	if operator == "<" {
		for i := 2; i >= 0; i-- {
			if v[i] > 0 {
				v[i]--
				break
			}
			v[i] = open
		}
	}
	return v
}
