package config

import "tglint/internal/module"

// followModuleEffects notes what applying the module reads and writes.
func (v view) followModuleEffects() {
	u := v.Unit
	u.Writes = append(u.Writes, u.Module.Writes...)
	for _, script := range u.Module.Scripts {
		for _, path := range (&scope{layer: v.own, place: atRunTime}).analyze(script.Dir, []string{"sh", "-c", script.Text}, script.Span).Writes {
			u.Writes = append(u.Writes, module.Write{Path: path, Span: script.Span})
		}
	}
}
