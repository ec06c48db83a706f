package fix

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/eval"
	"tglint/parser"
)

// use is one read of the outputs in the new text. With no keys, it takes them all.
type use struct {
	selection
	// fallback is what a try gives in its place, or "".
	fallback string
	isRaw    bool
}

// mock is a value in mock_outputs: a leaf with text, or an object of further mocks.
type mock struct {
	key   key
	text  string
	parts []*mock
}

// mockable returns the text of a fallback that a dependency block can evaluate without fail, or "".
func (r *rewriter) mockable(fallback hclsyntax.Expression) string {
	isConstant := len(fallback.Variables()) == 0
	visit(fallback, func(node hclsyntax.Node) {
		if _, isCall := node.(*hclsyntax.FunctionCallExpr); isCall {
			isConstant = false
		}
	})
	if text := r.text(fallback.Range()); (isConstant || r.plainLocal(fallback) != nil) && !strings.Contains(text, "\n") {
		return text
	}
	return ""
}

// planMocks gives each read what it got while the producer had no state. An output whose
// reads disagree gets no mock, so that their guards go on supplying it.
func (r *rewriter) planMocks(mocksFallbacks bool) *mock {
	outputs := &mock{}
	var unmocked []string
	for _, u := range r.uses {
		switch {
		case len(u.keys) == 0 || u.keys[0].name == "":
			return &mock{}
		case u.isRaw:
			outputs.put(u.keys, rawMock(u))
		case !mocksFallbacks || u.fallback == "" || !outputs.put(u.keys, u.fallback):
			unmocked = append(unmocked, u.keys[0].name)
		}
	}
	outputs.parts = slices.DeleteFunc(outputs.parts, func(m *mock) bool { return slices.Contains(unmocked, m.key.name) })
	return outputs
}

// rawMock stands in for the warning that `output -raw` prints, successfully, on empty state.
func rawMock(u use) string {
	if strings.HasPrefix(u.fallback, `"`) && u.fallback != `""` {
		return u.fallback
	}
	return quote("mock-" + u.keys[0].name)
}

func (m *mock) part(name string) *mock {
	if i := slices.IndexFunc(m.parts, func(part *mock) bool { return part.key.name == name }); i >= 0 {
		return m.parts[i]
	}
	return nil
}

// put sets the mock at a path, and reports whether that agrees with those set before.
func (m *mock) put(keys []key, text string) bool {
	if len(keys) == 0 && m.text == "" && len(m.parts) == 0 {
		m.text = text
	}
	if len(keys) == 0 || m.text != "" || !keys[0].isName() {
		return len(keys) == 0 && m.text == text
	}
	if m.part(keys[0].name) == nil {
		m.parts = append(m.parts, &mock{key: keys[0]})
	}
	return m.part(keys[0].name).put(keys[1:], text)
}

func (m *mock) holds(keys []key) bool {
	return m != nil && (len(keys) == 0 || m.part(keys[0].name).holds(keys[1:]))
}

func (m *mock) item() string { return m.key.text + " = " + m.String() }

func (m *mock) String() string {
	switch {
	case m.text != "":
		return m.text
	case len(m.parts) == 0:
		return "{}"
	}
	items := make([]string, len(m.parts))
	for i, part := range m.parts {
		items[i] = part.item()
	}
	return "{ " + strings.Join(items, ", ") + " }"
}

// extendMocks adds to an existing block the mocks that it lacks, and returns those.
func (r *rewriter) extendMocks(block *ExistingBlock, wanted *mock) *mock {
	if !r.WorksUnapplied || block.Mocks.Filename == "" {
		// A block without mocks has always needed its producer applied.
		r.WorksUnapplied = false
		return nil
	}
	var object *hclsyntax.ObjectConsExpr
	eachAttribute(r.body, func(_ *parser.Block, a *parser.Attribute) {
		if a.NameRange == block.Mocks {
			object, _ = a.Expr.(*hclsyntax.ObjectConsExpr)
		}
	})
	if object == nil {
		r.refuse("%w", errLayout)
		return nil
	}
	for _, item := range object.Items {
		name, _ := eval.LiteralKey(item.KeyExpr)
		wanted.parts = slices.DeleteFunc(wanted.parts, func(m *mock) bool { return m.key.name == name })
	}
	if len(object.Items) == 0 && !r.hasComment(object.SrcRange) {
		r.replace(object.SrcRange, wanted.String())
		return wanted
	}
	for _, output := range wanted.parts {
		r.prependItem(object, output.item())
	}
	return wanted
}

func (e *editor) prependItem(object *hclsyntax.ObjectConsExpr, item string) {
	if object.SrcRange.Start.Line == object.SrcRange.End.Line {
		e.insert(object.OpenRange.End.Byte, " "+item+",")
		return
	}
	e.insert(object.OpenRange.End.Byte, "\n"+strings.Repeat(e.indentStep(), 2)+item)
}
