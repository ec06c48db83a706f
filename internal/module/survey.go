package module

import (
	"slices"
	"strings"
	"sync"

	"tglint/internal/budget"
	"tglint/internal/eval"
	"tglint/internal/limit"
	"tglint/parser"
)

// code is the files of a directory that units share.
type code struct {
	dir   string
	files []*file
	// survey returns nil if the outputs are best evaluated with each unit, and the steps that it took.
	survey func() (*survey, int)
}

func newCode(dir string, files []*file) *code {
	return &code{dir, files, sync.OnceValues(func() (*survey, int) {
		ev := eval.New(&eval.Shared{})
		return surveyOf(ev, dir, files), ev.Cost()
	})}
}

// survey is what is worked out once about a source, so that the outputs of its units can wait until they are read.
type survey struct {
	dir string
	reach
	// files are in the order of precedence.
	files []*file
	// outputs have unknown values, and are in the order of their names.
	outputs []Output
	// leadingOut lists the outputs that may read another module or a state, in the order of the code.
	leadingOut []leadingOut
	// witness is an output that is cheap, and likely not null.
	witness string
}

// leadingOut is an output, and the addresses of the calls and remote states that it may use.
type leadingOut struct {
	name    string
	through []string
}

// A module with so few outputs and steps takes less to evaluate than to keep its inputs for later.
const (
	fewOutputs = 8
	fewSteps   = 200
)

func surveyOf(ev *eval.Evaluator, dir string, files []*file) *survey {
	s := &survey{dir: dir, reach: reachOf(files), files: byPrecedence(files)}
	trial := &lazyOutputs{survey: s, files: s.files, otherwise: argumentValue{value: eval.Null}}
	// What passes a limit with no inputs at all is reported for each unit, read or not.
	if problems := ev.Collect(func() { s.outputs = trial.root().allOutputs(ev) }); len(problems) > 0 {
		return nil
	}
	if len(s.outputs) <= fewOutputs && ev.Cost() <= fewSteps && !s.hasLoops {
		return nil
	}
	s.findLeadingOut()
	s.findWitness(trial)
	for i := range s.outputs {
		s.outputs[i].Value = eval.Unknown(eval.Provenance{})
	}
	return s
}

func (s *survey) findLeadingOut() {
	through := map[string][]string{}
	for _, f := range s.files {
		for _, block := range slices.Concat(f.calls, f.remoteStates) {
			for _, name := range s.outputsUsing(addressOf(block)) {
				through[name] = append(through[name], addressOf(block))
			}
		}
	}
	for _, f := range s.files {
		for _, block := range f.outputs {
			if name := block.Label(); through[name] != nil {
				s.leadingOut = append(s.leadingOut, leadingOut{name, through[name]})
				delete(through, name)
			}
		}
	}
}

// maxWitnesses bounds the outputs that are tried.
const maxWitnesses = 16

func (s *survey) findWitness(trial *lazyOutputs) {
	least, tried := 0, 0
	for _, output := range s.outputs {
		if output.Value.Raw.IsNull() || tried == maxWitnesses {
			continue
		}
		tried++
		if _, steps, fits := trial.alone(output.Name); fits && (s.witness == "" || steps < least) {
			s.witness, least = output.Name, steps
		}
	}
}

// holdsFor reports whether the files of a working copy are the source's, and others that leave its outputs alone.
func (s *survey) holdsFor(files []*file) bool {
	own := 0
	for _, f := range files {
		if slices.Contains(s.files, f) {
			own++
		} else if s.isAlteredBy(f) {
			return false
		}
	}
	return own == len(s.files)
}

func (s *survey) isAlteredBy(f *file) bool {
	for name := range f.locals {
		if s.covers("local." + name) {
			return true
		}
	}
	for address := range f.declared {
		if s.covers(address) {
			return true
		}
	}
	for name, v := range f.variables {
		if s.covers("var."+name) && v.defaultValue != nil && len(v.defaultValue.Variables()) > 0 {
			return true
		}
	}
	return slices.ContainsFunc(f.outputs, func(block *parser.Block) bool { return findOutput(s.outputs, block.Label()) != nil })
}

// describeOutputs evaluates those outputs that bear on what the unit reads, and leaves the others for whoever asks.
func (in *instance) describeOutputs(ev *eval.Evaluator, source *code, assigned *assignments) {
	in.unit.isAtOutputs = true
	defer func() { in.unit.isAtOutputs = false }()
	m := in.result
	if source != nil {
		s, steps := source.survey()
		if steps > limit.LargeWork {
			m.SharedWork = []budget.Shared{{Path: source.dir, Steps: steps}}
		}
		if s != nil && s.holdsFor(in.files) && in.deferOutputs(ev, s, assigned) {
			return
		}
	}
	m.evaluated = in.allOutputs(ev)
}

// deferOutputs reports false if all outputs have to be evaluated after all.
func (in *instance) deferOutputs(ev *eval.Evaluator, s *survey, assigned *assignments) bool {
	lazy, isSmall := in.keepArguments(ev, s, assigned)
	if !isSmall {
		return false
	}
	var evaluated []Output
	for _, output := range s.leadingOut {
		if slices.ContainsFunc(output.through, func(address string) bool { return !in.isSettled(ev, address) }) {
			evaluated = in.appendNamed(ev, evaluated, output.name)
		}
	}
	for _, f := range in.files {
		if len(f.outputs) > 0 && !slices.Contains(s.files, f) {
			evaluated = in.appendOutputs(ev, evaluated, f, f.outputs)
		}
	}
	// Every consumer asks whether any output is stored, which one that is not null settles.
	if evaluated = lastOfEachName(evaluated); areAllNull(evaluated) {
		if evaluated = lastOfEachName(in.appendNamed(ev, evaluated, s.witness)); areAllNull(evaluated) {
			return false
		}
	}
	lazy.keepCalled(in)
	in.result.evaluated, in.result.lazy = evaluated, in.loader.share(lazy)
	return true
}

// isSettled reports whether using a call or a remote state can show nothing more of what the unit reads.
func (in *instance) isSettled(ev *eval.Evaluator, address string) bool {
	name, isCall := strings.CutPrefix(address, "module.")
	if !isCall {
		return false
	}
	call := in.callNamed(name)
	if call == nil {
		return true
	}
	child, isLookedFor := in.children[call]
	if child == nil {
		child, isLookedFor = in.remoteChildren[call]
	}
	if isLookedFor && (child == nil || !slices.ContainsFunc(child.files, (*file).leadsOut)) {
		return true
	}
	return in.instancesOf(ev, address).count <= 0
}

func (f *file) leadsOut() bool { return len(f.calls)+len(f.remoteStates) > 0 }
