package tfeval

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/source"
	"tglint/internal/tfconfig"
)

// pathRead is a read of a file that is not there, or of the files below a folder.
type pathRead struct {
	module *moduleInstance
	span   diag.Span
	reader string
	path   string
	// pattern is set for a folder.
	pattern string
	// isGuarded is set if the absence of the file is no error.
	isGuarded, isSecret bool
}

func (read pathRead) covers(file string) bool {
	if read.pattern == "" {
		return file == read.path
	}
	return source.Within(file, read.path) && doublestar.MatchUnvalidated(read.pattern, source.Relative(read.path, file))
}

// notePathRead keeps the read of a file function. A pattern makes it that of a folder.
func (s *scope) notePathRead(call eval.Call, path, pattern string) {
	isSame := func(other pathRead) bool { return other.span == call.Span && other.path == path }
	// Code that asks whether a file exists expects that it may not.
	if call.Name == "fileexists" || s.mayNotExist || s.ev.Reach != eval.Live || len(s.pathReads) >= maxFileReads || slices.ContainsFunc(s.pathReads, isSame) {
		return
	}
	s.pathReads = append(s.pathReads, pathRead{
		module: s.moduleInstance, span: call.Span, reader: call.Name + "()", path: path, pattern: pattern,
		isGuarded: s.ev.Guard != nil || pattern != "", isSecret: call.Provenance().Has(eval.Secret),
	})
}

// ReadOfCopy returns a place where the module reads a file of the tree from the working copy, and does not find it. It may be zero.
func (p *Plan) ReadOfCopy(file string) diag.Span {
	if p.root == nil {
		return diag.Span{}
	}
	reads := slices.Clone(p.root.pathReads)
	for _, r := range p.root.instances {
		reads = append(reads, r.pathsReadByDataSource()...)
	}
	for _, read := range reads {
		inCopy := read.path
		for _, read.path = range p.Copy.Origins(inCopy) {
			if p.Copy.Holds(inCopy) && read.covers(file) && p.Copy.IsCopied(inCopy, file) && !p.Copy.IsHidden(inCopy, file) {
				return read.module.Locate(read.span)
			}
		}
	}
	return diag.Span{}
}

// writtenFile is a file that the tree lacks, and that a resource or its provisioner writes.
type writtenFile struct {
	path string
	by   *resourceScope
}

func (e *evaluation) writtenFiles() []writtenFile {
	if e.written != nil {
		return *e.written
	}
	var files []writtenFile
	for _, r := range e.instances {
		for _, path := range r.writtenPaths() {
			if e.isAbsentAtStart(path) {
				files = append(files, writtenFile{path, r})
			}
		}
	}
	e.written = &files
	return files
}

func (r *resourceScope) writtenPaths() (paths []string) {
	for _, name := range resourceTypes[r.Address.Resource.Type].writes.list() {
		isReader := r.Address.Resource.Mode == tfconfig.Data && name == "filename"
		if path, isResolved := r.resolve(r.argument(name)); isResolved && !isReader {
			paths = append(paths, path)
		}
	}
	for _, script := range r.scripts {
		if r.WritesOf == nil || r.Address.Resource.Mode != tfconfig.Managed {
			break
		}
		paths = append(paths, r.WritesOf(script.AsRun, script.Span)...)
		if script.SourceDir == "" {
			continue
		}
		// A script file can be read only where it is written.
		for _, path := range r.WritesOf(script.AsWritten, script.Span) {
			if source.Within(path, script.SourceDir) && !slices.Contains(paths, path) {
				paths = append(paths, source.Join(r.copy.Dir(), source.Relative(script.SourceDir, path)))
			}
		}
	}
	return paths
}

