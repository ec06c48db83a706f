package tgconfig

import (
	"path/filepath"
	"strings"

	"tglint/internal/datafile"
	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/source"
)

// files reads data files for this run.
func (r *run) files() datafile.Reader {
	return datafile.Reader{FS: r.fs, Cache: &r.loader.dataFiles, ShowPath: r.shownPath}
}

// fromFile lets a failure on a value name the file that it is taken from.
func (r *run) fromFile(v eval.Value, path string, holds eval.Holds) eval.Value {
	return v.FromFile(r.fs.Root().Dir, path, holds)
}

func (s *scope) fileFunction(call eval.Call) (eval.Value, bool) {
	// Terraform's functions resolve against the file that holds them, Terragrunt's against the unit.
	base, arguments := filepath.Dir(s.path), datafile.Arguments(call.Name)
	switch call.Name {
	case "mark_glob_as_read":
		return s.markGlobAsRead(call), true
	case "read_tfvars_file", "sops_decrypt_file", "mark_as_read":
		base, arguments = s.dir, 1
	}
	if arguments == 0 {
		return eval.Value{}, false
	}
	if len(call.Args) != arguments {
		return s.ev.Fail(call.Span, eval.Provenance{}, call.Name+" takes "+diag.Count(arguments, "argument")), true
	}
	written, known := call.Args[0].AsString()
	switch {
	case !known:
		return eval.Unknown(call.Provenance()), true
	case strings.HasPrefix(written, "~"):
		return s.ev.Unknown(call.Span, call.Provenance(), diag.OutsideFile, "a file in the home directory is outside the repository"), true
	}
	return s.callOnFile(call, source.Join(base, written)).With(call.Args[0].Provenance().Control()), true
}

func (s *scope) callOnFile(call eval.Call, path string) eval.Value {
	switch call.Name {
	case "fileset":
		return s.fileset(call, path)
	case "mark_as_read":
		s.fs.NoteOpaque(s.fs.NoteFile(path))
		return call.Args[0]
	case "sops_decrypt_file":
		s.fs.NoteOpaque(s.fs.NoteFile(path))
		return unknownText(s.ev.Unknown(call.Span, eval.Provenance{Flags: eval.Secret}, diag.CloudLookup, "sops_decrypt_file() needs a key"))
	}
	look := s.lookAt(call, path)
	switch {
	case call.Name == "fileexists" && !look.outside:
		return eval.Bool(!look.absent).With(look.provenance).Through(eval.Step{Kind: eval.ThroughGuard, Span: call.NameSpan, Name: call.Name})
	case look.absent || look.outside || look.answered:
		return s.unread(call, path, look)
	}
	return s.files().Call(s.ev, call, path, s.fileFunction)
}

// look is what a function finds at a path.
type look struct {
	target          string
	absent, outside bool
	// answered is set if a scenario says whether another unit has produced the file.
	answered   bool
	content    eval.Value
	provenance eval.Provenance
}

// exists reports whether a fresh checkout has a path. A state file that git ignores is left over from a run on this machine.
func (r *run) exists(path string) bool {
	return r.fs.Kind(path) != source.Missing && (!strings.HasSuffix(path, ".tfstate") || !r.isIgnored(path))
}

// lookAt records a file that another unit may yet produce.
func (s *scope) lookAt(call eval.Call, path string) look {
	l := look{target: s.fs.NoteFile(path), outside: !s.fs.MayRead(path)}
	if !l.outside && s.exists(path) {
		return l
	}
	l.absent, l.provenance = !l.outside, eval.Provenance{Flags: eval.Assumed}
	if read := s.recordFile(call, path); read != nil {
		l.provenance = l.provenance.Join(eval.From(&read.Origin))
		if answer, ok := s.answerFile(read); ok {
			l = look{target: l.target, absent: answer.Fails, answered: true, content: answer.Value, provenance: eval.From(&read.Origin)}
			if l.provenance.Flags = eval.Real; l.absent {
				l.provenance.Flags = eval.Fallback
			}
		}
	}
	return l
}

func (s *scope) recordFile(call eval.Call, path string) *FileRead {
	if s.reachHere() >= eval.Discarded {
		return nil
	}
	read := &FileRead{Function: call.Name, Path: path}
	s.trace(&read.ReadSite, call.NameSpan, call.Name+"()")
	s.Unit.Files = append(s.Unit.Files, read)
	return read
}

func (s *scope) answerFile(read *FileRead) (Answer, bool) {
	if s.producers == nil {
		return Answer{}, false
	}
	return s.producers.File(read)
}

// unread is the result of reading a file whose content is not to be had.
func (s *scope) unread(call eval.Call, path string, l look) eval.Value {
	switch {
	case l.answered:
		content := eval.Unknown(eval.Provenance{}).Identified(l.content.Identity())
		if call.Name == "file" {
			content = l.content
		}
		return s.answer(Answer{Value: content, Fails: l.absent}, call.Span, l.provenance)
	case l.outside:
		return s.ev.Unknown(call.Span, l.provenance, diag.OutsideFile, s.describeAbsence(diag.OutsideFile, path, call.Args[0]))
	}
	message := s.describeAbsence(diag.MissingFile, path, call.Args[0])
	sought := eval.Sought{Name: path, IsData: call.Name != "read_terragrunt_config"}
	// A guard passes the read on to its fallback.
	provenance := eval.TaintedBy(l.provenance.Taints()...).Join(call.Args[0].Provenance())
	return s.ev.MissingFile(call.Span, provenance, sought, message).With(l.provenance)
}
