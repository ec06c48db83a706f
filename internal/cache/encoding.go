package cache

import (
	"encoding/gob"
	"io"
	"iter"
	"slices"

	"tglint/internal/source"
)

// batch is part of a stored index, since gob builds each message whole in memory. Head has all but the long lists.
type batch struct {
	Head *Index
	source.Inventory
	Units []*Unit
	source.ReadTable
}

const (
	batchLength    = 512
	numbersInBatch = 1 << 15
)

// Draft is an index in the making. Its units are written as they come, so that they need not all be in memory.
type Draft struct {
	Units iter.Seq[*Unit]
	// Rest returns all else, once the units have been taken.
	Rest func() *Index
}

func (d Draft) encode(w io.Writer) (err error) {
	encoder := gob.NewEncoder(w)
	write := func(b batch) {
		if err == nil {
			err = encoder.Encode(b)
		}
	}
	var units []*Unit
	for u := range d.Units {
		if units = append(units, u); len(units) == batchLength {
			write(batch{Units: units})
			units = units[:0]
		}
	}
	head := *d.Rest()
	for dirs := range slices.Chunk(head.Inventory.Dirs, batchLength) {
		write(batch{Inventory: source.Inventory{Dirs: dirs}})
	}
	for files := range slices.Chunk(head.Inventory.Files, batchLength) {
		write(batch{Inventory: source.Inventory{Files: files}})
	}
	for keys := range slices.Chunk(head.Reads.Keys, numbersInBatch) {
		write(batch{ReadTable: source.ReadTable{Keys: keys}})
	}
	for included := range slices.Chunk(head.Reads.Included, numbersInBatch) {
		write(batch{ReadTable: source.ReadTable{Included: included}})
	}
	head.Inventory, head.Reads.Keys, head.Reads.Included = source.Inventory{}, nil, nil
	write(batch{Head: &head, Units: units})
	return err
}

func decode(content io.Reader) (*Index, error) {
	var all batch
	for decoder := gob.NewDecoder(content); all.Head == nil; {
		var next batch
		if err := decoder.Decode(&next); err != nil {
			return nil, err
		}
		all.Dirs, all.Files = append(all.Dirs, next.Dirs...), append(all.Files, next.Files...)
		all.Keys, all.Included = append(all.Keys, next.Keys...), append(all.Included, next.Included...)
		all.Head, all.Units = next.Head, append(all.Units, next.Units...)
	}
	index := all.Head
	index.Inventory, index.Units, index.Reads.Keys, index.Reads.Included = all.Inventory, all.Units, all.Keys, all.Included
	return index, nil
}
