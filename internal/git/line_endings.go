package git

import (
	"bytes"
	"cmp"
	"runtime"
	"strings"
)

var lf, crlf = []byte("\n"), []byte("\r\n")

// conversion is what git does to the line endings of one file.
// See https://git-scm.com/docs/gitattributes#_checking_out_and_checking_in.
type conversion struct {
	// isOn is set if CRLF becomes LF when the file is staged. With isAuto, that holds only for what looks like text.
	isOn, isAuto bool
	// writesCRLF is set if LF becomes CRLF when the file is checked out.
	writesCRLF bool
}

func (r *Repository) conversionOf(path string) conversion {
	found, autoCRLF := r.attributesOf(path), strings.ToLower(r.settings.get("core.autocrlf"))
	text, eol := found.state("text"), found.state("eol")
	if text == "unspecified" {
		text = found.state("crlf") // The older name.
	}
	hasEOL := eol == "lf" || eol == "crlf"
	c := conversion{isOn: true, isAuto: text == "auto"}
	switch {
	case text == "unset":
		return conversion{}
	case text == "set" || text == "auto" || text == "input" || hasEOL:
	case autoCRLF == "input" || isTrue(autoCRLF):
		c.isAuto = true
	default:
		return conversion{}
	}
	switch {
	case hasEOL:
		c.writesCRLF = eol == "crlf"
	case text == "input" || autoCRLF == "input":
	case isTrue(autoCRLF):
		c.writesCRLF = true
	default:
		eol = cmp.Or(strings.ToLower(r.settings.get("core.eol")), "native")
		c.writesCRLF = eol == "crlf" || eol == "native" && runtime.GOOS == "windows"
	}
	return c
}

// staged returns the blob that git would make of a file.
func (c conversion) staged(content []byte) []byte {
	if !c.isOn || c.isAuto && isBinary(content) {
		return content
	}
	return bytes.ReplaceAll(content, crlf, lf)
}

// checkedOut returns a blob with the line endings of the work tree. Git sees no change in those of a file that it
// converts, so the ones that the file has now, if it has any, count above the ones that git would write.
func (c conversion) checkedOut(blob, current []byte) []byte {
	if lines := bytes.Count(current, lf); lines > 0 {
		c.writesCRLF = 2*bytes.Count(current, crlf) >= lines
	}
	if !c.isOn || !c.writesCRLF || c.isAuto && (isBinary(blob) || bytes.Contains(blob, crlf)) {
		return blob
	}
	return bytes.ReplaceAll(c.staged(blob), lf, crlf)
}

// isBinary reports whether content has a NUL or a CR that ends no line.
func isBinary(content []byte) bool {
	return bytes.IndexByte(content, 0) >= 0 || bytes.Count(content, []byte("\r")) != bytes.Count(content, crlf)
}
