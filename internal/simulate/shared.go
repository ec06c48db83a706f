package simulate

import (
	"slices"

	"tglint/internal/config"
	"tglint/internal/diag"
	"tglint/internal/project"
)

// A line in a file that units share is at fault if it is wrong for any of them. This
// file has the exceptions: lines that do no harm where they are idle, if one unit needs them.

func (r *Result) excuseSharedLines() {
	guardedReads := map[string]map[diag.Span]bool{}
	inputs := map[[2]string]bool{}
	for _, u := range r.Units {
		u.MissingOutputs = slices.DeleteFunc(u.MissingOutputs, func(missing MissingOutput) bool {
			file := missing.Span.Filename
			if missing.Guard != nil && guardedReads[file] == nil {
				guardedReads[file] = r.readsThatMayWork(file)
			}
			return missing.Guard != nil && guardedReads[file][missing.Span]
		})
		u.DroppedInputs = slices.DeleteFunc(u.DroppedInputs, func(dropped DroppedInput) bool {
			key := [2]string{dropped.Use.Span.Filename, dropped.Use.Input}
			if _, isKnown := inputs[key]; !isKnown {
				inputs[key] = slices.ContainsFunc(r.ReadersOf(key[0]), func(other *Unit) bool {
					return other.IsDeployed() && slices.Contains(other.Includes, key[0]) && other.mayDeclare(key[1])
				})
			}
			return inputs[key] && key[0] != u.Config
		})
	}
}

// readsThatMayWork returns the reads in a file whose output the producer of some unit may have.
func (r *Result) readsThatMayWork(file string) map[diag.Span]bool {
	return r.placesInReads(file, func(u *Unit, read Read) bool { return r.Real(u, read.From, read.Path).Presence != Absent })
}

func (r *Result) placesInReads(file string, counts func(*Unit, Read) bool) map[diag.Span]bool {
	places := map[diag.Span]bool{}
	for _, u := range r.ReadersOf(file) {
		for read := range u.Reads {
			if u.IsDeployed() && read.Span.Filename == file && counts(u, read) {
				places[read.Span] = true
			}
		}
	}
	return places
}

// Faults yields the mistakes within each unit and stack file. A config that is
// not applied where it lies answers only for what would be wrong anywhere.
func (r *Result) Faults(yield func(*Unit, config.Fault) bool) {
	declared := map[string]map[diag.Span]bool{}
	isDeclaredForAnother := func(fault config.Fault) bool {
		file := fault.Span.Filename
		if declared[file] == nil {
			declared[file] = r.placesInReads(file, func(*Unit, Read) bool { return true })
		}
		return declared[file][fault.Span]
	}
	for _, units := range [][]*Unit{r.Stacks, r.Units} {
		for _, u := range units {
			for _, fault := range u.Faults {
				isExcused := fault.Kind == config.UnknownLabel && fault.Guarded && fault.Span.Filename != u.Config && isDeclaredForAnother(fault)
				if u.answersFor(fault.Kind) && !isExcused && !yield(u, fault) {
					return
				}
			}
		}
	}
}

func (u *Unit) answersFor(kind config.FaultKind) bool {
	switch kind {
	case config.Refused:
		return true
	case config.Unparsable:
		return u.Role != project.Scaffolding
	case config.Malformed, config.Retired, config.DuplicateLabel, config.OutOfScope:
		return u.Role == project.Deployed || u.Role == project.Catalog
	}
	return u.IsDeployed()
}

// UnusedDependencies yields the blocks whose outputs are fetched, and that no unit reads.
func (r *Result) UnusedDependencies(yield func(*Unit, *Dependency) bool) {
	isRead := map[diag.Span]bool{}
	for _, u := range r.Units {
		for _, d := range u.Dependencies {
			isRead[d.Header] = isRead[d.Header] || u.IsDeployed() && (d.Referenced || u.Partial)
		}
	}
	for _, u := range r.Units {
		for i, d := range u.Dependencies {
			if u.IsDeployed() && !isRead[d.Header] && d.SkipOutputs.Is(false) && d.Enabled.Is(true) && !yield(u, &u.Dependencies[i]) {
				return
			}
		}
	}
}
