package diff

import (
	"encoding/json"
	"regexp"
	"strings"

	ctyjson "github.com/zclconf/go-cty/cty/json"

	"tglint/internal/eval"
	"tglint/internal/partial"
)

// InDocuments returns the differences within two texts that both hold JSON, such as policies. It is nil for any other values.
func (d Difference) InDocuments() []Difference {
	before, isBeforeJSON := document(d.Before)
	after, isAfterJSON := document(d.After)
	if !isBeforeJSON || !isAfterJSON {
		return nil
	}
	parts := new(differ).differences("", before, after)
	for i := range parts {
		parts[i].Path = d.Path + parts[i].Path
	}
	return parts
}

// bareUnknown is a value in JSON text of which nothing is known.
var bareUnknown = regexp.MustCompile(`([:,\[]\s*)(` + partial.Unknown + `)(\s*[,\]}])`)

func document(v eval.Value) (eval.Value, bool) {
	text := strings.TrimSpace(v.PartialString())
	isCollection := strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")
	if !isCollection || v.Provenance().Has(eval.Secret) || len(text) > longestDocument {
		return v, false
	}
	for range 2 { // Two unknown elements of a list share a comma.
		text = bareUnknown.ReplaceAllString(text, `$1"$2"$3`)
	}
	var decoded ctyjson.SimpleJSONValue
	err := json.Unmarshal([]byte(text), &decoded)
	return eval.Of(decoded.Value), err == nil
}

// longestDocument is in bytes. A longer text is compared by its lines.
const longestDocument = 64 << 10
