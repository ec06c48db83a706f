package module

import (
	"errors"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/source"
	"tglint/parser"
)

// gap says what a file that was not read in full leaves open.
func (f *file) incomplete() Incomplete {
	incomplete := Incomplete{Reason: diag.UnreadableModule, Subject: f.path}
	switch {
	case f.unread != nil:
		incomplete.Reason, incomplete.Detail = whyUnread(f.unread)
	case f.path == "":
		incomplete.Detail = "cannot be read in full"
	default:
		incomplete.Detail = "does not parse: " + f.fault.Message
	}
	if f.path == "" {
		incomplete.Detail = "the generated file " + f.name + " " + incomplete.Detail
	}
	return incomplete
}

// noteUnread reports a file that leaves some values unknown, but hides no name of the unit's module.
func (l *Loader) noteUnread(ev *eval.Evaluator, path string, err error) {
	reason, detail := whyUnread(err)
	ev.Defer(diag.StartOf(path), eval.Provenance{}, reason, source.Relative(l.FS.Root().Dir, path)+" "+detail)
}

// whyUnread takes the error of a read, or that of a parser's limit.
func whyUnread(err error) (reason diag.Reason, detail string) {
	if excess, ok := errors.AsType[*parser.Error](err); ok {
		return diag.LargeValue, "is not read: " + excess.Summary
	}
	if errors.Is(err, source.ErrTooLarge) {
		return diag.LargeValue, "is not read: " + err.Error()
	}
	return diag.UnreadableModule, "is not read: " + err.Error()
}
