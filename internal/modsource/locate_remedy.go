package modsource

import (
	"tglint/internal/partial"
	"tglint/internal/redact"
)

// Remedy says how a remote source that is nowhere to be found can be had. The URL is Written, or what may be shown of it.
func (a Address) Remedy(url string) string {
	mapping := "--source-map " + partial.Show(redact.URLs(url)) + "=DIR"
	switch {
	case !partial.IsKnown(a.URL + a.Subdir):
		return "its address, " + partial.Show(redact.URLs(url)) + ", or the folder in it is not known"
	case a.Kind == Unsupported:
		return mapping + " would settle it"
	case !a.IsKnown():
		return "its ref is not known, so only " + mapping + " would settle it"
	}
	return "`tglint fetch` would settle it, or " + mapping
}
