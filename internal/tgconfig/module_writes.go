package tgconfig

import (
	"tglint/internal/diag"
	"tglint/internal/tfeval"
)

// writesOf lists the files that a command of the module writes.
func (v view) writesOf(command tfeval.Invocation, at diag.Span) []string {
	// The command runs in the apply, so it supplies no file that is needed before.
	before := v.mayWrite
	defer func() { v.mayWrite = before }()
	return (&scope{layer: v.own, place: atRunTime}).analyze(command.Dir, command.Argv, at).Writes
}
