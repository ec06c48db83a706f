package lint

import (
	"bytes"
	"cmp"
	"path/filepath"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/modsource"
	"tglint/internal/project"
	"tglint/internal/redact"
	"tglint/internal/simulate"
	"tglint/internal/source"
	"tglint/internal/tfeval"
	"tglint/internal/tgconfig"
	"tglint/rules"
)

// Undecided lists what could not be settled about the selected units and their producers.
func (r *Result) Undecided() []diag.Undecided {
	d := &assumptions{result: r, units: map[assumption][]string{}, remedies: map[remoteModule]string{}}
	d.isFinding = d.missingSources()
	for _, u := range slices.Concat(r.Simulation.Stacks, r.Units) {
		switch {
		case !r.selected[u.Dir]:
		case u.IsDeployed():
			d.addDeployed(u)
		case u.Role != project.Parent && u.WhyNotDeployed != "":
			d.addTemplate(u)
		}
	}
	for _, m := range r.modulesPastLimits {
		for _, message := range m.Limits {
			key := assumption{diag.LargeValue, message}
			d.units[key] = append(d.units[key], m.Dir)
		}
	}
	return d.list()
}

type assumption struct {
	reason  diag.Reason
	message string
}

type remoteModule struct {
	address modsource.Address
	url     string
}

// doubts gathers what is undecided. Many units share a message, so each is worded and redacted only once.
type assumptions struct {
	result    *Result
	units     map[assumption][]string
	remedies  map[remoteModule]string
	isFinding map[[2]string]bool
}

func (d *assumptions) add(u *simulate.Unit, reason diag.Reason, message string) {
	if key := (assumption{reason, message}); !d.isFinding[[2]string{u.Dir, message}] {
		d.units[key] = append(d.units[key], u.Dir)
	}
}

func (d *assumptions) addDeployed(u *simulate.Unit) {
	for _, open := range u.AllUndecided() {
		d.add(u, open.Reason, open.Message)
	}
	for _, message := range d.result.views[0].checks.Undecided(u) {
		d.add(u, diag.Check, message)
	}
	d.addModule(u)
	for i := range u.Dependencies {
		d.addModule(u.Dependencies[i].Producer)
	}
}

func (d *assumptions) addModule(u *simulate.Unit) {
	if u != nil && u.IsDeployed() && u.Module != nil && u.Module.Incomplete != nil {
		d.add(u, u.Module.Incomplete.Reason, d.describeIncomplete(u))
	}
}

func (d *assumptions) addTemplate(u *simulate.Unit) {
	d.add(u, diag.Template, "not checked where it lies, because "+u.WhyNotDeployed)
	for _, fault := range u.Faults {
		if fault.Kind == tgconfig.AbsentFile && u.Partial {
			d.add(u, diag.MissingFile, fault.Detail)
		}
	}
	for _, open := range u.Undecided {
		if open.Reason == diag.MissingFile && u.Partial || open.Reason == diag.OutsideFile {
			d.add(u, open.Reason, open.Message)
		}
	}
}

// list joins the messages that read the same once they are redacted.
func (d *assumptions) list() []diag.Undecided {
	shown := make(map[assumption][]string, len(d.units))
	for key, units := range d.units {
		key.message = redact.URLs(source.Shorten(d.result.fs.Root().Dir, key.message))
		shown[key] = append(shown[key], units...)
	}
	list := make([]diag.Undecided, 0, len(shown))
	for key, units := range shown {
		slices.Sort(units)
		list = append(list, diag.Undecided{Reason: key.reason, Message: key.message, Units: slices.Compact(units)})
	}
	slices.SortFunc(list, func(a, b diag.Undecided) int {
		return cmp.Or(cmp.Compare(a.Reason, b.Reason), cmp.Compare(a.Message, b.Message))
	})
	return list
}

// missingSources holds, by directory and message, what would be undecided if module-not-found did not report it.
func (d *assumptions) missingSources() map[[2]string]bool {
	reported := map[[2]string]bool{}
	rules.MissingModules(d.result.Simulation, func(u *simulate.Unit, use tfeval.Missing) {
		if u.IsStack {
			reported[[2]string{u.Dir, tgconfig.MemberNotFound(use.Block)}] = true
		} else if !use.IsCall && u.Module.Incomplete != nil && u.Module.Incomplete.Subject == use.Dir {
			reported[[2]string{u.Dir, d.describeIncomplete(u)}] = true
		}
	})
	return reported
}

func (d *assumptions) describeIncomplete(n *simulate.Unit) string {
	r, incomplete := d.result, *n.Module.Incomplete
	// Mostly it is the ref alone that comes from the environment. A URL that a config contains is no secret.
	if incomplete.Secret && incomplete.Subject != "" && !slices.ContainsFunc(n.Sources, func(path string) bool { return r.spellsOut(path, incomplete.Subject) }) {
		if incomplete.Reason != diag.RemoteModule {
			return r.SimulationOf(n.Dir).ShownPath(n, incomplete.Subject, true) + " " + incomplete.Detail
		}
		incomplete.Subject = r.SimulationOf(n.Dir).ShownText(n, incomplete.Subject)
	}
	switch {
	case incomplete.Reason == diag.RemoteModule:
		return d.describeRemote(remoteModule{incomplete.Address, incomplete.Subject})
	case incomplete.Subject == "":
		return incomplete.Detail
	}
	return r.Simulation.Relative(incomplete.Subject) + " " + incomplete.Detail
}

func (d *assumptions) describeRemote(m remoteModule) string {
	if d.remedies[m] == "" {
		d.remedies[m] = "the module is remote; " + m.address.Remedy(m.url)
	}
	return d.remedies[m]
}

func (r *Result) spellsOut(path, text string) bool {
	if filepath.Ext(path) != ".hcl" {
		return false
	}
	content, _ := r.fs.Read(path)
	return bytes.Contains(content, []byte(text))
}
