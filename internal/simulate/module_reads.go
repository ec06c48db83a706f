package simulate

import (
	"slices"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/partial"
	"tglint/internal/project"
	"tglint/internal/tfeval"
	"tglint/internal/tgconfig"
)

func (r *Result) findFiles(u *Unit) {
	for _, read := range u.Files {
		if p, isProduced := r.producerFor(u, read); isProduced {
			r.addHiddenRead(u, HiddenRead{ReadSite: &read.ReadSite, Kind: project.FileEdge, File: read, Producer: p.by, Product: p.span})
		} else if read.Missed != nil {
			u.UndecidedReads = append(u.UndecidedReads, *read.Missed)
		}
	}
}

func (r *Result) findRemoteStates(u *Unit) {
	if u.Module == nil {
		return
	}
	for _, state := range u.Module.RemoteStates {
		if p, isOwned := r.stateOwner(u, state.Backend); isOwned {
			r.addStateRead(u, state, p)
		} else if !partial.IsKnown(state.Backend.Key) {
			u.undecided(diag.UnknownPath, "the state that a terraform_remote_state reads cannot be worked out")
		}
	}
}

func (r *Result) addStateRead(u *Unit, state *tfeval.RemoteState, owner product) {
	site := &tgconfig.ReadSite{Origin: eval.Origin{Span: state.Span, Text: state.Name}}
	isSame := func(h *HiddenRead) bool {
		return h.Kind == project.RemoteStateEdge && h.Span == state.Span && h.Text == state.Name && h.Producer == owner.by
	}
	if !slices.ContainsFunc(u.HiddenReads, isSame) {
		r.addHiddenRead(u, HiddenRead{ReadSite: site, Kind: project.RemoteStateEdge, Producer: owner.by, Product: owner.span})
	}
	if i := slices.IndexFunc(u.HiddenReads, isSame); i >= 0 && u.HiddenReads[i].isOnStateOf(state) {
		u.HiddenReads[i].States = append(u.HiddenReads[i].States, state)
	}
}

// IsFileReadOfModule reports whether it is the module's code, not the config, that reads a produced file.
func (h *HiddenRead) IsFileReadOfModule() bool {
	return h.File != nil && h.Position == tgconfig.InModule
}

// stateReads lists what the module takes from the terraform_remote_state of a hidden read.
func (r *Result) stateReads(h *HiddenRead) (reads []tfeval.StateRead) {
	for _, state := range h.Consumer.Module.RemoteStates {
		if owner, _ := r.stateOwner(h.Consumer, state.Backend); state.Span != h.Span || owner.by != h.Producer {
			continue
		}
		for _, read := range state.Reads {
			if len(read.Path) > 0 && read.Guard == nil && state.HasDefault(read.Path[0]) {
				read.Guard = &state.Span
			}
			reads = append(reads, read)
		}
	}
	return reads
}

// leaveWrittenFilesOpen counts as undecided each absent file that some unit writes, unless the read of it is followed.
func (r *Result) leaveWrittenFilesOpen(u *Unit) {
	for _, fault := range u.Faults {
		isFollowed := func(h *HiddenRead) bool { return h.File != nil && slices.Contains(fault.Paths, h.File.Path) }
		if fault.Kind == tgconfig.AbsentFile && r.isWritten(u, fault.Paths) && !slices.ContainsFunc(u.HiddenReads, isFollowed) {
			u.undecided(diag.MissingFile, fault.Detail)
		}
	}
}
