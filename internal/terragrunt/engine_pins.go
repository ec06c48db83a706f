package terragrunt

import (
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"

	"tglint/internal/text"
)

const (
	openTofuVersion  = ".opentofu-version"
	terraformVersion = ".terraform-version"
)

// EnginePinFiles are the files in which version managers name OpenTofu or Terraform.
var EnginePinFiles = slices.Concat([]string{openTofuVersion, terraformVersion}, toolFiles)

// EnginePins says which engines a version manager installs.
type EnginePins struct{ OpenTofu, Terraform bool }

// Union returns the engines that either names.
func (p EnginePins) Union(other EnginePins) EnginePins {
	return EnginePins{OpenTofu: p.OpenTofu || other.OpenTofu, Terraform: p.Terraform || other.Terraform}
}

// Engine returns the engine that a release runs if neither terraform_binary nor TG_TF_PATH is set.
func (p EnginePins) Engine(v Release) Engine {
	knowsOpenTofu := v.Has(FindsOpenTofu)
	switch {
	case p.OpenTofu && !p.Terraform && knowsOpenTofu:
		return OpenTofu
	case !p.OpenTofu && (p.Terraform || !knowsOpenTofu):
		return Terraform
	}
	return AnyEngine
}

var openTofuTool, terraformTool = toolPattern("opentofu|tofu"), toolPattern("terraform")

// EnginesFromPin reads one of EnginePinFiles. A file that does not parse names none.
func EnginesFromPin(name string, content []byte) EnginePins {
	switch name {
	case openTofuVersion:
		return EnginePins{OpenTofu: true}
	case terraformVersion:
		return EnginePins{Terraform: true}
	}
	tools := toolsIn(name, text.Decode(content).Bytes)
	return EnginePins{
		OpenTofu:  slices.ContainsFunc(tools, openTofuTool.MatchString),
		Terraform: slices.ContainsFunc(tools, terraformTool.MatchString),
	}
}

// toolsIn lists the tools that a file of asdf, mise or aqua installs.
func toolsIn(name string, content []byte) (tools []string) {
	switch path.Ext(name) {
	case toolVersions:
		for line := range strings.Lines(string(content)) {
			line, _, _ = strings.Cut(line, "#")
			if fields := strings.Fields(line); len(fields) > 1 {
				tools = append(tools, fields[0])
			}
		}
	case ".toml":
		var config miseConfig
		if toml.Unmarshal(content, &config) != nil {
			return nil
		}
		for tool := range config.Tools {
			tools = append(tools, tool)
		}
	default:
		var config aquaConfig
		if yaml.Unmarshal(content, &config) != nil {
			return nil
		}
		for _, p := range config.Packages {
			repository, _, _ := strings.Cut(p.Name, "@")
			tools = append(tools, path.Base(repository))
		}
	}
	return tools
}
