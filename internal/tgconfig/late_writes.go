package tgconfig

import (
	"cmp"
	"path/filepath"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/partial"
	"tglint/internal/shell"
	"tglint/internal/tfconfig"
	"tglint/internal/tfeval"
	"tglint/parser"
)

// Terragrunt evaluates the config, copies the module, writes the generated files, looks for the optional variable files,
// and only then runs the before hooks. This file finds what one of those steps writes for an earlier one.

// LateWrite is a file that a unit's hook or generate block writes after the same run has needed it.
type LateWrite struct {
	Kind LateWriteKind
	// Name is the base name of the file, fit for a message.
	Name string
	// Writer is the title of the block, and WrittenAt its command or path.
	Writer    string
	WrittenAt diag.Span
	// ReadAt is zero for a file that Terraform loads unasked.
	ReadAt diag.Span
	// IsAbsent is set if a fresh checkout lacks the file.
	IsAbsent bool
	// StopsRun is set if the read fails, so that the file is never written. MayBeSupplied is set if git ignores it.
	StopsRun, MayBeSupplied bool
	// Inputs names those that the file goes into.
	Inputs []string
}

// LateWriteKind says which step comes too early.
type LateWriteKind uint8

// The kinds.
const (
	// AfterEvaluation is a file that the inputs or the contents of a generate block read.
	AfterEvaluation LateWriteKind = iota
	// AfterOptionalVarFiles is a file of optional_var_files.
	AfterOptionalVarFiles
	// AfterCopy is code, a variable file or a file that the module reads, in a folder that the working copy is made from.
	AfterCopy
)

// plannedWrite is a file of the tree that is written before Terraform starts.
type plannedWrite struct {
	LateWrite
	path, text string
	isByHook   bool
}

// noteHookWrites takes a before hook of the command. What it edits in place or only touches was there for the config too.
func (l *layer) noteHookWrites(block *parser.Block, c *Command) {
	for _, change := range c.Changes {
		if change.Kind != shell.Edited {
			write := LateWrite{Name: l.shownText(filepath.Base(change.Path), c.Provenance), Writer: blockTitle(block), WrittenAt: c.Call}
			l.hookWrites = append(l.hookWrites, plannedWrite{write, change.Path, change.Text, true})
		}
	}
}

func (v view) findLateWrites(generates []generated, flags []tfeval.Argument) {
	writes := v.hookWrites
	for _, g := range generates {
		if path := g.name(); filepath.IsAbs(path) && g.isSurelyWritten {
			write := LateWrite{Name: g.path.Shown(filepath.Base(path)), Writer: `generate "` + g.label + `"`, WrittenAt: g.spanOf("path")}
			writes = append(writes, plannedWrite{write, filepath.Clean(path), g.text(), false})
		}
	}
	if len(writes) == 0 {
		return
	}
	reads := v.configFileReads(generates)
	for _, write := range writes {
		if !partial.IsKnown(write.path) || !v.fs.MayRead(write.path) || v.holdsAlready(write) {
			continue
		}
		late, isLate := v.judgeWrite(write, reads, flags)
		isSame := func(other LateWrite) bool { return other.WrittenAt == late.WrittenAt && other.Name == late.Name }
		if isLate && !slices.ContainsFunc(v.Unit.LateWrites, isSame) {
			v.Unit.LateWrites = append(v.Unit.LateWrites, late)
		}
	}
}

func (v view) judgeWrite(write plannedWrite, reads []configFileRead, flags []tfeval.Argument) (late LateWrite, isLate bool) {
	late = write.LateWrite
	late.MayBeSupplied = v.isIgnored(write.path)
	late.IsAbsent = !v.exists(write.path) || late.MayBeSupplied
	for _, read := range reads {
		if read.covers(write.path) && (late.IsAbsent || !read.isPattern) {
			late.ReadAt, late.StopsRun, late.Inputs = cmp.Or(late.ReadAt, read.at), late.StopsRun || read.fails, append(late.Inputs, read.input)
		}
	}
	isPassed := slices.ContainsFunc(flags, func(a tfeval.Argument) bool { return !a.IsOptional && filepath.Clean(a.File) == write.path })
	optionalAt, isOptional := v.optionalVarFile(write.path)
	switch {
	case len(late.Inputs) > 0:
		late.Kind = AfterEvaluation
	case !late.IsAbsent || isPassed || isOptional && !write.isByHook:
		return late, false
	case isOptional:
		late.Kind, late.ReadAt = AfterOptionalVarFiles, optionalAt
	default:
		late.Kind, late.ReadAt = AfterCopy, v.Plan.ReadOfCopy(write.path)
		return late, (late.ReadAt != diag.Span{} || v.isLoadedFromCopy(write.path)) && v.runsInCopy() && !v.mayWriteToCopy(write.path)
	}
	return late, true
}

// holdsAlready reports whether a fresh checkout has the very text that is written.
func (v view) holdsAlready(write plannedWrite) bool {
	if !partial.IsKnown(write.text) || !v.exists(write.path) || v.isIgnored(write.path) {
		return false
	}
	content, err := v.fs.Read(write.path)
	return err == nil && string(content) == write.text
}

func (v view) optionalVarFile(path string) (diag.Span, bool) {
	for _, extra := range v.extraArguments() {
		commands, _ := extra.setting("commands").AsStrings()
		files, _ := extra.setting("optional_var_files").AsStrings()
		if slices.Contains(commands, v.context.Command.String()) && slices.ContainsFunc(files, func(file string) bool { return filepath.Clean(file) == path }) {
			return extra.block.Attribute("optional_var_files").Range, true
		}
	}
	return diag.Span{}, false
}

// isLoadedFromCopy reports whether Terraform loads a file unasked, once it has been copied to the working copy.
func (v view) isLoadedFromCopy(path string) bool {
	dir, name, m := filepath.Dir(path), filepath.Base(path), v.Unit.Module
	return (dir == m.SourceDir || dir == v.dir) && (tfconfig.IsCode(name) || tfconfig.IsVarFile(name))
}

func (v view) runsInCopy() bool { return v.Unit.Module.HasSource || v.Unit.SurelyRunsInCache() }

// mayWriteToCopy reports whether a hook or a generate block also puts a file of that name where Terraform runs.
func (v view) mayWriteToCopy(path string) bool {
	name := filepath.Base(path)
	return slices.ContainsFunc(v.hookWrites, func(write plannedWrite) bool {
		return !partial.IsKnown(write.path) && partial.MayEqual(filepath.Base(write.path), name)
	}) || slices.ContainsFunc(v.Plan.Copy.Generated, func(g tfconfig.Generated) bool { return !g.IsTentative && g.Name == name })
}
