package rules

import (
	"fmt"
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/tfconfig"
)

// aboutModules ends the page of each rule that reports a tfconfig.Error.
const aboutModules = "\n\nA mistake in a shared module is one finding that names its units, and one in a fetched module is reported at the " +
	"unit's `source`. A module of the tree that no deployed unit uses is checked too, and its findings are warnings."

// moduleErrorKinds says which errors of a module each rule reports.
var moduleErrorKinds = map[string]tfconfig.ErrorKind{
	"undeclared-reference":    tfconfig.UndeclaredReference,
	"invalid-module":          tfconfig.Invalid,
	"module-call-mismatch":    tfconfig.CallMismatch,
	"module-expression-fails": tfconfig.FailingExpression,
}

func checkModuleErrors(p *pass, u *unit) {
	if !u.RunsItsModule() {
		return
	}
	for _, e := range u.Module.Errors {
		if e.Kind == moduleErrorKinds[p.rule.name] {
			p.report(moduleErrorFinding(e))
		}
	}
}

func moduleErrorFinding(e tfconfig.Error) diag.Finding {
	f := diag.Finding{Message: e.Message, At: diag.Label{Span: e.Span}, Related: slices.Clone(e.Related), Help: e.Help, Key: e.Key}
	if e.Kind == tfconfig.CallMismatch {
		// A call with several wrong arguments is one mistake. Their keys all start with its address.
		call, _, _ := strings.Cut(e.Key, " ")
		f.Cause = call + " in " + e.Span.Filename
	}
	unless(&f, e.Assumption)
	return f
}

// CheckUnreachedModule is Check for the errors of a module that no unit runs. Its directory stands for the unit.
func (r *Rule) CheckUnreachedModule(dir string, errors []tfconfig.Error) (findings []diag.Finding) {
	kind, reportsErrors := moduleErrorKinds[r.name]
	for _, e := range errors {
		if reportsErrors && e.Kind == kind {
			findings = append(findings, moduleErrorFinding(e))
		}
	}
	if len(findings) > maxFindingsOfUnreachedModule {
		findings = []diag.Finding{foldModuleFindings(findings)}
	}
	for i := range findings {
		f := &findings[i]
		f.Rule, f.Units, f.Severity = r.name, []string{dir}, diag.Warning
		f.Notes = append(f.Notes, "no unit is known to run this module, so it was checked by itself")
	}
	return findings
}

// A module with more mistakes of one kind is unfinished or out of use, and that is one thing to act on.
const maxFindingsOfUnreachedModule = 3

func foldModuleFindings(findings []diag.Finding) diag.Finding {
	f := findings[0]
	f.Message = fmt.Sprintf("%s; the module has %d more mistakes of this kind", f.Message, len(findings)-1)
	for _, other := range findings[1:] {
		f.Related = append(f.Related, label{Span: other.At.Span, Message: other.Message})
	}
	f.Help, f.Key = "finish the module, or delete it if nothing uses it", "several"
	return f
}
