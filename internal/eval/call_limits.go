package eval

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"go.yaml.in/yaml/v3"

	"tglint/internal/limit"
)

// exceededLimit names the limit that a call would pass, before any of its result is built.
func exceededLimit(name string, args []cty.Value) string {
	for _, arg := range args {
		if IsHugeNumber(arg) {
			return hugeNumber
		}
		if !arg.IsKnown() || arg.IsNull() && name != "format" && name != "formatlist" {
			return ""
		}
	}
	switch name {
	case "format", "formatlist":
		return limitExceededByFormat(args)
	case "indent":
		width, _ := args[0].AsBigFloat().Float64()
		return overString(width * float64(1+strings.Count(args[1].AsString(), "\n")))
	case "replace":
		return limitExceededByReplace(args[0].AsString(), args[1].AsString(), args[2].AsString())
	case "join":
		return overString(float64(len(args[0].AsString())) * float64(measure(Of(cty.TupleVal(args[1:]))).nodes))
	case "split":
		return overNodes(float64(strings.Count(args[1].AsString(), args[0].AsString())))
	case "regexall":
		return overNodes(float64(len(args[1].AsString())) / 4 * float64(1+strings.Count(args[0].AsString(), "(")))
	case "setproduct":
		return limitExceededByProduct(args)
	case "parseint", "tonumber", "sum":
		return limitExceededByNumbers(args)
	case "csvdecode":
		return overNodes(float64(strings.Count(args[0].AsString(), ",") + strings.Count(args[0].AsString(), "\n")))
	case "jsondecode":
		return limitExceededByJSON(args[0].AsString())
	case "yamldecode":
		return limitExceededByYAML(args[0].AsString())
	}
	return ""
}

func overString(bytes float64) string {
	if bytes > limit.StringBytes {
		return hugeString
	}
	return ""
}

func overNodes(nodes float64) string {
	if nodes > limit.ValueNodes {
		return hugeValue
	}
	return ""
}

var formatVerb = regexp.MustCompile(`%[-+# 0]*(\d*)(?:\.(\d*))?(?:\[\d+\])?([a-zA-Z%])`)

func limitExceededByFormat(args []cty.Value) string {
	if args[0].IsNull() {
		return ""
	}
	template := args[0].AsString()
	bytes, repeats, largest := float64(len(template)), 1, 0
	for _, arg := range args[1:] {
		s := measure(Of(arg))
		if ShapeOf(arg.Type()) == Sequence && arg.IsKnown() && !arg.IsNull() && arg.LengthInt() > 0 {
			repeats = max(repeats, arg.LengthInt())
			s.bytes /= arg.LengthInt()
		}
		largest = max(largest, s.bytes)
	}
	for _, verb := range formatVerb.FindAllStringSubmatch(template, -1) {
		for _, digits := range verb[1:3] {
			width, _ := strconv.ParseFloat(digits, 64)
			if width > limit.FormatWidth {
				return fmt.Sprintf("a format is wider than the limit of %d", limit.FormatWidth)
			}
			bytes += width
		}
		if strings.ContainsAny(verb[3], "bdoxXeEfgG") && limitExceededByNumbers(args[1:]) != "" {
			return hugeNumber
		}
		if strings.Contains(verb[0], "[") {
			bytes += float64(largest)
		}
	}
	return overString((bytes + float64(largest)) * float64(repeats))
}

func limitExceededByReplace(text, old, replacement string) string {
	matches := float64(strings.Count(text, old))
	if isPattern(old) {
		pattern, err := regexp.Compile(old[1 : len(old)-1])
		if err != nil {
			return ""
		}
		matches = float64(len(pattern.FindAllStringIndex(text, limit.ValueNodes)))
		if matches == limit.ValueNodes {
			matches = float64(len(text))
		}
		return overString(matches*float64(len(replacement)) + float64(len(text))*float64(1+strings.Count(replacement, "$")))
	}
	return overString(float64(len(text)) + matches*float64(len(replacement)-len(old)))
}

func limitExceededByProduct(args []cty.Value) string {
	combinations, each := 1.0, 1.0
	for _, arg := range args {
		if ShapeOf(arg.Type()) == Sequence {
			combinations *= float64(arg.LengthInt())
			each += float64(measure(Of(arg)).nodes / max(1, arg.LengthInt()))
		}
	}
	return overNodes(combinations * each)
}

func limitExceededByNumbers(args []cty.Value) string {
	for _, arg := range args {
		elements, _ := Of(arg).Elements()
		if parsesToHugeNumber(arg) || slices.ContainsFunc(elements, func(v Value) bool { return parsesToHugeNumber(v.Raw()) }) {
			return hugeNumber
		}
	}
	return ""
}

func limitExceededByJSON(text string) string {
	depth, nodes, digits, quoted := 0, 0, 0, false
	for i := 0; i < len(text); i++ {
		c := text[i]
		if digits++; quoted || c < '0' || c > '9' {
			digits = 0
		}
		switch {
		case digits > limit.NumberDigits:
			return hugeNumber
		case quoted && c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '[' || c == '{':
			if depth++; depth > limit.Nesting {
				return deepValue
			}
		case c == ']' || c == '}':
			depth--
		case c == ',':
			nodes += depth // cty decodes each level anew.
		}
	}
	return overNodes(float64(nodes))
}

// limitExceededByYAML counts a document as it would be once its aliases are expanded.
func limitExceededByYAML(text string) string {
	if len(text) < limit.Nesting && !strings.Contains(text, "*") {
		return ""
	}
	if excess := overNodes(float64(strings.Count(text, "\n") + strings.Count(text, ","))); excess != "" {
		return excess
	}
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		if strings.Contains(err.Error(), "max depth") {
			return deepValue
		}
		return ""
	}
	var s size
	var walk func(node *yaml.Node, depth int)
	walk = func(node *yaml.Node, depth int) {
		if node.Alias != nil {
			node = node.Alias
		}
		if s.count(depth) {
			for _, child := range node.Content {
				walk(child, depth+1)
			}
		}
	}
	walk(&document, 0)
	return s.excess
}
