package simulate

import (
	"slices"

	"tglint/internal/config"
	"tglint/internal/eval"
	"tglint/internal/module"
)

// picking is a turn that has only those outputs of a producer evaluated which the unit names.
// It charges the unit for a producer whose outputs are all needed.
type picking struct{ turn }

func (p picking) Outputs(block *config.Dependency) (config.Answer, bool) {
	resolved := p.Resolve(p.unit.Unit, block)
	d := p.newDependency(&resolved)
	if p.sourceOf(&d) != RealOutputs {
		return p.turn.Outputs(block)
	}
	return config.Answer{Value: realValue, Pick: func(name string) eval.Value { return p.pick(&d, name).With(d.restsOn()) }}, true
}

func (p picking) pick(d *Dependency, name string) eval.Value {
	if m := p.unit.moduleOf(d.Producer, p.state); m != nil && name != "" && d.Stack == "" {
		// A shallow merge leaves a real output as it is.
		isAsItIs := d.Merge == "" || d.refusesMocks() || d.Merge == "shallow" && d.usesMocks() && d.Mocks.Raw.IsKnown()
		if output, isDeclared := m.Output(name); isDeclared && isAsItIs && !output.IsCostly && !output.Value.Raw.IsNull() {
			return eval.Object(map[string]eval.Value{name: output.Value}).Flagged(eval.Real)
		}
	}
	for producer := range p.producersOf(d) {
		if m := p.unit.moduleOf(producer, p.state); m != nil {
			p.unit.outcome.charge(m.CostOfAllOutputs())
		}
	}
	return p.realOutputs(d)
}

// outputRead returns the output that a read starts at once all is applied, with its module. It is nil if there is none.
func (r *Result) outputRead(u *Unit, read Read) (*module.Module, *module.Output) {
	producer, depth, _ := r.producerAt(read.From, read.Path)
	m := u.moduleOf(producer, AllApplied)
	if m == nil || depth >= len(read.Path) {
		return nil, nil
	}
	output, _ := m.Output(read.Path[depth])
	return m, output
}

// noteCostlyOutputs charges the unit for those that it reads, and keeps the limits that they pass.
func (r *Result) noteCostlyOutputs(u *Unit) {
	for read := range u.Reads {
		m, output := r.outputRead(u, read)
		if output == nil || !output.IsCostly {
			continue
		}
		if u.outcome.charge(m.CostOfAllOutputs()); output.Undecided != nil {
			u.outcome.undecided = append(u.outcome.undecided, *output.Undecided)
		}
	}
}

// mayTakeWrongValue reports whether a producer's outputs hold a mock or a fallback that may reach the unit.
func (u *Unit) mayTakeWrongValue(d *Dependency, producer *Unit) bool {
	return slices.ContainsFunc(producer.outcome.evaluated, func(m *module.Module) bool {
		if needsAll := u.needsAllOutputs(d, m); needsAll || !m.IsGivenRealValue() {
			return m.HoldsWrongValue(needsAll)
		}
		return m.HoldsWrongValue(false) || slices.ContainsFunc(u.Unit.Reads, func(read *config.OutputRead) bool {
			if read.Dependency != d.Dependency {
				return false
			}
			output, isDeclared := m.Output(read.Path[0])
			return isDeclared && output.IsWrong()
		})
	})
}

// needsAllOutputs reports whether it takes all outputs of a module to tell that.
func (u *Unit) needsAllOutputs(d *Dependency, m *module.Module) bool {
	readsWhole := func(read *config.OutputRead) bool { return read.Dependency == d.Dependency && len(read.Path) == 0 }
	return m.IsGivenWrongValue() || m.IsGivenRealValue() && (d.Stack != "" || slices.ContainsFunc(u.Unit.Reads, readsWhole))
}
