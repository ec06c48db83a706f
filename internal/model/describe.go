package model

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/partial"
	"tglint/internal/redact"
	"tglint/internal/simulate"
	"tglint/internal/source"
	"tglint/internal/tfconfig"
	"tglint/internal/tfeval"
	"tglint/internal/tgconfig"
)

var unknown = eval.Unknown(eval.Provenance{})

// Describe returns the model of a unit, given its evaluation in a run. nameOf writes a directory as the user knows it.
func Describe(r *simulate.Result, u *simulate.Unit, e *tgconfig.Evaluation, nameOf func(dir string) string) *Unit {
	return Describer{Result: r, NameOf: nameOf, Parts: AllParts()}.Describe(u, e)
}

// Describer builds some parts of the models of a run's units. The other parts are left empty.
type Describer struct {
	*simulate.Result
	NameOf func(dir string) string
	Parts  Parts
	// Unmasked leaves secrets as they are, and some unmarked. Nothing of such a model may be shown.
	Unmasked bool
}

// Describe returns the model of a unit.
func (d Describer) Describe(u *simulate.Unit, e *tgconfig.Evaluation) *Unit {
	m := &Unit{Path: d.NameOf(u.Dir), IsExcluded: u.Excluded != nil || u.ExcludedByDefault != nil, Outputs: unknown, isPartial: u.Partial}
	if d.Parts["source"] {
		m.Source = d.sourceOf(u, e)
	}
	if d.Parts["state"] {
		m.State = d.stateOf(u)
	}
	if d.Parts["dependencies"] || d.Parts["hidden_reads"] {
		d.addEdges(m, u)
	}
	d.addValues(m, e)
	return m
}

// OfValues returns an unmasked model of a unit that is not yet part of a tree. It takes only parts that AreValues.
func OfValues(path string, e *tgconfig.Evaluation, parts Parts) *Unit {
	m := &Unit{Path: path, Outputs: unknown}
	Describer{Parts: parts, Unmasked: true}.addValues(m, e)
	return m
}

func (d Describer) addValues(m *Unit, e *tgconfig.Evaluation) {
	if d.Parts["inputs"] {
		m.Inputs = d.inputsOf(e)
	}
	if module := e.Unit.Module; module != nil {
		m.IsModuleRead = module.Incomplete == nil || module.HasNoCode
		if d.Parts["outputs"] {
			m.Outputs = d.withCredentialsMasked(module.StoredOutputs())
		}
		if d.Parts.NeedsPlan() {
			d.addPlan(m, e.Plan)
		}
	}
	m.MayHaveMoreResources = m.MayHaveMoreResources || !m.IsModuleRead
}

// withCredentialsMasked marks as secret each text that is a credential by its name or by its form.
// What comes from the environment, from sops or from a sensitive variable is marked already.
func (d Describer) withCredentialsMasked(v eval.Value) eval.Value {
	if d.Unmasked {
		return v
	}
	return v.WithSecrets(redact.IsCredential)
}

// argumentsOf prepares the arguments of a block. Only masking walks them, so only that needs them bounded.
func (d Describer) argumentsOf(v eval.Value) eval.Value {
	if d.Unmasked {
		return v
	}
	return d.withCredentialsMasked(v.Bounded())
}

// shown returns text that a unit has computed. It is secret if part of it has to be masked.
func shown(text, masked string) eval.Value {
	if masked != text {
		return eval.String(masked).Flagged(eval.Secret)
	}
	return textOrNull(text)
}

func (d Describer) sourceOf(u *simulate.Unit, e *tgconfig.Evaluation) *Source {
	if e.Source == nil {
		return nil
	}
	part := func(text string) eval.Value {
		if !d.Unmasked && u.SourceProvenance.Has(eval.Secret) && text != "" && partial.IsKnown(text) {
			return shown(text, d.ShownText(u, text))
		}
		return textOrNull(text)
	}
	return &Source{Address: part(e.Source.Written), Ref: part(e.Source.Ref), Dir: part(e.Source.Subdir)}
}

