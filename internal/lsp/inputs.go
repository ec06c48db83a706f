package lsp

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/eval"
	"tglint/internal/simulate"
	"tglint/internal/tfconfig"
	"tglint/parser"
)

var (
	// typedKey matches the text before the cursor where an object's key may start, and restOfKey the text after it.
	typedKey  = regexp.MustCompile(`(?:^|[{,])\s*("?)([\w-]*)$`)
	restOfKey = regexp.MustCompile(`^([\w-]*)"?(\s*[=:])?`)
)

// keyBeingTyped stands for the key at the cursor, so that the text parses and the key does not count as set.
const keyBeingTyped = "tglint_key_being_typed"

// completeInput lists the variables that no input sets yet, if the cursor is on a key of `inputs`.
func (s *server) completeInput(doc *document, cursor int) []completionItem {
	items := []completionItem{}
	typed := typedKey.FindSubmatch(doc.text[lineStart(doc.text, cursor):cursor])
	if typed == nil {
		return items
	}
	quote, start := typed[1], cursor-len(typed[2])
	rest := restOfKey.FindSubmatch(doc.text[cursor:lineEnd(doc.text, cursor)])
	item := keyBeingTyped + " = "
	if len(rest[2]) == 0 {
		item += "null\n"
	}
	text, keys := withInputKey(doc.path, slices.Concat(doc.text[:start-len(quote)], []byte(item)), doc.text[cursor+len(rest[0]):])
	if text == nil {
		return items
	}
	s.setBuffer(doc.path, text)
	for _, r := range s.readersAt(doc, text, start) {
		for _, v := range unsetVariables(r.simulation, r.unit, keys) {
			if !slices.ContainsFunc(items, func(other completionItem) bool { return other.Label == v.Name }) {
				items = append(items, s.inputItem(r.workspace, v, rangeOf(doc.text, start, cursor+len(rest[1]))))
			}
		}
	}
	slices.SortFunc(items, func(a, b completionItem) int { return strings.Compare(a.SortText, b.SortText) })
	return items
}

// withInputKey joins the text around the cursor so that it parses, and lists the keys of its inputs. It returns nil if the cursor is on none.
func withInputKey(path string, before, after []byte) (text []byte, keys []string) {
	for _, after := range [][]byte{after, slices.Concat([]byte("null"), after), nil} {
		text := closed(path, slices.Concat(before, after))
		if text == nil {
			continue
		}
		body, _ := parser.Parse(path, text)
		if block := unitBlockAt(path, text, len(before)); block != nil {
			body = block.Block("autoinclude")
		}
		if inputs := body.Attribute("inputs"); inputs != nil && slices.Contains(keysOf(inputs.Expr), keyBeingTyped) {
			return text, keysOf(inputs.Expr)
		}
		break
	}
	return nil, nil
}

// keysOf lists the outermost keys that an expression writes out.
func keysOf(expr hclsyntax.Expression) (keys []string) {
	switch e := expr.(type) {
	case *hclsyntax.ObjectConsExpr:
		for _, item := range e.Items {
			if key, isLiteral := eval.LiteralKey(item.KeyExpr); isLiteral {
				keys = append(keys, key)
			}
		}
	case *hclsyntax.FunctionCallExpr:
		for _, arg := range e.Args {
			keys = append(keys, keysOf(arg)...)
		}
	case *hclsyntax.ParenthesesExpr:
		return keysOf(e.Expression)
	case *hclsyntax.ConditionalExpr:
		return append(keysOf(e.TrueResult), keysOf(e.FalseResult)...)
	}
	return keys
}

func unsetVariables(simulation *simulate.Result, u *simulate.Unit, written []string) (unset []*tfconfig.Variable) {
	if u.Module == nil {
		return nil
	}
	set := slices.Concat(written, simulation.Predict(u).Second.Inputs.Keys())
	for _, name := range u.Module.Variables.Names {
		if !slices.Contains(set, name) {
			unset = append(unset, u.Module.Variable(name))
		}
	}
	return unset
}
