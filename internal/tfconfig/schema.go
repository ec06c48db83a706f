package tfconfig

import "tglint/parser"

// Syntax lists Terraform's blocks, which the parser needs for a .tf.json file.
var Syntax = parser.Schema{
	"terraform": {Blocks: parser.Schema{"backend": {Labels: 1}, "cloud": {}}},
	"locals":    {},
	"variable":  {Labels: 1},
	"output":    {Labels: 1},
	"module":    {Labels: 1},
	"data":      {Labels: 2},
	"resource": {Labels: 2, Blocks: parser.Schema{
		"connection":  {},
		"provisioner": {Labels: 1, Blocks: parser.Schema{"connection": {}}},
	}},
}
