package module

import (
	"errors"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/source"
	"tglint/parser"
)

// gap says what a file that was not read in full leaves open.
func (f *file) gap() Gap {
	gap := Gap{Reason: diag.UnreadableModule, Subject: f.path}
	switch {
	case f.unread != nil:
		gap.Reason, gap.Detail = whyUnread(f.unread)
	case f.path == "":
		gap.Detail = "cannot be read in full"
	default:
		gap.Detail = "does not parse: " + f.fault.Message
	}
	if f.path == "" {
		gap.Detail = "the generated file " + f.name + " " + gap.Detail
	}
	return gap
}

// noteUnread reports a file that leaves some values unknown, but hides no name of the unit's module.
func (l *Loader) noteUnread(ev *eval.Evaluator, path string, err error) {
	reason, detail := whyUnread(err)
	ev.Defer(diag.StartOf(path), eval.Flow{}, reason, source.Relative(l.FS.Root().Dir, path)+" "+detail)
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
