package main

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"tglint/internal/testtree"
)

// TestScripts runs testdata/script, in which these commands join those of testscript:
//
//	tglint ARG...               runs tglint, which must exit 0
//	exits STATUS tglint ARG...  runs tglint, which must exit with STATUS
//	refuses TEXT tglint ARG...  runs tglint, which must exit 2 and print only one line of error, with TEXT in it
//	fixture NAME                copies a case of fixtures/cases into the current directory
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("testdata", "script"),
		Setup: func(env *testscript.Env) error {
			env.Values["test"] = env.T()
			// tglint takes the top of the checkout as the edge of the tree.
			return os.Mkdir(filepath.Join(env.WorkDir, ".git"), 0o755)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"tglint": scriptCommand(func(ts *testscript.TestScript, args []string) { runInScript(ts, exitClean, args) }),
			"exits": scriptCommand(func(ts *testscript.TestScript, args []string) {
				status, err := strconv.Atoi(args[0])
				ts.Check(err)
				runInScript(ts, status, args[2:])
			}),
			"refuses": scriptCommand(func(ts *testscript.TestScript, args []string) {
				got := runInScript(ts, exitTrouble, args[2:])
				if got.stdout != "" || strings.Count(got.stderr, "\n") != 1 || !strings.Contains(got.stderr, args[0]) {
					ts.Fatalf("want one line with %q", args[0])
				}
			}),
			"fixture": scriptCommand(func(ts *testscript.TestScript, args []string) {
				test := ts.Value("test").(testing.TB)
				testtree.Write(test, ts.MkAbs("."), testtree.Case(test, args[0]))
			}),
		},
	})
}

func scriptCommand(run func(*testscript.TestScript, []string)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, isNegated bool, args []string) {
		if isNegated {
			ts.Fatalf("this command takes no !; name the exit status with exits")
		}
		run(ts, args)
	}
}

// runInScript runs tglint inside the test's process, which is quicker than to start one.
func runInScript(ts *testscript.TestScript, status int, args []string) outcome {
	got := runWords(ts.MkAbs("."), nil, args...)
	_, _ = ts.Stdout().Write([]byte(got.stdout))
	_, _ = ts.Stderr().Write([]byte(got.stderr))
	if got.status != status {
		ts.Fatalf("exit status %d, want %d", got.status, status)
	}
	return got
}
