//go:build unix

package source

import "testing"

func TestShortenLeavesNoPathOfThisMachine(t *testing.T) {
	for text, want := range map[string]string{
		`cannot convert "/home/me/my repo/app" to number`:          `cannot convert "./app" to number`,
		"invalid address: /home/me/my repo":                        "invalid address: .",
		"open /home/me/my repo2/x: denied":                         "open ../my repo2/x: denied",
		"open /.tglint-revisions/0a1b-modules%40v1/vpc: denied":    "open modules@v1/vpc: denied",
		"--source-map git::file:///home/me/my/../m.git=DIR":        "--source-map git::file://…/m.git=DIR",
		`the mock "/home/app", in https://a.test/home/me/x or a/b`: `the mock "/home/app", in https://a.test/home/me/x or a/b`,
	} {
		if got := Shorten("/home/me/my repo", text); got != want {
			t.Errorf("%s gives %s, want %s", text, got, want)
		}
	}
}
