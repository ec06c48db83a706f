package text

import "testing"

func TestDecode(t *testing.T) {
	type outcome struct {
		text              string
		skipped           int
		transcoded, utf16 bool
	}
	for content, want := range map[string]outcome{
		"":                      {},
		"a\r\n":                 {text: "a\r\n"},
		"# caf\xe9":             {text: "# caf\xe9"},
		"\ufeff":                {skipped: 3},
		"\ufeff# caf\xe9":       {text: "# caf\xe9", skipped: 3},
		"\xff\xfe":              {transcoded: true, utf16: true},
		"\xff\xfea\x00\xe9\x00": {text: "a\u00e9", transcoded: true, utf16: true},
		"\xfe\xff\x00a":         {text: "a", transcoded: true, utf16: true},
		"\xff\xfea\x00b":        {text: "a\ufffd", transcoded: true, utf16: true},
		"a\x00b\x00":            {text: "a\x00b\x00", utf16: true},
	} {
		decoded := Decode([]byte(content))
		if got := (outcome{decoded.String(), decoded.Skipped, decoded.Transcoded, decoded.IsUTF16()}); got != want {
			t.Errorf("%q: got %+v, want %+v", content, got, want)
		}
	}
}
