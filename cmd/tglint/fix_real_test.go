//go:build real

package main

import (
	"testing"

	"tglint/internal/realtools"
	"tglint/internal/testtree"
)

func TestRealPatchTakesTheDiff(t *testing.T) {
	for _, command := range [][]string{{"patch", "-p1", "-i", "fix.diff"}, {"git", "apply", "fix.diff"}} {
		dir := mockedUnits(t, "plain", "two words", "d\u00e9j\u00e0 \"vu\"")
		git(t, dir, "init", "-q")
		testtree.Write(t, dir, testtree.Files{"fix.diff": run(dir, "--diff").stdout})
		realtools.Run(t, dir, command[0], command[1:]...)
		testtree.Contains(t, run(dir, "").stdout, "No findings in 4 units")
	}
}
