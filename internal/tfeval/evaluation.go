package tfeval

import (
	"slices"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/source"
	"tglint/internal/tfconfig"
)

// evaluation is what all the module instances of one unit share. It has an evaluator of its own, so that a module
// which passes a limit leaves the checks of the unit's config alone.
type evaluation struct {
	*Request
	copy   *tfconfig.WorkingCopy
	ev     *eval.Evaluator
	given  *assignments
	result *RootModule
	plan   *Plan
	// blame is nil unless the evaluation is to find the causes of failures.
	blame *blame
	// isValidating is set if every variable, count and for_each is taken as unknown.
	isValidating bool
	// isWithoutFiles is set if files and called modules are taken as unknown, since the evaluation serves several units or outlives its own.
	isWithoutFiles bool
	// called holds the code of the called modules, by directory or by remote address.
	called memo[string, *code]
	// repeated counts the instances of all blocks, and moduleInstances those of modules by the call in the root module.
	repeated        int
	moduleInstances memo[*tfconfig.Call, *int]
	// remoteStates holds those that are evaluated so far, whether or not they surely exist.
	remoteStates []*RemoteState

	// sharing is nil if the unit shares no results with others.
	sharing *sharing
	// reads is what the value that is under way has read so far, and nestedWork what other expressions have taken of its work.
	reads      reads
	nestedWork eval.Work

	// planTime is nil unless the evaluation is one at plan time.
	planTime *planTime
	// instances holds those that surely exist, and repetitions the blocks whose count or for_each a plan may not know.
	instances   []*resourceScope
	repetitions []blockIn
	pathReads   []pathRead
	// lookups and created pair the entries of the result with their instances. parentsByID is nil until it is needed.
	lookups, created []*resourceScope
	parentsByID      map[eval.Identity]*resourceScope
	// written is nil until the files that the apply writes are asked for.
	written *[]writtenFile
}

// collect runs work whose problems no caller can catch: in Terraform, try does not reach into a local.
func (e *evaluation) collect(work func()) []eval.Problem {
	problems := e.withinSteps(work)
	for _, p := range problems {
		if p.Reason == diag.LargeValue || p.Reason == diag.UnreadableModule {
			e.noteLimit(p.Reason, p.Message)
		}
	}
	return problems
}

func (e *evaluation) noteLimit(reason diag.Reason, message string) {
	e.reads.add(unitSpecific)
	if !slices.ContainsFunc(e.plan.Limits, func(p eval.Problem) bool { return p.Message == message }) {
		e.plan.Limits = append(e.plan.Limits, eval.Problem{Kind: eval.Undecided, Reason: reason, Message: message})
	}
}

// noteUnread reports a file that leaves some values unknown, but hides no name of the unit's module.
func (e *evaluation) noteUnread(path string, err error) {
	reason, detail := tfconfig.WhyUnread(err)
	e.noteLimit(reason, source.Relative(e.Loader.FS.Root().Dir, path)+" "+detail)
}

// unknown is a value of which nothing can be told.
var unknown = eval.Unknown(eval.Provenance{})

// memo holds what once has worked out. Even a small map has room for eight values, so it points to them.
type memo[K comparable, V any] map[K]*V

// peek returns the zero value for what has not been asked for.
func (m memo[K, V]) peek(key K) (v V) {
	if known := m[key]; known != nil {
		v = *known
	}
	return v
}

// once works a value out the first time that it is asked for. A cycle sees the value for which it is waiting as pending.
func once[K comparable, V any](done *memo[K, V], key K, pending V, work func() V) V {
	if v := (*done)[key]; v != nil {
		return *v
	}
	if *done == nil {
		*done = memo[K, V]{}
	}
	v := new(pending)
	(*done)[key] = v
	*v = work()
	return *v
}
