package main

import (
	"strings"
	"testing"

	"tglint/internal/testtree"
)

func TestClientProcessFlagTakesBothForms(t *testing.T) {
	for _, line := range []string{"lsp --stdio --clientProcessId=42", "lsp --clientProcessId 42 --stdio"} {
		f := newFlags()
		testtree.Must(t, f.parse(strings.Fields(line)))
		testtree.Equal(t, f.clientProcess(), 42)
		testtree.Equal(t, strings.Join(f.set.Args(), " "), "lsp")
	}
}
