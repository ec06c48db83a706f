package tfeval

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/limit"
	"tglint/internal/modsource"
	"tglint/internal/source"
	"tglint/internal/tfconfig"
)

// code is a module in the working copy.
type code struct {
	*tfconfig.Module
	// dir is the module's directory when Terraform runs.
	dir string
	// writtenDir is the same in the tree, as the calls spell it. It is "" if what the working copy holds is not known.
	writtenDir string
	// mayGainFiles is set if a generated file of unknown name may land in dir.
	mayGainFiles bool
	// isSearched is set once the modules that it calls have been looked for.
	isSearched bool
	// isValidated is set once what fails for any variables has been recorded.
	isValidated bool
}

// Missing is a source, or a module that the code calls, which Terragrunt will not find.
type Missing struct {
	Dir  string
	Span diag.Span
	// Block is the module, unit or stack block that names it, such as `module "vpc"`. It is "" for terraform.source.
	Block string
	// IsCall is set for a module block.
	IsCall bool
	// Outside is set if Dir exists, and is then the directory that Terragrunt copies without it.
	Outside string
	// IsHidden is set if it is left out of that for a dot at the start of its name.
	IsHidden bool
	// Flags are those of the path.
	Flags eval.Flags
}

// calledCode returns the module behind a call, or nil if it cannot be read.
func (m *moduleInstance) calledCode(call *tfconfig.Call) *code {
	if m.isValidating {
		return nil // Each module is validated by itself.
	}
	if m.isWithoutFiles {
		m.reads.add(unitSpecific)
		return nil
	}
	if len(m.address) >= limit.ModuleDepth {
		m.noteLimit(diag.LargeValue, fmt.Sprintf("modules call each other beyond the limit of %d levels", limit.ModuleDepth))
		return nil
	}
	written := m.local(call.Attribute("source"))
	text, isKnown := written.AsString()
	switch {
	case !isKnown:
		return nil
	case strings.HasPrefix(text, "./") || strings.HasPrefix(text, "../"):
		return m.localCode(call, text, written.Provenance().Flags)
	}
	version := ""
	if a := call.Attribute("version"); a != nil {
		version = m.local(a).PartialString()
	}
	query := modsource.Call{Source: text, Version: version, UnitDir: m.copy.UnitDir, Secret: written.Provenance().Has(eval.Secret)}
	return once(&m.called, text+" "+version, nil, func() *code { return m.remoteCode(call, query) })
}

func (m *moduleInstance) localCode(call *tfconfig.Call, path string, flags eval.Flags) *code {
	dir, writtenDir := filepath.Join(m.dir, path), ""
	if m.writtenDir != "" {
		writtenDir = filepath.Join(m.writtenDir, path)
	}
	if _, isThere := m.copy.CopiedFrom(m.Loader.FS, dir); !isThere && !m.copy.MayGenerateBelow(dir) {
		// The module that was meant still says what its outputs are.
		dir = filepath.Join(m.Loader.FS.Target(m.origin()), path)
		if writtenDir != "" {
			m.noteMissing(call, Missing{Dir: writtenDir, Flags: flags}, dir)
		}
		writtenDir = ""
	}
	return once(&m.called, dir, nil, func() *code { return m.load(dir, writtenDir) })
}

// origin returns the folder of the tree that the module's code is copied from.
func (m *moduleInstance) origin() string {
	if origins := m.copy.Origins(m.dir); len(origins) > 0 {
		return origins[len(origins)-1]
	}
	return m.dir
}

// noteMissing records a called directory that the working copy lacks. Behind a symlink, the one that is read is
// another than the one that the path spells, and it is not known which of them Terragrunt copies.
func (m *moduleInstance) noteMissing(call *tfconfig.Call, missing Missing, read string) {
	exists := func(path string) bool { return m.Loader.FS.Kind(path) != source.Missing }
	copied := cmp.Or(m.copy.Source.Root, m.copy.UnitDir)
	if (m.copy.InPlace || source.Within(missing.Dir, copied)) && exists(read) {
		return
	}
	missing.Span, missing.Block, missing.IsCall = m.Locate(call.Attribute("source").Expr.Range()), fmt.Sprintf("module %q", call.Name), true
	if exists(missing.Dir) {
		missing.Outside = copied
	}
	if !slices.Contains(m.result.Missing, missing) {
		m.result.Missing = append(m.result.Missing, missing)
	}
}

func (m *moduleInstance) remoteCode(call *tfconfig.Call, query modsource.Call) *code {
	place := m.Locator.LocateCall(query)
	m.result.Called = append(m.result.Called, place)
	if place.Dir == "" || place.Assumption != "" {
		return nil
	}
	var names []string
	for _, outer := range m.address {
		names = append(names, outer.Name)
	}
	return m.load(m.copy.Download(strings.Join(append(names, call.Name), "."), place), "")
}

func (m *moduleInstance) load(dir, writtenDir string) *code {
	loaded := &code{Module: m.Loader.Load(m.copy, dir), dir: dir, writtenDir: writtenDir, mayGainFiles: m.copy.GeneratesUnknownName()}
	for _, f := range loaded.Files {
		if f.Unread != nil {
			m.noteUnread(f.Path, f.Unread)
		}
	}
	if len(loaded.Files) == 0 {
		return nil
	}
	for _, origin := range m.copy.Origins(dir) {
		m.result.CalledDirs = append(m.result.CalledDirs, m.Loader.FS.Target(origin))
	}
	return loaded
}
