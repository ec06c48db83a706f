package tgconfig

import (
	"strings"

	"tglint/internal/eval"
	"tglint/internal/tfconfig"
)

// Generated lists the files that the unit's generate blocks write, and whether the one with its backend may hold a secret.
func (e *Evaluation) Generated() (files []tfconfig.Generated, hasSecretBackend bool) {
	if e.root == nil {
		return nil, false
	}
	for _, g := range e.root.wholeView(nil).generates() {
		if !g.isDisabled {
			files = append(files, tfconfig.Generated{Name: strings.TrimPrefix(g.name(), "./"), Contents: g.text(), KeepsExisting: g.ifExistsText() == "skip"})
			holdsBackend := e.Unit.State != nil && e.Unit.State.Span == g.span
			hasSecretBackend = hasSecretBackend || holdsBackend && g.contents.Provenance().Has(eval.Secret)
		}
	}
	return files, hasSecretBackend
}
