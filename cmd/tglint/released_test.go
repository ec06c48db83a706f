package main

import (
	"encoding/json"
	"testing"

	"tglint/internal/testtree"
)

// recording is what the build of commit d19342b wrote for one fixture, with `--format json` and `--write-baseline`.
// Users have stored such files, so never record them again with a later build.
type recording struct {
	Fixture, Args string
	// Fingerprints maps each to its rule.
	Fingerprints map[string]string
	Baseline     json.RawMessage
}

// fingerprints lints a tree, and maps the fingerprint of each finding to its rule.
func fingerprints(t *testing.T, dir, flags string) map[string]string {
	t.Helper()
	var report struct {
		Findings []struct{ Rule, Fingerprint string }
	}
	got := run(dir, "--format json "+flags)
	if err := json.Unmarshal([]byte(got.stdout), &report); err != nil {
		t.Fatalf("%v: %s", err, got.stderr)
	}
	rules := map[string]string{}
	for _, f := range report.Findings {
		rules[f.Fingerprint] = f.Rule
	}
	return rules
}

func TestReleasedBaselinesAndFingerprintsStillMatch(t *testing.T) {
	var recordings []recording
	testtree.Must(t, json.Unmarshal([]byte(testtree.Read(t, "testdata", "d19342b.json")), &recordings))
	testtree.Equal(t, len(recordings) > 0, true)
	for _, old := range recordings {
		t.Run(old.Fixture, func(t *testing.T) {
			dir := testtree.New(t, testtree.Case(t, old.Fixture), testtree.Files{"old.json": string(old.Baseline)})
			all, fresh := fingerprints(t, dir, old.Args), fingerprints(t, dir, old.Args+" --baseline old.json")
			for fingerprint, rule := range old.Fingerprints {
				if all[fingerprint] != rule {
					t.Errorf("no %s has the fingerprint %s; found %v", rule, fingerprint, all)
				}
				if _, shown := fresh[fingerprint]; shown {
					t.Errorf("the baseline no longer holds %s %s", rule, fingerprint)
				}
			}
		})
	}
}
