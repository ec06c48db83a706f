package rules

import (
	"fmt"
	"strings"

	"github.com/mitchellh/go-wordwrap"
)

// page is a rule's entry in the manual. In an example, a line `# PATH` starts a file.
// Examples may take for granted a unit vpc whose module has the outputs id and subnets.
type page struct {
	finds, why, bad, good string
	// base is what is applied, for a rule that judges a change. The examples then show only the files that differ.
	base string
	// block is the text of a check block, which has no examples.
	block string
}

// Summary says in one sentence what the rule finds.
func (r *Rule) Summary() string { return r.page.finds }

// Page returns the rule's manual page, as Markdown.
func (r *Rule) Page() string {
	level := r.Severity().String()
	if r.optIn {
		level = fmt.Sprintf("off; %s once enabled", level)
	}
	if r.page.block != "" {
		return r.checkPage(level)
	}
	applied := ""
	if r.page.base != "" {
		applied = fmt.Sprintf("Applied:\n\n```hcl\n%s\n```\n\n", strings.TrimSpace(r.page.base))
	}
	return fmt.Sprintf("## %s\n\n%s Default: %s.\n\n%s\n\n%sBad:\n\n```hcl\n%s\n```\n\nGood:\n\n```hcl\n%s\n```\n",
		r.name, r.page.finds, level, wrap(r.page.why), applied, strings.TrimSpace(r.page.bad), strings.TrimSpace(r.page.good))
}

const pageWidth = 100

// wrap fills each paragraph to the width of the page.
func wrap(text string) string {
	var paragraphs []string
	for paragraph := range strings.SplitSeq(text, "\n\n") {
		paragraphs = append(paragraphs, wordwrap.WrapString(strings.Join(strings.Fields(paragraph), " "), pageWidth))
	}
	return strings.Join(paragraphs, "\n\n")
}
