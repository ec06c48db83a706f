package baseline

import (
	"bytes"
	"slices"
	"testing"
)

func TestFormatIsSortedAndReadsBack(t *testing.T) {
	app := Entry{Unit: "app", Rule: "unknown-output", File: "app/terragrunt.hcl", Key: `vpc["é"] <id>`}
	db := Entry{Unit: "db", Rule: "missing-input", File: "root.hcl", Key: "name"}
	written := Format([]Entry{db, app})
	if other := Format([]Entry{app, db}); !bytes.Equal(written, other) {
		t.Errorf("the order of the entries changes the file:\n%s\n%s", written, other)
	}
	if read, err := Parse(written); err != nil || !slices.Equal(read, []Entry{app, db}) {
		t.Errorf("got %v, %v", read, err)
	}
}

func TestEmptyFileMayOnlyBeReplaced(t *testing.T) {
	if _, err := Parse(nil); err == nil {
		t.Error("an empty file passed for a baseline")
	}
	if _, err := ParseToReplace(nil); err != nil {
		t.Error(err)
	}
}

func TestOtherFilesAreNotReplaced(t *testing.T) {
	for _, content := range []string{`{"name": "a package"}`, "<<<<<<< HEAD\n"} {
		if _, err := ParseToReplace([]byte(content)); err == nil {
			t.Errorf("%q would be overwritten", content)
		}
	}
}
