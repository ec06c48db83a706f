package terragrunt

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"

	"tglint/internal/text"
)

// PinFiles are the files in which version managers name a release, strongest first. Of those that a * matches, the last wins.
var PinFiles = slices.Concat([]string{".terragrunt-version", ".tgswitchrc", tgswitchConfig}, toolFiles)

// toolFiles are those of mise, asdf and aqua, which pin any tool.
var toolFiles = []string{
	".mise.local.toml", "mise.local.toml", ".mise/config.local.toml", "mise/config.local.toml",
	".config/mise.local.toml", ".config/mise/mise.local.toml", ".config/mise/config.local.toml",
	".mise.toml", "mise.toml", ".rtx.toml", ".mise/config.toml", "mise/config.toml",
	".config/mise.toml", ".config/mise/mise.toml", ".config/mise/config.toml",
	".config/mise/conf.d/*.toml", ".mise/conf.d/*.toml", "mise/conf.d/*.toml", toolVersions,
	"aqua.yaml", "aqua.yml", ".aqua.yaml", ".aqua.yml", "aqua/aqua.yaml", "aqua/aqua.yml", ".aqua/aqua.yaml", ".aqua/aqua.yml",
}

const (
	tgswitchConfig = ".tgswitch.toml"
	toolVersions   = ".tool-versions"
)

// ErrNoPin is the error for a file that says nothing of Terragrunt.
var ErrNoPin = errors.New("it names no release")

// FromPin reads the release from one of PinFiles.
func FromPin(name string, content []byte) (Release, error) {
	pins := text.Decode(content).String()
	switch extension := path.Ext(name); {
	case name == tgswitchConfig:
		return fromTgswitch(pins)
	case name != toolVersions && extension == name:
		return fromVersionFile(pins)
	case !strings.Contains(pins, "terragrunt"):
		return Release{}, ErrNoPin
	case name == toolVersions:
		return fromToolVersions(pins)
	case extension == ".toml":
		return fromMise(pins)
	}
	return fromAqua(pins)
}

// pinned reads a version as the managers write it.
func pinned(written string) (Release, error) {
	switch written {
	case "latest", "latest-stable", "latest-pre":
		return Release{followed: Surveyed, oldest: Surveyed, allowsNewer: true}, nil
	case "latest-allowed":
		return Latest, nil
	case "min-required":
		v := Latest
		v.wantsOldest = true
		return v, nil
	}
	if v, err := ParseRelease(strings.TrimPrefix(written, "prefix:")); err == nil {
		return v, nil
	}
	v, ok := FromConstraint(written)
	if expression, isPattern := strings.CutPrefix(written, "latest:"); isPattern {
		v, ok = newestMatching(expression)
	}
	if !ok {
		return v, fmt.Errorf("%.40q names no release", written)
	}
	return v, nil
}

func fromVersionFile(pins string) (Release, error) {
	for line := range strings.Lines(pins) {
		if line, _, _ = strings.Cut(line, "#"); strings.TrimSpace(line) != "" {
			return pinned(strings.TrimSpace(line))
		}
	}
	return Release{}, errors.New("it is empty")
}

// toolPattern matches the names that mise and asdf know a tool by, with any backend and options.
func toolPattern(names string) *regexp.Regexp {
	return regexp.MustCompile(`^(\w+:(\S*/)?(asdf-|mise-)?)?(` + names + `)(\.git)?(\[.*\])?$`)
}

var toolName = toolPattern("terragrunt")

func fromToolVersions(pins string) (Release, error) {
	for line := range strings.Lines(pins) {
		line, _, _ = strings.Cut(line, "#")
		if fields := strings.Fields(line); len(fields) > 1 && toolName.MatchString(fields[0]) {
			return pinned(strings.TrimPrefix(fields[1], "latest:")) // Here it is followed by a prefix, not a pattern.
		}
	}
	return Release{}, ErrNoPin
}

var errNotTOML = errors.New("it is not valid TOML")

func fromTgswitch(pins string) (Release, error) {
	var config struct{ Version string }
	switch {
	case toml.Unmarshal([]byte(pins), &config) != nil:
		return Release{}, errNotTOML
	case config.Version == "":
		return Release{}, ErrNoPin
	}
	return pinned(config.Version)
}

type miseConfig struct {
	// A tool's value is a string, a list or a table.
	Tools map[string]any
}

func fromMise(pins string) (Release, error) {
	var config miseConfig
	if toml.Unmarshal([]byte(pins), &config) != nil {
		return Release{}, errNotTOML
	}
	names := slices.Sorted(maps.Keys(config.Tools))
	i := slices.IndexFunc(names, toolName.MatchString)
	if i < 0 {
		return Release{}, ErrNoPin
	}
	tool := config.Tools[names[i]]
	if list, ok := tool.([]any); ok && len(list) > 0 {
		tool = list[0]
	}
	if table, ok := tool.(map[string]any); ok {
		if tool = table["version"]; tool == nil {
			tool = table["prefix"]
		}
	}
	if written, ok := tool.(string); ok {
		return pinned(written)
	}
	return Release{}, errors.New("it gives Terragrunt no version in quotes")
}

type aquaConfig struct {
	Packages []struct{ Name, Version string }
}

func fromAqua(pins string) (Release, error) {
	var config aquaConfig
	if yaml.Unmarshal([]byte(pins), &config) != nil {
		return Release{}, errors.New("it is not a valid aqua config")
	}
	for _, p := range config.Packages {
		if name, written, inName := strings.Cut(p.Name, "@"); name == "gruntwork-io/terragrunt" {
			if !inName {
				written = p.Version
			}
			return pinned(written)
		}
	}
	return Release{}, ErrNoPin
}

// IsPinFile reports whether a path with forward slashes ends in one of PinFiles.
func IsPinFile(file string) bool {
	elements := strings.Split(file, "/")
	return slices.ContainsFunc(PinFiles, func(pattern string) bool {
		tail := elements[max(0, len(elements)-1-strings.Count(pattern, "/")):]
		matches, _ := path.Match(pattern, path.Join(tail...))
		return matches
	})
}

// Overlaps reports whether some release is allowed by both.
func (v Release) Overlaps(other Release) bool {
	endsBefore := func(a, b Release) bool { return !a.allowsNewer && a.followed.before(b.oldest) }
	return !endsBefore(v, other) && !endsBefore(other, v)
}
