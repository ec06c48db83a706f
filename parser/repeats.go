package parser

import (
	"bytes"
	"hash/maphash"
	"iter"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Repeats parses many configs, and each block that they repeat only twice. Units are mostly copies
// of each other, and to copy a block's syntax takes a fraction of the time to parse it.
// The zero value is ready to use, from any goroutine.
type Repeats struct {
	mu sync.Mutex
	// seen holds the hashes of the sections that have been met once, and known those that came again.
	seen  map[uint64]bool
	known map[string]*parsedSection
}

// The bounds on what Repeats keeps. Past either count it starts afresh.
const (
	maxSeen         = 1 << 14
	maxKnown        = 512
	maxSectionBytes = 2 << 10
)

// section is some whole lines of a file.
type section struct {
	text  []byte
	start hcl.Pos
}

type parsedSection struct {
	body  *Block
	start hcl.Pos
}

// Parse gives what the function Parse gives, but that the range of the whole always starts at the first byte.
func (r *Repeats) Parse(filename string, src []byte) (*Block, *Error) {
	if len(src) == 0 || strings.HasSuffix(filename, ".json") || checkFile(filename, src) != nil || !utf8.Valid(src) || !surelyWithinLimits(src) {
		return Parse(filename, src)
	}
	root := &Block{Header: startOf(filename), Range: startOf(filename), Attributes: []*Attribute{}}
	for s := range sections(src) {
		// If each section is valid by itself, none has been cut in the midst of a heredoc, a comment or a block.
		body := r.parseSection(filename, s)
		if body == nil || slices.ContainsFunc(body.Attributes, func(a *Attribute) bool { return root.Attribute(a.Name) != nil }) {
			return Parse(filename, src)
		}
		root.Attributes, root.Blocks, root.Range.End = append(root.Attributes, body.Attributes...), append(root.Blocks, body.Blocks...), body.Range.End
	}
	return root, nil
}

// sections cuts a file after each line that is only a closing brace, and drops the blank lines and comments that follow.
func sections(src []byte) iter.Seq[section] {
	return func(yield func(section) bool) {
		start, at := hcl.InitialPos, hcl.InitialPos
		for line := range bytes.Lines(src) {
			isFirst := at == start
			at.Line, at.Byte = at.Line+1, at.Byte+len(line)
			switch text := string(bytes.TrimSuffix(bytes.TrimSuffix(line, []byte("\n")), []byte("\r"))); {
			case at.Byte == len(src) || text == "}":
				if !yield(section{src[start.Byte:at.Byte], start}) {
					return
				}
				start = at
			case isFirst && (text == "" || text[0] == '#'):
				start = at
			}
		}
	}
}

var sectionSeed = maphash.MakeSeed()

// parseSection returns nil for a section that is not valid.
func (r *Repeats) parseSection(filename string, s section) *Block {
	known, isRepeat := r.lookUp(s.text)
	if known != nil {
		return (&mover{filename: filename, from: known.start, to: s.start}).block(known.body)
	}
	// hcl would pass over a byte order mark at the start of any section.
	hasMark := bytes.HasPrefix(s.text, []byte("\ufeff"))
	if hasMark && s.start.Byte > 0 {
		return nil
	}
	file, diags := hclsyntax.ParseConfig(s.text, filename, s.start)
	native, ok := file.Body.(*hclsyntax.Body)
	if diags.HasErrors() || !ok {
		return nil
	}
	body := &Block{Range: native.SrcRange}
	if body.fill(native); isRepeat && !hasMark {
		r.keep(s, body)
	}
	return body
}

func (r *Repeats) lookUp(text []byte) (known *parsedSection, isRepeat bool) {
	if len(text) > maxSectionBytes {
		return nil, false
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if known, isKept := r.known[string(text)]; isKept {
		return known, false
	}
	if r.seen == nil || len(r.seen) >= maxSeen {
		r.seen = map[uint64]bool{}
	}
	hash := maphash.Bytes(sectionSeed, text)
	isRepeat, r.seen[hash] = r.seen[hash], true
	return nil, isRepeat
}

// keep stores nil for a section that cannot be copied, so that it is not tried again.
func (r *Repeats) keep(s section, body *Block) {
	trial := &mover{}
	kept := &parsedSection{body, s.start}
	if trial.block(body); trial.isStuck {
		kept = nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.known == nil || len(r.known) >= maxKnown {
		r.known = map[string]*parsedSection{}
	}
	r.known[string(s.text)] = kept
}
