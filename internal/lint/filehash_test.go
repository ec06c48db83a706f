package lint_test

import (
	"path/filepath"
	"strings"
	"testing"

	"tglint/internal/lint"
	"tglint/internal/simulate"
	"tglint/internal/testtree"
)

// The digests are those of Python's hashlib. The loop would use up the unit's steps if size counted.
func TestAFileOfAnySizeIsHashed(t *testing.T) {
	dir := testtree.New(t, testtree.Files{"app/lambda.zip": strings.Repeat("\x00", 18_000_000), "app/main.tf": `variable "v" {}`})
	for function, want := range map[string]string{
		"filemd5":          "97fdaa83f4816d204d6711f2596afaaf",
		"filesha1":         "6f9e857877ddfd7ba77a44bf21692f5087dd849e",
		"filesha256":       "dd72803d8b7d97fd28c8c41c55d7e0d87c0ffa3d05c23ee479a23cec1d4bc825",
		"filesha512":       "67693dc0345a8eab5c92438876c9ea37bf9c75a155f8fa8a290608b10a8afd0b1204ff877022ae2b18642e283c267d38595c8e5d0ff483c236bc53d9ec486183",
		"filebase64sha256": "3XKAPYt9l/0oyMQcVdfg2HwP+j0Fwj7keaI87B1LyCU=",
		"filebase64sha512": "Z2k9wDRajqtckkOIdsnqN7+cdaFV+PqKKQYIsQqK/QsSBP+HcCKuKxhkLig8Jn04WVyOXQ/0g8I2vFPZ7Ehhgw==",
	} {
		testtree.Write(t, dir, testtree.Files{"app/terragrunt.hcl": input(`[for i in range(1000) : ` + function + `("lambda.zip")][0]`)})
		session, result := testtree.Lint(t, dir, lint.Options{})
		testtree.Equal(t, testtree.Findings(session, result)+undecidedReasons(result), "")
		explanation, err := session.Explain(t.Context(), result, "app", simulate.Scenario{})
		testtree.Must(t, err)
		testtree.Equal(t, explanation.Inputs()[0].First.PartialString(), want)
	}
}

func TestAnEditedFileIsHashedAgain(t *testing.T) {
	dir := testtree.New(t, testtree.Files{"app/f": "", "app/terragrunt.hcl": input(`filemd5("f")`)})
	session, _ := testtree.Lint(t, dir, lint.Options{})
	session.Edit(filepath.Join(dir, "app/f"), []byte("abc"))
	result, err := session.Run(t.Context())
	testtree.Must(t, err)
	explanation, err := session.Explain(t.Context(), result, "app", simulate.Scenario{})
	testtree.Must(t, err)
	testtree.Equal(t, explanation.Inputs()[0].First.PartialString(), "900150983cd24fb0d6963f7d28e17f72")
}