// isAbsentAtStart reports whether neither the tree, a generate block nor a hook supplies a file.
func (e *evaluation) isAbsentAtStart(path string) bool {
	if _, isThere := e.copy.CopiedFrom(e.Loader.FS, path); isThere || e.copy.MayGenerateBelow(path) {
		return false
	}
	for _, origin := range e.copy.Origins(path) {
		if !e.Loader.FS.MayRead(e.Loader.FS.NoteFile(origin)) {
			return false
		}
	}
	return !e.hookMayWrite(path)
}

func (e *evaluation) hookMayWrite(path string) bool {
	return slices.ContainsFunc(e.HookTexts, func(text string) bool { return strings.Contains(text, filepath.Base(path)) })
}

// writersOf lists what writes, during the apply, a file that a read covers.
func (s *earlySearch) writersOf(read pathRead) (writers []*resourceScope) {
	if read.pattern != "" && s.hookMayWrite(read.path) {
		return nil
	}
	for _, file := range s.writtenFiles() {
		if read.covers(file.path) && (s.isCreated(file.by) || s.isDeferred(file.by)) {
			writers = append(writers, file.by)
		}
	}
	return writers
}

func (s *earlySearch) isDeferred(r *resourceScope) bool {
	if r.Address.Resource.Mode != tfconfig.Data {
		return false
	}
	instance := r.instanceIn(s.planned)
	return instance != nil && instance.readTime().isDeferred()
}

func (s *earlySearch) findUnwrittenFiles() {
	if slices.ContainsFunc(s.pathReads, func(read pathRead) bool { return len(s.writersOf(read)) > 0 }) {
		// A function waits for the apply if its path is unknown, or if it stands in a provisioner.
		s.planned.evaluateAll()
		for _, read := range s.planned.pathReads {
			s.addUnwrittenFile(read)
		}
	}
	for _, r := range s.instances {
		for _, read := range r.pathsReadByDataSource() {
			if len(s.writersOf(read)) > 0 && r.isReadAtPlan(s.planned) {
				s.addUnwrittenFile(read)
			}
		}
	}
}

func (r *resourceScope) pathsReadByDataSource() (reads []pathRead) {
	resource := r.Address.Resource
	add := func(written eval.Value, pattern string) {
		if path, isResolved := r.resolve(written); isResolved {
			reads = append(reads, pathRead{
				module: r.moduleInstance, span: r.Block.Header, reader: resource.String(), path: path, pattern: pattern,
				isGuarded: pattern != "", isSecret: written.Provenance().Has(eval.Secret),
			})
		}
	}
	switch {
	case resource.Mode != tfconfig.Data:
	case resource.Type == "local_file" || resource.Type == "local_sensitive_file":
		add(r.argument("filename"), "")
	case resource.Type == "archive_file":
		add(r.argument("source_file"), "")
		add(r.argument("source_dir"), "**")
	case resource.Type == remoteStateType && r.argument("backend").PartialString() == "local":
		if path, isSet := r.argument("config").Attribute("path"); isSet {
			add(path, "")
		}
	}
	return reads
}

func (s *earlySearch) addUnwrittenFile(read pathRead) {
	t := TooEarly{Kind: UnwrittenFile, Span: read.span, Reader: read.reader, Subject: s.shownPath(read), StopsPlan: !read.isGuarded && s.copy.Holds(read.path)}
	t.WorksOnSecondApply = read.isGuarded
	if read.pattern != "" {
		t.Kind = UnfilledFolder
	}
	for _, writer := range s.writersOf(read) {
		// An archive may lie in the folder that it packs.
		if writer.Block.Header != read.span {
			t.Awaited = appendAwaited(t.Awaited, writer.awaited())
		}
	}
	if len(t.Awaited) > 0 {
		s.add(read.module, t)
	}
}

func (e *evaluation) shownPath(read pathRead) string {
	switch {
	case read.isSecret:
		return diag.Masked
	case e.copy.Holds(read.path):
		return source.Relative(e.copy.Dir(), read.path)
	}
	return source.Relative(e.Loader.FS.Root().Dir, read.path)
}
