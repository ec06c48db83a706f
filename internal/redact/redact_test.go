package redact

import "testing"

func TestCredentialsAreHidden(t *testing.T) {
	for text, want := range map[string]string{
		"git::https://bot:pw@example.test/m.git//x?ref=v1":     "git::https://***@example.test/m.git//x?ref=v1",
		"https://bot:p/w@example.test/m.git":                   "https://***@example.test/m.git",
		"https://bot:p@w/x@example.test/m.git?ref=a@b":         "https://***@example.test/m.git?ref=a@b",
		"https://bot:12//3?#@example.test":                     "https://***@example.test",
		"https://to/ken@example.test/m.git":                    "https://***@example.test/m.git",
		"https://token@server/m.git":                           "https://***@server/m.git",
		"https://me@corp.test:pw@example.test/m":               "https://***@example.test/m",
		"redis://:pw@cache:6379":                               "redis://***@cache:6379",
		"a/https:/bot:pw@example.test/m does not exist":        "a/https:/***@example.test/m does not exist",
		"https://a.test/x,https://bot:pw@b.test/y":             "https://a.test/x,https://***@b.test/y",
		"bot:p/w@example.test/m.git":                           "***@example.test/m.git",
		"root:pw@tcp(db:3306)/app":                             "***@tcp(db:3306)/app",
		"https://a.test/m.zip?archive=zip&private_token=x&v=1": "https://a.test/m.zip?archive=zip&private_token=***&v=1",
		"git@a.test:m.git?sshkey=a/b==&ref=v1":                 "git@a.test:m.git?sshkey=***&ref=v1",
		"https://a.test/b?sv=1&sig=x&X-Amz-Signature=y":        "https://a.test/b?sv=1&sig=***&X-Amz-Signature=***",
		`"https://${get_env("USER")}:pw@a.test"`:               `"https://${get_env("USER")}***@a.test"`,
		`"${trim("https://bot:pw@a.test")}"`:                   `"${trim("https://***@a.test")}"`,
	} {
		if got := URLs(text); got != want {
			t.Errorf("%s gives %s, want %s", text, got, want)
		}
		if blanked := string(Blank([]byte(text))); len(blanked) != len(text) || blanked == text || URLs(blanked) != blanked {
			t.Errorf("%s is blanked as %s, and then shown as %s", text, blanked, URLs(blanked))
		}
	}
}

func TestOtherTextStays(t *testing.T) {
	for _, text := range []string{
		"git::ssh://git@example.test/m.git?ref=v1", "git::git@example.test:acme/m.git", "https://example.test/@scope/name",
		"oci://example.test:5000/image@sha256:0a", "image:1@sha256:0a", "https://example.test/m@v1.2", "file:///home/me@corp.test/m",
		"serviceAccount:ci@project.example.test", "https://example.test?mail=me@corp.test", "a ? key : b == c", `"https://${local.login}@a.test"`,
	} {
		if got := URLs(text); got != text {
			t.Errorf("%s became %s", text, got)
		}
	}
}
