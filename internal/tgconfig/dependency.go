package tgconfig

import (
	"cmp"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/terragrunt"
)

// Dependency is a dependency block, merged with those of its label in included files.
type Dependency struct {
	Label string
	// Header is that of the topmost block.
	Header diag.Span
	Target Target
	*DependencyOptions
	// Mocks is null if there are none.
	Mocks       eval.Value
	MocksSpan   diag.Span
	mocksHeader *diag.Span
	// mockKeys holds the outputs that the mocks name, the topmost block's first.
	mockKeys *mockKeys
	Allowed  AllowedCommands
	// Referenced is set if any expression names the block, even in a branch not taken.
	Referenced bool
}

// DependencyOptions is what few blocks have. The others share one, which spares a large tree much memory.
type DependencyOptions struct {
	Enabled, SkipOutputs Switch
	// Merge is the strategy for merging mocks with state: "", "shallow", "deep_map_only", "deep" or a partial.Unknown.
	Merge     string
	MergeSpan diag.Span
	// Replaces is an included block whose allowed list this one dropped, or nil.
	Replaces *diag.Span
	// Reach describes the read_terragrunt_config call through which the block is reached.
	Reach *ReadSite
}

var defaultOptions = &DependencyOptions{Enabled: Switch{Known: true, On: true}, SkipOutputs: Switch{Known: true}}

// ownOptions gives the block options that it may change.
func (d *Dependency) ownOptions() *DependencyOptions {
	d.DependencyOptions = new(*d.DependencyOptions)
	return d.DependencyOptions
}

// Switch is a boolean setting.
type Switch struct {
	// On means nothing unless Known is set.
	Set, Known, On bool
	// Literal is set for a plain true or false, which no environment changes.
	Literal    bool
	Span       diag.Span
	Provenance eval.Provenance
}

// Is reports whether the switch has a value here, whatever it may be in another environment.
func (s Switch) Is(value bool) bool { return s.Known && s.On == value }

// SurelyIs reports whether the switch has a value that rests on no unset variable or absent file.
func (s Switch) SurelyIs(value bool) bool { return s.Is(value) && !s.Provenance.Has(eval.Assumed) }

// AlwaysIs reports whether the switch has a value in every run, whatever the variables and feature flags.
func (s Switch) AlwaysIs(value bool) bool { return s.Is(value) && !s.Provenance.Has(eval.RunDependent) }

// A unit that a variable excludes is meant to be applied in some other run.
func (s Switch) isFixedOn() bool { return s.SurelyIs(true) && !s.Provenance.Has(eval.Varies) }

// AllowedCommands is mock_outputs_allowed_terraform_commands.
type AllowedCommands struct {
	Set, Known bool
	// IsRunDependent is set if another run may have another list.
	IsRunDependent bool
	Commands       []string
	// Span is the list that holds the command typed if one does, else the topmost.
	Span   diag.Span
	header *diag.Span
}

// Header returns that of the block which holds Span.
func (a AllowedCommands) Header() diag.Span { return *cmp.Or(a.header, &diag.Span{}) }

// MocksHeader returns that of the block which holds MocksSpan.
func (d *Dependency) MocksHeader() diag.Span { return *cmp.Or(d.mocksHeader, &diag.Span{}) }

// Names reports whether the list contains a command.
func (a AllowedCommands) Names(command terragrunt.Command) bool {
	return slices.Contains(a.Commands, command.String())
}

// Permit reports whether the list surely lets a command use mocks. An absent or empty list lets all.
func (a AllowedCommands) Permit(command terragrunt.Command) bool {
	return a.Names(command) || a.Known && len(a.Commands) == 0
}

// Forbid reports whether the list surely keeps mocks from a command.
func (a AllowedCommands) Forbid(command terragrunt.Command) bool {
	return a.Known && !a.Permit(command)
}

// HasMocks reports whether the block surely has mocks.
func (d *Dependency) HasMocks() bool {
	return d.Mocks.Shape() != eval.NullShape && d.Mocks.Shape() != eval.AnyShape
}

// LacksMocks reports whether the block surely has none.
func (d *Dependency) LacksMocks() bool { return d.Mocks.Shape() == eval.NullShape }

// MockSpan returns where the mock of an output is written, or else where the mocks are.
func (d *Dependency) MockSpan(output string) diag.Span {
	if at, isWritten := d.mockKeys.find(output); isWritten {
		return at
	}
	return d.MocksSpan
}
