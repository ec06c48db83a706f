package report

import "tglint/internal/diag"

// style is an ANSI select-graphic-rendition code.
type style string

const (
	bold   style = "1"
	dim    style = "2"
	red    style = "1;31"
	green  style = "32"
	yellow style = "1;33"
	blue   style = "1;34"
	cyan   style = "1;36"
)

var severityStyles = map[diag.Severity]style{diag.Error: red, diag.Warning: yellow, diag.Info: cyan}

// paint is the one way for text to reach a terminal.
func (p *Printer) paint(s style, text string) string {
	if text = Plain(text); !p.Color || s == "" || text == "" {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}
