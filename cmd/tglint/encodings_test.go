package main

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"tglint/internal/testtree"
)

var utf16LE = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)

func encode(t *testing.T, e encoding.Encoding, text string) string {
	t.Helper()
	encoded, err := e.NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
	testtree.Must(t, err)
	return encoded
}

func TestOwnFilesWorkInAnyMarkedEncoding(t *testing.T) {
	for name, e := range map[string]encoding.Encoding{
		"UTF-8": unicode.UTF8BOM, "UTF-16LE": utf16LE, "UTF-16BE": unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		t.Run(name, func(t *testing.T) {
			dir := fixture(t, "dns-child-zones")
			testtree.Equal(t, run(dir, "--write-baseline old.json").status, 0)
			testtree.Write(t, dir, testtree.Files{
				"old.json":    encode(t, e, testtree.Read(t, dir, "old.json")),
				".tglint.hcl": encode(t, e, "# d\u00e9j\u00e0 vu\nbaseline = \"old.json\"\n"),
				"wrong.hcl":   encode(t, e, "\nexclued = []\n"),
			})
			testtree.Equal(t, run(dir, "").status, 0)
			testtree.Contains(t, run(dir, "--config wrong.hcl").stderr, `wrong.hcl:2: unknown setting "exclued"`)
			testtree.Equal(t, run(dir, "--write-baseline old.json").status, 0)

			// Releases of that age ignore --working-dir, so the command starts itself.
			testtree.Write(t, dir, testtree.Files{".terragrunt-version": encode(t, e, "0.67.16\n")})
			testtree.Contains(t, run(dir, "").stdout, "recursive-run-cmd")
		})
	}
}

// Terragrunt refuses such a config, so tglint must not pass it.
func TestConfigInUTF16IsAnError(t *testing.T) {
	for _, e := range []encoding.Encoding{utf16LE, unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)} {
		got := run(testtree.New(t, testtree.Files{"app/terragrunt.hcl": encode(t, e, "inputs = {}\n")}), "")
		testtree.Equal(t, got.status, 1)
		testtree.Contains(t, got.stdout, "the file is encoded as UTF-16")
		testtree.Lacks(t, got.stdout, " | ")
	}
}

func TestSettingsWithLinesThatEndInCR(t *testing.T) {
	dir := testtree.New(t, testtree.Case(t, "dns-child-zones"), testtree.Files{".tglint.hcl": "# For now.\rfail_on = \"none\"\r"})
	testtree.Equal(t, run(dir, "").status, 0)
}

func TestBaselineCutShortInUTF16GetsOneLine(t *testing.T) {
	got := run(testtree.New(t, testtree.VPC, testtree.Files{"wide.json": "\xff\xfe{\x00"}), "--baseline wide.json")
	testtree.Equal(t, [3]int{got.status, len(got.stdout), strings.Count(got.stderr, "\n")}, [3]int{exitTrouble, 0, 1})
	testtree.Contains(t, got.stderr, "UTF-16")
}
