package module

import (
	"crypto/sha256"
	"encoding/binary"
	"strconv"

	"github.com/zclconf/go-cty/cty"

	"tglint/internal/eval"
	"tglint/internal/limit"
)

// fingerprint spells out values so that only those that a module cannot tell apart read the same.
type fingerprint struct {
	text []byte
	// isCutShort is set if a value is past what a unit keeps for later.
	isCutShort bool
}

type digest [sha256.Size]byte

// maxKeptBytes bounds the inputs that a unit keeps until its outputs are read.
const maxKeptBytes = 64 << 10

func (f *fingerprint) digest() digest { return sha256.Sum256(f.text) }

func (f *fingerprint) addText(text string) {
	if f.isCutShort = f.isCutShort || len(f.text)+len(text) > maxKeptBytes; !f.isCutShort {
		f.text = append(binary.AppendUvarint(f.text, uint64(len(text))), text...)
	}
}

func (f *fingerprint) addGiven(name string, argument argumentValue) {
	v := argument.value
	f.addText(name)
	f.text = binary.AppendUvarint(append(strconv.AppendBool(f.text, argument.isGiven), byte(v.Shape())), uint64(v.Provenance().Flags))
	if f.addValue(v.Raw, 0); !v.Raw.IsKnown() {
		f.addText(v.PartialString() + strconv.FormatBool(v.IsIdentifier()))
	}
}

func (f *fingerprint) addValue(v cty.Value, depth int) {
	t := v.Type()
	switch {
	case f.isCutShort || depth > limit.Nesting || eval.IsHugeNumber(v) || isLargeSet(v):
		f.isCutShort = true
	case !v.IsKnown() || v.IsNull() || t == cty.Bool:
		f.addPlain(v)
	case t == cty.String:
		f.text = append(f.text, 's')
		f.addText(v.AsString())
	case t == cty.Number:
		f.text = append(f.text, 'n')
		f.addText(v.AsBigFloat().Text('p', 0))
	case v.LengthInt() == 0:
		f.addPlain(v)
	default:
		f.text = append(f.text, kindOf(t))
		for it := v.ElementIterator(); !f.isCutShort && it.Next(); {
			key, element := it.Element()
			if t.IsObjectType() || t.IsMapType() {
				f.addValue(key, depth+1)
			}
			f.addValue(element, depth+1)
		}
		f.text = append(f.text, '.')
	}
}

// addPlain takes a value with no parts, though its type may have very many.
func (f *fingerprint) addPlain(v cty.Value) {
	if f.isCutShort = !v.Type().IsPrimitiveType() && !eval.IsSmall(v); !f.isCutShort {
		f.text = append(f.text, 'p')
		f.addText(v.GoString())
	}
}

// isLargeSet spares a sorting, which each walk over a set starts with.
func isLargeSet(v cty.Value) bool {
	return v.Type().IsSetType() && v.IsKnown() && !v.IsNull() && v.LengthInt() > maxInstances
}

func kindOf(t cty.Type) byte {
	switch {
	case t.IsObjectType():
		return 'O'
	case t.IsMapType():
		return 'M'
	case t.IsListType():
		return 'L'
	case t.IsSetType():
		return 'S'
	}
	return 'T'
}
