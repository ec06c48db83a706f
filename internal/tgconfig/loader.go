package tgconfig

import (
	"maps"
	"slices"
	"sync"

	"tglint/internal/datafile"
	"tglint/internal/eval"
	"tglint/internal/limit"
	"tglint/internal/modsource"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
	"tglint/internal/tfconfig"
	"tglint/internal/tfeval"
)

// Context is the run that configs are evaluated for.
type Context struct {
	// Command is the one typed. The zero value is apply.
	Command terragrunt.Command
	Env     func(name string) (string, bool)
	// Declares reports whether the user has named a variable's value for this run, so that it is no accident of the shell. It may be nil.
	Declares func(name string) bool
	// Features overrule the defaults of feature blocks.
	Features map[string]string
	// Commands say what some run_cmd calls print. The first that matches counts.
	Commands []KnownCommand
	// Version, if set, wins over what the tree pins.
	Version *terragrunt.Release
	// Pipeline is the release that counts where no version manager names one. It has no Origin if the pipelines name none.
	Pipeline  terragrunt.Release
	SourceMap map[string]string
	Keep      Keep
	// Touched is nil unless a base is to be loaded too, and compared.
	Touched *TouchedUnits

	// usesPlaceholders gives each unset variable, and each lookup of the account, a text of its own.
	usesPlaceholders bool
}

// Loader evaluates the units of one snapshot, and keeps what they share. It is safe for concurrent use.
type Loader struct {
	snapshot *source.Snapshot
	context  Context
	stacks   *Stacks
	shared   *eval.Shared

	cache modsource.Cache
	// mixedMaps are the entries of the source map that the tree takes at more than one ref.
	mixedMaps []string

	clones          modsource.Clones
	moduleValues    tfeval.Cache
	moduleFiles     tfconfig.Cache
	documents       source.Memo[string, *document]
	recentDocuments *source.Recent[*document]
	dataFiles       datafile.Cache
	sizes           source.Memo[string, int]
	configs         source.Memo[sharedKey, *readResult]
	// readCosts holds what the shared ones took, if that is much.
	readCosts  source.Memo[string, []limit.SharedWork]
	pins       source.Memo[string, pin]
	enginePins source.Memo[string, terragrunt.EnginePins]
	// These hold what may supply an absent file, which many units may miss alike.
	examples       source.Memo[string, string]
	copyingScripts source.Memo[string, copyingScript]
	ciFilesNaming  source.Memo[string, string]

	filters        source.Memo[sharedKey, []runFilter]
	constraints    source.Cache[string, constrained]
	variablesInEnv source.Cache[string, bool]
	lists          commonLists
	// costly holds the shared files that used up a unit's budget, so that no other unit pays again.
	costly source.Memo[string, eval.Problem]

	makeTraced sync.Once
	tracing    *Loader
}

// NewLoader returns a loader that has read nothing.
func NewLoader(files *source.Snapshot, context Context) *Loader {
	cache := modsource.UserCache(context.Env)
	cache.Dir = files.CacheDir() // The variables that configs are given do not move it.
	return &Loader{
		snapshot: files, context: context, stacks: newStacks(), shared: &eval.Shared{}, cache: cache,
		recentDocuments: &source.Recent[*document]{},
	}
}

// For returns a loader for another snapshot of the tree, with the same stacks and all else that still holds there.
func (l *Loader) For(files *source.Snapshot) *Loader {
	change := files.ChangeSince(l.snapshot)
	next := l.withFilesFor(files, change)
	next.configs.Inherit(&l.configs, change)
	next.readCosts.Inherit(&l.readCosts, change)
	return next
}

// withFilesFor is For without the values of the read configs.
func (l *Loader) withFilesFor(files *source.Snapshot, change *source.Change) *Loader {
	next := &Loader{snapshot: files, context: l.context, stacks: l.stacks, shared: l.shared, cache: l.cache, mixedMaps: l.mixedMaps}
	next.recentDocuments = l.recentDocuments
	next.clones.Inherit(&l.clones, change)
	next.moduleFiles.Inherit(&l.moduleFiles, change)
	next.documents.Inherit(&l.documents, change)
	next.dataFiles.Inherit(&l.dataFiles, change)
	next.sizes.Inherit(&l.sizes, change)
	next.pins.Inherit(&l.pins, change)
	next.enginePins.Inherit(&l.enginePins, change)
	next.filters.Inherit(&l.filters, change)
	next.costly.Inherit(&l.costly, change)
	return next
}

// Traced returns a loader that records the trace of every value, in configs and in modules. It shares the parsed
// files with this one, but no value.
func (l *Loader) Traced() *Loader {
	l.makeTraced.Do(func() {
		l.tracing = l.withFilesFor(l.snapshot, l.snapshot.ChangeSince(l.snapshot))
		l.tracing.shared = eval.Tracing()
	})
	return l.tracing
}

// MixedMaps returns what WithMixedMaps was given.
func (l *Loader) MixedMaps() []string { return l.mixedMaps }

// WithMixedMaps returns a loader that doubts the directories of some entries of the source map, since units pin several refs to each.
func (l *Loader) WithMixedMaps(keys []string) *Loader {
	next := l.For(l.snapshot)
	next.mixedMaps = keys
	return next
}

// Snapshot returns what the loader reads, with the directories that its stacks generate.
func (l *Loader) Snapshot() *source.Snapshot { return l.snapshot }

// CostlyFiles lists the shared files that no unit evaluates any more, since they used up the budget of one.
func (l *Loader) CostlyFiles() []string { return l.costly.Keys() }

// Load returns the facts of the unit in dir.
func (l *Loader) Load(dir string) *Unit {
	r := l.newRun(dir, nil)
	r.needsPlan = l.context.Keep.Plan
	e := r.evaluate()
	l.keepIfTouched(e)
	return e.keepValues(l.context.Keep)
}

// Evaluate evaluates the unit in dir under a scenario, which may be nil.
func (l *Loader) Evaluate(dir string, producers Producers) *Evaluation {
	r := l.newRun(dir, producers)
	r.needsPlan = true
	return r.evaluate()
}

// EvaluateWithoutPlan is Evaluate for a caller that needs no Plan, which spares much of a large module.
func (l *Loader) EvaluateWithoutPlan(dir string, producers Producers) *Evaluation {
	e := l.newRun(dir, producers).evaluate()
	e.Plan = nil
	return e
}

// EvaluateValues is Evaluate for a comparison, which takes the other facts from the loaded unit. movedFrom is as in tfeval.Request.
func (l *Loader) EvaluateValues(dir string, producers Producers, movedFrom map[string]string) *Evaluation {
	r := l.newRun(dir, producers)
	r.needsPlan, r.needsOnlyValues, r.movedFrom = true, true, movedFrom
	return r.evaluate()
}

func (r *run) evaluate() *Evaluation {
	r.protect(r.evaluateUnit)
	r.Unit.Cost = r.cost()
	return r.finish()
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
