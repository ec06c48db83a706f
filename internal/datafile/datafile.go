// Package datafile holds the functions that read a file, such as file, templatefile and fileset. Terragrunt and
// Terraform have the same ones, and differ only in where a path starts and in what a missing file means.
package datafile

import (
	"encoding/base64"
	"errors"
	"fmt"
	"unicode/utf8"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/limit"
	"tglint/internal/source"
)

// Cache holds what units share of the files. The zero value is ready to use.
type Cache struct {
	contents  contents
	digests   source.Memo[digestKey, digest]
	searches  source.Memo[Search, Matches]
	templates source.Memo[string, template]
}

// Inherit takes over what a change leaves of an earlier cache.
func (c *Cache) Inherit(earlier *Cache, change *source.Change) {
	c.contents.Inherit(&earlier.contents, change)
	c.digests.Inherit(&earlier.digests, change)
	c.searches.Inherit(&earlier.searches, change)
	c.templates.Inherit(&earlier.templates, change)
}

// Reader reads files for one unit.
type Reader struct {
	FS    *source.Reader
	Cache *Cache
	// ShowPath writes a path for a message, without the parts that may be secret.
	ShowPath func(path string, written eval.Value) string
}

// Content is a file as it was read.
type Content struct {
	Bytes string
	// Text is the file as a string value, or null if it is not UTF-8.
	Text eval.Value
	Err  error
}

// Content reads a file. The path must not go through a symlink.
func (r Reader) Content(target string) Content {
	return r.Cache.contents.Get(r.FS, target, func() Content {
		raw, err := readData(r.FS, target)
		c := Content{Bytes: string(raw), Text: eval.Null, Err: err}
		if utf8.Valid(raw) {
			c.Text = eval.String(c.Bytes).FromFile(r.FS.Root().Dir, target, eval.Text)
		}
		return c
	})
}

// Arguments returns how many arguments a function of this package takes, or 0 for any other function.
func Arguments(function string) int {
	switch _, isHash := fileHashes[function]; {
	case function == "fileset" || function == "templatefile":
		return 2
	case function == "file" || function == "filebase64" || function == "fileexists" || isHash:
		return 1
	}
	return 0
}

// Functions calls a function from within a template.
type Functions func(eval.Call) (eval.Value, bool)

// Call returns what a function makes of a file that is there.
func (r Reader) Call(ev *eval.Evaluator, call eval.Call, path string, functions Functions) eval.Value {
	target := r.FS.NoteFile(path)
	if _, isHash := fileHashes[call.Name]; isHash {
		d := r.digest(target, call.Name)
		if d.err != nil {
			return r.Unreadable(ev, call, path, d.err)
		}
		return ev.ReadFrom(eval.String(d.text), target)
	}
	c := r.Content(target)
	switch {
	case c.Err != nil:
		return r.Unreadable(ev, call, path, c.Err)
	case call.Name == "filebase64" && base64.StdEncoding.EncodedLen(len(c.Bytes)) > limit.StringBytes:
		return r.tooLarge(ev, call, path, fmt.Sprintf("in Base64 it is longer than the limit of %d MiB", limit.StringBytes>>20))
	case !ev.SpendOnData(len(c.Bytes)/256, call.Span):
		return eval.Unknown(call.Provenance())
	case call.Name == "filebase64":
		return ev.ReadFrom(eval.String(base64.StdEncoding.EncodeToString([]byte(c.Bytes))), target)
	case c.Text.IsNull():
		return ev.Fail(call.Span, call.Provenance(), call.Name+"() is given a file that is not UTF-8")
	case call.Name == "templatefile":
		return r.templateFile(ev, call, target, functions)
	case call.Name == "read_tfvars_file":
		return r.tfvarsFile(ev, call, target, functions)
	}
	return ev.ReadFrom(c.Text, target)
}

// Unreadable is the result of reading a file that is there, but gave an error.
func (r Reader) Unreadable(ev *eval.Evaluator, call eval.Call, path string, err error) eval.Value {
	switch {
	case r.FS.Kind(path) == source.Dir:
		return ev.Fail(call.Span, call.Provenance(), call.Name+"() is given a directory")
	case errors.Is(err, source.ErrTooLarge):
		return r.tooLarge(ev, call, path, err.Error())
	}
	return ev.Unknown(call.Span, call.Provenance(), diag.MissingFile, r.notRead(call, path, err.Error()))
}

func (r Reader) tooLarge(ev *eval.Evaluator, call eval.Call, path, excess string) eval.Value {
	return ev.OverLimit(call.Span, call.Provenance(), r.notRead(call, path, excess))
}

func (r Reader) notRead(call eval.Call, path, why string) string {
	return r.ShowPath(path, call.Args[0]) + " is not read: " + why
}
