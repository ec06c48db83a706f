package eval

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tglint/internal/diag"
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
	if !v.Raw.IsKnown() && !v.IsOpen() {
		return KnownAfterApply
	}
	if v.OwnFlow().Has(Secret) {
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
	if v.Flow().Has(Secret) {
		return diag.Masked
	}
	return text
}

func (v Value) writeJSON(out *bytes.Buffer, comma, colon string) {
	elements, isSequence := v.Elements()
	_, isMapping := v.mapping()
	switch {
	case !v.Raw.IsKnown() && !isMapping:
		writeText(out, KnownAfterApply)
	case v.OwnFlow().Has(Secret):
		writeText(out, diag.Masked)
	case v.Raw.IsNull():
		out.WriteString("null")
	case isMapping:
		out.WriteByte('{')
		for i, name := range v.Keys() {
			out.WriteString(strings.Repeat(comma, min(i, 1)))
			writeText(out, name)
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
	case v.Raw.Type() == cty.Bool || v.Raw.Type() == cty.Number && !v.Raw.AsBigFloat().IsInf():
		out.WriteString(v.Sketch())
	default:
		writeText(out, strings.ReplaceAll(v.Sketch(), Hole, KnownAfterApply))
	}
}

func writeText(out *bytes.Buffer, text string) {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // A string always encodes.
	out.Truncate(out.Len() - 1)
}
