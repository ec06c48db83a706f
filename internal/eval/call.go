package eval

import (
	"fmt"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"

	"tglint/internal/diag"
)

// Call is a function call with its arguments evaluated.
type Call struct {
	Name           string
	Args           []Value
	Span, NameSpan diag.Span
}

// FunctionTable is a Scope that knows all the functions that there are.
type FunctionTable interface {
	// Lacks returns a message if there is no such function, and what may yet prove that wrong.
	Lacks(function string) (message, unless string)
}

// Provenance unites the provenances of the arguments.
func (c Call) Provenance() Provenance { return ProvenanceOf(c.Args...) }

// Strings returns the arguments if all are known text.
func (c Call) Strings() ([]string, bool) {
	texts := make([]string, len(c.Args))
	for i, arg := range c.Args {
		var ok bool
		if texts[i], ok = arg.AsString(); !ok {
			return nil, false
		}
	}
	return texts, true
}

func (ev *Evaluator) call(e *hclsyntax.FunctionCallExpr) Value {
	switch {
	case e.ExpandFinal:
	case e.Name == "try":
		return ev.try(e)
	case e.Name == "can":
		return ev.can(e)
	}
	start := len(ev.problems)
	call := Call{Name: e.Name, Args: ev.each(e.Args), Span: e.Range(), NameSpan: e.NameRange}
	if e.ExpandFinal {
		last := call.Args[len(call.Args)-1]
		elements, ok := last.Elements()
		if !ok && last.IsKnown() && last.Shape() != Sequence {
			return ev.Fail(call.Span, last.Provenance(), "only a list can be expanded into arguments, not "+last.Describe())
		} else if !ok {
			return Unknown(call.Provenance())
		}
		call.Args = append(call.Args[:len(call.Args)-1], elements...)
		return ev.apply(call, start).With(last.OwnProvenance())
	}
	return ev.apply(call, start)
}

// apply calls a function. The problems from start on arose in its arguments.
func (ev *Evaluator) apply(call Call, start int) Value {
	if ev.Reach == Skipped || ev.Exhausted() {
		return Unknown(Provenance{})
	}
	if scope, ok := ev.Scope.(FunctionTable); ok {
		if message, unless := scope.Lacks(call.Name); message != "" {
			ev.Note(Problem{Kind: Invalid, Span: call.NameSpan, Message: message, Assumption: unless})
			return Unknown(call.Provenance()).Flagged(Failed)
		}
	}
	fails, _, _ := ev.outcome(start)
	if own, ok := structural[call.Name]; ok {
		v := own(ev, call)
		if fails && !v.Shape().IsCollection() {
			return Unknown(call.Provenance())
		}
		return v
	}
	if f, ok := library[call.Name]; ok && fails {
		return unknownOf(resultShapes[call.Name], call.Provenance())
	} else if ok {
		return ev.callLibrary(f, call)
	}
	if v, ok := ev.Scope.Call(ev, call); ok {
		return v
	}
	if volatile[call.Name] {
		return ev.Unknown(call.Span, call.Provenance(), diag.RuntimeValue, call.Name+"() is not known before the run")
	}
	return ev.Unknown(call.Span, call.Provenance(), diag.UnknownFunction, fmt.Sprintf("tglint does not know the function %s()", call.Name))
}

func (ev *Evaluator) callLibrary(f function.Function, call Call) Value {
	provenance := call.Provenance()
	if v, ok := onJSONText(call); ok {
		return v
	}
	size, ok := ev.afford(call.Span, call.Args...)
	if !ok {
		return Unknown(provenance)
	}
	if unifying[call.Name] {
		if size.mixedWidth > maxConvertedItems {
			return ev.OverLimit(call.Span, provenance, fmt.Sprintf("%s() converts more items of mixed type than the limit of %d", call.Name, maxConvertedItems))
		}
		if !ev.SpendOnData(size.mixedWidth*size.mixedWidth/pairsPerStep, call.Span) {
			return Unknown(provenance)
		}
	}
	result := ev.shared.call(f, call)
	ev.charge(result.steps, call.Span)
	switch {
	case result.excess != "":
		return ev.OverLimit(call.Span, provenance, result.excess)
	case result.err != nil && size.partial:
		// With parts of its arguments unknown, a function may reject what it will later accept.
		return Unknown(provenance)
	case result.err != nil:
		return ev.Fail(call.Span, provenance, describeFailure(call, result.err))
	case call.Name == "jsonencode" && !result.value.IsKnown():
		return String(partialJSON(call.Args[0])).With(provenance)
	}
	return ev.libraryResult(call, result.value, size.partial)
}

// onJSONText decodes unknown text of which the structure is known. Trimming such text changes nothing.
func onJSONText(call Call) (Value, bool) {
	if len(call.Args) != 1 || call.Args[0].x == nil {
		return Value{}, false
	}
	switch text := call.Args[0]; {
	case call.Name == "trimspace" || call.Name == "chomp":
		return text, text.IsJSONText()
	case call.Name != "jsondecode":
	case text.IsJSONText():
		return text.x.decoded.With(text.Provenance()), true
	case text.x.probe != nil && text.Probe() == nil:
		return Probed(text.x.probe, text.Provenance()), true
	}
	return Value{}, false
}

func (ev *Evaluator) libraryResult(call Call, raw cty.Value, hasUnknownArguments bool) Value {
	if v, ok := rearranged(call, raw); ok {
		return v
	}
	v := Of(raw)
	switch {
	case raw.Type() == cty.DynamicPseudoType && !raw.IsKnown():
		v = unknownOf(resultShapes[call.Name], Provenance{})
	case isDecoder(call.Name):
		v = v.within(call.Args[0], Document)
		if ev.shared.isTracing {
			return ev.traceDocument(call, v.With(call.Provenance()))
		}
	case hasUnknownArguments && v.Shape().IsCollection():
		v = v.Identified(ev.identityOf(IdentityOf(call.Name), call.Args))
	}
	return v.With(call.Provenance())
}

func convertArguments(f function.Function, call Call) ([]cty.Value, error) {
	params, rest := f.Params(), f.VarParam()
	if len(call.Args) < len(params) || rest == nil && len(call.Args) > len(params) {
		return nil, fmt.Errorf("it takes %s, not %d", diag.Count(len(params), "argument"), len(call.Args))
	}
	args := make([]cty.Value, len(call.Args))
	for i, arg := range call.Args {
		param := rest
		if i < len(params) {
			param = &params[i]
		}
		if arg = arg.asCollection(param.Type); call.Name == "toset" || call.Name == "tolist" {
			arg = arg.asList()
		}
		raw := arg.Raw()
		if args[i] = raw; raw.Type() == cty.String && param.Type == cty.String {
			continue
		}
		var err error
		if args[i], err = convert.Convert(raw, param.Type); err != nil {
			return nil, fmt.Errorf("argument %d: %w", i+1, err)
		}
	}
	return args, nil
}

// Apply calls a function on arguments that are already evaluated.
func (ev *Evaluator) Apply(call Call) Value {
	v := ev.apply(call, len(ev.problems))
	if !ev.traces(call.Span) {
		return v
	}
	return v.withOperation(TraceStep{Name: call.Name + "()", Span: firstCharacter(call.Span)}, call.Args)
}
