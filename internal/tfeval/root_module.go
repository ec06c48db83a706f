// Package tfeval evaluates a unit's Terraform module with the unit's own variables: its locals and outputs, each
// instance of each resource, and the modules that it calls. What only a provider can tell stays unknown.
package tfeval

import (
	"reflect"
	"slices"
	"strings"
	"sync"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/modsource"
	"tglint/internal/tfconfig"
)

// RootModule is what a run keeps of each unit's module. It never changes once it is compacted.
type RootModule struct {
	// Incomplete says why there may be more outputs and variables than those listed. It is nil if all was read.
	Incomplete *Incomplete
	// SourceDir is where the files of the unit's source are, or "".
	SourceDir string
	Variables *tfconfig.Variables
	Backend   *Backend
	// Empty is set if the unit has neither a source nor code of its own.
	HasSource, Empty bool
	// HasNoCode is set if nothing that could declare an output is generated either.
	HasNoCode bool
	// OwnBackend is set if a file beside the config has a backend block.
	OwnBackend bool
	// HasNoResources is set if all of the code was read, and it makes no instance of any resource.
	HasNoResources bool
	*OptionalFields

	outputs []Output
	// laterOutputs evaluates those that have waited until they are asked for. It may be nil.
	laterOutputs                func() []Output
	finishOutputs, storeOutputs sync.Once
	storedOutputs               eval.Value
}

// OptionalFields is what many modules have none of. Those share one, which spares a large tree much memory.
type OptionalFields struct {
	// Assumption is the possibility, as a clause, that the unit runs other code than this. It is "" if there is none.
	Assumption string
	// Missing lists the local modules that the code calls in vain, and Called the remote ones that it calls.
	Missing []Missing
	Called  []modsource.Place
	// CalledDirs are the folders of the tree that the called modules are copied from.
	CalledDirs []string
	Failures   []Failure
	// TooEarly is what the module needs before the same apply creates it, when there is no state.
	TooEarly []TooEarly
	// ComputesWith holds the reads of other units whose values do more in the module than go into a resource as they are.
	ComputesWith []*eval.Origin
	Effects
	InputFaults
	StaticFacts
	// KeyInput is a variable that the encryption of the state needs and that only an input sets, or "".
	KeyInput string
	// NeverNull lists the outputs that are in the state after any apply. Only a request ForAnyRun fills it.
	NeverNull []string
	// Unused lists the inputs from other units that no block with an instance uses.
	Unused []string
}

var noOptionalFields = &OptionalFields{}

// Compact shares what other modules have too.
func (m *RootModule) Compact() {
	if reflect.ValueOf(m.OptionalFields).Elem().IsZero() {
		m.OptionalFields = noOptionalFields
	}
}

// Incomplete is why a module could not be read in full.
type Incomplete struct {
	Reason diag.Reason
	// Subject is the URL, path or file concerned.
	Subject, Detail string
	// Secret is set if the subject may hold a value from the environment.
	Secret bool
	// Address is that of a remote module.
	Address modsource.Address
}

func (m *RootModule) markIncomplete(incomplete Incomplete) {
	if m.Incomplete == nil {
		m.Incomplete = &incomplete
	}
}

// Output is an output of the root module, as the state holds it after an apply.
type Output struct {
	Name  string
	Span  diag.Span
	Value eval.Value
	// Literal is set where the value is written as an object, so that its keys are the module's choice.
	Literal bool
}

// IsWrong reports whether the output holds a mock or a fallback.
func (o Output) IsWrong() bool { return o.Value.Provenance().Has(eval.Mock | eval.Fallback) }

// IsNull reports whether the output is surely null, and so is left out of the state.
func (o Output) IsNull() bool { return o.Value.IsNull() && !o.Value.Provenance().Has(eval.Assumed) }

// Outputs lists the outputs in the order of their names.
func (m *RootModule) Outputs() []Output {
	m.finishOutputs.Do(func() {
		if m.laterOutputs != nil {
			m.outputs, m.laterOutputs = append(m.outputs, m.laterOutputs()...), nil
		}
		slices.SortStableFunc(m.outputs, func(a, b Output) int { return strings.Compare(a.Name, b.Name) })
	})
	return m.outputs
}

// Output finds an output by name.
func (m *RootModule) Output(name string) (*Output, bool) {
	i, found := slices.BinarySearchFunc(m.Outputs(), name, func(o Output, name string) int { return strings.Compare(o.Name, name) })
	if !found {
		return nil, false
	}
	return &m.Outputs()[i], true
}

// OutputNames lists the outputs.
func (m *RootModule) OutputNames() []string {
	names := make([]string, len(m.Outputs()))
	for i, output := range m.Outputs() {
		names[i] = output.Name
	}
	return names
}

// StoredOutputs returns the object that an apply leaves in the state. It may have more keys if the module was not read in full.
func (m *RootModule) StoredOutputs() eval.Value {
	m.storeOutputs.Do(func() {
		stored := make(map[string]eval.Value, len(m.Outputs()))
		for _, output := range m.Outputs() {
			if !output.Value.IsNull() {
				stored[output.Name] = output.Value
			} else if !output.IsNull() {
				stored[output.Name] = eval.Unknown(output.Value.Provenance())
			}
		}
		if m.storedOutputs = eval.Object(stored); m.Incomplete != nil && !m.HasNoCode {
			m.storedOutputs = m.storedOutputs.Opened(eval.Provenance{})
		}
	})
	return m.storedOutputs
}

// StoresNoOutput reports whether an apply surely leaves no output in the state.
func (m *RootModule) StoresNoOutput() bool {
	return m.Incomplete == nil && !slices.ContainsFunc(m.Outputs(), func(o Output) bool { return !o.IsNull() })
}

// Variable finds a variable by name, or returns nil.
func (m *RootModule) Variable(name string) *tfconfig.Variable { return m.Variables.Find(name) }
