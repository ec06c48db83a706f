package lsp

import (
	"regexp"
	"strings"
)

// schemaMistake matches the findings about a block that does not fit its schema. They share a rule with many others.
var schemaMistake = regexp.MustCompile(`has the wrong number of labels$|lacks the argument|takes no (argument "|\S+ block$)|has a second \S+ block$|block at the top level`)

// isReportedByTerraformLS follows the list in that server's docs/validation.md: syntax, references to variables and
// locals, and the labels, arguments and inner blocks of a block.
func isReportedByTerraformLS(f finding) bool {
	switch f.Rule {
	case "undeclared-reference":
		return strings.HasPrefix(f.Key, "var.") || strings.HasPrefix(f.Key, "local.")
	case "invalid-module":
		return f.Key == "syntax" || schemaMistake.MatchString(f.Message)
	}
	return false
}
