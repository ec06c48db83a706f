package report

import "tglint/rules"

type jsonRule struct {
	Name     string `json:"name"`
	Severity string `json:"severity"`
	Enabled  bool   `json:"enabled"`
	Summary  string `json:"summary"`
	Page     string `json:"page"`
}

// RuleFormats maps the name of each format for rules to its writer.
var RuleFormats = map[string]func(*Printer, []*rules.Rule){
	"text": (*Printer).rulesText,
	"json": (*Printer).rulesJSON,
}

// rulesText writes the page of a lone rule, or a line for each of many.
func (p *Printer) rulesText(list []*rules.Rule) {
	if len(list) == 1 {
		p.printf("%s", list[0].Page())
		return
	}
	var rows [][]cell
	for _, rule := range list {
		level := rule.Severity().String()
		if !rule.OnByDefault() {
			level = "off (" + level + ")"
		}
		rows = append(rows, []cell{{rule.Name(), bold}, {level, ""}, {rule.Summary(), ""}})
	}
	p.table(rows)
}

func (p *Printer) rulesJSON(list []*rules.Rule) {
	entries := make([]jsonRule, len(list))
	for i, rule := range list {
		entries[i] = jsonRule{rule.Name(), rule.Severity().String(), rule.OnByDefault(), rule.Summary(), rule.Page()}
	}
	writeJSON(p, struct {
		Version int        `json:"version"`
		Rules   []jsonRule `json:"rules"`
	}{jsonVersion, entries})
}
