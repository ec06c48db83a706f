package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"tglint/internal/partial"
)

// An array is kept among the variables, with a NUL before each element, which no shell text can hold.
const elementMark = "\x00"

// arrayMark starts an array, so that an empty one differs from an empty string.
const arrayMark = elementMark + "array"

func elementsOf(value string) []string {
	if rest, isArray := strings.CutPrefix(value, arrayMark); isArray {
		return strings.Split(rest, elementMark)[1:]
	}
	return []string{value}
}

func (sh *shell) assignArray(a *syntax.Assign) {
	elements := []string{arrayMark}
	if old, isSet := sh.vars[a.Name.Value]; a.Append && isSet {
		elements = append(elements, elementsOf(old)...)
	}
	for _, element := range a.Array.Elems {
		if element.Index != nil {
			sh.vars[a.Name.Value] = partial.Unknown
			return
		}
		elements = append(elements, sh.fields(element.Value)...)
	}
	sh.vars[a.Name.Value] = clip(strings.Join(elements, elementMark))
}

// elements returns the words of $@, ${name[@]} and their slices.
func (sh *shell) elements(p *syntax.ParamExp) (words []string, ok bool) {
	index, _ := p.Index.(*syntax.Word)
	first := 0
	switch {
	case p.Param == nil || p.Excl || p.Repl != nil || p.Exp != nil:
		return nil, false
	case p.Param.Value == "@" && !sh.lostArgs:
		words, first = sh.args, 1
	case index != nil && index.Lit() == "@" && strings.HasPrefix(sh.vars[p.Param.Value], arrayMark):
		words = elementsOf(sh.vars[p.Param.Value])
	default:
		return nil, false
	}
	if p.Slice == nil {
		return words[first:], true
	}
	from, to, ok := sh.bounds(p.Slice, len(words))
	return words[from:to], ok
}

func (sh *shell) bounds(slice *syntax.Slice, size int) (from, to int, ok bool) {
	from, ok = sh.arithmetic(slice.Offset)
	length, hasLength := size, true
	if slice.Length != nil {
		length, hasLength = sh.arithmetic(slice.Length)
	}
	if !ok || !hasLength || from < 0 || length < 0 {
		return 0, 0, false
	}
	from = min(from, size)
	return from, from + min(length, size-from), true
}

// element returns ${name[index]}.
func (sh *shell) element(name string, index syntax.ArithmExpr) string {
	elements := elementsOf(sh.vars[name])
	i, ok := sh.arithmetic(index)
	if !ok || i < 0 || !strings.HasPrefix(sh.vars[name], arrayMark) || slices.Contains(elements[:min(i, len(elements))], partial.Unknown) {
		return partial.Unknown
	}
	if i >= len(elements) {
		return ""
	}
	return elements[i]
}
