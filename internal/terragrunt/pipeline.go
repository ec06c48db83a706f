package terragrunt

import (
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"tglint/internal/text"
)

// PipelineFiles are where CI systems look for their YAML, from the top of a repository. A * stands for part of one name.
var PipelineFiles = []string{
	".github/workflows/*.y*ml", ".github/actions/*/action.y*ml", ".gitea/workflows/*.y*ml", ".forgejo/workflows/*.y*ml",
	".gitlab-ci.yml", ".gitlab/*.y*ml", ".gitlab/ci/*.y*ml", ".circleci/config.yml", ".buildkite/*.y*ml", ".woodpecker/*.y*ml", ".azure-pipelines/*.y*ml",
	"azure-pipelines*.y*ml", "bitbucket-pipelines.yml", "buildspec*.y*ml", "cloudbuild*.y*ml", ".drone.yml", ".travis.yml", "atlantis.yaml", "digger.yml",
}

const versionName = `(?:\w+_)?(?:terragrunt|tg)[-_]?ver(?:sion)?`

var (
	versionKey = regexp.MustCompile(`(?i)^` + versionName + `$`)
	// versionInText finds TG_VERSION=1.0.6, the address of a download, and the tag of an image.
	versionInText = regexp.MustCompile(`(?i)(?:\b` + versionName + `=["']?|/terragrunt/releases/download/|terragrunt:\S*\btg-)v?(\d+\.\d+\.\d+)`)
	shellComment  = regexp.MustCompile(`(?m)(^|\s)#.*`)
)

// FromPipeline lists the releases that a pipeline installs. Comments and titles do not count.
func FromPipeline(content []byte) (releases []Release) {
	pipeline := text.Decode(content).String()
	if !strings.Contains(strings.ToLower(pipeline), "terragrunt") {
		return nil
	}
	decoder := yaml.NewDecoder(strings.NewReader(pipeline))
	for {
		var document yaml.Node
		if decoder.Decode(&document) != nil {
			return releases
		}
		for _, written := range versionsIn(&document) {
			if written != "latest" && !strings.Contains(written, ".") {
				continue
			}
			if release, err := pinned(written); err == nil {
				releases = append(releases, release)
			}
		}
	}
}

func versionsIn(node *yaml.Node) (versions []string) {
	switch node.Kind {
	case yaml.MappingNode:
		return versionsInMapping(node)
	case yaml.ScalarNode:
		if !strings.ContainsAny(node.Value, "=:") {
			return nil
		}
		for _, match := range versionInText.FindAllStringSubmatch(shellComment.ReplaceAllString(node.Value, ""), -1) {
			versions = append(versions, match[1])
		}
	}
	for _, item := range node.Content {
		versions = append(versions, versionsIn(item)...)
	}
	return versions
}

func versionsInMapping(mapping *yaml.Node) (versions []string) {
	for pair := range slices.Chunk(mapping.Content, 2) {
		switch key, value := pair[0].Value, pair[1]; {
		case versionKey.MatchString(key):
			versions = append(versions, valuesOfVariable(value)...)
		case key == "name" && versionKey.MatchString(value.Value): // Azure Pipelines lists each variable with a name and a value.
			versions = append(versions, valuesOfVariable(mapping)...)
		case key != "name" && key != "displayName" && key != "description":
			versions = append(versions, versionsIn(value)...)
		}
	}
	return versions
}

// valuesOfVariable reads a value, the list of a matrix, or the default of an input.
func valuesOfVariable(node *yaml.Node) (values []string) {
	switch node.Kind {
	case yaml.ScalarNode:
		return []string{node.Value}
	case yaml.SequenceNode:
		for _, item := range node.Content {
			values = append(values, item.Value)
		}
	case yaml.MappingNode:
		for pair := range slices.Chunk(node.Content, 2) {
			if key := pair[0].Value; key == "default" || key == "value" {
				values = append(values, pair[1].Value)
			}
		}
	}
	return values
}

// Or returns the range that holds both releases. It has the origin of the newer one.
func (v Release) Or(other Release) Release {
	if v.followed.before(other.followed) {
		v, other = other, v
	}
	if other.oldest.before(v.oldest) {
		v.oldest = other.oldest
	}
	v.allowsNewer = v.allowsNewer || other.allowsNewer
	return v
}
