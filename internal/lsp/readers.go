package lsp

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"tglint/internal/simulate"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
	"tglint/parser"
)

// reader is a unit that reads a file, with the tree and the environment that it is evaluated in.
type reader struct {
	workspace  *workspace
	simulation *simulate.Result
	unit       *simulate.Unit
}

// maxReaders bounds the units asked on behalf of a shared file.
const maxReaders = 20

// readers returns the units of all trees that read a file, and those that a stack file places. The file's own unit is first.
func (s *server) readers(f file) []reader {
	var all []reader
	for _, w := range s.trees() {
		all = append(all, w.readers(f)...)
	}
	// Two folders of one repository both load all of it. The one that holds a unit speaks for it.
	slices.SortStableFunc(all, func(a, b reader) int {
		return cmp.Or(cmp.Compare(a.unit.Dir, b.unit.Dir), trueFirst(a.isSelected(), b.isSelected()))
	})
	all = slices.CompactFunc(all, func(a, b reader) bool { return a.unit.Dir == b.unit.Dir })
	slices.SortStableFunc(all, func(a, b reader) int {
		return cmp.Or(
			trueFirst(a.unit.IsDeployed(), b.unit.IsDeployed()), trueFirst(a.isConfiguredAt(f), b.isConfiguredAt(f)),
			trueFirst(a.unit.Config == f.path, b.unit.Config == f.path), trueFirst(a.isSelected(), b.isSelected()),
		)
	})
	return all
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

func (r reader) isSelected() bool { return r.workspace.result.Selects(r.unit.Dir) }

// isConfiguredAt reports whether the file was opened as this unit's config. That may be a symlink, or a stack's generated copy.
func (r reader) isConfiguredAt(f file) bool {
	name := filepath.Base(f.opened)
	return r.unit.Dir == filepath.Dir(f.opened) && (name == terragrunt.UnitFile || name == terragrunt.UnitJSONFile)
}

func (w *workspace) readers(f file) (readers []reader) {
	result := w.current(context.Background())
	if result == nil {
		return nil
	}
	for _, part := range result.ByEnvironment() {
		placed := placedDirs(part.Simulation, f.path, nil)
		for _, u := range part.Simulation.Units {
			r := reader{w, part.Simulation, u}
			isPlaced := slices.ContainsFunc(placed, func(dir string) bool { return source.Within(u.Dir, dir) })
			if (u.HasRead(f.path) || isPlaced || r.isConfiguredAt(f)) && result.SimulationOf(u.Dir) == part.Simulation {
				readers = append(readers, r)
			}
		}
	}
	return readers
}

// placedDirs lists where a stack file places its members, or only the member of one block.
func placedDirs(simulation *simulate.Result, stackFile string, block *parser.Block) (dirs []string) {
	for _, stack := range simulation.Stacks {
		if stack.Config != stackFile {
			continue
		}
		for _, member := range simulation.Loader.Stacks().Members[stack.Dir] {
			if member.Expanded && (block == nil || member.Name == block.Label() && member.IsStack == (block.Type == "stack")) {
				dirs = append(dirs, member.Dir)
			}
		}
	}
	return dirs
}

// readersAt returns the unit whose config a document is, or else some of those that read it.
// Within a unit block of a stack file, they are the units of that block. text stands for the document.
func (s *server) readersAt(doc *document, text []byte, offset int) []reader {
	readers := s.readers(doc.file)
	if len(readers) > 0 && readers[0].isConfiguredAt(doc.file) && readers[0].unit.IsDeployed() {
		return readers[:1]
	}
	if block := unitBlockAt(doc.path, text, offset); block != nil {
		isOfOtherBlock := func(r reader) bool { return !slices.Contains(placedDirs(r.simulation, doc.path, block), r.unit.Dir) }
		readers = slices.DeleteFunc(readers, isOfOtherBlock)
	}
	return readers[:min(len(readers), maxReaders)]
}

func unitBlockAt(path string, text []byte, offset int) *parser.Block {
	if filepath.Base(path) != terragrunt.StackFile {
		return nil
	}
	if body, err := parser.Parse(path, text); err == nil {
		for _, block := range body.Blocks {
			if block.Type == "unit" && block.Range.ContainsOffset(offset) {
				return block
			}
		}
	}
	return nil
}
