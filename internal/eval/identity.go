package eval

import (
	"hash/maphash"
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tglint/internal/limit"
)

// Identity is a hash by which values are compared, known or not. That of an unknown covers how it is computed,
// so lower(aws_vpc.main.id) has one identity before and after a refactoring. It holds within one process.
type Identity uint64

const (
	noIdentity Identity = iota
	// incomparable is the identity of whatever was computed from a value that was too large to hash.
	incomparable
)

var identitySeed = maphash.MakeSeed()

// IdentityOf returns the identity of something that has a name, such as the address of a resource.
func IdentityOf(name string) Identity { return Identity(maphash.String(identitySeed, name)) }

// IsComparable is false for the identity of whatever is too large to hash.
func (id Identity) IsComparable() bool { return id != incomparable }

// Join returns the identity of something that is made from both, in this order.
func (id Identity) Join(other Identity) Identity {
	if id == incomparable || other == incomparable {
		return incomparable
	}
	return Identity(maphash.Comparable(identitySeed, [2]Identity{id, other}))
}

// Identified says what an unknown stands for. In a collection, it serves the unknown parts that have no identity.
func (v Value) Identified(id Identity) Value {
	x := v.edit()
	x.id = id
	return v.withExtra(x)
}

func (v Value) ownIdentity() Identity {
	if v.x == nil {
		return noIdentity
	}
	return v.x.id
}

// selectedFrom gives a part that has no identity one from the value that holds it.
func (v Value) selectedFrom(whole Value, key string) Value {
	v = v.partOf(whole, key)
	isPlain := v.IsKnown() && !v.Shape().IsCollection()
	if whole.ownIdentity() == noIdentity || isPlain || v.ownIdentity() != noIdentity {
		return v
	}
	return v.Identified(whole.x.id.Join(IdentityOf(key)))
}

// Identity hashes the value. As in a state file, a list equals a tuple and a map equals an object.
func (v Value) Identity() Identity {
	budget := limit.ValueNodes
	return v.identity(&budget)
}

var textIdentity = IdentityOf(cty.String.FriendlyName())

func (v Value) identity(budget *int) Identity {
	if *budget--; *budget < 0 {
		return incomparable
	}
	if v.IsText() {
		*budget -= len(v.Raw().AsString()) / bytesPerStep
		return textIdentity.Join(IdentityOf(v.Raw().AsString()))
	}
	elements, isSequence := v.Elements()
	switch _, isMapping := v.mapping(); {
	case isSequence:
		id := IdentityOf("[]")
		for _, element := range elements {
			id = id.Join(element.identity(budget))
		}
		return id
	case isMapping:
		// A sum needs no order of the keys.
		id := IdentityOf("{}")
		for key, part := range v.EachAttribute {
			entry := IdentityOf(key).Join(part.identity(budget))
			if entry == incomparable {
				return incomparable
			}
			id += entry
		}
		if v.IsOpen() {
			return id.Join(v.x.id)
		}
		return id
	case v.IsNull():
		return IdentityOf("null")
	case !v.IsKnown() || v.Shape() != Primitive:
		return v.ownIdentity()
	}
	text, _ := v.AsString()
	return IdentityOf(v.Type().FriendlyName()).Join(IdentityOf(text))
}

// identityOf returns the identity of the result of an operation. One evaluator hashes only so much.
func (ev *Evaluator) identityOf(operation Identity, operands []Value) Identity {
	budget := limit.ValueNodes - ev.hashed
	for i := 0; i < len(operands) && operation != incomparable; i++ {
		operation = operation.Join(operands[i].identity(&budget))
	}
	ev.hashed = limit.ValueNodes - budget
	return operation
}

var operatorNames = map[*hclsyntax.Operation]string{
	hclsyntax.OpLogicalOr: "||", hclsyntax.OpLogicalAnd: "&&", hclsyntax.OpLogicalNot: "!", hclsyntax.OpNegate: "-x",
	hclsyntax.OpEqual: "==", hclsyntax.OpNotEqual: "!=", hclsyntax.OpGreaterThan: ">", hclsyntax.OpGreaterThanOrEqual: ">=",
	hclsyntax.OpLessThan: "<", hclsyntax.OpLessThanOrEqual: "<=", hclsyntax.OpAdd: "+", hclsyntax.OpSubtract: "-",
	hclsyntax.OpMultiply: "*", hclsyntax.OpDivide: "/", hclsyntax.OpModulo: "%",
}

// operationOf identifies what an expression does with the values of its operands.
func operationOf(expr hclsyntax.Expression) Identity {
	switch e := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return IdentityOf(e.Traversal.RootName()).Join(identityOfSteps(e.Traversal[1:]))
	case *hclsyntax.RelativeTraversalExpr:
		return identityOfSteps(e.Traversal)
	case *hclsyntax.SplatExpr:
		return IdentityOf("[*]").Join(operationOf(e.Each))
	case *hclsyntax.FunctionCallExpr:
		return IdentityOf(e.Name)
	case *hclsyntax.BinaryOpExpr:
		return IdentityOf(operatorNames[e.Op])
	case *hclsyntax.UnaryOpExpr:
		return IdentityOf(operatorNames[e.Op])
	case *hclsyntax.ConditionalExpr:
		return IdentityOf("?:")
	case *hclsyntax.IndexExpr:
		return IdentityOf("[key]")
	case *hclsyntax.ForExpr:
		return IdentityOf("for " + strconv.FormatBool(e.Group))
	}
	return IdentityOf("${}")
}

func identityOfSteps(steps hcl.Traversal) Identity {
	id := IdentityOf(".")
	for _, step := range steps {
		id = id.Join(IdentityOf(stepKey(step)))
	}
	return id
}

func stepKey(step hcl.Traverser) string {
	switch step := step.(type) {
	case hcl.TraverseAttr:
		return step.Name
	case hcl.TraverseIndex:
		if !IsHugeNumber(step.Key) {
			key, _ := Of(step.Key).AsString()
			return key
		}
	}
	return ""
}

// IsNeverNull reports whether the value is surely not null, even if it is unknown.
func (v Value) IsNeverNull() bool {
	if v.IsKnown() {
		return !v.IsNull()
	}
	return v.IsOpen() || !v.Is(cty.DynamicPseudoType) && v.shallow().Range().DefinitelyNotNull()
}

// IdentityOfKey returns the identity of an attribute, whether or not the value is known to have it.
func (v Value) IdentityOfKey(name string) Identity {
	if part, isThere := v.Attribute(name); isThere {
		return part.Identity()
	}
	return v.ownIdentity()
}
