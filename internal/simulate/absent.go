package simulate

import (
	"slices"

	"tglint/internal/diag"
	"tglint/internal/tgconfig"
)

// AbsentFile is a file that is not there, that nothing in the tree writes, and without which Terragrunt stops.
type AbsentFile struct {
	// Fault is that of the first unit.
	tgconfig.Fault
	Units []*Unit
	// OtherPlaces are the other lines that ask for the file.
	OtherPlaces []diag.Span
}

// AbsentFiles lists each absent file once, however many units ask for it.
func (r *Result) AbsentFiles() (files []*AbsentFile) {
	byCause := map[[2]string]*AbsentFile{}
	listed := map[*AbsentFile]map[diag.Span]bool{}
	for u, fault := range r.Faults {
		if fault.Kind != tgconfig.AbsentFile || r.isWritten(fault) {
			continue
		}
		cause := [2]string{fault.Detail, fault.Assumption}
		file := byCause[cause]
		if file == nil {
			file = &AbsentFile{Fault: fault}
			files, byCause[cause], listed[file] = append(files, file), file, map[diag.Span]bool{fault.Span: true}
		}
		if file.Units = append(file.Units, u); !listed[file][fault.Span] {
			file.OtherPlaces, listed[file][fault.Span] = append(file.OtherPlaces, fault.Span), true
		}
	}
	return files
}

func (r *Result) isWritten(absent tgconfig.Fault) bool {
	return slices.ContainsFunc(absent.Paths, func(path string) bool { return len(r.products().files[path]) > 0 })
}

// leaveWrittenFilesOpen counts as undecided each absent file that some unit writes, unless the read of it is followed.
func (r *Result) leaveWrittenFilesOpen(u *Unit) {
	for _, fault := range u.Faults {
		isFollowed := func(h *HiddenRead) bool { return h.File != nil && slices.Contains(fault.Paths, h.File.Path) }
		if fault.Kind == tgconfig.AbsentFile && r.isWritten(fault) && !slices.ContainsFunc(u.HiddenReads, isFollowed) {
			u.undecided(diag.MissingFile, fault.Detail)
		}
	}
}
