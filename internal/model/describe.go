package model

import (
	"cmp"
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/partial"
	"tglint/internal/redact"
	"tglint/internal/simulate"
	"tglint/internal/tfconfig"
	"tglint/internal/tfeval"
	"tglint/internal/tgconfig"
)

var unknown = eval.Unknown(eval.Provenance{})

// Describe returns the model of a unit, given its evaluation in a run. nameOf writes a directory as the user knows it.
func Describe(r *simulate.Result, u *simulate.Unit, e *tgconfig.Evaluation, nameOf func(dir string) string) *Unit {
	m := &Unit{
		Path: nameOf(u.Dir), IsExcluded: u.Excluded != nil || u.ExcludedByDefault != nil,
		Source: sourceOf(r, u, e), State: stateOf(r, u), Inputs: inputsOf(r, e), Outputs: unknown,
	}
	m.addEdges(r, u, nameOf)
	if module := e.Unit.Module; module != nil {
		m.IsModuleRead = module.Incomplete == nil || module.HasNoCode
		m.Outputs = withCredentialsMasked(module.StoredOutputs())
		m.addPlan(e.Plan)
	}
	m.MayHaveMoreResources = m.MayHaveMoreResources || !m.IsModuleRead
	return m
}

// withCredentialsMasked marks as secret each text that is a credential by its name or by its form.
// What comes from the environment, from sops or from a sensitive variable is marked already.
func withCredentialsMasked(v eval.Value) eval.Value { return v.WithSecrets(redact.IsCredential) }

// shown returns text that a unit has computed. It is secret if part of it has to be masked.
func shown(text, masked string) eval.Value {
	if masked != text {
		return eval.String(masked).Flagged(eval.Secret)
	}
	return textOrNull(text)
}

func sourceOf(r *simulate.Result, u *simulate.Unit, e *tgconfig.Evaluation) *Source {
	if e.Source == nil {
		return nil
	}
	part := func(text string) eval.Value {
		if u.SourceProvenance.Has(eval.Secret) && text != "" && partial.IsKnown(text) {
			return shown(text, r.ShownText(u, text))
		}
		return textOrNull(text)
	}
	return &Source{Address: part(e.Source.Written), Ref: part(e.Source.Ref), Dir: part(e.Source.Subdir)}
}

func stateOf(r *simulate.Result, u *simulate.Unit) State {
	if u.State == nil {
		return State{unknown, unknown}
	}
	state := State{Backend: eval.String(u.State.Type), Address: eval.Null}
	switch location := u.State.Location; {
	case location.IsZero() && (u.Module == nil || u.Module.Incomplete != nil && !u.Module.HasNoCode) && u.State.Span == diag.StartOf(u.Config):
		return State{unknown, unknown} // The module may declare the backend.
	case location.IsZero():
		return state
	}
	text := r.ShowState(u)
	state.Address = eval.String(strings.ReplaceAll(text, "…", partial.Unknown))
	if !partial.IsKnown(u.State.Type) {
		state.Address = unknown
	} else if strings.Contains(text, diag.Masked) {
		state.Address = state.Address.Flagged(eval.Secret)
	}
	return state
}

func inputsOf(r *simulate.Result, e *tgconfig.Evaluation) eval.Value {
	inputs, hidden := fields{}, 0
	for _, name := range e.Inputs.Keys() {
		value, _ := e.Inputs.Attribute(name)
		value = simulate.Masked(e.Unit.Module, name, value)
		if e.InputName(r.Files, name) != name {
			hidden++
			name = eval.MaskedKey(hidden)
		}
		inputs[name] = value
	}
	if !e.Inputs.Raw.IsKnown() {
		return withCredentialsMasked(eval.OpenObject(inputs, eval.Provenance{}))
	}
	return withCredentialsMasked(eval.Object(inputs))
}

func (m *Unit) addEdges(r *simulate.Result, u *simulate.Unit, nameOf func(dir string) string) {
	pathOf := func(target tgconfig.Target) eval.Value {
		dir := r.Loader.UnitDir(target.Path)
		switch {
		case target.Path == "":
			return unknown
		case r.Unit(dir) == nil && target.Provenance.Has(eval.Secret):
			return eval.String(diag.Masked).Flagged(eval.Secret)
		}
		return eval.String(nameOf(dir))
	}
	for _, d := range u.Dependencies {
		if !d.InReadConfig() && !d.Enabled.Is(false) {
			m.Dependencies = append(m.Dependencies, Dependency{Name: d.Label, Path: pathOf(d.Target)})
		}
	}
	for _, target := range u.DependenciesPaths {
		m.Dependencies = append(m.Dependencies, Dependency{Path: pathOf(target)})
	}
	for _, h := range u.HiddenReads {
		if read := (HiddenRead{string(h.Kind), nameOf(h.Producer.Dir)}); !slices.Contains(m.HiddenReads, read) {
			m.HiddenReads = append(m.HiddenReads, read)
		}
	}
}

func (m *Unit) addPlan(plan *tfeval.Plan) {
	for _, instance := range plan.Resources {
		of := instance.Address.Resource
		resource := Resource{addressOf(instance.Address, instance.HasSecretKey), of.Type, of.Name, withCredentialsMasked(tfeval.Bounded(instance.Arguments))}
		switch of.Mode {
		case tfconfig.Managed:
			m.Resources = append(m.Resources, resource)
		case tfconfig.Data:
			m.DataSources = append(m.DataSources, resource)
		case tfconfig.Ephemeral:
		}
	}
	byAddress := func(a, b Resource) int { return cmp.Compare(a.Address.PartialString(), b.Address.PartialString()) }
	slices.SortStableFunc(m.Resources, byAddress)
	slices.SortStableFunc(m.DataSources, byAddress)
	for _, address := range plan.Unexpanded {
		m.MayHaveMoreResources = m.MayHaveMoreResources || address.IsModule() || address.Resource.Mode == tfconfig.Managed
		if text := withoutKeys(address); text == "" {
			m.IsModuleRead = false
		} else if !slices.Contains(m.Unexpanded, text) {
			m.Unexpanded = append(m.Unexpanded, text)
		}
	}
	for _, p := range plan.Providers {
		m.Providers = append(m.Providers, Provider{p.Name, p.Alias, withCredentialsMasked(tfeval.Bounded(p.Arguments))})
	}
	for _, move := range plan.Moves {
		m.Moved = append(m.Moved, Move{move.From.String(), move.To.String()})
	}
	for _, i := range plan.Imports {
		m.Imports = append(m.Imports, Import{addressOf(i.To, i.HasSecretKey), tfeval.Bounded(i.ID)})
	}
	for _, removal := range plan.Removals {
		m.Removed = append(m.Removed, Removal{removal.From.String(), removal.Destroy})
	}
}

func addressOf(address tfconfig.Address, hasSecretKey bool) eval.Value {
	if hasSecretKey {
		return eval.String(address.String()).Flagged(eval.Secret)
	}
	return eval.String(address.String())
}
