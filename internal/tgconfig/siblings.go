package tgconfig

import (
	"path/filepath"
	"sync/atomic"
	"weak"

	"tglint/internal/eval"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
	"tglint/parser"
)

// Most of an included file depends on the folders above a unit, and not on the unit. Such an
// attribute is evaluated once for the units that lie side by side, its siblings.

// siblingsKey finds the units that see an included file alike. A document outlives its loader, and must not keep that alive.
type siblingsKey struct {
	loader       weak.Pointer[Loader]
	path, folder string
	version      terragrunt.Release
}

// siblingValues holds what the first of some siblings made of each attribute.
type siblingValues struct {
	version terragrunt.Release
	values  []atomic.Pointer[siblingValue]
}

// siblingValue is an attribute's value, with what evaluating it again would read and cost.
type siblingValue struct {
	value eval.Value
	isOwn bool
	// Neither reads, which may be nil, nor work has to cover the locals that it uses: each unit takes all locals.
	reads *source.ReadSet
	work  eval.Work
}

// trial is what the evaluation of an attribute has met so far.
type trial struct {
	// isOwn is set by whatever depends on the unit, or notes something on it.
	isOwn bool
	// inLocals is the part of the work that went into other attributes.
	inLocals eval.Work
}

// maxFolders bounds what an included file keeps. Siblings are loaded at about the same time.
const maxFolders = 16

func (l *layer) valuesOfSiblings() *siblingValues {
	folder, _ := source.Parent(l.dir)
	l.doc.siblings.Trim(maxFolders)
	return l.doc.siblings.Get(siblingsKey{weak.Make(l.loader), l.path, folder, l.Unit.Version}, func() *siblingValues {
		return &siblingValues{version: l.Unit.Version, values: make([]atomic.Pointer[siblingValue], l.doc.attributes)}
	})
}

// evaluateOnce evaluates an attribute, unless a sibling has done that for this unit too.
func (l *layer) evaluateOnce(a *parser.Attribute, at place) (value eval.Value, isOwn bool) {
	position, isInDocument := l.doc.positionOf(a)
	if l.siblings == nil || !isInDocument {
		return l.evaluateAt(a, at), l.siblings != nil
	}
	if l.siblings.version != l.Unit.Version { // A constraint has narrowed it since.
		l.siblings = l.valuesOfSiblings()
	}
	outer, start := l.trial, l.ev.Work()
	l.trial = trial{}
	shared := &l.siblings.values[position]
	switch known := shared.Load(); {
	case known == nil:
		first := l.evaluateFirst(a, at)
		if value, isOwn = first.value, first.isOwn; isOwn {
			first = &siblingValue{isOwn: true}
		}
		shared.Store(first)
	case known.isOwn || !l.ev.Repeat(known.work):
		value, isOwn = l.evaluateAt(a, at), true
	default:
		if value = known.value; known.reads != nil {
			l.fs.Include(known.reads)
		}
	}
	l.trial = trial{outer.isOwn, outer.inLocals.Plus(l.ev.Work().Minus(start))}
	return value, isOwn
}

func (l *layer) evaluateFirst(a *parser.Attribute, at place) *siblingValue {
	first, start := &siblingValue{}, l.ev.Work()
	first.reads = l.fs.RecordIfAny(func() { first.value = l.evaluateAt(a, at) })
	first.work = l.ev.Work().Minus(start).Minus(l.trial.inLocals)
	first.isOwn = l.trial.isOwn || l.ev.Exhausted() || first.reads != nil && first.reads.IsPrivate()
	return first
}

// isSameForSiblings reports whether a call in an included file takes no notice of the unit's own directory.
func isSameForSiblings(call eval.Call) bool {
	switch call.Name {
	case "find_in_parent_folders", "get_parent_terragrunt_dir", "get_env", "get_platform", "get_terraform_command", "file", "fileexists":
		return true
	case "read_terragrunt_config", "read_tfvars_file":
		return len(call.Args) > 0 && filepath.IsAbs(call.Args[0].PartialString())
	}
	return terragrunt.Functions[call.Name].Commands != nil
}
