package tfconfig

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tglint/internal/diag"
	"tglint/parser"
)

// addressIn reads the from or to argument of a block, and reports one that is no address. Only an import may compute a key.
func (v *validator) addressIn(block *parser.Block, name string) (Address, bool) {
	a := block.Attribute(name)
	if a == nil {
		return Address{}, false
	}
	address, isValid := ParseAddress(a.Expr, func(key hclsyntax.Expression) cty.Value {
		if block.Type != "import" {
			return cty.DynamicVal
		}
		v.checkExpression(key, position{hasEach: block.Attribute("for_each") != nil})
		return cty.StringVal("*")
	})
	if !isValid && (!isJSON(a.Range) || block.Type != "import") {
		e := Error{Span: a.Expr.Range(), Key: block.Type + " " + name, Message: fmt.Sprintf("%s of a %s block must be the address of a resource or a module", name, block.Type)}
		if isQuoted(a.Expr) {
			e.Help = "remove the quotes"
		}
		v.add(e)
	}
	return address, isValid
}

// blockAt returns the resource or module block of this module that an address is, or starts with. It may be nil.
func (d *Declarations) blockAt(address Address) *parser.Block {
	if len(address.Module) > 0 {
		if call := d.Call(address.Module[0].Name); call != nil {
			return call.Block
		}
	} else if resource := d.Resource(address.Resource); resource != nil {
		return resource.Block
	}
	return nil
}

// isOwnBlock reports whether an address names a block of the module in which it stands, and nothing within a called module.
func (a Address) isOwnBlock() bool { return len(a.Module) == 0 || len(a.Module) == 1 && a.IsModule() }

// hasKey reports whether the address ends in an index.
func (a Address) hasKey() bool { return strings.HasSuffix(a.String(), "]") }

// firstBlock writes the address of the block that blockAt looks for.
func (a Address) firstBlock() string {
	if len(a.Module) > 0 {
		return "module." + a.Module[0].Name
	}
	return a.Resource.String()
}

// move is a moved block whose addresses are valid.
type move struct {
	from, to Address
	*parser.Block
}

func (v *validator) checkMoves() {
	var moves []move
	var order referenceGraph
	bySource, byTarget := map[string]move{}, map[string]move{}
	for _, block := range v.Moved {
		from, hasFrom := v.addressIn(block, "from")
		to, hasTo := v.addressIn(block, "to")
		if m := (move{from, to, block}); hasFrom && hasTo && v.checkMove(m) {
			// With a key at either end, a block moves one instance. That differs from moving all of a resource.
			kind := fmt.Sprint(from.hasKey() || to.hasKey())
			v.checkAmbiguity(m, bySource, kind+from.String())
			v.checkAmbiguity(m, byTarget, kind+to.String())
			moves = append(moves, m)
			order.add(from.String(), to.String(), block.Header)
		}
	}
	for _, cycle := range order.cycles() {
		e, names := cycleError(cycle, "moves to")
		e.Message, e.NeedsInstance = "moved blocks form a cycle through "+diag.List(names, maxRelated), true
		v.add(e)
	}
	for _, m := range moves {
		v.checkMoveTarget(m, moves)
	}
}

// checkMove reports whether a moved block is right in itself.
func (v *validator) checkMove(m move) bool {
	e := Error{Span: m.Header, Key: "moved " + m.from.String(), NeedsInstance: true}
	source := v.blockAt(m.from)
	switch {
	case m.from.IsModule() != m.to.IsModule():
		e.Message, e.NeedsInstance = "a moved block cannot turn a resource into a module, or a module into a resource", false
	case m.from.String() == m.to.String():
		e.Message, e.Help = fmt.Sprintf("a moved block moves %s to itself", m.from), "remove the block"
	case source != nil && m.from.isOwnBlock() && !m.from.hasKey() && (!m.to.hasKey() || Repetition(source) == nil):
		e.Message, e.Help = fmt.Sprintf("a moved block moves %s, which is still declared", m.from), "rename the block, or swap from and to"
		e.Related = []diag.Label{{Span: source.Header, Message: "still declared here"}}
		if Repetition(source) != nil {
			e.Assumption = "it has no instance"
		}
	default:
		return true
	}
	v.add(e)
	return false
}

func (v *validator) checkAmbiguity(m move, seen map[string]move, end string) {
	other, isSeen := seen[end]
	if !isSeen {
		seen[end] = m
	} else if other.from.String() != m.from.String() || other.to.String() != m.to.String() {
		v.add(Error{
			Span: m.Header, Key: "moved " + m.from.String(), NeedsInstance: true,
			Message: fmt.Sprintf("the move of %s to %s conflicts with that of %s to %s", m.from, m.to, other.from, other.to),
			Help:    "an object moves to one address, and from one", Related: []diag.Label{{Span: other.Header, Message: "the other move"}},
		})
	}
}

// checkMoveTarget reports a move to a misspelt address. Terraform accepts that, and destroys the object.
// A target that is like no declared one is left alone, since old moved blocks often outlive their resource.
func (v *validator) checkMoveTarget(m move, all []move) {
	target := m.to.firstBlock()
	if v.blockAt(m.to) != nil || slices.ContainsFunc(all, func(next move) bool { return next.from.firstBlock() == target }) {
		return
	}
	meant := v.nearest(target, v.addresses())
	if meant == "" || slices.ContainsFunc(all, func(other move) bool { return other.to.firstBlock() == meant || other.from.firstBlock() == meant }) {
		return
	}
	v.add(Error{
		Span: m.Attribute("to").Expr.Range(), Key: "moved to " + target, Undeclared: target, Help: "did you mean " + meant + "?",
		Message: "a moved block moves to " + target + ", which is not declared", Assumption: "the object is meant to be destroyed, or is gone already",
	})
}

func (v *validator) checkImport(block *parser.Block) {
	v.add(Error{Span: block.Header, Key: "import", Message: "an import block may stand only in the root module", onlyInChild: true})
	v.noteProviderIn(block.Attribute("provider"))
	to, isValid := v.addressIn(block, "to")
	e := Error{Span: block.Header, Key: "import " + to.String(), onlyInRoot: true}
	switch {
	case !isValid:
		return
	case to.IsModule() || to.Resource.Mode != Managed:
		e.Message = fmt.Sprintf("an import block must import to a resource, not to %s", to)
	case (block.Attribute("id") == nil) == (block.Attribute("identity") == nil):
		e.Message = "an import block takes either id or identity"
	case v.blockAt(to) == nil:
		e.Kind, e.Span, e.Undeclared = UndeclaredReference, block.Attribute("to").Expr.Range(), to.firstBlock()
		e.Message = "an import block imports to " + to.firstBlock() + ", which is not declared"
		e.Help = v.suggest(to.firstBlock(), v.addresses(), "declare it, or remove the import block")
		if block.Attribute("for_each") != nil {
			e.Assumption = "its for_each is empty"
		}
	default:
		return
	}
	v.add(e)
}

func (v *validator) checkRemoved(block *parser.Block) {
	from, isValid := v.addressIn(block, "from")
	e := Error{Span: block.Header, Key: "removed " + from.String()}
	switch {
	case !isValid:
		return
	case strings.Contains(from.String(), "["):
		e.Message, e.Help = "a removed block cannot name one instance", "remove the index"
	case from.isOwnBlock() && v.blockAt(from) != nil:
		e.Message, e.Help = fmt.Sprintf("a removed block names %s, which is still declared", from), "remove one of the two blocks"
		e.Related = []diag.Label{{Span: v.blockAt(from).Header, Message: "still declared here"}}
	default:
		return
	}
	v.add(e)
}
