package refs

import (
	"path/filepath"
	"slices"

	"tglint/internal/eval"
	"tglint/internal/partial"
	"tglint/internal/project"
	"tglint/internal/shell"
	"tglint/internal/simulate"
	"tglint/internal/tgconfig"
)

// hiddenUsages lists the reads through commands, files and remote states. Those of read configs go through blocks.
func (r usageFinder) hiddenUsages(u *simulate.Unit, written *mentions) (usages []Usage) {
	for _, h := range u.HiddenReads {
		usage := Usage{Consumer: u, ProducerDir: h.Producer.Dir, Kind: h.Kind, Span: h.Span, Extent: SomeOutputs, Reaches: h.Uses}
		switch {
		case h.Command != nil:
			usages = append(usages, r.commandUsages(h.Command, h.Call, usage)...)
		case h.Kind == project.RemoteStateEdge:
			usages = append(usages, remoteStateUsages(h.Text, usage, written)...)
		case h.File != nil:
			usages = append(usages, usage)
		}
	}
	return append(usages, r.unplacedUsages(u, written)...)
}

// unplacedUsages lists the commands and remote states whose producer cannot be worked out.
func (r usageFinder) unplacedUsages(u *simulate.Unit, written *mentions) (usages []Usage) {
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
			usages = append(usages, remoteStateUsages(state.Name, Usage{Consumer: u, Kind: project.RemoteStateEdge, Span: state.Span}, written)...)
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

// remoteStateUsages finds the references to a terraform_remote_state in the module that declares it.
func remoteStateUsages(name string, usage Usage, written *mentions) (usages []Usage) {
	files := written.codeIn(filepath.Dir(usage.Span.Filename))
	if !slices.Contains(files, usage.Span.Filename) {
		usage.Extent = SomeOutputs // The block is generated, and so may its references be.
		return []Usage{usage}
	}
	for _, file := range files {
		for _, m := range written.of(file, "data") {
			if len(m.steps) < 3 || m.steps[1] != "terraform_remote_state" || m.steps[2] != name {
				continue
			}
			var path []string
			if i := slices.Index(m.steps[3:], "outputs"); i >= 0 {
				path = m.steps[3+i+1:]
			}
			usage.Span, usage.Reaches = m.span, []tgconfig.Use{{Place: tgconfig.InSetting, Name: m.within, Span: m.span}}
			usages = append(usages, usage.taking(path...))
		}
	}
	return usages
}
