package config

import (
	"maps"
	"slices"

	"tglint/internal/eval"
	"tglint/internal/module"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
)

// Context is the run that configs are evaluated for.
type Context struct {
	// Command is the one typed. The zero value is apply.
	Command terragrunt.Command
	Env     func(name string) (string, bool)
	// Features overrule the defaults of feature blocks.
	Features map[string]string
	// Version, if set, wins over what the tree pins.
	Version   *terragrunt.Release
	SourceMap map[string]string
}

// Loader evaluates the units of one tree, and keeps what they share.
// Evaluations may run concurrently; ExpandStacks and Forget may not.
type Loader struct {
	fs      *source.Snapshot
	context Context
	modules *module.Loader
	shared  eval.Shared

	documents source.Cache[string, *document]
	contents  source.Cache[string, content]
	digests   source.Cache[digestKey, digest]
	templates source.Cache[string, template]
	configs   source.Cache[sharedKey, *readResult]
	pins      source.Cache[string, pin]
	// costly holds the shared files that used up a unit's budget, so that no other unit pays again.
	costly source.Cache[string, eval.Problem]

	stacks Stacks
}

// NewLoader returns a loader with empty caches.
func NewLoader(fs *source.Snapshot, context Context) *Loader {
	return &Loader{fs: fs, context: context, modules: &module.Loader{FS: fs, SourceMap: context.SourceMap}, stacks: newStacks()}
}

// Forget drops what was derived from a file whose content has changed.
func (l *Loader) Forget(path string) {
	l.documents.Delete(path)
	l.contents.Delete(path)
	l.digests.DeleteFunc(func(key digestKey, _ digest) bool { return key.target == path })
	l.templates.Delete(path)
	l.costly.Delete(path)
	l.modules.Forget(path)
	l.configs.DeleteFunc(func(_ sharedKey, r *readResult) bool { return slices.Contains(r.sources, path) })
	l.pins.DeleteFunc(func(_ string, p pin) bool { return slices.Contains(p.files, path) })
}

// CostlyFiles lists the shared files that no unit evaluates any more, since they used up the budget of one.
func (l *Loader) CostlyFiles() []string { return l.costly.Keys() }

// Load returns the facts of the unit in dir.
func (l *Loader) Load(dir string) *Unit { return l.Evaluate(dir, nil).Unit }

// Evaluate evaluates the unit in dir under a scenario, which may be nil.
func (l *Loader) Evaluate(dir string, producers Producers) *Evaluation {
	r := l.newRun(dir, producers)
	r.protect(r.evaluateUnit)
	return &r.Evaluation
}

func sortedSet(items []string) []string {
	slices.Sort(items)
	return slices.Clone(slices.Compact(items))
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
