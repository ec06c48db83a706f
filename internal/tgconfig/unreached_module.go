package tgconfig

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/git"
	"tglint/internal/limit"
	"tglint/internal/source"
	"tglint/internal/text"
	"tglint/internal/tfconfig"
	"tglint/internal/tfeval"
)

// RunsItsModule reports whether the unit, where it is deployed, surely gets as far as its module.
func (u *Unit) RunsItsModule() bool { return u.Module != nil && !u.Partial && u.Excluded == nil }

// UnreachedModule is a folder of Terraform code that is checked by itself, because no unit runs it.
type UnreachedModule struct {
	Dir string
	// Errors are those in its own files. A module that it calls has its own.
	Errors []tfconfig.Error
	// IsWhole is set if all of its code was read, and evaluated within the limits.
	IsWhole bool
	// Limits names those that it passes.
	Limits  []string
	Cost    limit.Cost
	ReadSet *source.ReadSet
	// Crash describes a bug in tglint, or is "".
	Crash string
}

// LoadUnreachedModule evaluates the code in a directory with variables that are not known.
func (l *Loader) LoadUnreachedModule(dir string) *UnreachedModule {
	r, m := l.newRun(dir, nil), &UnreachedModule{Dir: dir}
	r.protect(func() {
		root, plan := tfeval.Evaluate(tfeval.Request{
			Copy: tfconfig.WorkingCopy{UnitDir: dir, InPlace: true}, Inputs: eval.Unknown(eval.Provenance{}), Overrides: tfeval.Overrides{Unknown: true}, RunsElsewhere: true,
			Loader: tfconfig.Loader{FS: r.fs, Cache: &l.moduleFiles}, DataFiles: r.files(), Locator: r.locator(), Cache: &l.moduleValues, Shared: l.shared,
		})
		for _, p := range plan.Limits {
			if p.Reason == diag.LargeValue {
				m.Limits = append(m.Limits, p.Message)
			}
		}
		m.IsWhole, m.Cost = root.Incomplete == nil && len(m.Limits) == 0, limit.Cost{Own: plan.Steps}
		m.Errors = slices.DeleteFunc(slices.Concat(root.Errors, r.failuresAsErrors(root)), func(e tfconfig.Error) bool {
			// Whoever runs or calls the module may supply a provider configuration.
			return filepath.Dir(e.Span.Filename) != dir || strings.HasPrefix(e.Undeclared, "provider ") || r.isNoCodeYet(e.Span)
		})
		if len(m.Errors) > 0 && git.IsIgnored(r.fs, dir) {
			m.Errors = nil
		}
	})
	m.ReadSet, m.Crash = r.Unit.ReadSet, r.Unit.Crash
	return m
}

var terraformBlock = regexp.MustCompile(`(?m)^\s*(resource|data|ephemeral|variable|output|locals|module|provider|terraform|moved|import|removed|check)\b[^=\n]*(\{|$)`)

// isNoCodeYet reports whether an error stands in what some program makes code of: on the markup of a template engine,
// or in a .tf file that has no block of Terraform's.
func (r *run) isNoCodeYet(at diag.Span) bool {
	content, _ := r.fs.Read(at.Filename)
	content = text.Decode(content).Bytes
	return filepath.Ext(at.Filename) == ".tf" && (isTemplateLine(content, at.Start.Byte) || !terraformBlock.Match(content))
}

// failuresAsErrors returns the expressions that fail whichever unit runs the module.
func (r *run) failuresAsErrors(root *tfeval.RootModule) (errors []tfconfig.Error) {
	for _, f := range root.Failures {
		isOwnFile := f.File != nil && !f.File.IsOutsideCopy && !r.isLeftOutOfCheckout(f.File.Path) && r.whatMaySupply(eval.Sought{Name: f.File.Path}, []string{f.File.Path}) == ""
		e := tfconfig.Error{Kind: tfconfig.FailingExpression, Span: f.Span, Message: f.Describe(), Key: f.Block}
		if isOwnFile {
			e.MissingFile = source.Relative(r.Unit.Dir, f.File.Path)
		}
		failsOnArguments := len(f.Calls) == 1 && !f.ForAnyInputs && len(f.Inputs)+len(f.Defaults) == 0 && f.Kind != tfeval.FileNotThere
		switch {
		case failsOnArguments:
			e.Span, e.Key = f.Calls[0].Span, f.Calls[0].Message+"."+f.Block
			e.Related = []diag.Label{{Span: f.Span, Message: "fails on what the call passes"}}
			errors = append(errors, e)
		case isOwnFile, f.Kind == tfeval.FailingExpression && f.ForAnyInputs:
			errors = append(errors, e)
		}
	}
	return errors
}
