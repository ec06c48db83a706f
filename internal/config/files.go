package config

import (
	"encoding/base64"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/limit"
	"tglint/internal/source"
)

// content is a data file.
type content struct {
	bytes string
	// text is the file as a string value, or null if it is not UTF-8.
	text eval.Value
	err  error
}

func (r *run) content(target string) content {
	return r.contents.Get(r.fs, target, func() content {
		raw, err := readData(r.fs, target)
		c := content{bytes: string(raw), text: eval.Null, err: err}
		if utf8.Valid(raw) {
			c.text = r.fromFile(eval.String(c.bytes), target, eval.Text)
		}
		return c
	})
}

// fromFile lets a failure on a value name the file that it is taken from.
func (r *run) fromFile(v eval.Value, path string, holds eval.Holds) eval.Value {
	return v.FromFile(r.fs.Root().Dir, path, holds)
}

func (s *scope) fileFunction(call eval.Call) (eval.Value, bool) {
	// Terraform's functions resolve against the file that holds them, Terragrunt's against the unit.
	base, arguments := filepath.Dir(s.path), 1
	switch call.Name {
	case "file", "filebase64", "fileexists":
	case "fileset", "templatefile":
		arguments = 2
	case "mark_glob_as_read":
		return s.markGlobAsRead(call), true
	case "read_tfvars_file", "sops_decrypt_file", "mark_as_read":
		base = s.dir
	default:
		if _, hashes := fileHashes[call.Name]; !hashes {
			return eval.Value{}, false
		}
	}
	if len(call.Args) != arguments {
		return s.ev.Fail(call.Span, eval.Provenance{}, call.Name+" takes "+diag.Count(arguments, "argument")), true
	}
	written, known := call.Args[0].AsString()
	switch {
	case !known:
		return eval.Unknown(call.Provenance()), true
	case strings.HasPrefix(written, "~"):
		return s.ev.Defer(call.Span, call.Provenance(), diag.OutsideFile, "a file in the home directory is outside the repository"), true
	}
	return s.callOnFile(call, source.Join(base, written)).With(call.Args[0].Provenance().Control()), true
}

func (s *scope) callOnFile(call eval.Call, path string) eval.Value {
	switch call.Name {
	case "fileset":
		return s.fileset(call, path)
	case "mark_as_read":
		s.fs.NoteFile(path)
		return call.Args[0]
	case "sops_decrypt_file":
		s.fs.NoteFile(path)
		return unknownText(s.ev.Defer(call.Span, eval.Provenance{Flags: eval.Secret}, diag.CloudLookup, "sops_decrypt_file() needs a key"))
	}
	look := s.lookAt(call, path)
	switch {
	case call.Name == "fileexists" && !look.outside:
		return eval.Bool(!look.absent).With(look.provenance).Through(eval.Step{Kind: eval.ThroughGuard, Span: call.NameSpan, Name: call.Name})
	case look.absent || look.outside || look.answered:
		return s.unread(call, path, look)
	}
	if _, hashes := fileHashes[call.Name]; hashes {
		d := s.digest(look.target, call.Name)
		if d.err != nil {
			return s.unreadable(call, path, d.err)
		}
		return eval.String(d.text)
	}
	c := s.content(look.target)
	switch {
	case c.err != nil:
		return s.unreadable(call, path, c.err)
	case call.Name == "filebase64" && base64.StdEncoding.EncodedLen(len(c.bytes)) > limit.StringBytes:
		return s.tooLarge(call, path, fmt.Sprintf("in Base64 it is longer than the limit of %d MiB", limit.StringBytes>>20))
	case !s.ev.SpendOnData(len(c.bytes)/256, call.Span):
		return eval.Unknown(call.Provenance())
	case call.Name == "filebase64":
		return eval.String(base64.StdEncoding.EncodeToString([]byte(c.bytes)))
	case c.text.Raw.IsNull():
		return s.ev.Fail(call.Span, call.Provenance(), call.Name+"() is given a file that is not UTF-8")
	case call.Name == "templatefile":
		return s.templateFile(call, look.target)
	case call.Name == "read_tfvars_file":
		return s.tfvarsFile(call, look.target, c)
	}
	return c.text
}

// unreadable is the result of reading a file that is there, but gave an error.
func (s *scope) unreadable(call eval.Call, path string, err error) eval.Value {
	switch {
	case s.fs.Kind(path) == source.Dir:
		return s.ev.Fail(call.Span, call.Provenance(), call.Name+"() is given a directory")
	case errors.Is(err, source.ErrTooLarge):
		return s.tooLarge(call, path, err.Error())
	}
	return s.ev.Defer(call.Span, call.Provenance(), diag.MissingFile, s.notRead(call, path, err.Error()))
}

func (s *scope) tooLarge(call eval.Call, path, excess string) eval.Value {
	return s.ev.Exceed(call.Span, call.Provenance(), s.notRead(call, path, excess))
}

func (s *scope) notRead(call eval.Call, path, why string) string {
	return s.shownPath(path, call.Args[0]) + " is not read: " + why
}

// look is what a function finds at a path.
type look struct {
	target          string
	absent, outside bool
	// answered is set if a scenario says whether another unit has produced the file.
	answered   bool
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
			l = look{target: l.target, absent: answer.Fails, answered: true, provenance: eval.From(&read.Origin)}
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
		return s.answer(Answer{Value: eval.Unknown(eval.Provenance{}), Fails: l.absent}, call.Span, l.provenance)
	case l.outside:
		return s.ev.Defer(call.Span, l.provenance, diag.OutsideFile, s.describeAbsence(diag.OutsideFile, path, call.Args[0]))
	}
	message := s.describeAbsence(diag.MissingFile, path, call.Args[0])
	if call.Name == "read_terragrunt_config" {
		return s.ev.Seek(call.Span, call.Args[0].Provenance(), eval.Sought{Name: path}, message).With(l.provenance)
	}
	return s.ev.Lack(call.Span, l.provenance.Join(call.Args[0].Provenance()), diag.MissingFile, message)
}
