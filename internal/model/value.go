package model

import (
	"encoding/json"

	"tglint/internal/eval"
)

// Encoder writes values as a unit's JSON has them: what is unknown or secret is null, and its path is listed.
type Encoder struct{ Unknown, Sensitive []string }

// Encode takes a value that has passed Bounded, and the path at which it will stand.
func (e *Encoder) Encode(v eval.Value, path string) json.RawMessage {
	j := JSON{Unknown: e.Unknown, Sensitive: e.Sensitive}
	encoded := j.encode(v, path)
	e.Unknown, e.Sensitive = j.Unknown, j.Sensitive
	return encoded
}
