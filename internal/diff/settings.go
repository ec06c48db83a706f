package diff

import (
	"maps"
	"strings"

	"tglint/internal/eval"
	"tglint/internal/tfconfig"
	"tglint/parser"
)

type values = map[string]eval.Value

// compareModuleSettings compares what the module says besides its resources. Generated files have shown their own changes.
func (u *unitComparison) compareModuleSettings() {
	if u.Before == nil || !u.before.isModuleRead() || !u.after.isModuleRead() {
		return
	}
	u.compareCallSources()
	first := len(u.Changes)
	if before, after := u.before.plan.root(), u.after.plan.root(); before != nil && after != nil && before != after {
		u.addEach(Setting, terraformSettings(before), terraformSettings(after))
		u.compareSensitiveOutputs(before, after)
	}
	if !u.has(Generated) {
		u.addEach(Setting, u.before.plan.providers(), u.after.plan.providers())
	}
	for i := first; i < len(u.Changes); i++ {
		u.Changes[i].Causes = u.orSourceCauses(u.Changes[i].Causes)
	}
}

func (u *unitComparison) compareSensitiveOutputs(before, after *tfconfig.Module) {
	if before.Declarations == after.Declarations {
		return
	}
	mark := func(output *tfconfig.Output) eval.Value {
		if a := output.Attribute("sensitive"); a != nil {
			return writtenAt(eval.Bool(output.Sensitive), a)
		}
		return eval.Bool(false)
	}
	for _, output := range after.Outputs {
		if old := before.Output(output.Name); old != nil && old.Sensitive != output.Sensitive && !u.after.hidesOutput(output.Name) {
			u.add(Setting, "output."+output.Name+".sensitive", mark(old), mark(output))
		}
	}
}

// terraformSettings holds the constraints in the terraform blocks of the root module's own files.
func terraformSettings(m *tfconfig.Module) eval.Value {
	settings := values{}
	for _, block := range m.Settings {
		if m.Locate(block.Header) != block.Header {
			continue
		}
		if a := block.Attribute("required_version"); a != nil {
			settings[a.Name] = writtenAt(constant(a), a)
		}
		if providers := block.Block("required_providers"); providers != nil {
			for _, a := range providers.Attributes {
				settings["required_providers."+a.Name] = writtenAt(requirement(a), a)
			}
		}
	}
	return eval.Object(settings)
}

// requirement leaves out configuration_aliases, which holds references.
func requirement(a *parser.Attribute) eval.Value {
	v := constant(a)
	if parts := v.Attributes(); len(parts) > 0 {
		maps.DeleteFunc(parts, func(name string, _ eval.Value) bool { return name == "configuration_aliases" })
		return eval.Object(parts)
	}
	return v
}

var tracer = eval.Tracing()

// writtenAt gives a constant the lines of its argument as its causes.
func writtenAt(v eval.Value, a *parser.Attribute) eval.Value {
	return eval.New(tracer).WrittenAt(v, "", a.Range)
}

func (plan *indexedPlan) providers() eval.Value {
	providers := values{}
	for _, p := range plan.Providers {
		name := strings.TrimSuffix("provider."+p.Name+"."+p.Alias, ".")
		arguments := p.Arguments
		if earlier, isRepeated := providers[name]; isRepeated {
			arguments = eval.Tuple([]eval.Value{earlier, arguments})
		}
		providers[name] = arguments
	}
	return eval.Object(providers)
}
