package tgconfig

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"tglint/internal/diag"
	"tglint/internal/eval"
)

// feature gives a flag's default. Which default wins, where files differ, has changed between releases.
func (s *scope) feature(reference hcl.Traversal) (eval.Value, int) {
	name, _ := eval.StepName(reference, 1)
	value, found := eval.Unknown(eval.Provenance{}), 0
	var declared []string
	for _, l := range s.allLayers() {
		for block := range l.doc.blocks("feature") {
			declared = append(declared, block.Label())
			if block.Label() == name && s.place != inFeature && block.Attribute("default") != nil && (l == s.layer || found == 0 || s.layer != s.own) {
				value = l.attribute(block.Attribute("default"), inFeature)
				found++
			}
		}
	}
	if _, given := s.context.Features[name]; name != "" && !given && !slices.Contains(declared, name) && s.knowsAllFeatures() && s.ev.Guard == nil {
		s.ev.Note(eval.Problem{
			Kind: eval.Invalid, Span: reference.SourceRange(), Assumption: "the flag is given with --feature on every run",
			Message: fmt.Sprintf("there is no feature named %q%s", name, diag.Suggest(name, declared)),
		})
		return eval.Unknown(eval.Provenance{Flags: eval.Failed}), len(reference)
	}
	if field, _ := eval.StepName(reference, 2); field != "value" || found > 1 && s.layer != s.own {
		return eval.Unknown(eval.Provenance{}), len(reference)
	}
	if given, overruled := s.context.Features[name]; overruled && found > 0 {
		return asTypeOf(value, given).Flagged(eval.Configured), 3
	}
	return value.Flagged(eval.FeatureDefault), 3
}

func (c *config) knowsAllFeatures() bool { return c.kind == unitConfig && !c.isPartial() }

// asTypeOf reads the text of a feature flag as Terragrunt does, by the type of its default.
func asTypeOf(defaultValue eval.Value, text string) eval.Value {
	if converted, ok := eval.String(text).Convert(defaultValue.Type()); ok {
		return converted
	}
	return eval.Unknown(eval.Provenance{})
}
