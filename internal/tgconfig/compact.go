package tgconfig

import (
	"reflect"
	"slices"
	"strings"

	"tglint/internal/source"
)

// A run keeps the facts of every unit to its end, and the collector walks them all each time. So what is equal is kept once.

// NoOptionalFields is shared by the units that have none, and must not be changed.
var NoOptionalFields = &OptionalFields{}

// finish returns the result of a run. A later question, such as one to the plan, can evaluate more of the config.
// What that notes goes to a copy of the unit, and so never to what units share.
func (r *run) finish() *Evaluation {
	finished := r.Evaluation
	r.Unit = new(*r.Unit)
	if finished.Unit.compact(); finished.Unit.OptionalFields != NoOptionalFields {
		r.Unit.OptionalFields = new(*r.Unit.OptionalFields)
	}
	return &finished
}

// compact is the last change to a unit.
func (u *Unit) compact() {
	if reflect.ValueOf(u.OptionalFields).Elem().IsZero() {
		u.OptionalFields = NoOptionalFields
	}
	if u.Module != nil {
		u.Module.Compact()
	}
}

// commonLists holds the lists that many dependency blocks have in common.
type commonLists struct {
	cache source.Cache[string, []string]
}

// maxCommonLists bounds the table where every block has a list of its own.
const maxCommonLists = 256

func (c *commonLists) share(texts []string) []string {
	c.cache.Trim(maxCommonLists)
	if earlier := c.cache.Get(strings.Join(texts, " "), func() []string { return texts }); slices.Equal(earlier, texts) {
		return earlier
	}
	return texts
}
