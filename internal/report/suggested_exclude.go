package report

import (
	"tglint/internal/diag"
	"tglint/internal/lint"
	"tglint/internal/settings"
	"tglint/internal/starter"
)

// suggestExclude names the folders that the errors come from, and the setting that would set them aside.
func (p *Printer) suggestExclude(r *lint.Result) {
	suggestion, found := starter.SuggestExclude(p.Session, r)
	if !found {
		return
	}
	subject, object := "that folder is", "it"
	if len(suggestion.Folders) > 1 {
		subject, object = "those folders are", "them"
	}
	p.printf("%s\n", Plain(suggestion.Evidence(r.Count(diag.Error), diag.List(p.names(suggestion.Folders), 5))))
	p.printf("If %s no longer deployed, set %s aside in %s:\n", subject, object, Plain(p.Session.Name(suggestion.SettingsFile)))
	p.printf("  %s\n", p.paint(bold, "exclude = "+settings.QuoteList(suggestion.Globs)))
}
