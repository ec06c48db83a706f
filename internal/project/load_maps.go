package project

import (
	"slices"

	"tglint/internal/tgconfig"
)

// mixedMaps lists, in order, the entries of the source map that units take at more than one ref.
func mixedMaps(units []*tgconfig.Unit) (keys []string) {
	first := map[string]string{}
	for _, u := range units {
		for _, mapped := range u.MappedRefs {
			if ref, seen := first[mapped.Key]; !seen {
				first[mapped.Key] = mapped.Ref
			} else if ref != mapped.Ref && !slices.Contains(keys, mapped.Key) {
				keys = append(keys, mapped.Key)
			}
		}
	}
	slices.Sort(keys)
	return keys
}

// settleMixedMaps evaluates the units with a mapped source again if the refs to it have come to differ
// or to agree, which no unit can tell by itself.
func (l *loading) settleMixedMaps(c *Configs) {
	mixed := mixedMaps(c.Units)
	if l.ctx.Err() != nil || slices.Equal(mixed, c.Loader.MixedMaps()) {
		return
	}
	var dirs []string
	for _, u := range c.Units {
		if len(u.MappedRefs) > 0 {
			dirs = append(dirs, u.Dir)
		}
	}
	l.loader = c.Loader.WithMixedMaps(mixed)
	units := l.evaluate(dirs, len(c.Units))
	if l.ctx.Err() != nil {
		return
	}
	for _, u := range units {
		i, _ := search(c.Units, u.Dir)
		c.Units[i] = u
	}
	c.Loader, c.Evaluated = l.loader, l.evaluated
}

// recordMappedSources records what mixedMaps has compared, which it does before there are records.
func (p *Project) recordMappedSources() {
	users := NewIndex[*Unit]("mapped source")
	for _, u := range p.Units {
		for _, mapped := range u.MappedRefs {
			users.Add(u, mapped.Key, u)
			users.Find(u, mapped.Key)
		}
	}
}
