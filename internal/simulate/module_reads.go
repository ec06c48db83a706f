package simulate

import (
	"tglint/internal/config"
	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/partial"
	"tglint/internal/project"
)

func (r *Result) findFiles(u *Unit) {
	for _, read := range u.Files {
		if p, isProduced := r.producerFor(read); isProduced {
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
			site := &config.ReadSite{Origin: eval.Origin{Span: state.Span, Text: state.Name}}
			r.addHiddenRead(u, HiddenRead{ReadSite: site, Kind: project.RemoteStateEdge, Producer: p.by, Product: p.span})
		} else if !partial.IsKnown(state.Backend.Key) {
			u.undecided(diag.UnknownPath, "the state that a terraform_remote_state reads cannot be worked out")
		}
	}
}
