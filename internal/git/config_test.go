package git

import (
	"fmt"
	"testing"
)

func TestParseConfig(t *testing.T) {
	for text, want := range map[string]string{
		"[user]\n\tname = Ren\xe9\n":                    "[{user.name Ren\xe9}]",
		"[Branch.Main]\nRemote = origin":                "[{branch.main.remote origin}]",
		"[branch \"A.b\\\"c\"] remote=.":                "[{branch.A.b\"c.remote .}]",
		"\ufeff[core]\r\n\tbare\r\n; note\r\nx =\r\n":   "[{core.bare true} {core.x }]",
		"[a]\nb = \" c#\" d\\t \\\n e ; comment\nf = 1": "[{a.b  c# d\t  e} {a.f 1}]",
		"[a]\nb = 1\nc = \"open\nd = 2":                 "[{a.b 1}] line 3 is not valid",
		"[a]\nb = \\q":                                  "[] line 2 is not valid",
		"[a\n":                                          "[] line 1 is not valid",
	} {
		settings, err := parseConfig([]byte(text))
		got := fmt.Sprint(settings)
		if err != nil {
			got += " " + err.Error()
		}
		if got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}
