package report

import (
	"strconv"

	"tglint/internal/lint"
)

// Statistics writes a table of the findings by rule, and one by folder.
func (p *Printer) Statistics(r *lint.Result) {
	if len(r.Findings) == 0 {
		return
	}
	statistics := p.Session.Statistics(r)
	p.tallies("RULE", statistics.Rules)
	p.tallies("FOLDER", statistics.Folders)
}

func (p *Printer) tallies(heading string, tallies []lint.Tally) {
	rows := [][]cell{{{heading, bold}, {"ERRORS", bold}, {"WARNINGS", bold}, {"INFOS", bold}}}
	count := func(n int, s style) cell {
		if n == 0 {
			s = dim
		}
		return cell{strconv.Itoa(n), s}
	}
	for _, t := range tallies {
		rows = append(rows, []cell{{t.Name, ""}, count(t.Errors, red), count(t.Warnings, yellow), count(t.Infos, cyan)})
	}
	p.table(rows)
	p.printf("\n")
}

type jsonTally struct {
	Name     string `json:"name"`
	Errors   int    `json:"errors"`
	Warnings int    `json:"warnings"`
	Infos    int    `json:"infos"`
}

type jsonStatistics struct {
	Rules   []jsonTally `json:"rules"`
	Folders []jsonTally `json:"folders"`
}

func jsonStatisticsOf(statistics lint.Statistics) *jsonStatistics {
	convert := func(tallies []lint.Tally) []jsonTally {
		list := make([]jsonTally, len(tallies))
		for i, t := range tallies {
			list[i] = jsonTally(t)
		}
		return list
	}
	return &jsonStatistics{convert(statistics.Rules), convert(statistics.Folders)}
}
