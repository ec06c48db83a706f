//go:build wine

package testtree

import _ "unsafe" // For go:linkname.

// Wine 8 lacks the call with which os.RemoveAll deletes a file, and does not say so in the way that Go expects.
// Go has a switch for its own tests that picks the older call. tools/wine-check links with -checklinkname=0 to reach it.
//
//go:linkname deletesTheOlderWay internal/syscall/windows.TestDeleteatFallback
var deletesTheOlderWay bool

func init() { deletesTheOlderWay = true }
