package main

import (
	"encoding/json"
	"strings"
	"testing"

	"tglint/internal/testtree"
)

// releases are the commits whose builds wrote testdata/COMMIT.json. Users have stored what these builds wrote, so never
// record such a file again with a later build. Take a finding out of it only if that finding was false.
var releases = []string{"d19342b", "373904f"}

// recording is what a released build wrote for one tree, with `--format json` and `--write-baseline`.
type recording struct {
	// The tree is a fixture of fixtures/cases, one of fixtures/changes, or these files.
	Fixture, Change string
	Files           testtree.Files
	Args            string
	// Fingerprints maps each to its rule.
	Fingerprints map[string]string
	// Baseline is nil for a change, since --base writes none.
	Baseline json.RawMessage
	Ignores  []ignoreComment
}

// ignoreComment is a comment that hid a finding when it was put above a line.
type ignoreComment struct {
	File, Rule string
	Line       int
}

func (r recording) tree(t *testing.T) string {
	t.Helper()
	switch {
	case r.Fixture != "":
		return fixture(t, r.Fixture)
	case r.Change != "":
		side := func(name string) testtree.Files {
			return testtree.Load(t, testtree.Project("fixtures", "changes", r.Change, name))
		}
		dir, _ := testtree.Change(t, side("base"), side("head"))
		return dir
	}
	return testtree.New(t, r.Files)
}

func TestReleasedFindingsStillMatch(t *testing.T) {
	for _, release := range releases {
		var recordings []recording
		testtree.Must(t, json.Unmarshal([]byte(testtree.Read(t, "testdata", release+".json")), &recordings))
		testtree.Equal(t, len(recordings) > 0, true)
		for _, old := range recordings {
			t.Run(release+"/"+old.Fixture+old.Change, func(t *testing.T) {
				t.Parallel()
				dir := old.tree(t)
				old.checkFingerprints(t, dir)
				if old.Baseline != nil {
					old.checkBaseline(t, dir)
				}
				if old.Ignores != nil {
					old.checkIgnores(t, dir)
				}
			})
		}
	}
}

func (r recording) checkFingerprints(t *testing.T, dir string) {
	t.Helper()
	byFormat := map[string]map[string]string{
		"json": fingerprints(t, dir, r.Args), "gitlab": gitlabFingerprints(t, dir, r.Args), "sarif": sarifFingerprints(t, dir, r.Args),
	}
	for format, found := range byFormat {
		for fingerprint, rule := range r.Fingerprints {
			if found[fingerprint] != rule {
				t.Errorf("in %s, no %s has the fingerprint %s; found %v", format, rule, fingerprint, found)
			}
		}
	}
}

func (r recording) checkBaseline(t *testing.T, dir string) {
	t.Helper()
	testtree.Write(t, dir, testtree.Files{"old.json": string(r.Baseline)})
	for fingerprint := range fingerprints(t, dir, r.Args+" --baseline old.json") {
		if rule, isOld := r.Fingerprints[fingerprint]; isOld {
			t.Errorf("the baseline no longer holds %s %s", rule, fingerprint)
		}
	}
}

func (r recording) checkIgnores(t *testing.T, dir string) {
	t.Helper()
	linesOf, ignoredRules := map[string][]string{}, map[string]bool{}
	for _, comment := range r.Ignores {
		if linesOf[comment.File] == nil {
			linesOf[comment.File] = strings.Split(testtree.Read(t, dir, comment.File), "\n")
		}
		lines := linesOf[comment.File]
		lines[comment.Line-1] = "# tglint-ignore: " + comment.Rule + "\n" + lines[comment.Line-1]
		ignoredRules[comment.Rule] = true
	}
	for file, lines := range linesOf {
		testtree.Write(t, dir, testtree.Files{file: strings.Join(lines, "\n")})
	}
	for fingerprint, rule := range fingerprints(t, dir, r.Args) {
		_, isOld := r.Fingerprints[fingerprint]
		if isOld && ignoredRules[rule] || rule == "unused-ignore" {
			t.Errorf("with the comments %v, there is a finding of %s", r.Ignores, rule)
		}
	}
}

func decodeReport[T any](t *testing.T, got outcome) (report T) {
	t.Helper()
	if err := json.Unmarshal([]byte(got.stdout), &report); err != nil {
		t.Fatalf("%v: %s", err, got.stderr)
	}
	return report
}

// fingerprints lints a tree, and maps the fingerprint of each finding to its rule.
func fingerprints(t *testing.T, dir, flags string) map[string]string {
	t.Helper()
	type report struct {
		Findings []struct{ Rule, Fingerprint string }
	}
	rules := map[string]string{}
	for _, f := range decodeReport[report](t, run(dir, "--format json "+flags)).Findings {
		rules[f.Fingerprint] = f.Rule
	}
	return rules
}

func gitlabFingerprints(t *testing.T, dir, flags string) map[string]string {
	t.Helper()
	type issue struct {
		Rule        string `json:"check_name"`
		Fingerprint string
	}
	rules := map[string]string{}
	for _, f := range decodeReport[[]issue](t, run(dir, "--format gitlab "+flags)) {
		rules[f.Fingerprint] = f.Rule
	}
	return rules
}

func sarifFingerprints(t *testing.T, dir, flags string) map[string]string {
	t.Helper()
	type result struct {
		RuleID              string
		PartialFingerprints map[string]string
	}
	type report struct{ Runs [1]struct{ Results []result } }
	rules := map[string]string{}
	for _, f := range decodeReport[report](t, run(dir, "--format sarif "+flags)).Runs[0].Results {
		rules[f.PartialFingerprints["tglint/v1"]] = f.RuleID
	}
	return rules
}
