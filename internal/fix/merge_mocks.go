package fix

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"tglint/internal/eval"
	"tglint/parser"
)

const mergeStrategy = "mock_outputs_merge_strategy_with_state"

// mergeMocks gives a dependency block the mocks that a plan lacks, and the strategy that merges them with the state.
func (e *editor) mergeMocks() (string, error) {
	i := slices.IndexFunc(e.body.Blocks, func(b *parser.Block) bool { return b.Header == e.Span })
	wanted, fault := parser.Parse("mocks.hcl", []byte("mocks = "+e.Mocks+"\n"))
	if i < 0 || fault != nil || len(e.body.Blocks[i].Attributes) == 0 {
		return "", errLayout
	}
	block := e.body.Blocks[i]
	mocks, _ := wanted.Attributes[0].Expr.Value(nil)
	last := block.Attributes[len(block.Attributes)-1]
	indent, startsLine := e.indentOf(last.Range)
	if !startsLine {
		return "", errLayout
	}
	var lines []string
	if a := block.Attribute("mock_outputs"); a == nil {
		lines = append(lines, "mock_outputs = "+oneLine(mocks))
		if block.Attribute(allowedList) == nil {
			lines = append(lines, allowedList+` = ["validate", "plan"]`)
		}
	} else if err := e.addMocks(a.Expr, mocks); err != nil {
		return "", err
	}
	if a := block.Attribute(mergeStrategy); a != nil && e.Strategy != "" {
		e.replace(a.Expr.Range(), quote(e.Strategy))
	} else if e.Strategy != "" {
		lines = append(lines, mergeStrategy+" = "+quote(e.Strategy))
	}
	for _, line := range lines {
		e.insert(e.nextLine(last.Range.End.Byte), indent+line+"\n")
	}
	return "Give the plan a mock for what is not applied yet", nil
}

// addMocks adds to an object, and to those within it, the keys that it lacks.
func (e *editor) addMocks(expr hclsyntax.Expression, mocks cty.Value) error {
	if !mocks.Type().IsObjectType() {
		return errors.New("the mock that is there has another shape")
	}
	wanted := mocks.AsValueMap()
	object, isLiteral := expr.(*hclsyntax.ObjectConsExpr)
	switch {
	case len(wanted) == 0:
		return nil
	case !isLiteral:
		return errors.New("the mocks are computed")
	case len(object.Items) == 0 && !e.hasComment(object.SrcRange):
		e.replace(object.SrcRange, oneLine(mocks))
		return nil
	}
	for _, item := range object.Items {
		name, _ := eval.LiteralKey(item.KeyExpr)
		if inner, isWanted := wanted[name]; isWanted {
			if err := e.addMocks(item.ValueExpr, inner); err != nil {
				return err
			}
			delete(wanted, name)
		}
	}
	for _, item := range itemsOf(wanted) {
		e.prependItem(object, item)
	}
	return nil
}

func itemsOf(attributes map[string]cty.Value) (items []string) {
	for _, name := range slices.Sorted(maps.Keys(attributes)) {
		key := name
		if !hclsyntax.ValidIdentifier(name) || name == "for" {
			key = quote(name)
		}
		items = append(items, key+" = "+oneLine(attributes[name]))
	}
	return items
}

func oneLine(v cty.Value) string {
	switch {
	case v.Type().IsObjectType() && v.LengthInt() > 0:
		return "{ " + strings.Join(itemsOf(v.AsValueMap()), ", ") + " }"
	case v.Type().IsTupleType():
		var elements []string
		for _, element := range v.AsValueSlice() {
			elements = append(elements, oneLine(element))
		}
		return "[" + strings.Join(elements, ", ") + "]"
	}
	return string(hclwrite.TokensForValue(v).Bytes())
}