func (d Describer) stateOf(u *simulate.Unit) State {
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
	text := d.stateText(u)
	state.Address = eval.String(strings.ReplaceAll(text, "…", partial.Unknown))
	if !partial.IsKnown(u.State.Type) {
		state.Address = unknown
	} else if strings.Contains(text, diag.Masked) {
		state.Address = state.Address.Flagged(eval.Secret)
	}
	return state
}

func (d Describer) stateText(u *simulate.Unit) string {
	if !d.Unmasked {
		return d.ShowState(u)
	}
	address := u.State.Config.Address()
	if address.Backend == "local" && filepath.IsAbs(address.Key) {
		address.Key = source.Relative(d.Files.Root().Dir, address.Key)
	}
	return address.String()
}

func (d Describer) inputsOf(e *tgconfig.Evaluation) eval.Value {
	if d.Unmasked {
		return e.Inputs
	}
	inputs, hidden := fields{}, 0
	for _, name := range e.Inputs.Keys() {
		value, _ := e.Inputs.Attribute(name)
		value = simulate.Masked(e.Unit.Module, name, value)
		if e.InputName(d.Files, name) != name {
			hidden++
			name = eval.MaskedKey(hidden)
		}
		inputs[name] = value
	}
	if !e.Inputs.IsKnown() {
		return d.withCredentialsMasked(eval.OpenObject(inputs, eval.Provenance{}))
	}
	return d.withCredentialsMasked(eval.Object(inputs))
}

func (d Describer) addEdges(m *Unit, u *simulate.Unit) {
	pathOf := func(target tgconfig.Target) eval.Value {
		if target.Path == "" {
			return unknown
		}
		dir := d.Loader.UnitDir(target.Path)
		if !d.Unmasked && d.Unit(dir) == nil && target.Provenance.Has(eval.Secret) {
			return eval.String(diag.Masked).Flagged(eval.Secret)
		}
		return eval.String(d.NameOf(dir))
	}
	for _, block := range u.Dependencies {
		if !block.InReadConfig() && !block.Enabled.Is(false) {
			m.Dependencies = append(m.Dependencies, Dependency{block.Label, pathOf(block.Target), block.Target.Span})
			m.hasUndecidedDependency = m.hasUndecidedDependency || !block.Enabled.Known
		}
	}
	for _, target := range u.DependenciesPaths {
		m.Dependencies = append(m.Dependencies, Dependency{Path: pathOf(target), Span: target.Span})
	}
	for _, h := range u.HiddenReads {
		read := HiddenRead{string(h.Kind), d.NameOf(h.Producer.Dir), h.Span}
		if !slices.ContainsFunc(m.HiddenReads, func(other HiddenRead) bool { return other.Kind == read.Kind && other.Path == read.Path }) {
			m.HiddenReads = append(m.HiddenReads, read)
		}
	}
}

func (d Describer) addPlan(m *Unit, plan *tfeval.Plan) {
	for _, instance := range plan.Resources {
		of := instance.Address.Resource
		resource := Resource{addressOf(instance.Address, instance.HasSecretKey), of.Type, of.Name, d.argumentsOf(instance.Arguments), instance.Block}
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
		m.mayHaveMoreDataSources = m.mayHaveMoreDataSources || address.IsModule() || address.Resource.Mode == tfconfig.Data
		if text := withoutKeys(address); text == "" {
			m.IsModuleRead = false
		} else if !slices.Contains(m.Unexpanded, text) {
			m.Unexpanded = append(m.Unexpanded, text)
		}
	}
	for _, p := range plan.Providers {
		m.Providers = append(m.Providers, Provider{p.Name, p.Alias, d.argumentsOf(p.Arguments)})
	}
	for _, move := range plan.Moves {
		m.Moved = append(m.Moved, Move{move.From.String(), move.To.String(), move.Span})
	}
	for _, i := range plan.Imports {
		m.Imports = append(m.Imports, Import{addressOf(i.To, i.HasSecretKey), i.ID.Bounded(), i.Span})
	}
	for _, removal := range plan.Removals {
		m.Removed = append(m.Removed, Removal{removal.From.String(), removal.Destroy, removal.Span})
	}
}

func addressOf(address tfconfig.Address, hasSecretKey bool) eval.Value {
	if hasSecretKey {
		return eval.String(address.String()).Flagged(eval.Secret)
	}
	return eval.String(address.String())
}
