package eval

import (
	"slices"
	"strconv"
	"strings"
)

// parts holds what is known about each part of a collection, sorted by key. It leaves out the plain constants.
type parts []part

// part has the name of an attribute as its key, or an indexKey.
type part struct {
	key string
	x   *extra
}

func indexKey(i int) string { return strconv.Itoa(i) }

func (all parts) find(key string) *extra {
	if i, isThere := slices.BinarySearchFunc(all, key, func(p part, key string) int { return strings.Compare(p.key, key) }); isThere {
		return all[i].x
	}
	return nil
}

// partsBuilder gathers the parts of one collection.
type partsBuilder struct {
	parts parts
	all   union
}

// add takes a part with a new key. most counts it and those that may follow.
func (b *partsBuilder) add(key string, x *extra, most int) {
	if x == nil {
		return
	}
	if b.parts == nil {
		b.parts = make(parts, 0, most)
	}
	b.parts = append(b.parts, part{key, x})
	b.all.add(x.all)
}

// extra returns nil if all parts are plain constants.
func (b *partsBuilder) extra() *extra {
	if b.parts == nil {
		return nil
	}
	slices.SortFunc(b.parts, func(x, y part) int { return strings.Compare(x.key, y.key) })
	return &extra{parts: b.parts, all: b.all.provenance}
}
