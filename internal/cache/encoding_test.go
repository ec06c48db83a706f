package cache

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"testing"

	"tglint/internal/source"
)

func TestAnIndexOfManyBatchesReadsBackWhole(t *testing.T) {
	want := &Index{Salt: "salt", TreeReads: 1, Reads: source.ReadTable{KeyEnds: []int32{1}, IncludedEnds: []int32{2}}}
	for i := range 2*batchLength + 1 {
		path := fmt.Sprint("/live/", i)
		want.Units = append(want.Units, &Unit{Dir: path})
		want.Inventory.Dirs = append(want.Inventory.Dirs, source.DirDigest{Path: path})
		want.Inventory.Files = append(want.Inventory.Files, source.FileDigest{Path: path})
	}
	for i := range int32(2*numbersInBatch + 1) {
		want.Reads.Keys, want.Reads.Included = append(want.Reads.Keys, source.Key(i)), append(want.Reads.Included, i)
	}
	rest := *want
	rest.Units = nil
	var content bytes.Buffer
	if err := (Draft{slices.Values(want.Units), func() *Index { return &rest }}).encode(&content); err != nil {
		t.Fatal(err)
	}
	if got, err := decode(&content); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("the index differs, with the error %v", err)
	}
}
