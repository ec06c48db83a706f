package tgconfig

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/terragrunt"
	"tglint/parser"
)

// requirements are what a file asks of the run that reads it. They are noted once, when the file is parsed.
type requirements struct {
	late []versionedUse
	// features are the references to feature flags outside any try or can.
	features []hcl.Traversal
}

// versionedUse is a setting or a function that not every run offers.
type versionedUse struct {
	terragrunt.Availability
	name string
	span diag.Span
}

func (n *requirements) noteSettings(schema *terragrunt.Block, block *parser.Block) {
	note := func(availability terragrunt.Availability, name string, at diag.Span) {
		if availability.Since != (terragrunt.Change{}) {
			n.late = append(n.late, versionedUse{availability, strings.TrimPrefix(block.Type+"."+name, "."), at})
		}
	}
	for _, a := range block.Attributes {
		if known := schema.Argument(a.Name); known != nil {
			note(known.Availability, a.Name, a.NameRange)
		}
	}
	for _, inner := range block.Blocks {
		if known := schema.Block(inner.Type); known != nil {
			note(known.Availability, inner.Type, inner.Header)
			n.noteSettings(known, inner)
		}
	}
}

// mayNeedWalk spares most files a walk of their expressions.
func mayNeedWalk(content []byte) bool {
	return slices.ContainsFunc(wordsToWalkFor, func(word []byte) bool { return bytes.Contains(content, word) })
}

var wordsToWalkFor = func() [][]byte {
	found := [][]byte{[]byte("feature.")}
	for name, function := range terragrunt.Functions {
		if function.Experiment != "" {
			found = append(found, []byte(name))
		}
	}
	return found
}()

func (n *requirements) noteExpressions(block *parser.Block) {
	for _, a := range block.Attributes {
		var guards []diag.Span
		isGuarded := func(at diag.Span) bool { return slices.ContainsFunc(guards, at.Overlaps) }
		_ = hclsyntax.VisitAll(a.Expr, func(node hclsyntax.Node) hcl.Diagnostics {
			switch call, isCall := node.(*hclsyntax.FunctionCallExpr); {
			case !isCall:
			case call.Name == "try" || call.Name == "can":
				guards = append(guards, call.Range())
			case terragrunt.Functions[call.Name].Experiment != "" && !isGuarded(call.NameRange):
				n.late = append(n.late, versionedUse{terragrunt.Availability{Experiment: terragrunt.Functions[call.Name].Experiment}, call.Name + "()", call.NameRange})
			}
			return nil
		})
		for _, reference := range a.Expr.Variables() {
			if reference.RootName() == "feature" && !isGuarded(reference.SourceRange()) {
				n.features = append(n.features, reference)
			}
		}
	}
	for _, inner := range block.Blocks {
		n.noteExpressions(inner)
	}
}

// checkRequirements reports what the unit's files ask for, and its run does not offer.
func (c *config) checkRequirements() {
	for _, l := range c.layers {
		for _, use := range l.doc.needs.late {
			c.checkAvailable(use)
		}
		for _, reference := range l.doc.needs.features {
			c.checkFeature(reference)
		}
	}
}

func (c *config) checkAvailable(use versionedUse) {
	fault := Fault{Kind: Malformed, Span: use.span, Subject: use.name}
	switch version := c.Unit.Version; {
	case !version.Has(use.Since):
		fault.Detail = fmt.Sprintf("Terragrunt %s refuses %s, which came in %s", version, use.name, use.Since)
	case use.Experiment != "" && !c.runsExperiment(use.Experiment):
		fault.Detail = fmt.Sprintf("Terragrunt %s refuses %s without the experiment %s", version, use.name, use.Experiment)
		fault.Assumption = "the run turns it on; if so, set TG_EXPERIMENT for tglint too"
	default:
		return
	}
	c.fault(fault)
}

func (r *run) runsExperiment(name string) bool {
	variable := func(name string) string {
		r.fs.NoteVariable(name)
		value, _ := r.context.Env(name)
		return value
	}
	runsAll, _ := strconv.ParseBool(variable("TG_EXPERIMENT_MODE"))
	return runsAll || slices.Contains(words(strings.ReplaceAll(variable("TG_EXPERIMENT"), ",", " ")), name)
}

func (c *config) checkFeature(reference hcl.Traversal) {
	name, named := eval.StepName(reference, 1)
	if !named || c.isPartial() {
		return
	}
	declared := sortedKeys(c.context.Features)
	for _, l := range c.layers {
		for block := range l.doc.blocks("feature") {
			declared = append(declared, block.Label())
		}
	}
	fault := Fault{Kind: Invalid, Span: reference.SourceRange(), Subject: "feature." + name}
	switch field, hasField := eval.StepName(reference, 2); {
	case !slices.Contains(declared, name):
		fault.Detail = fmt.Sprintf("no feature block declares the flag %q%s", name, diag.Suggest(name, declared))
		fault.Assumption = "every run passes it with --feature"
	case hasField && field != "value" && field != "name":
		fault.Detail = fmt.Sprintf("a feature flag has no attribute %q: write feature.%s.value", field, name)
		fault.Assumption = "the expression stands in a branch that is never taken"
	default:
		return
	}
	c.fault(fault)
}
