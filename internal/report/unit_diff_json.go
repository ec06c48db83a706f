package report

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"tglint/internal/diff"
	"tglint/internal/lint"
	"tglint/internal/model"
)

type diffDocument struct {
	Version     int           `json:"version"`
	Units       []diffUnit    `json:"units"`
	NotCompared []notCompared `json:"not_compared"`
}

type notCompared struct {
	Path        string   `json:"path"`
	Environment string   `json:"environment,omitempty"`
	Reasons     []string `json:"reasons"`
}

type diffUnit struct {
	Path        string        `json:"path"`
	Status      string        `json:"status"`
	BeforePath  string        `json:"before_path,omitempty"`
	Environment string        `json:"environment,omitempty"`
	Changes     []diffChange  `json:"changes"`
	Failures    []diffFailure `json:"failures,omitempty"`
}

type diffChange struct {
	Kind        diff.Kind        `json:"kind"`
	Name        string           `json:"name"`
	Action      diff.Action      `json:"action,omitempty"`
	From        string           `json:"from,omitempty"`
	Before      json.RawMessage  `json:"before,omitempty"`
	After       json.RawMessage  `json:"after,omitempty"`
	Differences []diffDifference `json:"differences,omitempty"`
	Unknown     []string         `json:"unknown,omitempty"`
	Sensitive   []string         `json:"sensitive,omitempty"`
	Certain     bool             `json:"certain"`
	Note        string           `json:"note,omitempty"`
	Causes      []diffCause      `json:"causes"`
}

type diffDifference struct {
	Path   string          `json:"path"`
	Before json.RawMessage `json:"before"`
	After  json.RawMessage `json:"after"`
}

type diffCause struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Deleted bool   `json:"deleted,omitempty"`
}

type diffFailure struct {
	Message string `json:"message"`
	File    string `json:"file"`
	Line    int    `json:"line"`
}

func (p *Printer) diffJSON(d lint.Diff) {
	document := diffDocument{Version: jsonVersion, Units: []diffUnit{}, NotCompared: []notCompared{}}
	for _, u := range d.Units {
		if len(u.NotCompared) > 0 {
			document.NotCompared = append(document.NotCompared, notCompared{p.Session.Name(u.Dir()), u.Environment, u.NotCompared})
		}
	}
	differing := slices.DeleteFunc(slices.Clone(d.Units), func(u *diff.Unit) bool { return !u.Differs() })
	for units := range slices.Chunk(differing, diff.TracedAtOnce) {
		for _, u := range diff.Trace(units) {
			document.Units = append(document.Units, p.diffUnit(u))
		}
	}
	writeJSON(p, document)
}

func (p *Printer) diffUnit(u *diff.Unit) diffUnit {
	unit := diffUnit{Path: p.Session.Name(u.Dir()), Status: "changed", Environment: u.Environment, Changes: []diffChange{}}
	switch {
	case u.Before == nil:
		unit.Status = "added"
	case u.After == nil:
		unit.Status = "deleted"
	case u.Before.Dir != u.After.Dir:
		unit.BeforePath = p.Session.Name(u.Before.Dir)
	}
	for _, c := range u.Changes {
		unit.Changes = append(unit.Changes, p.diffChange(c))
	}
	for _, f := range failuresOf(u) {
		unit.Failures = append(unit.Failures, diffFailure{f.Message, p.Session.Name(f.Span.Filename), f.Span.Start.Line})
	}
	return unit
}

func (p *Printer) diffChange(c diff.Change) diffChange {
	change := diffChange{Kind: c.Kind, Name: c.Name, Action: c.Action, From: c.From, Certain: c.IsCertain, Note: c.Note, Causes: []diffCause{}}
	var values model.Encoder
	isBlock := c.Kind == diff.Resource || c.Kind == diff.DataSource
	if !isBlock {
		change.Before, change.After = values.Encode(c.Before, "before"), values.Encode(c.After, "after")
	}
	for i, d := range c.Differences {
		if d.Path != "" || isBlock {
			at := fmt.Sprintf("differences[%d]", i)
			change.Differences = append(change.Differences, diffDifference{strings.TrimPrefix(d.Path, "."), values.Encode(d.Before, at+".before"), values.Encode(d.After, at+".after")})
		}
	}
	change.Unknown, change.Sensitive = values.Unknown, values.Sensitive
	for _, cause := range c.Causes {
		change.Causes = append(change.Causes, diffCause{p.Session.Name(cause.File), cause.Line, cause.IsDeleted})
	}
	return change
}
