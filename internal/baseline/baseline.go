// Package baseline reads and writes the list of findings that a team has accepted for now.
package baseline

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// formatVersion is the format that is written, and the newest that is read.
const formatVersion = 1

// Entry is one finding in one unit. It holds no line number, so it survives moves and reformatting.
// Paths are relative to the top of the repository.
type Entry struct {
	Unit string `json:"unit"`
	Rule string `json:"rule"`
	File string `json:"file"`
	Key  string `json:"key"`
}

// Compare gives the order of a baseline file.
func Compare(a, b Entry) int {
	return cmp.Or(cmp.Compare(a.Unit, b.Unit), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.File, b.File), cmp.Compare(a.Key, b.Key))
}

// Parse reads a baseline file.
func Parse(content []byte) ([]Entry, error) {
	if bytes.IndexByte(content, 0) >= 0 {
		return nil, errors.New("the file is encoded as UTF-16; save it as UTF-8")
	}
	content = bytes.TrimPrefix(content, []byte("\ufeff"))
	var head struct{ Version int }
	var file struct{ Findings []Entry }
	err := json.Unmarshal(content, &head)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("line %d: %w", 1+bytes.Count(content[:syntax.Offset], []byte("\n")), err)
	}
	if head.Version > formatVersion {
		return nil, fmt.Errorf("it has version %d, and this release of tglint reads version %d", head.Version, formatVersion)
	}
	if err != nil || head.Version < 1 || json.Unmarshal(content, &file) != nil {
		return nil, errors.New("it is not a baseline that --write-baseline wrote")
	}
	return file.Findings, nil
}

// Format writes a baseline file: sorted, with an entry on each line, so that it diffs and merges well.
func Format(entries []Entry) []byte {
	var out bytes.Buffer
	fmt.Fprintf(&out, "{\n  \"version\": %d,\n  \"findings\": [", formatVersion)
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	for i, entry := range slices.SortedFunc(slices.Values(entries), Compare) {
		if i > 0 {
			out.WriteByte(',')
		}
		out.WriteString("\n    ")
		_ = encoder.Encode(entry) // Strings always encode.
		out.Truncate(out.Len() - 1)
	}
	out.WriteString("\n  ]\n}\n")
	return out.Bytes()
}
