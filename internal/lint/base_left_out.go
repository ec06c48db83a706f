package lint

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"tglint/internal/git"
	"tglint/internal/source"
)

// checkChangeIsCheckedOut fails if the change alters something that a unit reads, and that the checkout leaves out.
func (s *Session) checkChangeIsCheckedOut(a *analysis) error {
	if s.options.Base == "" || git.IsComplete(s.fs) {
		return nil
	}
	_, differences, err := s.compareWithMergeBase()
	if err != nil {
		return err
	}
	return cmp.Or(s.missingSubmodules(s.readByUnits(a, differences.LeftOut.Submodules)), s.missingFiles(s.readByUnits(a, differences.LeftOut.Files)))
}

func (s *Session) missingSubmodules(submodules []string) error {
	if len(submodules) == 0 {
		return nil
	}
	var commands, names []string
	for _, submodule := range submodules {
		names = append(names, s.Name(submodule))
		commands = append(commands, s.gitCommand(filepath.Dir(submodule), "submodule", "update", "--init", filepath.Base(submodule)))
	}
	return fmt.Errorf("the change moves a submodule that units read and that is not checked out (%s): run `%s`", strings.Join(names, ", "), strings.Join(commands, " && "))
}

func (s *Session) missingFiles(files []string) error {
	if len(files) == 0 {
		return nil
	}
	top := source.FindRoot(files[0]).Dir
	add := []string{"sparse-checkout", "add"}
	for _, file := range files {
		folder := filepath.Dir(file)
		if folder == top {
			folder = file
		}
		if name := source.Relative(top, folder); source.FindRoot(file).Dir == top && !slices.Contains(add[2:], name) {
			add = append(add, name)
		}
	}
	return fmt.Errorf("the change alters a file that units read and that the sparse checkout leaves out (%s): run `%s`", s.Name(files[0]), s.gitCommand(top, add...))
}

// readByUnits picks, from paths that are not checked out, those that a unit or a stack looks for.
func (s *Session) readByUnits(a *analysis, paths []string) []string {
	if len(paths) == 0 {
		return nil
	}
	absent := a.Files.NewAbsent(paths)
	for _, v := range a.views {
		for _, u := range slices.Concat(v.simulation.Units, v.simulation.Stacks) {
			if s.Settings.Excludes(u.Dir) {
				continue
			}
			for reads := range u.ReadSets {
				absent.NoteReads(reads)
			}
			for _, dir := range u.Neighbours() {
				absent.NotePath(dir)
			}
		}
	}
	return absent.Sought()
}
