package diff

import (
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/redact"
)

func isSecretAsWhole(v eval.Value) bool {
	return v.OwnProvenance().Has(eval.Secret) || v.Provenance().Has(eval.Secret) && slices.ContainsFunc(v.Keys(), v.HasSecretKey)
}

func asSecret(v eval.Value) eval.Value {
	if v.IsNull() {
		return eval.Null.With(v.Provenance().Control())
	}
	return v.Flagged(eval.Secret)
}

// masked marks each text within a value that is a credential by its name, by its form, or by the flag that it follows.
func masked(key string, v eval.Value) eval.Value {
	v, _ = eval.Object(values{key: v}).WithSecrets(redact.IsCredential).Attribute(key)
	return v
}

// hiddenLiteral is a run of the stars that redact.Source leaves.
var hiddenLiteral = regexp.MustCompile(`\*+`)

// maskedLines hides only the credentials in the text of a file, so that a change to another line can be shown.
// If it cannot tell where a secret stands, it hides all.
func maskedLines(name string, v eval.Value) eval.Value {
	isNamedCredential := func(name, _ string) bool { return redact.IsCredential(name, "text") }
	if !v.Is(cty.String) || v.IsNull() || v.WithSecrets(isNamedCredential).Provenance().Has(eval.Secret) {
		return masked(name, v)
	}
	text := redact.URLs(v.PartialString())
	hidden := string(redact.Source(name, []byte(text)))
	if hidden == v.PartialString() {
		return v
	}
	original, lines := strings.Split(text, "\n"), strings.Split(hidden, "\n")
	for i := range lines {
		if lines[i] != original[i] {
			lines[i] = hiddenLiteral.ReplaceAllString(lines[i], diag.Masked)
		}
	}
	return eval.String(strings.Join(lines, "\n")).With(v.Provenance())
}
