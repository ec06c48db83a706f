// Package module reads the Terraform code of a unit: its variables, the shape
// of its outputs under the unit's inputs, and the state and files that it touches.
package module

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"tglint/internal/budget"
	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/modsource"
	"tglint/internal/partial"
	"tglint/internal/source"
)

// Module is what a unit's code declares.
type Module struct {
	// Incomplete says why there may be more outputs and variables than those listed. Nil if all was read.
	Incomplete *Incomplete
	Backend    *Backend
	// Empty is set if the unit has neither a source nor code of its own.
	HasSource, Empty bool
	// HasNoCode is set if nothing that could declare an output is generated either.
	HasNoCode bool
	// OwnBackend is set if a file beside the config has a backend block.
	OwnBackend bool
	*RareFacts

	// sourceDir is where the source's files are, or "". fileCount counts those of the modules that it calls too.
	sourceDir string
	fileCount int
	variables variables
	// evaluated holds the outputs that were evaluated with the unit, by name. lazy has the others, and is nil if there are none.
	evaluated []Output
	lazy      *lazyOutputs
}

// RareFacts is what many modules have none of. Those share one, which spares a large tree much memory.
type RareFacts struct {
	// Doubt is the possibility, as a clause, that the unit runs other code than this. It is "" if there is none.
	Doubt string
	// Missing lists the local modules that the code calls in vain, and Called the remote ones that an output needs.
	Missing []Missing
	Called  []modsource.Place
	Effects
	InputFaults
	// Excluded is what exclude_from_copy leaves out.
	Excluded Exclusions
	// KeyInput is a variable that the encryption of the state needs and that only an input sets, or "".
	KeyInput string
	// Idle lists those of the request's MayBeIdle that only blocks with no instances use.
	Idle []string
	// NeverNull lists the outputs that are in the state after any apply. Only a request ForAnyRun fills it.
	NeverNull []string
	// SharedWork is what loading it took that other units need not repeat.
	SharedWork []budget.Shared

	decoded []string
}

var noRareFacts = &RareFacts{}

