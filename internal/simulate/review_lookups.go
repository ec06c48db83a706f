package simulate

import (
	"slices"

	"tglint/internal/project"
	"tglint/internal/tfeval"
)

// HasApplied reports whether the base has created what a lookup of the head finds.
func (r *Review) HasApplied(h *HiddenRead) bool {
	producer := r.Before(h.Producer)
	if producer == nil || producer.IsStack {
		return false
	}
	return slices.ContainsFunc(producer.cloudObjects().Created, func(object tfeval.CloudObject) bool {
		return object.Place == h.Lookup.Place && h.Lookup.Matches(&object)
	})
}

// DropsOrder reports whether the reader waited for the producer in the base.
func (r *Review) DropsOrder(h *HiddenRead) bool {
	reader, producer := r.Before(h.Consumer), r.Before(h.Producer)
	return reader != nil && producer != nil && r.Base.Order(reader.Unit, producer.Unit) == project.Ordered
}

// PlansOnMock reports whether the plan of the change surely gets the mock of a read, since the base has not applied its output.
func (r *Review) PlansOnMock(read Read) bool {
	stored := r.storedInBase(read.From)
	return stored.IsEmpty() || read.From.Merge != "" && walk(stored.Outputs, read.Path, 0).IsMissing()
}
