package simulate

import (
	"cmp"
	"iter"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/project"
	"tglint/internal/tgconfig"
)

// A line in a file that units share is at fault if it is wrong for any of them. This
// file has the exceptions: lines that do no harm where they are idle, if one unit needs them.

func (r *Result) excuseSharedLines() {
	outputs := map[string]map[diag.Span]Presence{}
	inputs := map[[2]string]bool{}
	for _, u := range r.Units {
		if u.isEmpty() {
			continue
		}
		var kept []MissingOutput
		for _, missing := range u.MissingOutputs {
			file := missing.Span.Filename
			if missing.mustSucceed() && missing.From.Source == RealOutputs {
				kept = append(kept, missing)
				continue
			}
			if u.dependsOnReadersOf(file); outputs[file] == nil {
				outputs[file] = r.bestPresences(file)
			}
			switch outputs[file][missing.Span] {
			case Undecided:
				missing.Assumption = cmp.Or(missing.Assumption, "the producer of another unit that shares the line, whose outputs are not known, has it")
				kept = append(kept, missing)
			case Absent:
				kept = append(kept, missing)
			}
		}
		u.MissingOutputs = kept
		u.DroppedInputs = slices.DeleteFunc(u.DroppedInputs, func(dropped DroppedInput) bool {
			key := [2]string{dropped.Use.Span.Filename, dropped.Use.Input}
			u.dependsOnReadersOf(key[0])
			if _, isKnown := inputs[key]; !isKnown {
				inputs[key] = slices.ContainsFunc(r.ReadersOf(key[0]), func(other *Unit) bool {
					return other.IsDeployed() && slices.Contains(other.Includes, key[0]) && other.mayDeclare(key[1])
				})
			}
			return inputs[key] && key[0] != u.Config
		})
	}
}

// bestPresences says, for each read in a file, whether the producer of any unit has the output.
func (r *Result) bestPresences(file string) map[diag.Span]Presence {
	best := map[diag.Span]Presence{}
	for _, read := range r.readsIn(file) {
		presence := r.Real(read.From, read.Path).Presence
		if old, isSeen := best[read.Span]; !isSeen || old == Absent || old == Undecided && presence != Absent {
			best[read.Span] = presence
		}
	}
	return best
}

// readsIn yields the reads that stand in a file, in each deployed unit.
func (r *Result) readsIn(file string) iter.Seq2[*Unit, Read] {
	return func(yield func(*Unit, Read) bool) {
		for _, u := range r.ReadersOf(file) {
			for read := range u.Reads {
				if u.IsDeployed() && read.Span.Filename == file && !yield(u, read) {
					return
				}
			}
		}
	}
}

// Faults yields the mistakes within each unit and stack file. A config that is
// not applied where it lies answers only for what would be wrong anywhere.
func (r *Result) Faults(yield func(*Unit, tgconfig.Fault) bool) {
	declared := map[string]map[diag.Span]bool{}
	isDeclaredForAnother := func(u *Unit, fault tgconfig.Fault) bool {
		file := fault.Span.Filename
		if u.dependsOnReadersOf(file); declared[file] == nil {
			declared[file] = map[diag.Span]bool{}
			for _, read := range r.readsIn(file) {
				declared[file][read.Span] = true
			}
		}
		return declared[file][fault.Span]
	}
	for _, units := range [][]*Unit{r.Stacks, r.Units} {
		for _, u := range units {
			for _, fault := range u.Faults {
				isExcused := fault.Kind == tgconfig.UnknownLabel && fault.Guarded && fault.Span.Filename != u.Config && isDeclaredForAnother(u, fault)
				if u.answersFor(fault.Kind) && !isExcused && !yield(u, fault) {
					return
				}
			}
		}
	}
}

func (u *Unit) answersFor(kind tgconfig.FaultKind) bool {
	switch kind {
	case tgconfig.Refused:
		return true
	case tgconfig.Unparsable:
		return u.Role != project.Scaffolding
	case tgconfig.Malformed, tgconfig.Retired, tgconfig.DuplicateLabel, tgconfig.OutOfScope:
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
			if !u.IsDeployed() || d.Referenced || u.Partial || !d.SkipOutputs.Is(false) || !d.Enabled.Is(true) {
				continue
			}
			if u.dependsOnReadersOf(d.Header.Filename); !isRead[d.Header] && !yield(u, &u.Dependencies[i]) {
				return
			}
		}
	}
}
