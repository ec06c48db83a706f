package report

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/lint"
	"tglint/internal/source"
)

type sarifText struct {
	Text     string `json:"text"`
	Markdown string `json:"markdown,omitempty"`
}

type sarifRule struct {
	ID               string    `json:"id"`
	ShortDescription sarifText `json:"shortDescription"`
	FullDescription  sarifText `json:"fullDescription"`
	Help             sarifText `json:"help"`
	Default          struct {
		Enabled bool   `json:"enabled"`
		Level   string `json:"level"`
	} `json:"defaultConfiguration"`
}

type sarifLocation struct {
	ID       int `json:"id,omitempty"`
	Physical struct {
		Artifact struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region struct {
			StartLine   int `json:"startLine"`
			StartColumn int `json:"startColumn"`
			EndLine     int `json:"endLine"`
			EndColumn   int `json:"endColumn"`
		} `json:"region"`
	} `json:"physicalLocation"`
	Message *sarifText `json:"message,omitempty"`
}

type sarifStep struct {
	Location sarifLocation `json:"location"`
}

type sarifThread struct {
	Locations []sarifStep `json:"locations"`
}

type sarifFlow struct {
	Threads []sarifThread `json:"threadFlows"`
}

type sarifResult struct {
	RuleID       string            `json:"ruleId"`
	RuleIndex    int               `json:"ruleIndex"`
	Level        string            `json:"level"`
	Message      sarifText         `json:"message"`
	Locations    []sarifLocation   `json:"locations"`
	Related      []sarifLocation   `json:"relatedLocations,omitempty"`
	Flows        []sarifFlow       `json:"codeFlows,omitempty"`
	Fingerprints map[string]string `json:"partialFingerprints"`
	Properties   struct {
		Units []string `json:"units"`
	} `json:"properties"`
}

type sarifNotification struct {
	Level   string    `json:"level"`
	Message sarifText `json:"message"`
}

type sarifInvocation struct {
	Successful    bool                `json:"executionSuccessful"`
	Notifications []sarifNotification `json:"toolExecutionNotifications"`
}

type sarifRun struct {
	Tool struct {
		Driver struct {
			Name    string      `json:"name"`
			Version string      `json:"version"`
			Rules   []sarifRule `json:"rules"`
		} `json:"driver"`
	} `json:"tool"`
	Invocations []sarifInvocation `json:"invocations,omitempty"`
	ColumnKind  string            `json:"columnKind"`
	Results     []sarifResult     `json:"results"`
	Properties  struct {
		Reads        int `json:"reads"`
		ReadsChecked int `json:"reads_checked"`
	} `json:"properties"`
}

var sarifLevels = map[string]string{"error": "error", "warning": "warning", "info": "note"}

// maxSARIFResults is the most that GitHub's code scanning takes in one run. It rejects a log with more.
const maxSARIFResults = 25_000

// SARIF writes a SARIF 2.1.0 log, whose paths start at the top of the repository.
func (p *Printer) SARIF(r *lint.Result) {
	run := sarifRun{ColumnKind: "unicodeCodePoints", Results: []sarifResult{}}
	driver := &run.Tool.Driver
	driver.Name, driver.Version = "tglint", p.Version
	for _, rule := range p.Session.Settings.AllRules() {
		summary, page := sarifText{Text: rule.Summary()}, rule.Page()
		entry := sarifRule{ID: rule.Name(), ShortDescription: summary, FullDescription: summary, Help: sarifText{page, page}}
		entry.Default.Enabled, entry.Default.Level = rule.OnByDefault(), sarifLevels[rule.Severity().String()]
		driver.Rules = append(driver.Rules, entry)
	}
	coverage := r.Coverage()
	run.Properties.Reads, run.Properties.ReadsChecked = coverage.Reads, coverage.Checked
	notices := []sarifNotification{{sarifLevels[coverageSeverity(coverage).String()], sarifMessage(CoverageText(coverage))}}
	names := p.Session.Settings.RuleNames()
	findings := r.Findings
	if len(findings) > maxSARIFResults {
		findings = slices.SortedStableFunc(slices.Values(findings), func(a, b diag.Finding) int { return cmp.Compare(b.Severity, a.Severity) })
		findings = findings[:maxSARIFResults]
		notice := fmt.Sprintf("the SARIF log holds the %d most severe of %d findings, which is all that code scanning takes", len(findings), len(r.Findings))
		notices = append(notices, sarifNotification{"warning", sarifMessage(notice)})
		if p.Warn != nil {
			p.Warn("tglint: %s", notice)
		}
	}
	run.Invocations = []sarifInvocation{{true, notices}}
	for _, f := range findings {
		run.Results = append(run.Results, p.sarifResult(f, slices.Index(names, f.Rule)))
	}
	writeJSON(p, struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}{"https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json", "2.1.0", []sarifRun{run}})
}

// In a SARIF message, brackets make a link and braces a placeholder.
var sarifEscapes = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

func sarifMessage(text string) sarifText { return sarifText{Text: sarifEscapes.Replace(Plain(text))} }

func (p *Printer) sarifResult(f diag.Finding, ruleIndex int) sarifResult {
	text := messageOf(f)
	if f.Help != "" {
		text += ". Help: " + f.Help
	}
	result := sarifResult{
		RuleID: f.Rule, RuleIndex: ruleIndex, Level: sarifLevels[f.Severity.String()], Message: sarifMessage(text),
		Locations: []sarifLocation{p.sarifLocation(f.At)}, Fingerprints: map[string]string{"tglint/v1": f.Fingerprint},
	}
	for _, dir := range f.Units {
		result.Properties.Units = append(result.Properties.Units, source.Relative(p.Session.Root(), dir))
	}
	steps := []sarifStep{{result.Locations[0]}}
	for i, label := range f.Related {
		location := p.sarifLocation(label)
		steps = append(steps, sarifStep{location})
		location.ID = i + 1
		result.Related = append(result.Related, location)
	}
	if len(steps) > 1 {
		result.Flows = []sarifFlow{{[]sarifThread{{steps}}}}
	}
	return result
}

func (p *Printer) sarifLocation(label diag.Label) sarifLocation {
	var location sarifLocation
	at, region := label.Span, &location.Physical.Region
	location.Physical.Artifact.URI = (&url.URL{Path: p.inRepository(at)}).String()
	region.StartLine, region.StartColumn, region.EndLine, region.EndColumn = at.Start.Line, at.Start.Column, at.End.Line, at.End.Column
	if label.Message != "" {
		location.Message = new(sarifMessage(label.Message))
	}
	return location
}
