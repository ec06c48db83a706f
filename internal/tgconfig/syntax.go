package tgconfig

import (
	"path/filepath"
	"strings"

	"tglint/internal/terragrunt"
	"tglint/internal/tfconfig"
	"tglint/parser"
)

// SyntaxOf returns the schema to parse a file with, for a caller that reads files of both languages.
func SyntaxOf(path string) parser.Schema {
	switch {
	case tfconfig.IsCode(filepath.Base(path)):
		return tfconfig.Syntax
	case strings.HasSuffix(path, ".tfvars.json"):
		return nil
	}
	return terragrunt.Syntax
}
