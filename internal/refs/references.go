package refs

import (
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/simulate"
	"tglint/internal/tfconfig"
)

// reference is a read of outputs as it is written, whether or not anything evaluates it.
type reference struct {
	// dependency is nil for a read of state.
	dependency *simulate.Dependency
	state      remoteState
	// path is empty if all outputs are taken. For a stack, it starts with the unit.
	path []string
	// span is the expression that takes the name, and origin the one that takes the outputs. They differ behind a local.
	span, origin diag.Span
	// hasEscaped is set if all outputs are passed on, and not merely tested or counted.
	hasEscaped bool
}

// recorder gathers the references that the walker meets in one unit. A nil recorder gathers none.
type recorder struct {
	unit       *simulate.Unit
	references []reference
	taken      []*recordedOutputs
}

// dependencyOutputs returns a value that records the names that are taken from a block's outputs.
func (r *recorder) dependencyOutputs(d dependency, at diag.Span) value {
	if r == nil {
		return nil
	}
	isInReadConfig := d.file.config.reader != nil
	i := slices.IndexFunc(r.unit.Dependencies, func(other simulate.Dependency) bool {
		return other.Label == d.block.Label() && other.InReadConfig() == isInReadConfig && (!isInReadConfig || other.Header == d.block.Header)
	})
	if i < 0 {
		return nil
	}
	return r.record(reference{dependency: &r.unit.Dependencies[i], span: at, origin: at})
}

// stateOutputs is dependencyOutputs for a terraform_remote_state.
func (r *recorder) stateOutputs(s remoteState, at diag.Span) value {
	if r == nil {
		return nil
	}
	return r.record(reference{state: s, span: at, origin: at})
}

func (r *recorder) record(whole reference) value {
	taken := &recordedOutputs{reference: whole}
	r.taken = append(r.taken, taken)
	return value{taken}
}

// all lists the references. Outputs from which no name is taken, as in length(x.outputs), count as a whole.
func (r *recorder) all() []reference {
	all := slices.Clip(r.references)
	for _, taken := range r.taken {
		if taken.hasEscaped || !taken.isSelected {
			all = append(all, taken.reference)
		}
	}
	return all
}

// recordedOutputs are the outputs of one block, from where an expression takes them.
type recordedOutputs struct {
	reference
	isSelected bool
}

func (o *recordedOutputs) member(w *walker, name string, _ diag.Span) value {
	o.isSelected = true
	selected := o.reference
	selected.path, selected.span = append(slices.Clip(o.path), name), w.expression
	if o.dependency != nil && o.dependency.Stack != "" && len(o.path) == 0 {
		return w.recorder.record(selected)
	}
	w.recorder.references = append(w.recorder.references, selected)
	return value{unknown}
}

func (o *recordedOutputs) members(*walker, diag.Span, string) value {
	o.hasEscaped = true
	return value{unknown}
}

// enclosingName names the local or the top-level block of a module that contains a span.
func enclosingName(m *tfconfig.Module, at diag.Span) string {
	for _, f := range m.Files {
		for _, block := range f.Blocks {
			if !block.Range.Overlaps(at) {
				continue
			}
			for _, a := range block.Attributes {
				if block.Type == "locals" && a.Range.Overlaps(at) {
					return "local." + a.Name
				}
			}
			return strings.Join(append([]string{block.Type}, block.Labels...), ".")
		}
	}
	return ""
}
