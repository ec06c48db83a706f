package eval

import (
	"fmt"
	"slices"
	"strings"

	"tglint/internal/source"
)

// Holds says what part of its file a value is.
type Holds uint8

// The parts that a message tells apart.
const (
	// SomePart is a collection somewhere within a file.
	SomePart Holds = iota
	WholeConfig
	Locals
	Inputs
	// Text is the content of a file, and Rendered what a template gives.
	Text
	Rendered
	// Document is what text decodes to.
	Document
)

// home is the file that a collection or a text comes from, so that a failure can name it.
type home struct {
	root, path string
	// merged holds the homes of a merge's layers, in place of a path.
	merged []*home
}

// FromFile notes the file of a tree that a value is taken from, unless the value knows a more exact one.
func (v Value) FromFile(root, path string, holds Holds) Value {
	if !v.takesHome(holds) {
		return v
	}
	return v.at(&home{root: root, path: path}, holds)
}

func (v Value) takesHome(holds Holds) bool {
	return (v.x == nil || v.x.home == nil) && v.Raw.IsKnown() && (holds == Text || holds == Rendered || v.Shape().IsCollection())
}

func (v Value) at(h *home, holds Holds) Value {
	x := v.edit()
	x.home, x.holds = h, holds
	return Value{v.Raw, x}
}

// within gives a value the home of another, that it is a part of or was decoded from.
func (v Value) within(whole Value, holds Holds) Value {
	if whole.x == nil || whole.x.home == nil || whole.x.home.merged != nil || !v.takesHome(holds) {
		return v
	}
	return v.at(whole.x.home, holds)
}

// mergedFrom gives the result of a merge the homes of its layers.
func (v Value) mergedFrom(layers []Value) Value {
	var homes []*home
	for _, layer := range layers {
		if layer.x != nil && layer.x.home != nil {
			homes = append(homes, layer.x.home)
		}
	}
	if homes == nil {
		return v
	}
	return v.at(&home{merged: homes}, SomePart)
}

// maxMerged bounds the files that a message lists, and the search for them in merges of merges.
const maxMerged = 16

func (h *home) names() (names []string) {
	queue := []*home{h}
	for i := 0; i < len(queue) && i < maxMerged; i++ {
		if queue[i].merged != nil {
			queue = append(queue, queue[i].merged...)
		} else if name := source.Relative(queue[i].root, queue[i].path); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// File names the file that a value is taken from, or the files that it is merged from, or is "".
func (v Value) File() string {
	if v.x == nil || v.x.home == nil {
		return ""
	}
	names := v.x.home.names()
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return strings.Join(names, "")
}

// lacks says that a map has no such key, and in which file it would have to be.
func (ev *Evaluator) lacks(v Value, key string) string {
	file := ""
	// A guarded failure is never shown, and guards are common in loops over large maps.
	if ev.Guard == nil {
		file = v.File()
	}
	switch {
	case file == "":
		return fmt.Sprintf("this value has no attribute %q", key)
	case v.x.home.merged != nil:
		return fmt.Sprintf("this value, merged from %s, has no attribute %q", file, key)
	case v.x.holds == Locals:
		return fmt.Sprintf("%s has no local named %q", file, key)
	case v.x.holds == Inputs:
		return fmt.Sprintf("%s has no input named %q", file, key)
	case v.x.holds == Document:
		return fmt.Sprintf("%s has no key %q", file, key)
	case v.x.holds == WholeConfig:
		return fmt.Sprintf("the config %s has no attribute %q", file, key)
	}
	return fmt.Sprintf("this value, from %s, has no attribute %q", file, key)
}
