package refs

import (
	"maps"
	"slices"
)

// Sites lists every output, label and local that is named, in order.
func (x *Index) Sites() []*Site {
	return slices.DeleteFunc(x.sitesOf(slices.Collect(maps.Keys(x.bySymbol))), func(s *Site) bool { return s.Kind() == key })
}
