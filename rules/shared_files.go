package rules

import (
	"tglint/internal/diag"
	"tglint/internal/simulate"
)

// A line in a file that units share is at fault if it is wrong for any of them. The exceptions are lines that do no
// harm where they are idle, if one unit needs them. The rules ask here what the other units make of such a line.

// readsIn lists the reads of outputs that stand in a file, in each deployed unit.
func readsIn(p *pass, file string) (reads []simulate.Read) {
	for _, u := range p.ReadersOf(file) {
		for read := range u.Reads {
			if u.IsDeployed() && read.Span.Filename == file {
				reads = append(reads, read)
			}
		}
	}
	return reads
}

// bestPresences says, for each read in a file, whether the producer of any unit has the output.
func bestPresences(p *pass, file string) map[diag.Span]simulate.Presence {
	type question string
	return simulate.Once(p.View, question(file), func() map[diag.Span]simulate.Presence {
		best := map[diag.Span]simulate.Presence{}
		for _, read := range readsIn(p, file) {
			presence := p.Real(read.From, read.Path).Presence
			if old, isSeen := best[read.Span]; !isSeen || old == simulate.Absent || old == simulate.Undecided && presence != simulate.Absent {
				best[read.Span] = presence
			}
		}
		return best
	})
}
