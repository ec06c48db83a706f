package tfconfig

import (
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"tglint/internal/eval"
)

// Mode is the type of a resource's block.
type Mode string

// The modes.
const (
	Managed   Mode = "resource"
	Data      Mode = "data"
	Ephemeral Mode = "ephemeral"
)

// ResourceAddress names a resource within its module, as in aws_vpc.main.
type ResourceAddress struct {
	Mode       Mode
	Type, Name string
}

func (a ResourceAddress) String() string {
	if a.Mode == Managed {
		return a.Type + "." + a.Name
	}
	return string(a.Mode) + "." + a.Type + "." + a.Name
}

// InstanceKey picks one instance of a block. The zero value is for a block that has neither count nor for_each.
type InstanceKey struct {
	Kind  KeyKind
	Index int
	Name  string
}

// KeyKind says what a key comes from.
type KeyKind uint8

// The kinds of key.
const (
	NoKey KeyKind = iota
	CountKey
	ForEachKey
)

func (k InstanceKey) String() string {
	switch k.Kind {
	case CountKey:
		return "[" + strconv.Itoa(k.Index) + "]"
	case ForEachKey:
		return "[" + string(hclwrite.TokensForValue(cty.StringVal(k.Name)).Bytes()) + "]"
	}
	return ""
}

// CallInstance is one instance of a module block, as in module.disk["a"].
type CallInstance struct {
	Name string
	Key  InstanceKey
}

// Address names a module, a resource or one instance of either, from the root module down.
type Address struct {
	Module []CallInstance
	// Resource is zero in the address of a module.
	Resource ResourceAddress
	Key      InstanceKey
}

// IsModule reports whether the address ends at a module.
func (a Address) IsModule() bool { return a.Resource == ResourceAddress{} }

// String writes the address as a plan does.
func (a Address) String() string {
	parts := make([]string, 0, len(a.Module)+1)
	for _, call := range a.Module {
		parts = append(parts, "module."+call.Name+call.Key.String())
	}
	if !a.IsModule() {
		parts = append(parts, a.Resource.String()+a.Key.String())
	}
	return strings.Join(parts, ".")
}

// ParseAddress reads an address as moved, import and removed blocks write it. keyOf evaluates a key that is no literal.
func ParseAddress(expr hclsyntax.Expression, keyOf func(hclsyntax.Expression) cty.Value) (Address, bool) {
	steps, ok := Traversal(expr, keyOf)
	r := addressReader{steps: steps, isValid: ok}
	var a Address
	for r.isValid && len(r.steps) > 0 && a.IsModule() {
		switch first := r.name(); first {
		case "module":
			a.Module = append(a.Module, CallInstance{r.name(), r.key()})
		case string(Data), string(Ephemeral), string(Managed):
			a.Resource, a.Key = ResourceAddress{Mode(first), r.name(), r.name()}, r.key()
		default:
			a.Resource, a.Key = ResourceAddress{Managed, first, r.name()}, r.key()
		}
	}
	return a, r.isValid && len(r.steps) == 0
}

// Traversal returns the steps of a reference. JSON syntax writes one as a string.
func Traversal(expr hclsyntax.Expression, keyOf func(hclsyntax.Expression) cty.Value) (hcl.Traversal, bool) {
	switch e := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return e.Traversal[:len(e.Traversal):len(e.Traversal)], true
	case *hclsyntax.RelativeTraversalExpr:
		steps, ok := Traversal(e.Source, keyOf)
		return append(steps, e.Traversal...), ok
	case *hclsyntax.IndexExpr:
		steps, ok := Traversal(e.Collection, keyOf)
		return append(steps, hcl.TraverseIndex{Key: keyOf(e.Key), SrcRange: e.BracketRange}), ok
	case *hclsyntax.LiteralValueExpr:
		if e.Val.Type() == cty.String && !e.Val.IsNull() {
			steps, diags := hclsyntax.ParseTraversalAbs([]byte(e.Val.AsString()), e.SrcRange.Filename, e.SrcRange.Start)
			return steps, !diags.HasErrors()
		}
	}
	return nil, false
}

// addressReader takes the steps of an address one by one.
type addressReader struct {
	steps   hcl.Traversal
	isValid bool
}

func (r *addressReader) name() (name string) {
	if len(r.steps) > 0 {
		switch step := r.steps[0].(type) {
		case hcl.TraverseRoot:
			name = step.Name
		case hcl.TraverseAttr:
			name = step.Name
		}
		r.steps = r.steps[1:]
	}
	r.isValid = r.isValid && name != ""
	return name
}

func (r *addressReader) key() InstanceKey {
	if len(r.steps) == 0 {
		return InstanceKey{}
	}
	step, isIndex := r.steps[0].(hcl.TraverseIndex)
	if !isIndex {
		return InstanceKey{}
	}
	r.steps = r.steps[1:]
	switch key := step.Key; {
	case !key.IsKnown() || key.IsNull():
	case key.Type() == cty.String:
		return InstanceKey{Kind: ForEachKey, Name: key.AsString()}
	case key.Type() == cty.Number && key.AsBigFloat().IsInt():
		index, _ := key.AsBigFloat().Int64()
		return InstanceKey{Kind: CountKey, Index: int(index)}
	}
	r.isValid = false
	return InstanceKey{}
}

// ReferredResource returns the resource that a reference would name, and the number of steps that this takes.
func ReferredResource(reference hcl.Traversal) (ResourceAddress, int) {
	root := reference.RootName()
	second, _ := eval.StepName(reference, 1)
	if mode := Mode(root); mode == Data || mode == Ephemeral || mode == Managed {
		third, _ := eval.StepName(reference, 2)
		return ResourceAddress{mode, second, third}, 3
	}
	return ResourceAddress{Managed, root, second}, 2
}

// KeyAt returns the instance key in step i of a reference. It is zero if that step is none.
func KeyAt(reference hcl.Traversal, i int) InstanceKey {
	if name, isNamed := eval.StepName(reference, i); isNamed {
		return InstanceKey{Kind: ForEachKey, Name: name}
	}
	r := addressReader{steps: reference[min(i, len(reference)):]}
	return r.key()
}
