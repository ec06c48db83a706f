package modsource

import (
	"path"
	"path/filepath"
	"strings"

	"tglint/internal/partial"
	"tglint/internal/source"
)

// maxCandidates bounds the modules that are read for one source.
const maxCandidates = 32

// Candidates is Locate for a module. Where part of the folder after // is not known, as in modules//${cloud}/vpc,
// it returns each module of this repository that fits.
func (l Locator) Candidates(q Query) []Place {
	place := l.Locate(q)
	if partial.IsKnown(q.Subdir) || !partial.IsKnown(q.URL) || place.MapKey != "" {
		return []Place{place}
	}
	root := l.Files.Root().Dir
	if !q.IsRemote() {
		root = source.Join(q.Dir, q.URL)
	}
	var candidates []Place
	for _, q.Subdir = range l.fittingFolders(root, q.Subdir) {
		candidate := l.locate(q, "")
		if candidate.Dir == "" || !l.holdsCode(candidate.Dir) {
			continue
		}
		candidate.Address, candidate.Fetchable = place.Address, false
		candidate.Assumption = "the source, of which a part is not known, is none of the modules in this repository that fit it"
		candidates = append(candidates, candidate)
	}
	if len(candidates) == 0 || len(candidates) > maxCandidates {
		return []Place{place}
	}
	return candidates
}

// fittingFolders takes each unknown stretch of a path for part of one name.
func (l Locator) fittingFolders(root, pattern string) []string {
	folders := []string{"."}
	for name := range strings.SplitSeq(path.Clean(pattern), "/") {
		var deeper []string
		for _, folder := range folders {
			if dir := filepath.Join(root, folder); l.Files.MayEnter(dir) {
				for _, entry := range l.Files.List(dir, func(other string) bool { return !source.IsPassedOver(other) && partial.MayEqual(name, other) }) {
					if entry.Kind == source.Dir {
						deeper = append(deeper, path.Join(folder, entry.Name))
					}
				}
			}
		}
		folders = deeper
	}
	return folders
}
