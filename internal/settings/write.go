package settings

import (
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"tglint/internal/source"
)

// Quote writes text as a string of the settings, on one line.
func Quote(text string) string {
	return string(hclwrite.TokensForValue(cty.StringVal(text)).Bytes())
}

// QuoteList writes a list of strings, on one line.
func QuoteList(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = Quote(text)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

var globEscaper = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`)

// GlobFor returns the glob that matches just one folder, for a settings file in settingsDir.
// There is none for a name that HCL cannot hold, such as one that is not UTF-8.
func GlobFor(settingsDir, folder string) (glob string, ok bool) {
	glob = globEscaper.Replace(source.Relative(settingsDir, folder))
	read, err := Parse(source.Join(settingsDir, FileName), []byte("exclude = ["+Quote(glob)+"]\n"))
	return glob, err == nil && read.Excludes(folder)
}
