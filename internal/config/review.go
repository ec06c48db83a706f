package config

import (
	"strings"

	"tglint/internal/eval"
	"tglint/internal/module"
)

// Generated lists the files that the unit's generate blocks write, and whether any may hold a secret.
func (e *Evaluation) Generated() (files []module.Generated, isSecret bool) {
	if e.root == nil {
		return nil, false
	}
	for _, g := range e.root.wholeView(nil).generates() {
		if !g.isDisabled() {
			files = append(files, module.Generated{Name: strings.TrimPrefix(g.text("path"), "./"), Contents: g.text("contents"), KeepsExisting: g.text("if_exists") == "skip"})
			isSecret = isSecret || strings.Contains(g.text("contents"), "backend") && g.field("contents").Provenance().Has(eval.Secret)
		}
	}
	return files, isSecret
}

// IsSecretStateSetting reports whether a setting of the unit's backend may hold a value from the environment.
func (e *Evaluation) IsSecretStateSetting(name string) bool {
	if e.root == nil {
		return true
	}
	state, _ := e.root.wholeView(nil).remoteState()
	settings, isSet := state.Attribute("config")
	if !isSet {
		_, isSecret := e.Generated()
		return isSecret
	}
	name, _, _ = strings.Cut(name, ".")
	setting, _ := settings.Attribute(name)
	return setting.Provenance().Has(eval.Secret)
}
