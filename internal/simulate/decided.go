package simulate

import (
	"regexp"
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/partial"
	"tglint/internal/tgconfig"
)

// Subject is a set of things that a check looks at.
type Subject uint16

// The subjects. Syntax is always decided in a config that was read whole.
const (
	Syntax Subject = 1 << iota
	Labels
	Blocks
	Graph
	ProducerModules
	OwnModule
	HiddenReads
	// Reads is whether the reads happen at all. The next four add what each is compared with.
	Reads
	OutputNames
	OutputValues
	Mocks
	Variables
	Everything
	// Assignments is all that gives values to the variables.
	Assignments
)

// Question asks whether a finding that is no longer there would have been seen.
type Question struct {
	// Dir, File and Key name the finding.
	Dir, File, Key string
	// Actual is the run itself. Open is the same with each unset variable unknown, so that what a default decides is undecided.
	Actual, Open *Result
	// LacksVariables is set if there is such a variable.
	LacksVariables bool
}

// IsDecided reports whether all of some subjects were decided.
func (q Question) IsDecided(subjects Subject) bool {
	actual, open := q.Actual.UnitOrStack(q.Dir), q.Open.UnitOrStack(q.Dir)
	if !actual.IsWhole() || !open.IsWhole() {
		return false
	}
	needs := func(subject Subject) bool { return subjects&subject != 0 }
	switch {
	case needs(Everything) && !q.knowsEverything(actual),
		needs(Labels) && !q.knowsEverything(actual) && tgconfig.SpellsOut(q.Actual.Files, q.File, q.label()),
		needs(Blocks) && !q.knowsBlocks(open, needs(ProducerModules)),
		needs(Graph) && slices.ContainsFunc(q.Open.Units, func(u *Unit) bool { return u.Partial || !u.knowsEdges() }),
		needs(OwnModule|Variables) && !open.HasWholeModule(),
		needs(Assignments) && !open.knowsAssignments(),
		needs(OwnModule|Variables) && !open.knowsInput(q.Key),
		needs(Variables) && q.hasReaderWithUnknownModule(),
		needs(HiddenReads) && !q.knowsHiddenReads(actual, open, needs(OutputNames)):
		return false
	}
	return !needs(Reads|OutputNames|OutputValues|Mocks|Variables) || q.knowsReads(open, subjects)
}

// IsWhole reports whether a unit, which may be nil, is deployed here, and all of its config was read.
func (u *Unit) IsWhole() bool {
	return u != nil && u.IsDeployed() && u.Excluded == nil && !u.Partial &&
		!slices.ContainsFunc(u.Faults, func(f tgconfig.Fault) bool { return f.Kind == tgconfig.Refused })
}

// HasWholeModule reports whether all code of a unit, which may be nil, was read.
func (u *Unit) HasWholeModule() bool {
	return u != nil && u.IsDeployed() && u.Module != nil && u.Module.Incomplete == nil
}

func (u *Unit) knowsAssignments() bool { return u.Module != nil && !u.Module.MayBeSetElsewhere }

// knowsInput reports whether the input that a finding names, if it names one, was compared with its variable.
func (u *Unit) knowsInput(key string) bool {
	path, isInput := strings.CutPrefix(key, "inputs.")
	name, _, _ := strings.Cut(path, ".")
	return !isInput || !slices.Contains(u.Module.Unchecked, name)
}

func (q Question) knowsEverything(u *Unit) bool {
	return len(u.AllUndecided()) == 0 && (!q.LacksVariables || !u.CallsGetEnv(q.Actual.Files))
}

var keyLabel = regexp.MustCompile(`^dependency\.([^. ]+)`)

// label returns the dependency that the finding names, or "".
func (q Question) label() string {
	if match := keyLabel.FindStringSubmatch(q.Key); match != nil {
		return match[1]
	}
	return ""
}

func (u *Unit) knowsEdges() bool {
	return !slices.ContainsFunc(u.AllUndecided(), func(open diag.Undecided) bool { return open.Reason == diag.UnknownPath }) &&
		!slices.ContainsFunc(u.Dependencies, func(d Dependency) bool { return !d.Enabled.Known || !d.IsCertain() })
}

