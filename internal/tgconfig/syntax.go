package tgconfig

import (
	"strings"

	"tglint/internal/terragrunt"
	"tglint/internal/tfconfig"
	"tglint/parser"
)

// SyntaxOf returns the schema to parse a file with, for a caller that reads files of both languages.
func SyntaxOf(path string) parser.Schema {
	switch {
	case tfconfig.IsCode(path):
		return tfconfig.Syntax
	case strings.HasSuffix(path, ".tfvars.json"):
		return nil
	}
	return terragrunt.Syntax
}
