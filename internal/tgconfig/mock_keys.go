package tgconfig

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/diag"
	"tglint/internal/eval"
)

// mockKeys says where one mock_outputs names each output. A tree has very many, so they are kept small.
type mockKeys struct {
	file string
	keys []mockKey
	// below are those of the mocks that these are merged over, or nil.
	below *mockKeys
}

type mockKey struct {
	name       string
	start, end position
}

type position struct{ line, column, offset int32 }

func positionOf(p hcl.Pos) position {
	return position{int32(p.Line), int32(p.Column), int32(p.Byte)}
}

func (p position) pos() hcl.Pos {
	return hcl.Pos{Line: int(p.line), Column: int(p.column), Byte: int(p.offset)}
}

func mockKeysOf(mocks hclsyntax.Expression) *mockKeys {
	object, isSpelled := mocks.(*hclsyntax.ObjectConsExpr)
	if !isSpelled {
		return nil
	}
	keys := make([]mockKey, len(object.Items))
	for i, item := range object.Items {
		name, _ := eval.LiteralKey(item.KeyExpr)
		at := item.KeyExpr.Range()
		keys[i] = mockKey{name, positionOf(at.Start), positionOf(at.End)}
	}
	return &mockKeys{file: object.SrcRange.Filename, keys: keys}
}

func (m *mockKeys) over(below *mockKeys) *mockKeys {
	if m == nil {
		return below
	}
	return &mockKeys{m.file, m.keys, m.below.over(below)}
}

func (m *mockKeys) find(output string) (diag.Span, bool) {
	for ; m != nil; m = m.below {
		for _, key := range m.keys {
			if key.name == output {
				return diag.Span{Filename: m.file, Start: key.start.pos(), End: key.end.pos()}, true
			}
		}
	}
	return diag.Span{}, false
}
