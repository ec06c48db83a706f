package tfeval

import (
	"slices"

	"tglint/internal/eval"
	"tglint/internal/source"
	"tglint/internal/tfconfig"
)

// Cache holds what units share of the evaluation of modules. The zero value is ready to use.
type Cache struct {
	validated source.Memo[validatedCode, []Failure]
	results   source.Cache[sameCode, *codeResults]
}

type validatedCode struct {
	*tfconfig.Declarations
	dir string
}

// addValidationFailures adds what fails in a module whatever its variables are. Terraform looks for that before each
// plan, also in the blocks and the calls that have no instance.
func (m *moduleInstance) addValidationFailures() {
	if m.isValidated || m.isValidating {
		return
	}
	m.isValidated = true
	validate := func() []Failure { return m.Validate(m.Module, m.origin()) }
	var failures []Failure
	if m.IsShared() {
		failures = m.Cache.validated.Get(m.Loader.FS, validatedCode{m.Declarations, m.origin()}, validate)
	} else {
		failures = validate()
	}
	for _, f := range failures {
		f.Calls = m.calls()
		m.addFailure(f)
	}
}

// Validate evaluates a module in a directory as `tofu validate` does: with unknown variables, and with one unknown
// instance of each repeated block. Of the request, it needs only the means to read files.
func (r *Request) Validate(m *tfconfig.Module, dir string) []Failure {
	// Providers differ from unit to unit, and are evaluated with each.
	shared := &tfconfig.Module{Files: slices.Clone(m.Files), Declarations: m.Declarations}
	e := &evaluation{
		Request: &Request{Loader: r.Loader, DataFiles: r.DataFiles, Shared: r.Shared}, isValidating: true,
		copy: &tfconfig.WorkingCopy{UnitDir: dir, InPlace: true}, ev: eval.New(r.Shared), result: &RootModule{OptionalFields: &OptionalFields{}}, plan: &Plan{},
	}
	e.ev.IsTerraform = true
	(&moduleInstance{evaluation: e, code: &code{Module: shared, dir: dir}}).evaluateAll()
	for i := range e.result.Failures {
		e.result.Failures[i].ForAnyInputs = true
	}
	return e.result.Failures
}
