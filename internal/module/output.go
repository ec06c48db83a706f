package module

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tglint/internal/budget"
	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/partial"
	"tglint/parser"
)

// Output is one output block, evaluated against the unit's inputs.
type Output struct {
	*OutputBlock
	Value eval.Value
	// IsCostly is set if asking for it has all outputs evaluated.
	IsCostly bool
	// Undecided names a limit that was passed only when the output was asked for, or is nil.
	Undecided *diag.Undecided
}

// OutputBlock is what an output is for every unit of its module.
type OutputBlock struct {
	Name string
	Span diag.Span
	// Literal is set where the value is written as an object, so that its keys are the module's choice.
	Literal bool
}

func outputBlockOf(block *parser.Block) *OutputBlock {
	declared := &OutputBlock{Name: block.Label(), Span: block.Header}
	if a := block.Attribute("value"); a != nil {
		_, declared.Literal = a.Expr.(*hclsyntax.ObjectConsExpr)
	}
	return declared
}

func (f *file) outputBlock(block *parser.Block) *OutputBlock {
	declared := f.outputBlocks[block]
	if at := f.span(declared.Span); at != declared.Span {
		return &OutputBlock{declared.Name, at, declared.Literal}
	}
	return declared
}

// Output finds an output by name, and evaluates it if nothing has yet.
func (m *Module) Output(name string) (*Output, bool) {
	output := findOutput(m.evaluated, name)
	if output == nil && m.lazy != nil && findOutput(m.lazy.outputs, name) != nil {
		output = m.lazy.output(name)
	}
	return output, output != nil
}

// AllOutputs evaluates every output. They are in the order of their names.
func (m *Module) AllOutputs() []Output {
	if m.lazy == nil {
		return m.evaluated
	}
	return lastOfEachName(slices.Concat(m.lazy.allOutputs(), m.evaluated))
}

// CostOfAllOutputs has them evaluated, and returns what that took beyond loading the unit.
func (m *Module) CostOfAllOutputs() budget.Cost {
	if m.lazy == nil {
		return budget.Cost{}
	}
	m.lazy.allOutputs()
	return budget.Cost{Shared: []budget.Shared{{Path: m.lazy.dir, Kind: string(m.lazy.digest[:]), Steps: m.lazy.steps}}}
}

// declaredOutputs evaluates nothing, and so leaves values unknown.
func (m *Module) declaredOutputs() []Output {
	if m.lazy == nil {
		return m.evaluated
	}
	return lastOfEachName(slices.Concat(m.lazy.outputs, m.evaluated))
}

// OutputNames lists the outputs.
func (m *Module) OutputNames() []string {
	declared := m.declaredOutputs()
	names := make([]string, len(declared))
	for i, output := range declared {
		names[i] = output.Name
	}
	return names
}

// OutputSpan returns where an output is declared, without evaluating it.
func (m *Module) OutputSpan(name string) (diag.Span, bool) {
	output := findOutput(m.evaluated, name)
	if output == nil && m.lazy != nil {
		output = findOutput(m.lazy.outputs, name)
	}
	if output == nil {
		return diag.Span{}, false
	}
	return output.Span, true
}

// HasOnlyNullOutputs reports whether each output, if there is any, is surely null.
func (m *Module) HasOnlyNullOutputs() bool { return areAllNull(m.evaluated) }

// IsGivenWrongValue reports whether an output that is yet to be evaluated may be made from a mock or a fallback.
func (m *Module) IsGivenWrongValue() bool {
	return m.lazy != nil && m.lazy.hasFlags(eval.Mock|eval.Fallback)
}

// IsGivenRealValue is the same for another unit's real output, on which a guard may fail and so give a fallback.
func (m *Module) IsGivenRealValue() bool { return m.lazy != nil && m.lazy.hasFlags(eval.Real) }

// HoldsWrongValue reports whether an output holds a mock or a fallback. It looks at those yet to be evaluated only if asked to.
func (m *Module) HoldsWrongValue(evaluatesAll bool) bool {
	return slices.ContainsFunc(m.evaluated, Output.IsWrong) || evaluatesAll && m.lazy != nil && slices.ContainsFunc(m.lazy.allOutputs(), Output.IsWrong)
}

// IsWrong reports whether the output holds a mock or a fallback.
func (o Output) IsWrong() bool { return o.Value.Provenance().Has(eval.Mock | eval.Fallback) }

// LateEvaluations counts the outputs that were evaluated on demand, for this unit and those with equal inputs.
func (m *Module) LateEvaluations() int {
	if m.lazy == nil {
		return 0
	}
	return int(m.lazy.evaluations.Load())
}

func areAllNull(outputs []Output) bool {
	return !slices.ContainsFunc(outputs, func(o Output) bool { return !o.Value.Raw.IsNull() || o.Value.Provenance().Has(eval.Assumed) })
}

func findOutput(sorted []Output, name string) *Output {
	if i, found := slices.BinarySearchFunc(sorted, name, func(o Output, name string) int { return strings.Compare(o.Name, name) }); found {
		return &sorted[i]
	}
	return nil
}

// lastOfEachName sorts outputs by name.
func lastOfEachName(outputs []Output) []Output {
	slices.Reverse(outputs)
	slices.SortStableFunc(outputs, func(a, b Output) int { return strings.Compare(a.Name, b.Name) })
	return slices.CompactFunc(outputs, func(a, b Output) bool { return a.Name == b.Name })
}

func (in *instance) allOutputs(ev *eval.Evaluator) (outputs []Output) {
	for _, f := range in.files {
		outputs = in.appendOutputs(ev, outputs, f, f.outputs)
	}
	return lastOfEachName(outputs)
}

func (in *instance) appendNamed(ev *eval.Evaluator, outputs []Output, name string) []Output {
	for _, f := range in.files {
		outputs = in.appendOutputs(ev, outputs, f, f.outputsByName[name])
	}
	return outputs
}

func (in *instance) appendOutputs(ev *eval.Evaluator, outputs []Output, f *file, blocks []*parser.Block) []Output {
	outputs = slices.Grow(outputs, len(blocks))
	for _, block := range blocks {
		a := block.Attribute("value")
		if !partial.IsKnown(block.Label()) || a == nil && f.isOverride() {
			continue
		}
		output := Output{OutputBlock: f.outputBlock(block)}
		output.Value = ev.Bounded(in.unit.settle(ev, in.attribute(ev, a)), output.Span)
		if isLiteral(block, "sensitive", cty.True) {
			output.Value = output.Value.Flagged(eval.Secret)
		}
		outputs = append(outputs, output)
	}
	return outputs
}
