package module

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/partial"
	"tglint/internal/source"
	"tglint/parser"
)

// lazyOutputs evaluates the outputs of a source on demand. It reads no file, and no answer hangs on
// what was asked before, so units with equal inputs share one. It is safe for concurrent use.
type lazyOutputs struct {
	*survey
	// files are the source's, and those that add a variable.
	files []*file
	// arguments holds the variables that something sets, and otherwise stands for the rest.
	arguments map[string]argumentValue
	otherwise argumentValue
	// called holds the modules that were found for the unit. generated names the files that may land in one.
	called    map[*parser.Block]calledCode
	generated []Generated
	digest    digest

	single source.Cache[string, *Output]
	once   sync.Once
	all    []Output
	// steps is what evaluating all of them took.
	steps int
	// evaluations counts the outputs evaluated so far.
	evaluations atomic.Int64
}

// argumentValue is what arguments returns.
type argumentValue struct {
	value   eval.Value
	isGiven bool
}

type calledCode struct {
	dir   string
	files []*file
}

// keepArguments takes the variables that the outputs may use. It reports false if they are too large to keep.
func (in *instance) keepArguments(ev *eval.Evaluator, s *survey, assigned *assignments) (*lazyOutputs, bool) {
	lazy := &lazyOutputs{survey: s, files: s.files, arguments: map[string]argumentValue{}, otherwise: assigned.otherwise(ev)}
	var inputs fingerprint
	inputs.addGiven("", lazy.otherwise)
	for _, name := range assigned.names() {
		if declared := in.variables.find(name); declared != nil && s.covers("var."+name) {
			value, isGiven := assigned.variable(ev, declared)
			lazy.arguments[name] = argumentValue{value.Detached(), isGiven}
			inputs.addGiven(name, lazy.arguments[name])
		}
	}
	for _, f := range in.files {
		if added := s.variablesAddedBy(f); added != nil {
			inputs.addText(in.unit.Dir) // No other unit has this file.
			lazy.files = byPrecedence(append(slices.Clip(lazy.files), &file{name: f.name, variables: added}))
		}
	}
	for _, g := range in.unit.Generated {
		if !partial.IsKnown(g.Name) || strings.Contains(g.Name, "/") {
			inputs.addText(g.Name)
			lazy.generated = append(lazy.generated, Generated{Name: g.Name})
		}
	}
	lazy.digest = inputs.digest()
	return lazy, !inputs.isCutShort
}

// variablesAddedBy returns the variables of a file that is not the source's, if the outputs may use any.
func (s *survey) variablesAddedBy(f *file) map[string]*Variable {
	if len(f.variables) == 0 || slices.Contains(s.files, f) {
		return nil
	}
	for name := range f.variables {
		if s.covers("var." + name) {
			return f.variables
		}
	}
	return nil
}

// keepCalled takes over the modules that the unit's own evaluation has found.
func (z *lazyOutputs) keepCalled(in *instance) {
	inputs := fingerprint{text: slices.Clone(z.digest[:])}
	z.called = map[*parser.Block]calledCode{}
	for _, f := range z.files {
		for _, call := range f.calls {
			dir := ""
			if child := in.known(call); child != nil {
				dir, z.called[call] = child.dir, calledCode{child.dir, child.files}
			}
			inputs.addText(dir)
		}
	}
	z.digest = inputs.digest()
}

// lazyKey tells apart the evaluations within one snapshot.
type lazyKey struct {
	source *survey
	inputs digest
}

// maxShared bounds the table where each unit has inputs of its own.
const maxShared = 4096

// share returns the outputs that an equal unit already has, if there is one.
func (p *Parsed) share(lazy *lazyOutputs) *lazyOutputs {
	p.lazy.Trim(maxShared)
	return p.lazy.Get(lazyKey{lazy.survey, lazy.digest}, func() *lazyOutputs { return lazy })
}

// root returns an instance that has evaluated nothing, and that looks for no module.
func (z *lazyOutputs) root() *instance {
	root := instantiate(&Module{RareFacts: &RareFacts{}}, z.files, "", func(name string) (eval.Value, bool) {
		argument, isSet := z.arguments[name]
		if !isSet {
			argument = z.otherwise
		}
		return argument.value, argument.isGiven
	})
	root.unit = &unit{Request: Request{Generated: z.generated}, lazy: z}
	return root
}

// calledBefore stands in for the search of a module in an instance that reads no file.
func (in *instance) calledBefore(ev *eval.Evaluator, call *parser.Block) *instance {
	code, isFound := in.unit.lazy.called[call]
	if isFound && in.children[call] == nil {
		put(&in.children, call, in.instantiateChild(code.files, code.dir, argumentsOf(ev, in, call)))
	}
	return in.children[call]
}

// stepsAlone bounds one output that is evaluated by itself. Past it, all are evaluated at once, so that they pay once for what they share.
const stepsAlone = 5_000

// alone evaluates one output, and reports whether that stayed within stepsAlone and all other limits.
func (z *lazyOutputs) alone(name string) (output *Output, steps int, fits bool) {
	ev, root := eval.NewWithin(&eval.Shared{}, stepsAlone), z.root()
	root.unit.prepaid = ev.Spent()
	before := ev.Cost()
	problems := problemsOf(ev, func() { output = findOutput(lastOfEachName(root.appendNamed(ev, nil, name)), name) })
	steps = ev.Cost() - before
	return output, steps, len(problems) == 0 && steps < stepsAlone
}

func (z *lazyOutputs) output(name string) *Output {
	return z.single.Get(name, func() *Output {
		z.evaluations.Add(1)
		if output, _, fits := z.alone(name); fits {
			return output
		}
		output := *findOutput(z.allOutputs(), name)
		output.IsCostly = true
		return &output
	})
}

func (z *lazyOutputs) allOutputs() []Output {
	z.once.Do(func() {
		z.evaluations.Add(int64(len(z.outputs)))
		ev := eval.New(&eval.Shared{})
		z.all = slices.Clone(z.outputs)
		problems := problemsOf(ev, func() { z.all = z.root().allOutputs(ev) })
		z.steps = ev.Cost()
		for i := range z.all {
			if len(problems) > 0 && !z.all[i].Value.Raw.IsWhollyKnown() {
				z.all[i].Undecided = &diag.Undecided{Reason: diag.LargeValue, Message: problems[0].Message}
			}
		}
	})
	return z.all
}

// problemsOf runs work that no unit's evaluation protects. A bug in it leaves the outputs undecided, and says so.
func problemsOf(ev *eval.Evaluator, work func()) (problems []eval.Problem) {
	defer func() {
		if recover() != nil {
			problems = []eval.Problem{{Message: "tglint failed on the outputs of a module, which is a bug"}}
		}
	}()
	return ev.Collect(work)
}

// hasFlags reports whether any variable that the outputs may use has one of the flags.
func (z *lazyOutputs) hasFlags(flags eval.Flags) bool {
	has := func(argument argumentValue) bool { return argument.value.Provenance().Has(flags) }
	return has(z.otherwise) || slices.ContainsFunc(slices.Collect(maps.Values(z.arguments)), has)
}
