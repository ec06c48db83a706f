package tfeval

import (
	"slices"

	"tglint/internal/datafile"
	"tglint/internal/eval"
	"tglint/internal/source"
	"tglint/parser"
)

// Call implements eval.Scope. A function of a provider, and any other that is not known here, gives an unknown.
func (s *scope) Call(ev *eval.Evaluator, call eval.Call) (eval.Value, bool) {
	if arguments := datafile.Arguments(call.Name); arguments > 0 && arguments == len(call.Args) {
		return s.fileFunction(call), true
	}
	if slices.Contains(applyTimeFunctions, call.Name) {
		return s.applyTimeFunction(call), true
	}
	if len(call.Args) == 0 {
		return unknown, true
	}
	text, isText := call.Args[0].AsString()
	switch {
	case call.Name == "ephemeralasnull":
		return call.Args[0], true
	case call.Name == "abspath" && isText:
		return s.absolutePath(source.Join(s.copy.Dir(), text)).With(call.Provenance()), true
	case call.Name == "templatestring" && s.isWithoutFiles:
		s.reads.add(unitSpecific) // A template may read files.
	case call.Name == "templatestring" && isText && len(call.Args) == 2 && ev.SpendOnData(len(text)/4, call.Span):
		if expr, err := parser.ParseTemplate(call.Span.Filename, []byte(text)); err == nil {
			return s.DataFiles.Render(ev, call, expr, call.Args[1], s.functions).With(call.Args[0].Provenance()), true
		}
	}
	return eval.Unknown(call.Provenance()), true
}

func (s *scope) functions(call eval.Call) (eval.Value, bool) { return s.Call(s.ev, call) }
