package rules

import (
	"fmt"

	"tglint/internal/diag"
	"tglint/internal/tgconfig"
)

// checkLateWrites is the part of read-before-create that concerns hooks and generate blocks.
func checkLateWrites(p *pass, u *unit) {
	if u.Excluded != nil {
		return
	}
	for _, w := range u.LateWrites {
		f := diag.Finding{
			At:      label{Span: w.ReadAt, Message: "the first apply silently goes without it"},
			Related: []label{{Span: w.WrittenAt, Message: "writes it later in the same run"}},
			Key:     w.Writer + " -> " + w.Name,
		}
		switch w.Kind {
		case tgconfig.AfterEvaluation:
			f.Message = fmt.Sprintf("the config reads %s before %s writes it", w.Name, w.Writer)
			f.Help = "get the content with run_cmd, or write the file before Terragrunt starts"
			f.At.Message = earlyReadOutcome(w)
		case tgconfig.AfterOptionalVarFiles:
			f.Message = fmt.Sprintf("Terragrunt looks for %s before %s writes it", w.Name, w.Writer)
			f.Help = "list the file in required_var_files, which is passed whether or not it exists yet"
		case tgconfig.AfterCopy:
			f.Message = fmt.Sprintf("%s writes %s into a folder that Terragrunt has already copied", w.Writer, w.Name)
			f.At.Span, f.Help = w.WrittenAt, "write it to a relative path, which lies in the working copy"
			f.Related = append(f.Related, label{Span: w.ReadAt, Message: "reads the copy"})
		}
		if w.StopsRun && !w.MayBeSupplied {
			f.Severity = diag.Error
		}
		p.report(f)
	}
}

func earlyReadOutcome(w tgconfig.LateWrite) string {
	switch {
	case w.StopsRun:
		return "fails on a second apply too, since the run never gets as far as to write it"
	case w.IsAbsent:
		return "finds no file on the first apply"
	}
	return "gets what the last run left"
}
