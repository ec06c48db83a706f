// Package baseline reads and writes the list of findings that a team has accepted for now.
package baseline

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"tglint/internal/redact"
	"tglint/internal/text"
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

var (
	errNoBaseline  = errors.New("it is not a baseline that --write-baseline wrote")
	conflictMarker = regexp.MustCompile(`(?m)^(<{7}|>{7})`)
)

// Parse reads a baseline file.
func Parse(content []byte) ([]Entry, error) { return parse(text.Decode(content), false) }

// ParseToReplace reads a file that is about to be written anew. It accepts an empty one, and none with keys that Format would lose.
func ParseToReplace(content []byte) ([]Entry, error) {
	decoded := text.Decode(content)
	if len(bytes.TrimSpace(decoded.Bytes)) == 0 {
		return nil, nil
	}
	return parse(decoded, true)
}

func parse(decoded text.Text, strict bool) ([]Entry, error) {
	switch err := checkFormat(decoded.Bytes); {
	case err == nil:
	case decoded.Transcoded:
		return nil, fmt.Errorf("%w (read as UTF-16)", err)
	case decoded.IsUTF16():
		return nil, errors.New("the file is encoded as UTF-16 with no byte order mark; save it as UTF-8")
	default:
		return nil, err
	}
	var file struct {
		Version  int
		Findings []Entry
	}
	decoder := json.NewDecoder(bytes.NewReader(decoded.Bytes))
	if strict {
		decoder.DisallowUnknownFields()
	}
	if decoder.Decode(&file) != nil || file.Findings == nil {
		return nil, errNoBaseline
	}
	for i, entry := range file.Findings {
		if entry.Unit == "" || entry.Rule == "" {
			return nil, errNoBaseline
		}
		file.Findings[i].Key = redact.URLs(entry.Key)
	}
	return file.Findings, nil
}

// checkFormat fails unless the content is JSON with a version that this release reads.
func checkFormat(content []byte) error {
	lineAt := func(offset int) int { return 1 + bytes.Count(content[:offset], []byte("\n")) }
	if marker := conflictMarker.FindIndex(content); marker != nil {
		return fmt.Errorf("line %d: a merge conflict is not resolved", lineAt(marker[0]))
	}
	var head struct{ Version int }
	err := json.Unmarshal(content, &head)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d: %w, so it is not a baseline", lineAt(int(syntax.Offset)), err)
	}
	if head.Version > formatVersion {
		return fmt.Errorf("it has version %d, and this release of tglint reads version %d", head.Version, formatVersion)
	}
	if err != nil || head.Version < 1 {
		return errNoBaseline
	}
	return nil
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
