package lsp

import (
	"path/filepath"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/tfconfig"
)

func isModuleCode(path string) bool { return tfconfig.IsCode(filepath.Base(path)) }

// inModuleFile returns the findings to show in an open file of a module, given its own and those of all files.
func (s *server) inModuleFile(path string, own, all []finding) []finding {
	if s.client.isBesideTerraformLS && filepath.Ext(path) == ".tf" {
		own = slices.DeleteFunc(slices.Clone(own), isReportedByTerraformLS)
	}
	return append(slices.Clip(own), underInputs(path, all)...)
}

const repeatedNote = "repeated from the unit's config"

// underInputs repeats, at the module's line, each finding in a config whose unit fails there with its inputs.
// Units that fail in the same way share one.
func underInputs(path string, all []finding) (repeated []finding) {
	type failure struct {
		at            diag.Span
		rule, message string
	}
	positions := map[failure]int{}
	for _, f := range all {
		i := slices.IndexFunc(f.Related, func(label diag.Label) bool { return label.Span.Filename == path })
		if i < 0 || isModuleCode(f.At.Span.Filename) || !f.isOfUnitThatRuns(path) {
			continue
		}
		cause := diag.Label{Span: f.At.Span, Message: "in " + f.workspace.session.Name(f.Units[0])}
		key := failure{f.Related[i].Span, f.Rule, f.Message}
		if _, isListed := positions[key]; !isListed {
			positions[key] = len(repeated)
			first := diag.Finding{Rule: f.Rule, Severity: f.Severity, Message: f.Message, At: f.Related[i], Help: f.Help, Notes: []string{repeatedNote}}
			repeated = append(repeated, finding{first, f.workspace, f.result})
		}
		shared := &repeated[positions[key]]
		shared.Units, shared.Related = append(shared.Units, f.Units...), append(shared.Related, cause)
	}
	return repeated
}

// isOfUnitThatRuns is false for a finding that only points to the module of a producer.
func (f finding) isOfUnitThatRuns(path string) bool {
	return slices.ContainsFunc(f.Units, func(dir string) bool {
		u := f.result.SimulationOf(dir).Unit(dir)
		return u != nil && u.HasRead(path)
	})
}
