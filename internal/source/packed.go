package source

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/klauspost/compress/s2"

	"tglint/internal/terragrunt"
)

// A snapshot keeps what it has read. In a very large tree most of that is the units' own
// configs, which are much alike and seldom read again, so those past unpackedBytes are compressed.
const unpackedBytes = 4 << 20

type packer struct {
	seen atomic.Int64
	once sync.Once
	// sample is the first config to be packed, of which the others keep only how they differ.
	sample *s2.Dict
}

// packed is the content of a file. It is compressed if it has a sample.
type packed struct {
	data   []byte
	sample *s2.Dict
}

func (p *packer) pack(path string, content []byte) packed {
	if _, name := split(path); name != terragrunt.UnitFile || len(content) < s2.MinDictSize || p.seen.Add(int64(len(content))) <= unpackedBytes {
		return packed{data: content}
	}
	p.once.Do(func() { p.sample = s2.MakeDict(content, nil) })
	return packed{slices.Clone(p.sample.Encode(nil, content)), p.sample} //nolint:staticcheck // Its successor is one more module, and nothing here is stored.
}

func (p packed) content() []byte {
	if p.sample == nil {
		return p.data
	}
	content, err := p.sample.Decode(nil, p.data)
	if err != nil {
		panic(err) // Only pack has written the data.
	}
	return content
}
