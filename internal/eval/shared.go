package eval

import (
	"encoding/binary"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"tglint/internal/source"
)

// Shared is what the evaluators of one tree have in common. The zero value is ready to use.
type Shared struct {
	decoded   source.Cache[textCall, callResult]
	onText    source.Cache[textCall, callResult]
	constants source.Cache[Identity, Value]

	isTracing     bool
	documentLines source.Cache[documentKey, *extra]
}

// textCall is a function, and its arguments as one text.
type textCall struct{ function, arguments string }

type callResult struct {
	value cty.Value
	err   error
	// excess names the limit that the result passes; steps is what building it costs.
	excess string
	steps  int
}

// maxDocuments keeps a long editor session from holding every version of a data file.
const maxDocuments = 256

// Bounds on the calls on short strings that are kept.
const (
	maxTextCalls = 1024
	maxShortText = 256
)

// plainText holds the functions on one string for which cty's checks take far longer than the work.
var plainText = map[string]func(string) string{
	"basename": filepath.Base, "dirname": filepath.Dir, "lower": strings.ToLower, "upper": strings.ToUpper,
}

// textTests is plainText for the functions that compare two strings.
var textTests = map[string]func(text, part string) bool{
	"endswith": strings.HasSuffix, "startswith": strings.HasPrefix, "strcontains": strings.Contains,
}

// call decodes each data file once, however many units read it. Calls on a few short strings mostly repeat too.
func (s *Shared) call(f function.Function, call Call) callResult {
	build := func() callResult { return callWithinLimits(f, call) }
	if slices.ContainsFunc(call.Args, func(arg Value) bool { return !arg.IsText() }) {
		return build()
	}
	text := func(i int) string { return call.Args[i].Raw().AsString() }
	if transform := plainText[call.Name]; transform != nil && len(call.Args) == 1 {
		return resultOf(cty.StringVal(transform(text(0))))
	}
	if test := textTests[call.Name]; test != nil && len(call.Args) == 2 {
		return resultOf(cty.BoolVal(test(text(0), text(1))))
	}
	if strings.HasSuffix(call.Name, "decode") && len(call.Args) == 1 {
		s.decoded.Trim(maxDocuments)
		return s.decoded.Get(textCall{call.Name, text(0)}, build)
	}
	arguments := make([]byte, 0, maxShortText)
	for i := range call.Args {
		if len(arguments)+len(text(i)) > maxShortText {
			return build()
		}
		arguments = append(binary.AppendUvarint(arguments, uint64(len(text(i)))), text(i)...)
	}
	key := textCall{call.Name, string(arguments)}
	result, isKept := s.onText.Peek(key)
	if !isKept {
		if result = build(); result.steps <= maxShortText {
			s.onText.Trim(maxTextCalls)
			s.onText.Put(key, result)
		}
	}
	return result
}

func callWithinLimits(f function.Function, call Call) callResult {
	name := call.Name
	args, err := convertArguments(f, call)
	if err != nil {
		return callResult{err: err}
	}
	if excess := exceededLimit(name, args); excess != "" {
		return callResult{excess: excess}
	}
	value, err := f.Call(args)
	if err != nil && isDecoder(name) && args[0].IsKnown() && !args[0].IsNull() {
		err = locate(name, args[0].AsString(), err)
	}
	if err != nil {
		return callResult{err: err}
	}
	return resultOf(value)
}

func resultOf(value cty.Value) callResult {
	s := measure(Of(value))
	if value.Type() == cty.String && s.excess == "" {
		s.excess = overString(float64(s.bytes))
	}
	return callResult{value: value, excess: s.excess, steps: s.nodes + s.bytes/bytesPerStep}
}

// maxConstants bounds the table where every unit has constants of its own.
const maxConstants = 1024

// Common returns an equal constant that another unit has had, if there is one. It is for values that each unit keeps, such as mocks.
func (s *Shared) Common(v Value) Value {
	if v.x != nil || !v.IsSmall() {
		return v
	}
	s.constants.Trim(maxConstants)
	if earlier := s.constants.Get(v.Identity(), func() Value { return v }); IsSameConstant(earlier, v) {
		return earlier
	}
	return v
}
