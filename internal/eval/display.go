package eval

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tglint/internal/diag"
	"tglint/internal/partial"
	"tglint/internal/redact"
)

// KnownAfterApply is shown for the unknown part of a value.
const KnownAfterApply = "(known after apply)"

// JSON writes the value for people to see: secrets are masked and unknown parts named.
// The value must have passed Bounded.
func (v Value) JSON() json.RawMessage {
	var out bytes.Buffer
	v.writeJSON(&out, ",", ":")
	return out.Bytes()
}

// Brief is JSON with spaces, cut to fit in a message.
func (v Value) Brief(most int) string {
	if !v.IsKnown() && !v.IsOpen() {
		return KnownAfterApply
	}
	if v.OwnProvenance().Has(Secret) {
		return diag.Masked
	}
	var out bytes.Buffer
	v.writeJSON(&out, ", ", ": ")
	if text := []rune(out.String()); len(text) > most {
		return string(text[:most-1]) + "…"
	}
	return out.String()
}

// Shown returns text derived from the value, or the mask if the value is secret.
func (v Value) Shown(text string) string {
	if v.Provenance().Has(Secret) {
		return diag.Masked
	}
	return text
}

// MaskedKey stands in for the nth secret key of an object, counted from 1, and differs from the others.
func MaskedKey(n int) string {
	if n == 1 {
		return diag.Masked
	}
	return diag.Masked + " " + strconv.Itoa(n)
}

func (v Value) writeJSON(out *bytes.Buffer, comma, colon string) {
	elements, isSequence := v.Elements()
	_, isMapping := v.mapping()
	switch {
	case !v.IsKnown() && !isMapping:
		writeText(out, KnownAfterApply)
	case v.OwnProvenance().Has(Secret):
		writeText(out, diag.Masked)
	case v.IsNull():
		out.WriteString("null")
	case isMapping:
		out.WriteByte('{')
		hidden := 0
		for i, name := range v.Keys() {
			out.WriteString(strings.Repeat(comma, min(i, 1)))
			if v.HasSecretKey(name) {
				hidden++
				writeText(out, MaskedKey(hidden))
			} else {
				writeText(out, redact.URLs(name))
			}
			out.WriteString(colon)
			part, _ := v.Attribute(name)
			part.writeJSON(out, comma, colon)
		}
		out.WriteByte('}')
	case isSequence:
		out.WriteByte('[')
		for i, element := range elements {
			out.WriteString(strings.Repeat(comma, min(i, 1)))
			element.writeJSON(out, comma, colon)
		}
		out.WriteByte(']')
	case v.Is(cty.Bool) || v.Is(cty.Number) && !v.Raw().AsBigFloat().IsInf():
		out.WriteString(v.PartialString())
	default:
		writeText(out, strings.ReplaceAll(redact.URLs(v.PartialString()), partial.Unknown, KnownAfterApply))
	}
}

func writeText(out *bytes.Buffer, text string) {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // A string always encodes.
	out.Truncate(out.Len() - 1)
}
