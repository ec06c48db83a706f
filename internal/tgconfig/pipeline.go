package tgconfig

import (
	"path"
	"path/filepath"
	"strings"

	"tglint/internal/source"
	"tglint/internal/terragrunt"
)

// PipelineRelease returns the release that the pipelines of a tree install, or terragrunt.Latest if they name none.
// Where they disagree, it allows all from the oldest to the newest.
func PipelineRelease(files *source.Reader) terragrunt.Release {
	all := terragrunt.Latest
	for _, file := range PipelineFiles(files) {
		content, _ := files.Read(file)
		for _, release := range terragrunt.FromPipeline(content) {
			if release = release.From(source.Relative(files.Root().Dir, file)); all == terragrunt.Latest {
				all = release
			}
			all = all.Or(release)
		}
	}
	return all
}

// PipelineFiles lists the pipelines of a tree.
func PipelineFiles(files *source.Reader) (paths []string) {
	for _, pattern := range terragrunt.PipelineFiles {
		paths = append(paths, matching(files, files.Root().Dir, pattern)...)
	}
	return paths
}

// matching lists the paths below a directory that match a pattern with forward slashes.
func matching(files *source.Reader, dir, pattern string) (paths []string) {
	first, rest, hasMore := strings.Cut(pattern, "/")
	for _, entry := range entriesMatching(files, dir, first) {
		if found := filepath.Join(dir, entry.Name); hasMore {
			paths = append(paths, matching(files, found, rest)...)
		} else {
			paths = append(paths, found)
		}
	}
	return paths
}

// entriesMatching asks as narrowly as it can, so that a new file of another kind leaves the next run a warm one.
func entriesMatching(files *source.Reader, dir, pattern string) []source.Entry {
	matches := func(name string) bool {
		isMatch, _ := path.Match(pattern, name)
		return isMatch
	}
	switch {
	case !strings.Contains(pattern, "*"):
		return files.ListNamed(dir, source.NamesOf(pattern))
	case strings.HasSuffix(pattern, ".y*ml"):
		return files.ListWithExtensions(dir, []string{".yml", ".yaml"}, matches)
	}
	return files.List(dir, matches)
}
