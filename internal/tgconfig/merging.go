package tgconfig

import (
	"fmt"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/terragrunt"
)

// checkMerging reports includes that Terragrunt cannot merge into the unit.
func (c *config) checkMerging() {
	for _, l := range c.layers {
		if l.include != nil && l.strategy == "deep_map_only" {
			c.fault(*malformed(l.include.Attribute("merge_strategy").Expr.Range(), "merge_strategy",
				`"deep_map_only" merges mock outputs only: an include takes "shallow", "deep" or "no_merge"`))
		}
	}
	// Discovery leaves generate alone, so this waits for the unit's turn.
	if c.Unit.Excluded == nil && c.Unit.Version.Has(terragrunt.GenerateNamesClash) {
		c.checkGenerateNames()
	}
}

// checkGenerateNames reports a name that a shallow include shares with a file above it. Only a deep merge replaces it.
func (c *config) checkGenerateNames() {
	if !slices.ContainsFunc(c.layers[1:], mayGenerate) {
		return
	}
	above := map[string]diag.Span{}
	for _, l := range slices.Backward(c.layers[:slices.Index(c.layers, c.own)+1]) {
		if l.strategy == "no_merge" {
			continue
		}
		isShallow := l.include != nil && (l.include.Attribute("merge_strategy") == nil || l.strategy == "shallow")
		for _, g := range (view{config: c, layers: []*layer{l}}).generates() {
			if at, isTaken := above[g.label]; !isTaken {
				above[g.label] = g.span
			} else if isShallow && g.label != "" {
				c.fault(Fault{
					Kind: Invalid, Span: at, Subject: "generate " + g.label, Assumption: c.assumptionSince(terragrunt.GenerateNamesClash),
					Detail:  fmt.Sprintf(`an included file has a generate block named %q too: rename one, or include it with merge_strategy = "deep"`, g.label),
					Related: []diag.Label{{Span: g.span, Message: "a shallow merge does not replace this"}},
					Cause:   "generate " + g.span.String(),
				})
			}
		}
	}
}

func mayGenerate(l *layer) bool {
	return l.doc.body.Block("generate") != nil || l.doc.body.Attribute("generate") != nil
}

// assumptionSince is AssumingAtLeast for an old change. A tree that names no release is taken to be past it.
func (c *config) assumptionSince(change terragrunt.Change) string {
	if c.Unit.Version.AllowsAny() {
		return ""
	}
	return c.Unit.Version.AssumingAtLeast(change)
}
