package lsp

import "testing"

func TestFileURIsAndPathsConvertBothWays(t *testing.T) {
	for _, c := range []struct {
		uri, path string
		isWindows bool
	}{
		{"file:///home/me/my%20app/%23%C3%A9%3F.hcl", "/home/me/my app/#é?.hcl", false},
		{"file:///C:/Live/root.hcl", "C:/Live/root.hcl", true},
		{"file:///C:/", "C:/", true},
		{"file://server/share/My%20App/root.hcl", "//server/share/My App/root.hcl", true},
		{"file://server/share/", "//server/share/", true},
		{"file://wsl$/ubuntu/home", "//wsl$/ubuntu/home", true},
	} {
		if got, isFile := parseFileURI(c.uri, c.isWindows); got != c.path || !isFile {
			t.Errorf("%s names %q, %t, want %q", c.uri, got, isFile, c.path)
		}
		if got := formatFileURI(c.path); got != c.uri {
			t.Errorf("%s has the URI %s, want %s", c.path, got, c.uri)
		}
	}
}

func TestSpellingsOfAFileURI(t *testing.T) {
	const noFile = ""
	for uri, want := range map[string]struct{ unix, windows string }{
		"file:///c%3A/Live/":            {"/c:/Live", "C:/Live"},
		"FILE://LocalHost/c:/a/../../b": {"/b", "C:/b"},
		"file:/live":                    {"/live", noFile},
		"file://SERVER/Share/Live":      {noFile, "//server/share/Live"},
		"file://server/share/../../a":   {noFile, "//server/share/a"},
		"file:////server/share/Live":    {"/server/share/Live", "//server/share/Live"},
		"file://wsl%24/Ubuntu/home":     {noFile, "//wsl$/ubuntu/home"},
		"file://localhost/c$/Live":      {"/c$/Live", "//localhost/c$/Live"},
		"file://server":                 {},
		"file://server/":                {},
		"file:relative":                 {},
		"file:///%zz":                   {},
		"untitled:/live/terragrunt.hcl": {},
	} {
		for isWindows, want := range map[bool]string{false: want.unix, true: want.windows} {
			got, isFile := parseFileURI(uri, isWindows)
			if isFile != (want != noFile) || isFile && got != want {
				t.Errorf("%s names %q, %t, want %q (Windows: %t)", uri, got, isFile, want, isWindows)
			}
		}
	}
}
