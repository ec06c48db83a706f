package module

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/partial"
	"tglint/parser"
)

// maxRepeatedCalls bounds the instances of calls with count or for_each that one unit evaluates.
const maxRepeatedCalls = 64

// callInstance stands for the outputs of one instance of a call. It reads the module only when one is selected.
type callInstance struct {
	caller repetition
	call   *parser.Block
}

// callNamed returns nil unless there is one such block. With several, an override file replaces some arguments.
func (in *instance) callNamed(name string) *parser.Block {
	var calls []*parser.Block
	for _, f := range in.files {
		calls = append(calls, labelled(f.calls, name)...)
	}
	if len(calls) != 1 {
		return nil
	}
	return calls[0]
}

func (r repetition) callValue(name string) eval.Value {
	call := r.callNamed(name)
	if call == nil {
		return eval.Unknown(eval.Provenance{})
	}
	r.unit.hasProbes = true
	return eval.Probed(callInstance{r, call}, eval.Provenance{})
}

// module returns the called module with the arguments of this instance, or nil.
func (c callInstance) module(ev *eval.Evaluator) *instance {
	caller, key := c.caller.instance, instanceKey{addressOf(c.call), c.caller.key}
	if c.caller.root == "" {
		return caller.called(ev, c.call)
	}
	if child := caller.repeated[key]; child != nil {
		return child
	}
	if caller.unit.repeatedCalls >= maxRepeatedCalls || caller.result.fileCount > maxFiles/4 || !caller.unit.canAffordInstances(ev) {
		return nil
	}
	called := caller.called(ev, c.call)
	if called == nil {
		return nil
	}
	child := caller.instantiateChild(called.files, called.dir, argumentsOf(ev, c.caller, c.call))
	put(&caller.repeated, key, child)
	caller.unit.repeatedCalls++
	return child
}

// Select implements eval.Probe.
func (c callInstance) Select(ev *eval.Evaluator, from eval.Value, keys []cty.Value, at diag.Span) eval.Value {
	if name, isNamed := eval.Of(keys[0]).AsString(); isNamed {
		if child := c.module(ev); child != nil {
			return ev.Select(child.output(ev, name).With(from.Provenance()), keys[1:], at)
		}
	}
	return eval.Unknown(from.Provenance())
}

// outputs evaluates all outputs of the instance.
func (c callInstance) outputs(ev *eval.Evaluator) eval.Value {
	child := c.module(ev)
	if child == nil || len(child.files) == 0 || slices.ContainsFunc(child.files, (*file).mayHideOutputs) || child.mayGainFiles() {
		return eval.Unknown(eval.Provenance{})
	}
	outputs := map[string]eval.Value{}
	for _, f := range child.files {
		for _, block := range f.outputs {
			if outputs[block.Label()] = eval.Unknown(eval.Provenance{}); child.unit.canAffordInstances(ev) {
				outputs[block.Label()] = child.output(ev, block.Label())
			}
		}
	}
	return eval.Object(outputs)
}

func (f *file) mayHideOutputs() bool { return f.fault != nil || f.unread != nil }

// mayGainFiles reports whether a generate block may write code into the directory of a called module.
func (in *instance) mayGainFiles() bool {
	return slices.ContainsFunc(in.unit.Generated, func(g Generated) bool {
		return !partial.IsKnown(g.Name) || IsCode(filepath.Base(g.Name)) && filepath.Base(filepath.Dir(g.Name)) == filepath.Base(in.dir)
	})
}

func (in *instance) output(ev *eval.Evaluator, name string) eval.Value {
	return in.once([2]string{"output", name}, func() eval.Value {
		var value *parser.Attribute
		var flags eval.Flags
		for _, f := range in.files {
			for _, block := range f.outputsByName[name] {
				if value = cmp.Or(block.Attribute("value"), value); isLiteral(block, "sensitive", cty.True) {
					flags = eval.Secret
				}
			}
		}
		return in.attribute(ev, value).Flagged(flags)
	})
}

// settle replaces the probes within a value by what they stand for, so that it can outlive the unit's evaluation.
func (u *unit) settle(ev *eval.Evaluator, v eval.Value) eval.Value {
	if !u.hasProbes {
		return v
	}
	budget := maxParts
	settled, _ := v.WithoutProbes(&budget, func(probe eval.Probe) eval.Value {
		if call, isCall := probe.(callInstance); isCall {
			return call.outputs(ev)
		}
		return eval.Unknown(eval.Provenance{})
	})
	return settled
}
