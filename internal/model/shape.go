package model

import (
	"maps"
	"slices"
)

// Kind is what sort of value a Shape describes.
type Kind uint8

// The kinds. Any is for what differs from unit to unit, such as an input.
const (
	Any Kind = iota
	String
	Number
	Bool
	List
	Map
	Object
)

func (k Kind) String() string {
	return [...]string{"any value", "a string", "a number", "a bool", "a list", "a map", "an object"}[k]
}

// Shape is what holds for a part of the model in every unit. The part may still be null.
type Shape struct {
	Kind Kind
	// Attributes are all that an Object has, and Element is what a List or a Map holds.
	Attributes map[string]*Shape
	Element    *Shape
}

// Names lists the attributes of an object.
func (s *Shape) Names() []string { return slices.Sorted(maps.Keys(s.Attributes)) }

type shapes = map[string]*Shape

// UnitShape is the shape of Unit.Value.
var UnitShape = func() *Shape {
	anything, text, flag := &Shape{}, &Shape{Kind: String}, &Shape{Kind: Bool}
	table := &Shape{Kind: Map, Element: anything}
	object := func(attributes shapes) *Shape { return &Shape{Kind: Object, Attributes: attributes} }
	list := func(attributes shapes) *Shape { return &Shape{Kind: List, Element: object(attributes)} }
	resources := list(shapes{"address": text, "type": text, "name": text, "arguments": table})
	return object(shapes{
		"path": text, "excluded": flag, "inputs": table, "outputs": table,
		"source":       object(shapes{"address": text, "ref": text, "dir": text}),
		"state":        object(shapes{"backend": text, "address": text}),
		"dependencies": list(shapes{"name": text, "path": text}),
		"hidden_reads": list(shapes{"kind": text, "path": text}),
		"providers":    list(shapes{"name": text, "alias": text, "arguments": table}),
		"resources":    resources,
		"data_sources": resources,
		"moved":        list(shapes{"from": text, "to": text}),
		"imports":      list(shapes{"to": text, "id": text}),
		"removed":      list(shapes{"from": text, "destroy": flag}),
	})
}()

// Parts is a set of the attributes of a unit.
type Parts map[string]bool

// AllParts returns every attribute.
func AllParts() Parts {
	all := Parts{}
	for name := range UnitShape.Attributes {
		all[name] = true
	}
	return all
}

// planParts come from the blocks of the module.
var planParts = []string{"providers", "resources", "data_sources", "moved", "imports", "removed"}

// NeedsPlan reports whether any of the parts comes from the blocks of the module.
func (p Parts) NeedsPlan() bool {
	return slices.ContainsFunc(planParts, func(name string) bool { return p[name] })
}

// AreValues reports whether all of the parts can be told from the unit's path and its own evaluation.
func (p Parts) AreValues() bool {
	for name := range p {
		if name != "path" && name != "inputs" && name != "outputs" && !slices.Contains(planParts, name) {
			return false
		}
	}
	return true
}
