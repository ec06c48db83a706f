package eval

import (
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"tglint/internal/source"
)

// Shared is what the evaluators of one tree have in common. The zero value is ready to use.
type Shared struct {
	decoded   source.Cache[document, callResult]
	constants source.Cache[string, constant]
}

type document struct{ decoder, text string }

type callResult struct {
	value cty.Value
	err   error
	// excess names the limit that the result passes; steps is what building it costs.
	excess string
	steps  int
}

// maxDocuments keeps a long editor session from holding every version of a data file.
const maxDocuments = 256

// call decodes each data file once, however many units read it.
func (s *Shared) call(f function.Function, name string, args []cty.Value) callResult {
	if !strings.HasSuffix(name, "decode") || len(args) != 1 || !args[0].IsKnown() || args[0].IsNull() {
		return callWithinLimits(f, name, args)
	}
	s.decoded.Trim(maxDocuments)
	return s.decoded.Get(document{name, args[0].AsString()}, func() callResult { return callWithinLimits(f, name, args) })
}

func callWithinLimits(f function.Function, name string, args []cty.Value) callResult {
	if excess := foresee(name, args); excess != "" {
		return callResult{excess: excess}
	}
	value, err := f.Call(args)
	if err != nil {
		return callResult{err: err}
	}
	s := measure(value)
	if value.Type() == cty.String && s.excess == "" {
		s.excess = overString(float64(s.bytes))
	}
	return callResult{value: value, excess: s.excess, steps: s.nodes + s.bytes/bytesPerStep}
}
