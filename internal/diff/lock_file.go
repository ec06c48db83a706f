package diff

import (
	"path/filepath"

	"tglint/internal/eval"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
	"tglint/parser"
)

// compareLockedProviders compares the versions in the lock file. Its checksums and constraints change nothing by themselves.
func (u *unitComparison) compareLockedProviders() {
	if u.Before == nil {
		return
	}
	old, path := u.before.lockFile(), u.after.lockFile()
	if old == path && (u.edits == nil || !u.edits.mayDiffer(path)) {
		return
	}
	before, isBeforeRead := u.before.lockedProviders(old)
	after, isAfterRead := u.after.lockedProviders(path)
	if isBeforeRead && isAfterRead {
		u.addEach(Setting, before, after)
	} else {
		u.notCompared("the versions of its providers, since its lock file cannot be read")
	}
}

// lockFile returns the one that a run takes, or "". That beside the config wins over that of the source.
func (s *side) lockFile() string {
	dirs := []string{s.unit.Dir, filepath.Dir(s.unit.Config)}
	if s.module != nil && s.module.SourceDir != "" {
		dirs = append(dirs, s.module.SourceDir)
	}
	for _, dir := range dirs {
		if path := filepath.Join(dir, terragrunt.LockFile); s.Files.Kind(path) == source.File {
			return path
		}
	}
	return ""
}

func (s *side) lockedProviders(path string) (versions eval.Value, isRead bool) {
	if path == "" {
		return eval.Object(nil), true
	}
	content, err := s.Files.Read(path)
	body, fault := parser.Parse(path, content)
	if err != nil || fault != nil {
		return eval.Null, false
	}
	locked := values{}
	for _, block := range body.Blocks {
		if a := block.Attribute("version"); block.Type == "provider" && a != nil {
			locked["locked version of "+block.Label()] = writtenAt(constant(a), a)
		}
	}
	return eval.Object(locked), true
}
