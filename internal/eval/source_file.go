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

// sourceFile is the file that a collection or a text comes from, so that a failure can name it.
type sourceFile struct {
	root, path string
	// merged holds the files of a merge's layers, in place of a path.
	merged []*sourceFile
}

// FromFile notes the file of a tree that a value is taken from, unless the value knows a more exact one.
func (v Value) FromFile(root, path string, holds Holds) Value {
	if !v.takesFile(holds) {
		return v
	}
	return v.at(&sourceFile{root: root, path: path}, holds)
}

func (v Value) takesFile(holds Holds) bool {
	return (v.x == nil || v.x.file == nil) && v.IsKnown() && (holds == Text || holds == Rendered || v.Shape().IsCollection())
}

func (v Value) at(file *sourceFile, holds Holds) Value {
	x := v.edit()
	x.file, x.holds = file, holds
	return v.withExtra(x)
}

// within gives a value the file of another, that it is a part of or was decoded from.
func (v Value) within(whole Value, holds Holds) Value {
	if whole.x == nil || whole.x.file == nil || whole.x.file.merged != nil || !v.takesFile(holds) {
		return v
	}
	return v.at(whole.x.file, holds)
}

// mergedFrom gives the result of a merge the files of its layers.
func (v Value) mergedFrom(layers []Value) Value {
	var files []*sourceFile
	for _, layer := range layers {
		if layer.x != nil && layer.x.file != nil {
			files = append(files, layer.x.file)
		}
	}
	if files == nil {
		return v
	}
	return v.at(&sourceFile{merged: files}, SomePart)
}

// maxMerged bounds the files that a message lists, and the search for them in merges of merges.
const maxMerged = 16

func (file *sourceFile) names() (names []string) {
	queue := []*sourceFile{file}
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
	if v.x == nil || v.x.file == nil {
		return ""
	}
	names := v.x.file.names()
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
	case v.x.file.merged != nil:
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
