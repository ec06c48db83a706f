package lint

import (
	"bytes"
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"tglint/internal/config"
	"tglint/internal/diag"
	"tglint/internal/project"
	"tglint/internal/redact"
	"tglint/internal/simulate"
	"tglint/internal/source"
)

// Undecided lists what could not be settled about the selected units and their producers.
func (r *Result) Undecided() []diag.Undecided {
	all := map[[2]string]map[string]bool{}
	isFinding := r.missingSources()
	add := func(n *simulate.Unit, reason diag.Reason, message string) {
		if isFinding[[2]string{n.Dir, message}] {
			return
		}
		key := [2]string{string(reason), redact.URLs(source.Shorten(r.fs.Root().Dir, message))}
		if all[key] == nil {
			all[key] = map[string]bool{}
		}
		all[key][n.Dir] = true
	}
	addModule := func(n *simulate.Unit) {
		if n != nil && n.IsDeployed() && n.Module != nil && n.Module.Incomplete != nil {
			add(n, n.Module.Incomplete.Reason, r.describeIncomplete(n))
		}
	}
	for _, n := range slices.Concat(r.Simulation.Stacks, r.Units) {
		switch {
		case !r.selected[n.Dir]:
		case n.IsDeployed():
			for _, open := range n.AllUndecided() {
				add(n, open.Reason, open.Message)
			}
			addModule(n)
			for i := range n.Dependencies {
				addModule(n.Dependencies[i].Producer)
			}
		case n.Role != project.Parent && n.WhyNotDeployed != "":
			add(n, diag.Template, "not checked where it lies, because "+n.WhyNotDeployed)
			for _, fault := range n.Faults {
				if fault.Kind == config.AbsentFile && n.Partial {
					add(n, diag.MissingFile, fault.Detail)
				}
			}
			for _, open := range n.Undecided {
				if open.Reason == diag.MissingFile && n.Partial || open.Reason == diag.OutsideFile {
					add(n, open.Reason, open.Message)
				}
			}
		}
	}
	list := make([]diag.Undecided, 0, len(all))
	for key, units := range all {
		list = append(list, diag.Undecided{Reason: diag.Reason(key[0]), Message: key[1], Units: slices.Sorted(maps.Keys(units))})
	}
	slices.SortFunc(list, func(a, b diag.Undecided) int {
		return cmp.Or(cmp.Compare(a.Reason, b.Reason), cmp.Compare(a.Message, b.Message))
	})
	return list
}

// missingSources holds, by directory and message, what would be undecided if module-not-found did not report it.
func (r *Result) missingSources() map[[2]string]bool {
	reported := map[[2]string]bool{}
	for _, missing := range r.Simulation.MissingModules() {
		for _, use := range missing.Uses {
			if u := use.Unit; u.IsStack {
				reported[[2]string{u.Dir, config.MemberNotFound(use.Block)}] = true
			} else if !use.IsCall && u.Module.Incomplete != nil && u.Module.Incomplete.Subject == use.Dir {
				reported[[2]string{u.Dir, r.describeIncomplete(u)}] = true
			}
		}
	}
	return reported
}

func (r *Result) describeIncomplete(n *simulate.Unit) string {
	incomplete := *n.Module.Incomplete
	// Mostly it is the ref alone that comes from the environment. A URL that a config spells out is no secret.
	if incomplete.Secret && incomplete.Subject != "" && !slices.ContainsFunc(n.Sources, func(path string) bool { return r.spellsOut(path, incomplete.Subject) }) {
		if incomplete.Reason != diag.RemoteModule {
			return r.SimulationOf(n.Dir).ShownPath(n, incomplete.Subject, true) + " " + incomplete.Detail
		}
		incomplete.Subject = r.SimulationOf(n.Dir).ShownText(n, incomplete.Subject)
	}
	switch {
	case incomplete.Reason == diag.RemoteModule:
		return "the module is remote; " + incomplete.Address.Remedy(incomplete.Subject)
	case incomplete.Subject == "":
		return incomplete.Detail
	}
	return r.Simulation.Relative(incomplete.Subject) + " " + incomplete.Detail
}

func (r *Result) spellsOut(path, text string) bool {
	if filepath.Ext(path) != ".hcl" {
		return false
	}
	content, _ := r.fs.Read(path)
	return bytes.Contains(content, []byte(text))
}
