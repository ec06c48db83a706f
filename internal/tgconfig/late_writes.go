package tgconfig

import (
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/datafile"
	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/partial"
	"tglint/internal/shell"
	"tglint/internal/source"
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
	// ReadAt is zero for AfterCopy.
	ReadAt diag.Span
	// IsAbsent is set if a fresh checkout lacks the file.
	IsAbsent bool
}

// LateWriteKind says which step comes too early.
type LateWriteKind uint8

// The kinds.
const (
	// AfterEvaluation is a file that the inputs or the contents of a generate block read.
	AfterEvaluation LateWriteKind = iota
	// AfterOptionalVarFiles is a file of optional_var_files.
	AfterOptionalVarFiles
	// AfterCopy is code, or a variable file, in a folder that the working copy is made from.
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
		if change.Kind != shell.Edited && partial.IsKnown(change.Path) {
			write := LateWrite{Name: l.shownText(filepath.Base(change.Path), c.Provenance), Writer: blockTitle(block), WrittenAt: c.Call}
			l.hookWrites = append(l.hookWrites, plannedWrite{write, change.Path, change.Text, true})
		}
	}
}

func (v view) findLateWrites(generates []generated, flags []tfeval.Argument) {
	writes := v.hookWrites
	for _, g := range generates {
		if path := g.text("path"); filepath.IsAbs(path) && g.isSurelyWritten() {
			write := LateWrite{Name: g.field("path").Shown(filepath.Base(path)), Writer: `generate "` + g.label + `"`, WrittenAt: g.spanOf("path")}
			writes = append(writes, plannedWrite{write, filepath.Clean(path), g.text("contents"), false})
		}
	}
	if len(writes) == 0 {
		return
	}
	reads := v.configFileReads(generates)
	for _, write := range writes {
		if !v.fs.MayRead(write.path) || v.holdsAlready(write) {
			continue
		}
		late := write.LateWrite
		late.IsAbsent = !v.exists(write.path) || v.isIgnored(write.path)
		isPassed := slices.ContainsFunc(flags, func(a tfeval.Argument) bool { return !a.IsOptional && filepath.Clean(a.File) == write.path })
		readAt, isRead := reads[write.path]
		optionalAt, isOptional := v.optionalVarFile(write.path)
		switch {
		case isRead:
			late.Kind, late.ReadAt = AfterEvaluation, readAt
		case !late.IsAbsent || isPassed || isOptional && !write.isByHook:
			continue
		case isOptional:
			late.Kind, late.ReadAt = AfterOptionalVarFiles, optionalAt
		case v.isLoadedFromCopy(write.path):
			late.Kind = AfterCopy
		default:
			continue
		}
		if !slices.Contains(v.Unit.LateWrites, late) {
			v.Unit.LateWrites = append(v.Unit.LateWrites, late)
		}
	}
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
	isCopied := dir == m.SourceDir || dir == v.dir && (m.HasSource || v.Unit.SurelyRunsInCache())
	return isCopied && (tfconfig.IsCode(name) || tfconfig.IsVarFile(name))
}

// configFileReads finds the calls that read a file for the inputs or for a generated file, directly or through locals.
// It walks the syntax, since an evaluation records only the files that are absent.
func (v view) configFileReads(generates []generated) map[string]diag.Span {
	finder := fileReadFinder{reads: map[string]diag.Span{}, seen: map[*parser.Attribute]bool{}}
	for _, l := range v.layers {
		finder.search(l, l.doc.body.Attribute("inputs"))
	}
	for _, g := range generates {
		if g.block != nil && !g.isDisabled() {
			finder.search(g.layer, g.block.Attribute("contents"))
		}
	}
	return finder.reads
}

type fileReadFinder struct {
	reads map[string]diag.Span
	seen  map[*parser.Attribute]bool
}

func (f fileReadFinder) search(l *layer, a *parser.Attribute) {
	if a == nil || f.seen[a] {
		return
	}
	f.seen[a] = true
	_ = hclsyntax.VisitAll(a.Expr, func(node hclsyntax.Node) hcl.Diagnostics {
		if call, isCall := node.(*hclsyntax.FunctionCallExpr); isCall {
			f.addCall(l, call)
		}
		return nil
	})
	for _, reference := range a.Expr.Variables() {
		if name, _ := eval.StepName(reference, 1); reference.RootName() == "local" {
			f.search(l, l.doc.locals[name])
		}
	}
}

func (f fileReadFinder) addCall(l *layer, call *hclsyntax.FunctionCallExpr) {
	base, readsContent := filepath.Dir(l.doc.path), datafile.Arguments(call.Name) > 0 && call.Name != "fileset" && call.Name != "fileexists"
	if call.Name == "read_tfvars_file" || call.Name == "sops_decrypt_file" || call.Name == "read_terragrunt_config" {
		base, readsContent = l.dir, true
	}
	// To evaluate a reference to a dependency again would record it twice.
	if !readsContent || len(call.Args) == 0 || mentions(call.Args[0], "dependency") {
		return
	}
	var argument eval.Value
	l.ev.Collect(func() { argument = l.ev.In(eval.Context{Scope: &scope{layer: l, place: atRunTime}}, call.Args[0]) })
	if written, isKnown := argument.AsString(); isKnown {
		if path := source.Join(base, written); f.reads[path] == (diag.Span{}) {
			f.reads[path] = call.NameRange
		}
	}
}
