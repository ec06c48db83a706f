package report

import (
	"fmt"

	"tglint/internal/diag"
	"tglint/internal/lint"
	"tglint/internal/settings"
)

// parked names the folders that the errors come from, and the setting that would set them aside.
func (p *Printer) parked(r *lint.Result) {
	parked, found := p.Session.Parked(r)
	if !found {
		return
	}
	subject, object := "that folder is", "it"
	if len(parked.Folders) > 1 {
		subject, object = "those folders are", "them"
	}
	p.printf("%s\n", Plain(ParkedText(parked, r.Count(diag.Error), diag.List(p.names(parked.Folders), 5))))
	p.printf("If %s no longer deployed, set %s aside in %s:\n", subject, object, Plain(p.Session.Name(parked.SettingsFile)))
	p.printf("  %s\n", p.paint(bold, "exclude = "+settings.QuoteList(parked.Exclude)))
}

// ParkedText says what share of a run's errors the parked folders have.
func ParkedText(parked lint.Parked, errors int, folders string) string {
	share := fmt.Sprintf("%d of the %d errors come", parked.Errors, errors)
	switch {
	case errors == 1:
		share = "The error comes"
	case parked.Errors == errors && errors == 2:
		share = "Both errors come"
	case parked.Errors == errors:
		share = fmt.Sprintf("All %d errors come", errors)
	case parked.Errors == 1:
		share += "s"
	}
	units := fmt.Sprintf("the %d units", parked.Units)
	if parked.Failing < parked.Units {
		units = fmt.Sprintf("%d of %s", parked.Failing, units)
	}
	return fmt.Sprintf("%s from %s in %s.", share, units, folders)
}
