package report

import (
	"encoding/xml"
	"strings"

	"tglint/internal/lint"
)

type junitFailure struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr"`
	Text    string `xml:",chardata"`
}

type junitSkip struct {
	Message string `xml:"message,attr"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr,omitempty"`
	Line    int           `xml:"line,attr,omitempty"`
	Failure *junitFailure `xml:"failure"`
	Skipped *junitSkip    `xml:"skipped"`
}

type junitProperty struct {
	Name  string `xml:"name,attr"`
	Value int    `xml:"value,attr"`
}

type junitSuite struct {
	Name       string          `xml:"name,attr"`
	Tests      int             `xml:"tests,attr"`
	Failures   int             `xml:"failures,attr"`
	Properties []junitProperty `xml:"properties>property"`
	Cases      []junitCase     `xml:"testcase"`
	Output     string          `xml:"system-out"`
}

// JUnit writes a failed test for each finding, and a passed one for each unit that has none.
func (p *Printer) JUnit(r *lint.Result) {
	suite := junitSuite{Name: "tglint", Failures: len(r.Findings)}
	faulty := map[string]bool{}
	for _, f := range r.Findings {
		for _, dir := range f.Units {
			faulty[dir] = true
		}
		suite.Cases = append(suite.Cases, junitCase{
			Name: f.Rule + " at " + Plain(p.place(f.At.Span)), Class: Plain(p.Session.Name(f.Units[0])),
			File: Plain(p.Session.Name(f.At.Span.Filename)), Line: f.At.Span.Start.Line,
			Failure: &junitFailure{Plain(f.Message), f.Severity.String(), strings.Join(p.details(f), "\n")},
		})
	}
	for _, n := range r.Units {
		if !faulty[n.Dir] {
			suite.Cases = append(suite.Cases, junitCase{Name: "no findings", Class: Plain(n.Name)})
		}
	}
	coverage := r.Coverage()
	suite.Properties, suite.Output = []junitProperty{{"reads", coverage.Reads}, {"reads_checked", coverage.Checked}}, Plain(CoverageText(coverage))
	if !coverage.Reaches(100) {
		suite.Cases = append(suite.Cases, junitCase{Name: "coverage", Class: suite.Name, Skipped: &junitSkip{suite.Output}})
	}
	suite.Tests = len(suite.Cases)
	p.printf("%s", xml.Header)
	encoder := xml.NewEncoder(p.Out)
	encoder.Indent("", "  ")
	_ = encoder.Encode(struct {
		XMLName  xml.Name   `xml:"testsuites"`
		Tests    int        `xml:"tests,attr"`
		Failures int        `xml:"failures,attr"`
		Suite    junitSuite `xml:"testsuite"`
	}{Tests: suite.Tests, Failures: suite.Failures, Suite: suite})
	p.printf("\n")
}