// Compact shares what other modules have too. Nothing may change the module afterwards.
func (m *Module) Compact() {
	if reflect.ValueOf(m.RareFacts).Elem().IsZero() {
		m.RareFacts = noRareFacts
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

// SourceDir is where the files of the unit's source are, or "".
func (m *Module) SourceDir() string { return m.sourceDir }

// Variable finds a variable by name, or returns nil.
func (m *Module) Variable(name string) *Variable { return m.variables.find(name) }

// VariableNames lists the variables.
func (m *Module) VariableNames() []string {
	var names []string
	for _, declared := range m.variables {
		names = slices.AppendSeq(names, maps.Keys(declared))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// HasSensitive reports whether any variable is sensitive.
func (m *Module) HasSensitive() bool {
	for _, declared := range m.variables {
		for _, v := range declared {
			if v.Sensitive {
				return true
			}
		}
	}
	return false
}

// DecodesJSON reports whether the module expects JSON text in a variable.
func (m *Module) DecodesJSON(variable string) bool { return slices.Contains(m.decoded, variable) }

// variables holds each file's variables, those of override files last.
type variables []map[string]*Variable

func (all variables) find(name string) *Variable {
	var found *Variable
	for _, declared := range all {
		if v := declared[name]; v != nil && found != nil {
			found = found.overriddenBy(v)
		} else if v != nil {
			found = v
		}
	}
	return found
}

// Request describes a unit to Load.
type Request struct {
	Dir string
	// Source is terraform.source, or "". It may hold a partial.Unknown.
	Source string
	// SourceIsSecret keeps the source out of messages.
	SourceIsSecret bool
	// Places holds where the source is, or where each is that an unknown condition may pick.
	Places []modsource.Place
	// Locator finds the remote modules that the code calls.
	Locator modsource.Locator
	// Doubt is the possibility that the config itself is another, or "".
	Doubt string
	// IsCopied is set if the unit surely runs in a copy of its directory even with no source.
	IsCopied        bool
	Generated       []Generated
	ExcludeFromCopy []string
	Inputs          eval.Value
	// MayBeIdle names the variables of which to work out whether anything uses them.
	MayBeIdle []string
	Overrides Overrides
	// ForAnyRun asks for NeverNull, and marks each variable that the unit leaves to the environment as varying.
	ForAnyRun bool
	// Incomplete is set if the caller knows of code that it cannot describe.
	Incomplete *Incomplete
}

// loadFrom reads a unit's module as Terragrunt assembles it: the source, then the
// files beside the config, then the generated files.
func (l *Loader) loadFrom(ev *eval.Evaluator, request Request, place modsource.Place) *Module {
	m := &Module{Incomplete: request.Incomplete, HasSource: request.Source != "", RareFacts: &RareFacts{}}
	var files []*file
	var shared *code
	if request.Source != "" {
		if shared = l.sourceCode(m, &request, place); shared != nil {
			files = shared.files
		}
		if len(request.Places) > 1 {
			shared = nil // The outputs of all branches are compared at once.
		}
	} else {
		place = modsource.Place{Root: request.Dir, Dir: request.Dir}
	}
	m.Excluded = exclusionsOf(&request, place)
	files = m.Excluded.copied(place.Dir, files)
	beside := m.Excluded.copied(request.Dir, l.readDir(request.Dir))
	m.OwnBackend = slices.ContainsFunc(beside, func(f *file) bool { return f.backend != nil })
	m.Empty = request.Source == "" && len(beside) == 0
	files = l.withGenerated(m, layOver(files, beside...), &request)
	if len(files) == 0 || m.Empty && !slices.ContainsFunc(files, func(f *file) bool { return len(f.outputs) > 0 }) {
		m.HasNoCode = m.Empty && m.Incomplete == nil && !slices.ContainsFunc(files, (*file).mayHoldCode)
		m.markIncomplete(Incomplete{Reason: diag.UnreadableModule, Detail: "the unit has no source and no .tf files"})
	}
	given := l.readAssignments(ev, m, &request)
	given.inEnvironment = variablesInEnvironment(files, request.Overrides.Env)
	if request.ForAnyRun {
		given.unsetFlags = eval.Varies
	}
	root := instantiate(m, files, request.Dir, nil)
	root.loader = l
	root.arguments = func(name string) (eval.Value, bool) { return given.variable(ev, root.variables.find(name)) }
	if m.sourceDir != "" {
		root.dir = m.sourceDir
	}
	root.unit = &unit{Request: request, place: place}
	isLocal := place.IsExact() && !place.Address.IsRemote() && source.Within(place.Dir, place.Root)
	if isLocal && len(request.Places) <= 1 && (request.Source == "" || m.sourceDir != "") {
		root.copiedFrom = place.Dir
	}
	m.variables, m.KeyInput = root.variables, given.keyInput(files)
	keepLimits(ev, func() {
		root.describe(ev, shared, given)
		m.checkInputs(ev, files, given)
		m.Idle = root.idleVariables(ev, request.MayBeIdle)
		if request.ForAnyRun {
			m.NeverNull = root.neverNullOutputs(ev)
		}
	})
	return m
}

// keepLimits drops the problems of some work, but for those that say what tglint did not check.
func keepLimits(ev *eval.Evaluator, work func()) {
	for _, p := range ev.Collect(work) {
		if p.Kind == eval.Refused || p.Reason == diag.LargeValue || p.Reason == diag.UnreadableModule {
			ev.Note(p)
		}
	}
}

func (m *Module) markIncomplete(incomplete Incomplete) {
	if m.Incomplete == nil {
		m.Incomplete = &incomplete
	}
}

func (l *Loader) withGenerated(m *Module, files []*file, request *Request) []*file {
	for _, g := range request.Generated {
		exists := slices.ContainsFunc(files, func(f *file) bool { return f.name == g.Name })
		switch {
		case partial.EndsUnknown(g.Name):
			m.markIncomplete(Incomplete{Reason: diag.UnreadableModule, Detail: "the path of a generated file cannot be evaluated"})
		case IsCode(g.Name) && !strings.Contains(g.Name, "/") && (!exists || !g.KeepsExisting):
			files = layOver(files, l.generatedFile(g))
		}
	}
	return files
}
