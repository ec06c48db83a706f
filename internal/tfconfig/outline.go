package tfconfig

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/limit"
	"tglint/internal/partial"
)

// outline is what can be read of code with unknown stretches. One within a block hides no other block.
type outline struct {
	// code parses, and holds the blocks.
	code  string
	types []string
	// hasHole is set for unknown text where a block could stand, and isBroken if blocks cannot be told apart.
	hasHole, isBroken bool
}

const (
	unknownBackendHCL  = "terraform {\n  backend \"" + partial.Unknown + "\" {}\n}\n"
	unknownBackendJSON = `{"terraform": {"backend": {"` + partial.Unknown + `": {}}}}`
)

// isSetUp reports whether the blocks that show all configure providers or Terraform itself.
func (o outline) isSetUp() bool {
	return len(o.types) > 0 && !slices.ContainsFunc(o.types, func(t string) bool { return t != "provider" && t != "terraform" })
}

func parses(name, code string) bool {
	_, err := Syntax.Parse(name, []byte(code))
	return err == nil
}

func isUnknownWord(t hclsyntax.Token) bool {
	return t.Type == hclsyntax.TokenIdent && strings.ReplaceAll(string(t.Bytes), partial.Unknown, "") == ""
}

// endsLine holds for a comment too, which takes the newline with it.
func endsLine(t hclsyntax.Token) bool {
	return t.Type == hclsyntax.TokenNewline || t.Type == hclsyntax.TokenEOF || t.Type == hclsyntax.TokenComment
}

func outlineHCL(text string) (o outline) {
	if len(text) > limit.ConfigBytes {
		return outline{code: text} // The parser names the limit.
	}
	text = strings.TrimPrefix(text, "\ufeff")
	tokens, _ := hclsyntax.LexConfig([]byte(text), "", hcl.InitialPos) // A bad token fails its own block.
	var code strings.Builder
	for len(tokens) > 0 {
		if endsLine(tokens[0]) || isUnknownWord(tokens[0]) {
			o.hasHole, tokens = o.hasHole || isUnknownWord(tokens[0]), tokens[1:]
			continue
		}
		length := blockLength(tokens)
		if length == 0 || !partial.IsKnown(string(tokens[0].Bytes)) {
			o.isBroken = true
			break
		}
		o.types = append(o.types, string(tokens[0].Bytes))
		code.WriteString(readableBlock(text, tokens[:length]) + "\n")
		tokens = tokens[length:]
	}
	o.code = code.String()
	return o
}

// blockLength counts the tokens up to the brace that ends the first block, or returns 0.
func blockLength(tokens hclsyntax.Tokens) int {
	depth := 0
	for i, t := range tokens {
		switch {
		case t.Type == hclsyntax.TokenOBrace:
			depth++
		case depth == 0 && (t.Type == hclsyntax.TokenNewline || t.Type == hclsyntax.TokenCBrace):
			return 0
		case t.Type == hclsyntax.TokenCBrace:
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return 0
}

// readableBlock returns a block as it stands if it parses, and otherwise one that says as little as is known.
func readableBlock(text string, block hclsyntax.Tokens) string {
	start := block[0].Range.Start.Byte
	whole := text[start:block[len(block)-1].Range.End.Byte]
	if partial.IsKnown(whole) || parses("block.tf", whole) {
		return whole
	}
	brace := slices.IndexFunc(block, func(t hclsyntax.Token) bool { return t.Type == hclsyntax.TokenOBrace })
	header := text[start:block[brace].Range.End.Byte]
	switch string(block[0].Bytes) {
	case "output":
		return header + " value = " + partial.Unknown + " }"
	case "variable":
		return header + " default = " + partial.Unknown + " }"
	case "terraform":
		if settings := withoutUnknownLines(text, block); parses("block.tf", settings) {
			return settings
		}
		if slices.ContainsFunc(block, func(t hclsyntax.Token) bool { return string(t.Bytes) == "backend" }) {
			return unknownBackendHCL
		}
	}
	return ""
}

// withoutUnknownLines drops the unknown text that stands where a setting could.
func withoutUnknownLines(text string, block hclsyntax.Tokens) string {
	var kept strings.Builder
	from, startsLine := block[0].Range.Start.Byte, false
	for _, t := range block {
		if startsLine && isUnknownWord(t) {
			kept.WriteString(text[from:t.Range.Start.Byte])
			from = t.Range.End.Byte
		} else {
			startsLine = endsLine(t) || t.Type == hclsyntax.TokenOBrace
		}
	}
	return kept.String() + text[from:block[len(block)-1].Range.End.Byte]
}

func outlineJSON(text string) (o outline) {
	var members map[string]json.RawMessage
	if err := json.Unmarshal([]byte(quoteUnknownValues(strings.TrimPrefix(text, "\ufeff"))), &members); err != nil {
		isWhollyUnknown := strings.TrimSpace(text) == partial.Unknown
		return outline{code: "{}", hasHole: isWhollyUnknown, isBroken: !isWhollyUnknown}
	}
	var kept []string
	for _, name := range slices.Sorted(maps.Keys(members)) {
		key, _ := json.Marshal(name) // A string always encodes.
		switch member := string(key) + ":" + string(members[name]); {
		case !partial.IsKnown(name):
			o.hasHole = true
			continue
		case parses("block.tf.json", "{"+member+"}"):
			kept = append(kept, member)
		case name == "terraform":
			kept = append(kept, unknownBackendJSON[1:len(unknownBackendJSON)-1])
		case name == "output" || name == "variable":
			o.isBroken = true
		}
		o.types = append(o.types, name)
	}
	o.code = "{" + strings.Join(kept, ",") + "}"
	return o
}

// quoteUnknownValues turns each unknown stretch outside a string into an expression.
func quoteUnknownValues(text string) string {
	var out strings.Builder
	isQuoted := false
	for text != "" {
		length := 1
		switch {
		case !isQuoted && partial.StartsUnknown(text):
			out.WriteString(`"${` + partial.Unknown + `}"`)
			text = text[len(partial.Unknown):]
			continue
		case text[0] == '\\':
			length = min(2, len(text))
		case text[0] == '"':
			isQuoted = !isQuoted
		}
		out.WriteString(text[:length])
		text = text[length:]
	}
	return out.String()
}
