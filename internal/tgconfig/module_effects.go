package tgconfig

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"tglint/internal/eval"
	"tglint/internal/shell"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
	"tglint/internal/tfeval"
)

// InModule is the Position of a read that the unit's module makes.
const InModule = "the module"

// followModuleEffects notes what applying the module reads and writes.
func (v view) followModuleEffects() {
	u := v.Unit
	u.Writes = append(u.Writes, u.Module.Writes...)
	s := &scope{layer: v.own, place: atRunTime}
	for _, script := range u.Module.Scripts {
		s.followScript(script)
	}
	for _, read := range u.Module.FileReads {
		v.followFileRead(read)
	}
}

// followScript treats a command of the module as a hook, since it too runs at the unit's turn and is never cached.
func (s *scope) followScript(script tfeval.Script) {
	effects := s.analyze(script.AsRun.Dir, script.AsRun.Argv, script.Span)
	for _, path := range effects.Writes {
		s.Unit.Writes = append(s.Unit.Writes, tfeval.Write{Path: path, Span: script.Span, Content: &script.Command})
	}
	readsState := func(read shell.Read) bool { return read.ReadsState && !s.isInOwnCopy(read.Path) }
	if !slices.ContainsFunc(effects.Reads, readsState) && !script.AsWritten.Equal(script.AsRun) {
		effects = s.analyze(script.AsWritten.Dir, script.AsWritten.Argv, script.Span)
		effects.Reads = slices.DeleteFunc(effects.Reads, func(read shell.Read) bool { return filepath.Clean(read.Path) == script.SourceDir })
	}
	if slices.ContainsFunc(effects.Reads, readsState) {
		site := ReadSite{Origin: eval.Origin{Span: script.CommandSpan, Text: script.Owner}, Position: InModule}
		s.Unit.Commands = append(s.Unit.Commands, &Command{ReadSite: site, Hook: true, Call: script.CommandSpan, Provenance: script.Provenance, Effects: effects})
	}
}

func (s *scope) isInOwnCopy(path string) bool {
	return source.Within(path, filepath.Join(s.Unit.Dir, terragrunt.CacheDir))
}

// followFileRead records a file that the module reads, if another unit may yet produce it.
func (v view) followFileRead(read tfeval.FileRead) {
	if v.fs.NoteFile(read.Path); v.fs.MayRead(read.Path) && v.exists(read.Path) {
		return
	}
	file := &FileRead{Function: read.Reader, Path: read.Path}
	file.ReadSite = ReadSite{Origin: eval.Origin{Span: read.Span, Text: read.Reader}, Position: InModule, Maybe: read.Maybe}
	use := Use{Place: InSetting, Name: InModule, Taint: eval.Taint{Origin: &file.Origin}}
	if name := v.inputGiving(read.Path); name != "" {
		use.Place, use.Input, use.Name, use.Span = InInput, name, v.shownName(name), v.inputSpan(name)
	}
	file.Uses = []Use{use}
	v.Unit.Files = append(v.Unit.Files, file)
}

// inputGiving returns the input that spells the most of a path, or "".
func (v view) inputGiving(path string) (name string) {
	longest := 1
	for _, key := range v.Inputs.Keys() {
		input, _ := v.Inputs.Attribute(key)
		parts, _ := input.Elements()
		parts = slices.AppendSeq(append(parts, input), maps.Values(input.Attributes()))
		for _, part := range parts {
			if text, _ := part.AsString(); filepath.IsAbs(text) && len(filepath.Clean(text)) > longest && strings.HasPrefix(path, filepath.Clean(text)) {
				name, longest = key, len(filepath.Clean(text))
			}
		}
	}
	return name
}
