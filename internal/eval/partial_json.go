package eval

import (
	"encoding/json"
	"strings"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"tglint/internal/partial"
)

// partialJSON is jsonencode for a value with unknown parts. One that may be of any type is a bare partial.Unknown.
func partialJSON(v Value) string {
	var parts []string
	if elements, isSequence := v.Elements(); isSequence {
		for _, element := range elements {
			parts = append(parts, partialJSON(element))
		}
		return "[" + strings.Join(parts, ",") + "]"
	}
	switch {
	case v.IsKnown() && v.Shape() == Mapping:
		for _, name := range v.Keys() {
			part, _ := v.Attribute(name)
			parts = append(parts, quoteJSON(name)+":"+partialJSON(part))
		}
		return "{" + strings.Join(parts, ",") + "}"
	case v.IsNull():
		return "null"
	case v.IsWhollyKnown():
		if text, err := ctyjson.Marshal(v.Raw(), v.Type()); err == nil {
			return string(text)
		}
	case v.Is(cty.String):
		return quoteJSON(v.PartialString())
	}
	return partial.Unknown
}

func quoteJSON(text string) string {
	quoted, _ := json.Marshal(text) // A string always encodes.
	return string(quoted)
}
