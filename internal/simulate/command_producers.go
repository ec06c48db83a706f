package simulate

import (
	"maps"
	"slices"
	"strings"

	"tglint/internal/partial"
	"tglint/internal/project"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
	"tglint/internal/tgconfig"
)

// withProducers returns a copy of a command's read for each unit that it reaches, and whether its target is in the tree.
func (r *Result) withProducers(u *Unit, h HiddenRead) (reads []HiddenRead, isFound bool) {
	switch call := h.Call; {
	case call.Tool == "":
		p, _ := r.producerOf(u, call.Path)
		h.Producer, h.Product = p.by, p.span
	case !partial.IsKnown(call.Path):
	case call.OfStack:
		u.Need(project.EveryUnitKey) // Any stack below the directory has a part in it.
		return r.stackReads(h)
	default:
		h.Producer = r.of(r.Follow(u.Unit, call.Path))
	}
	if h.Producer == nil {
		return nil, false
	}
	return append([]HiddenRead{h}, renderedReads(h)...), true
}

// stackReads returns the reads of `stack output`, which takes in each stack file at or below its directory.
func (r *Result) stackReads(h HiddenRead) (reads []HiddenRead, isFound bool) {
	// The command fetches outputs as a dependency block does, so it is not known to start itself again.
	h.Call.Conditional = true
	var visit func(dir string, address []string)
	visit = func(dir string, address []string) {
		for _, member := range r.Loader.Stacks().Members[dir] {
			inner := append(slices.Clip(address), member.Name)
			if member.IsStack {
				visit(member.Dir, inner)
			} else if h.Producer = r.Unit(member.Dir); h.Producer != nil && h.Command.MayTake(h.Call.Part, inner...) {
				reads = append(reads, h)
			}
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(r.Loader.Stacks().Files)) {
		if source.Within(dir, h.Call.Path) && !strings.Contains(strings.TrimPrefix(dir, h.Call.Path), terragrunt.StackDir) {
			visit(dir, nil)
		}
	}
	return reads, len(reads) > 0
}

// renderedReads returns the reads that `render` makes of the rendered unit's own producers, where the config takes
// a setting that holds their outputs.
func renderedReads(h HiddenRead) (reads []HiddenRead) {
	if !h.Call.Renders {
		return nil
	}
	h.Rendered, h.Call.ReadsState, h.Call.Conditional = h.Producer, true, true
	isTaken := func(use tgconfig.Use) bool {
		if use.Input == "" {
			return use.Place == tgconfig.InInput && h.Command.MayTake(h.Call.Part, "inputs")
		}
		return h.Command.MayTake(h.Call.Part, "inputs", use.Input)
	}
	for read := range h.Rendered.Reads {
		producer := read.From.Producer
		isNew := !slices.ContainsFunc(reads, func(other HiddenRead) bool { return other.Producer == producer })
		if producer != nil && read.From.Source == RealOutputs && isNew && slices.ContainsFunc(read.Uses, isTaken) {
			h.Producer, h.RenderedAt = producer, read.Span
			reads = append(reads, h)
		}
	}
	return reads
}
