package refs

import (
	"tglint/internal/eval"
	"tglint/internal/partial"
	"tglint/internal/project"
	"tglint/internal/shell"
	"tglint/internal/simulate"
	"tglint/internal/tgconfig"
)

// hiddenUsages lists the reads through commands, files and remote states. Those of read configs go through blocks.
func (r usageFinder) hiddenUsages(u *simulate.Unit, references []reference) (usages []Usage) {
	for _, h := range u.HiddenReads {
		usage := Usage{Consumer: u, ProducerDir: h.Producer.Dir, Kind: h.Kind, Span: h.Span, Extent: SomeOutputs, Reaches: h.Uses}
		switch {
		case h.Command != nil:
			usages = append(usages, r.commandUsages(h.Command, h.Call, usage)...)
		case h.Kind == project.RemoteStateEdge:
			usages = append(usages, remoteStateUsages(h.Text, usage, references)...)
		case h.Lookup != nil:
			usage.Extent, usage.Reaches = NoOutputs, []tgconfig.Use{{Place: tgconfig.InSetting, Name: h.Text, Span: h.Span}}
			usages = append(usages, usage)
		case h.File != nil:
			usages = append(usages, usage)
		}
	}
	return append(usages, r.unresolvedUsages(u, references)...)
}

// unresolvedUsages lists the commands and remote states whose producer cannot be worked out.
func (r usageFinder) unresolvedUsages(u *simulate.Unit, references []reference) (usages []Usage) {
	for _, c := range u.Commands {
		for _, call := range c.Reads {
			// A hook runs in the unit's own working copy, whose path is never known.
			isOwnState := c.Hook && call.Path == partial.Unknown
			if call.Tool != "" && !partial.IsKnown(call.Path) && !isOwnState {
				usage := Usage{Consumer: u, Kind: project.RunCmdEdge, Span: c.Span, Extent: SomeOutputs, Reaches: c.Uses}
				usages = append(usages, r.commandUsages(c, call, usage)...)
			}
		}
	}
	if u.Module == nil {
		return usages
	}
	for _, state := range u.Module.RemoteStates {
		if !partial.IsKnown(state.Backend.Key) {
			usages = append(usages, remoteStateUsages(state.Name, Usage{Consumer: u, Kind: project.RemoteStateEdge, Span: state.Span}, references)...)
		}
	}
	return usages
}

func (r usageFinder) commandUsages(c *tgconfig.Command, call shell.Read, usage Usage) (usages []Usage) {
	usage.IsDormant = c.Discarded
	shown := func(name string) string {
		if c.Provenance.Has(eval.Secret) {
			return usage.Consumer.ShownName(r.Files, name)
		}
		return name
	}
	switch {
	case call.Tool != "" && !call.ReadsState:
		return nil
	case !call.IsOutput:
		return []Usage{usage}
	case call.Output != "" && partial.IsKnown(call.Output) && shown(call.Output) == call.Output:
		return []Usage{usage.taking(call.Output)}
	}
	// What the command prints is not traced name by name, so any other output may be read too.
	usages = []Usage{usage.taking()}
	for _, pick := range c.Picks {
		if call.Output == "" && usage.Consumer.ShownName(r.Files, pick.Name) == pick.Name {
			usage.Span = pick.Span
			usages = append(usages, usage.taking(pick.Name))
		}
	}
	return usages
}

// remoteStateUsages lists the references to the terraform_remote_state that a usage's span declares.
func remoteStateUsages(name string, usage Usage, references []reference) (usages []Usage) {
	block := stateBlock{usage.Span, name}
	for _, ref := range references {
		if ref.dependency != nil || ref.state.id() != block {
			continue
		}
		m := ref.state.module
		usage.Span = m.Locate(ref.span)
		usage.Reaches = []tgconfig.Use{{Place: tgconfig.InSetting, Name: enclosingName(m.Module, ref.span), Span: usage.Span}}
		usages = append(usages, usage.taking(ref.path...))
	}
	return usages
}
