package model

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"

	"github.com/zclconf/go-cty/cty"

	"tglint/internal/eval"
)

// JSON is a unit in `tglint list --format json`. A value that is unknown or secret is null, and its path is listed.
type JSON struct {
	Path         json.RawMessage `json:"path"`
	Excluded     json.RawMessage `json:"excluded"`
	Source       json.RawMessage `json:"source"`
	State        json.RawMessage `json:"state"`
	Inputs       json.RawMessage `json:"inputs"`
	Dependencies json.RawMessage `json:"dependencies"`
	HiddenReads  json.RawMessage `json:"hidden_reads"`
	Providers    json.RawMessage `json:"providers"`
	Resources    json.RawMessage `json:"resources"`
	DataSources  json.RawMessage `json:"data_sources"`
	Outputs      json.RawMessage `json:"outputs"`
	Moved        json.RawMessage `json:"moved"`
	Imports      json.RawMessage `json:"imports"`
	Removed      json.RawMessage `json:"removed"`
	Unknown      []string        `json:"unknown"`
	Sensitive    []string        `json:"sensitive"`
}

// JSON returns the unit with no secret in it.
func (u *Unit) JSON() JSON {
	j, whole := JSON{Unknown: append([]string{}, u.Unexpanded...), Sensitive: []string{}}, u.Value()
	if !u.IsModuleRead {
		j.Unknown = append(j.Unknown, "resources")
	}
	field := func(name string) json.RawMessage {
		v, _ := whole.Attribute(name)
		return j.encode(v, name)
	}
	j.Path, j.Excluded, j.Source, j.State = field("path"), field("excluded"), field("source"), field("state")
	j.Inputs, j.Dependencies, j.HiddenReads = field("inputs"), field("dependencies"), field("hidden_reads")
	j.Providers, j.Resources, j.DataSources, j.Outputs = field("providers"), field("resources"), field("data_sources"), field("outputs")
	j.Moved, j.Imports, j.Removed = field("moved"), field("imports"), field("removed")
	return j
}

func (j *JSON) encode(v eval.Value, path string) json.RawMessage {
	elements, isSequence := v.Elements()
	text, isPrimitive := v.AsString()
	switch {
	case v.IsNull():
	case !v.IsKnown() && !v.IsOpen(), v.Shape() == eval.Sequence && !isSequence:
		j.Unknown = append(j.Unknown, path)
	case v.OwnProvenance().Has(eval.Secret):
		j.Sensitive = append(j.Sensitive, path)
	case isSequence:
		list := make([]json.RawMessage, len(elements))
		for i, element := range elements {
			list[i] = j.encode(element, fmt.Sprintf("%s[%d]", path, i))
		}
		return marshal(list)
	case !isPrimitive:
		return j.encodeObject(v, path)
	case v.Is(cty.Bool) || v.Is(cty.Number) && !v.Raw().AsBigFloat().IsInf():
		return json.RawMessage(text)
	default:
		return marshal(text)
	}
	return json.RawMessage("null")
}

// encodeObject writes the keys that are known. An object that may have more is listed as unknown too.
func (j *JSON) encodeObject(v eval.Value, path string) json.RawMessage {
	if v.IsOpen() {
		j.Unknown = append(j.Unknown, path)
	}
	object, hidden := map[string]json.RawMessage{}, 0
	for _, key := range v.Keys() {
		part, _ := v.Attribute(key)
		if v.HasSecretKey(key) {
			hidden++
			key = eval.MaskedKey(hidden)
		}
		object[key] = j.encode(part, path+stepTo(key))
	}
	return marshal(object)
}

var plainKey = regexp.MustCompile(`^[A-Za-z_][\w-]*$`)

func stepTo(key string) string {
	if plainKey.MatchString(key) {
		return "." + key
	}
	return "[" + strconv.Quote(key) + "]"
}

func marshal[T string | []json.RawMessage | map[string]json.RawMessage](v T) json.RawMessage {
	encoded, _ := json.Marshal(v) // Text, and JSON that is already valid, always encode.
	return encoded
}