func (d *Dependency) isDecided() bool {
	hasTarget := d.Enabled.Is(false) || d.Target.Path != "" && !d.Target.Provenance.Has(eval.Assumed)
	knowsMocks := d.Allowed.Known && partial.IsKnown(d.Merge) && (d.HasMocks() || d.LacksMocks())
	return hasTarget && d.Enabled.Known && d.SkipOutputs.Known && d.IsCertain() && knowsMocks
}

// knowsBlocks reports whether the settings of the dependency that the finding names are decided, or else all of the unit's edges.
func (q Question) knowsBlocks(u *Unit, withProducer bool) bool {
	label := q.label()
	if label == "" {
		return u.knowsEdges()
	}
	return !slices.ContainsFunc(u.Dependencies, func(d Dependency) bool {
		lacksProducer := d.Source == UnknownSource || d.Producer != nil && !d.Producer.HasWholeModule()
		return d.Label == label && (!d.isDecided() || withProducer && lacksProducer)
	})
}

// concerns reports whether a read may be the one that the finding names.
func (q Question) concerns(read Read) bool {
	if input, isInput := strings.CutPrefix(q.Key, "inputs."); isInput {
		return slices.ContainsFunc(read.Uses, func(use tgconfig.Use) bool {
			return use.Place == tgconfig.InInput && (use.Name == input || use.Name == "" || use.Name == diag.Masked)
		})
	}
	key, _, _ := strings.Cut(q.Key, " -> ")
	return strings.HasPrefix(key+".", read.Name()+".") || strings.HasPrefix(read.Name(), key+".")
}

// knowsReads reports whether each read that the finding may name surely happens, and has all that it is compared with.
func (q Question) knowsReads(u *Unit, subjects Subject) bool {
	for read := range u.Reads {
		if !q.concerns(read) {
			continue
		}
		actual, mock := q.Open.Real(read.From, read.Path), read.From.Mock(read.Path)
		// In a shared file, a guarded read is excused by any producer that may have the output.
		mayBeExcused := actual.Presence != Present && read.Guard != nil && q.File != u.Config
		switch {
		case read.Maybe || !read.From.isDecided(),
			subjects&OutputNames != 0 && (actual.Presence == Undecided || mayBeExcused),
			subjects&OutputValues != 0 && (actual.Presence == Undecided || dependsOnUndecided(actual.Value)),
			subjects&Mocks != 0 && mock.Presence != Present && (actual.Presence == Undecided || mock.Presence == Undecided),
			subjects&Variables != 0 && slices.ContainsFunc(read.Uses, func(use tgconfig.Use) bool { return use.Name == "" }):
			return false
		}
	}
	return true
}

func dependsOnUndecided(v eval.Value) bool {
	return v.Provenance().Has(eval.Assumed) || !v.IsWhollyKnown() && v.Provenance().Has(eval.Varies)
}

// hasReaderWithUnknownModule looks at the units that share the finding's file, any of which may excuse the others.
func (q Question) hasReaderWithUnknownModule() bool {
	return slices.ContainsFunc(q.Actual.ReadersOf(q.File), func(u *Unit) bool {
		return u.IsDeployed() && slices.Contains(u.Includes, q.File) && !u.HasWholeModule()
	})
}

// knowsHiddenReads reports whether each command or file read that the finding may name has been followed to its producer.
func (q Question) knowsHiddenReads(actual, open *Unit, withOutputs bool) bool {
	isFollowed := func(site *tgconfig.ReadSite) bool {
		return !strings.HasPrefix(q.Key, site.Text) || !site.Maybe && slices.ContainsFunc(actual.HiddenReads, func(h *HiddenRead) bool {
			return h.Span == site.Span && (!withOutputs || q.Open.Unit(h.Producer.Dir).HasWholeModule())
		})
	}
	isUnknownCommand := func(u diag.Undecided) bool { return u.Reason == diag.Command }
	return (!strings.HasPrefix(q.Key, "run_cmd") || !slices.ContainsFunc(open.Undecided, isUnknownCommand)) &&
		!slices.ContainsFunc(open.Commands, func(command *tgconfig.Command) bool { return !isFollowed(&command.ReadSite) }) &&
		!slices.ContainsFunc(open.Files, func(file *tgconfig.FileRead) bool { return !isFollowed(&file.ReadSite) })
}
