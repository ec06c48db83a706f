package parser

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"

	"tglint/internal/limit"
	"tglint/internal/text"
)

func parseJSON(filename string, src []byte, schema Schema) (*Block, *Error) {
	start, decoded := hcl.InitialPos, text.Decode(src)
	start.Byte, src = decoded.Skipped, decoded.Bytes
	if err := checkJSON(filename, src); err != nil {
		return nil, err
	}
	expr, diags := json.ParseExpressionWithStartPos(src, filename, start)
	if diags.HasErrors() {
		return nil, firstError(filename, diags)
	}
	root := &Block{Header: startOf(filename), Range: expr.Range()}
	if err := root.fillJSON(expr, schema); err != nil {
		return nil, err
	}
	root.numberAttributes()
	return root, nil
}

func checkJSON(filename string, src []byte) *Error {
	depth, digits, quoted := 0, 0, false
	for i := 0; i < len(src); i++ {
		c := src[i]
		if digits++; quoted || c < '0' || c > '9' {
			digits = 0
		}
		switch {
		case quoted && c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case c < ' ':
			quoted = false
		case quoted:
		case c == '[' || c == '{':
			depth++
		case c == ']' || c == '}':
			depth = max(0, depth-1)
		}
		if depth > limit.Nesting {
			return tooDeep(startOf(filename))
		}
		if digits > limit.NumberDigits {
			return overLimit(startOf(filename), "a number is longer than the limit of %d digits", limit.NumberDigits)
		}
	}
	return nil
}

func jsonMembers(expr hcl.Expression) ([]hcl.KeyValuePair, *Error) {
	members, diags := hcl.ExprMap(expr)
	if diags.HasErrors() {
		return nil, &Error{Range: expr.StartRange(), Summary: "A JSON object is required here"}
	}
	return members, nil
}

func jsonKey(member hcl.KeyValuePair) string {
	key, _ := member.Key.Value(nil)
	return key.AsString()
}

func (b *Block) fillJSON(expr hcl.Expression, schema Schema) *Error {
	members, err := jsonMembers(expr)
	if err != nil {
		return err
	}
	for _, member := range members {
		name := jsonKey(member)
		if inner, isBlock := schema[name]; isBlock {
			err = b.addJSONBlocks(Block{Type: name, Header: member.Key.Range()}, inner, member.Value)
		} else if name != "//" {
			a := &Attribute{Name: name, NameRange: member.Key.Range(), Range: hcl.RangeBetween(member.Key.Range(), member.Value.Range())}
			a.Expr, err = jsonExpression(member.Value)
			b.Attributes = append(b.Attributes, a)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (b *Block) addJSONBlocks(head Block, schema BlockSchema, expr hcl.Expression) *Error {
	if items, diags := hcl.ExprList(expr); !diags.HasErrors() {
		for _, item := range items {
			if err := b.addJSONBlocks(head, schema, item); err != nil {
				return err
			}
		}
		return nil
	}
	members, err := jsonMembers(expr)
	if err != nil {
		if value, _ := expr.Value(nil); value.IsNull() {
			return nil
		}
		return err
	}
	if len(head.Labels) == schema.Labels || schema.isUnlabeled(members) {
		head.Range = hcl.RangeBetween(head.Header, expr.Range())
		b.Blocks = append(b.Blocks, &head)
		return head.fillJSON(expr, schema.Blocks)
	}
	for _, member := range members {
		labelled := Block{Type: head.Type, Header: member.Key.Range()}
		labelled.Labels = append(append([]string{}, head.Labels...), jsonKey(member))
		if err := b.addJSONBlocks(labelled, schema, member.Value); err != nil {
			return err
		}
	}
	return nil
}

func (s BlockSchema) isUnlabeled(members []hcl.KeyValuePair) bool {
	for _, member := range members {
		if _, err := jsonMembers(member.Value); err != nil && s.UnlabeledWith != "" && jsonKey(member) == s.UnlabeledWith {
			return true
		}
	}
	return false
}

// jsonExpression rebuilds a JSON value as native syntax, so one evaluator serves both.
func jsonExpression(expr hcl.Expression) (hclsyntax.Expression, *Error) {
	at := expr.Range()
	if members, diags := hcl.ExprMap(expr); !diags.HasErrors() {
		object := &hclsyntax.ObjectConsExpr{SrcRange: at, OpenRange: expr.StartRange()}
		for _, member := range members {
			key, err := jsonExpression(member.Key)
			if err != nil {
				return nil, err
			}
			value, err := jsonExpression(member.Value)
			if err != nil {
				return nil, err
			}
			object.Items = append(object.Items, hclsyntax.ObjectConsItem{KeyExpr: key, ValueExpr: value})
		}
		return object, nil
	}
	if items, diags := hcl.ExprList(expr); !diags.HasErrors() {
		tuple := &hclsyntax.TupleConsExpr{SrcRange: at, OpenRange: expr.StartRange()}
		for _, item := range items {
			value, err := jsonExpression(item)
			if err != nil {
				return nil, err
			}
			tuple.Exprs = append(tuple.Exprs, value)
		}
		return tuple, nil
	}
	value, _ := expr.Value(nil)
	if value.Type() != cty.String || !strings.Contains(value.AsString(), "{") {
		return &hclsyntax.LiteralValueExpr{Val: value, SrcRange: at}, nil
	}
	inside := hcl.Pos{Line: at.Start.Line, Column: at.Start.Column + 1, Byte: at.Start.Byte + 1}
	return parseTemplate(at.Filename, []byte(value.AsString()), inside)
}
