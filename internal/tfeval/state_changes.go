package tfeval

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/tfconfig"
	"tglint/parser"
)

// Move is a moved block. Like those of Import and Removal, its addresses start at the root module.
type Move struct {
	From, To tfconfig.Address
	Span     diag.Span
}

// Import is one instance of an import block.
type Import struct {
	To   tfconfig.Address
	ID   eval.Value
	Span diag.Span
	// HasSecretKey is set if a key in the address may come from a secret.
	HasSecretKey bool
}

// Removal is a removed block.
type Removal struct {
	From tfconfig.Address
	// Destroy is the argument of its lifecycle block, or null without one.
	Destroy eval.Value
	Span    diag.Span
}

func (m *moduleInstance) addStateChanges() {
	s := m.scope()
	if s.mayNotExist {
		return
	}
	for _, block := range m.Moved {
		from, hasFrom := s.addressIn(block, "from")
		to, hasTo := s.addressIn(block, "to")
		if hasFrom && hasTo {
			m.plan.Moves = append(m.plan.Moves, Move{from, to, m.Locate(block.Header)})
		}
	}
	for _, block := range m.Imports {
		for _, instance := range m.expansion(block).scopes {
			id := instance.attribute(block.Attribute("id"))
			if to, isKnown := instance.addressIn(block, "to"); isKnown && !instance.mayNotExist {
				m.plan.Imports = append(m.plan.Imports, Import{to, id, m.Locate(block.Header), instance.hasSecretKey})
			}
		}
	}
	for _, block := range m.Removed {
		removal := Removal{Destroy: eval.Null, Span: m.Locate(block.Header)}
		if a := block.Block("lifecycle").Attribute("destroy"); a != nil {
			removal.Destroy = s.attribute(a)
		}
		var isKnown bool
		if removal.From, isKnown = s.addressIn(block, "from"); isKnown {
			m.plan.Removals = append(m.plan.Removals, removal)
		}
	}
}

func (s *scope) addressIn(block *parser.Block, name string) (tfconfig.Address, bool) {
	a := block.Attribute(name)
	if a == nil {
		return tfconfig.Address{}, false
	}
	address, isValid := tfconfig.ParseAddress(a.Expr, func(key hclsyntax.Expression) cty.Value {
		v, _ := s.evaluate(key)
		return v.Raw()
	})
	address.Module = slices.Concat(s.address, address.Module)
	return address, isValid
}
