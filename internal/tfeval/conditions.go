package tfeval

import (
	"fmt"
	"slices"
	"strings"

	"tglint/internal/eval"
	"tglint/internal/tfconfig"
	"tglint/parser"
)

// checkConditions evaluates the nested blocks of one type: validation, precondition or postcondition.
func (s *scope) checkConditions(owner *parser.Block, blockType string) {
	if owner == nil {
		return
	}
	for _, block := range owner.Blocks {
		if a := block.Attribute("condition"); block.Type == blockType && a != nil {
			s.checkCondition(block, a)
		}
	}
}

func (s *scope) checkCondition(block *parser.Block, a *parser.Attribute) {
	condition := s.compute(a)
	if holds, isKnown := condition.AsBool(); holds || !isKnown || s.isValidating {
		return
	}
	message := "this " + block.Type + " is not met"
	explanation := s.attribute(block.Attribute("error_message"))
	if text, isKnown := explanation.AsString(); isKnown && !explanation.Provenance().Has(eval.Secret) {
		firstLine, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
		message += ": " + strings.TrimSuffix(firstLine, ".")
	}
	s.fail(Failure{Kind: FailingCondition, Span: a.Expr.Range(), Message: message, Provenance: condition.Provenance()})
}

// checkVariables evaluates the validation blocks, less those of the inputs that are rejected already.
func (m *moduleInstance) checkVariables() {
	for _, declared := range m.Variables.Validated {
		isRejected := func(input RejectedInput) bool { return input.Variable == declared }
		if m.call != nil || !slices.ContainsFunc(m.result.Rejected, isRejected) {
			m.scope().checkConditions(declared.Validations, "validation")
		}
	}
}

// checkArgument records an argument of a call that its variable's type does not take.
func (m *moduleInstance) checkArgument(a *parser.Attribute) {
	declared, value := m.Variables.Find(a.Name), m.callArgument(a)
	if declared == nil {
		return
	}
	if mismatch := declared.CheckArgument(value); mismatch != nil {
		message := fmt.Sprintf("%s%s of module %q must be %s, not %s", a.Name, mismatch.Within, m.call.Name, mismatch.Wanted, mismatch.Given)
		m.caller.fail(Failure{Span: a.Expr.Range(), Message: message, Provenance: value.Provenance().Control()})
	}
}

// checkSensitivity records an output of the root module that Terraform refuses to show.
func (m *moduleInstance) checkSensitivity(output *tfconfig.Output, value eval.Value) {
	a := output.Attribute("value")
	if !m.isValidating && output.Attribute("sensitive") == nil && a != nil && value.Provenance().Has(eval.Sensitive) {
		message := fmt.Sprintf("output %q holds a sensitive value, and is not marked as sensitive", output.Name)
		m.scope().fail(Failure{Kind: UnmarkedOutput, Span: output.Header, Message: message, Provenance: value.Provenance()})
	}
}
