package tfeval

import (
	"slices"

	"tglint/internal/eval"
	"tglint/internal/limit"
	"tglint/internal/tfconfig"
	"tglint/parser"
)

// A block is safe if it can neither fail nor bear on another unit, whatever the strings in the unit's variables say.
// That is worked out once for all the units whose variables differ only in those strings. A unit whose plan is not
// needed then skips its safe blocks, and evaluates its safe outputs only if they are asked for.

// maxShapes bounds what is kept of a module whose units all have variables of another shape.
const maxShapes = 64

// blocks are the parts of a module that may be safe.
type blocks struct {
	outputs   []*tfconfig.Output
	locals    []*parser.Attribute
	resources []*tfconfig.Resource
}

func (m *moduleInstance) allBlocks() blocks { return blocks{m.Outputs, m.Locals, m.Resources} }

// safety is what holds of a root module for all variables of one shape.
type safety struct {
	unsafe      blocks
	safeOutputs []*tfconfig.Output
	// hasResources is set if a safe block may have an instance.
	hasResources bool
	// code and copy are those of the first unit. No safe block can tell them from another's.
	code *code
	copy *tfconfig.WorkingCopy
}

// skipSafeBlocks returns the blocks of the root module that the unit has to evaluate.
func (e *evaluation) skipSafeBlocks() blocks {
	if e.sharing == nil || e.NeedsPlan {
		return e.plan.root.allBlocks()
	}
	standIns, shape := e.withAnyText()
	known := &e.sharing.ofCode.safety
	known.Trim(maxShapes)
	s := known.Get(shape, func() *safety { return standIns.findSafety(e.plan.root.code, e.copy) })
	e.result.HasNoResources, e.plan.SkipsBlocks = !s.hasResources, true
	if len(s.safeOutputs) > 0 {
		own := e.withoutUnit(eval.New(e.Shared))
		e.result.laterOutputs = func() []Output { return own.evaluateSafeOutputs(s) }
	}
	return s.unsafe
}

// withoutUnit returns an evaluation that keeps nothing of the unit but the variables that can be shared.
func (e *evaluation) withoutUnit(ev *eval.Evaluator) *evaluation {
	inputs := eval.Object(nil).Flagged(e.Inputs.OwnProvenance().Flags)
	other := &evaluation{
		Request: &Request{Shared: e.Shared}, ev: ev, isWithoutFiles: true,
		result: &RootModule{OptionalFields: &OptionalFields{}, HasNoResources: true}, plan: &Plan{},
		given:   &assignments{inputs: inputs, set: make(map[string]Assignment, len(e.sharing.given))},
		sharing: e.sharing,
	}
	other.ev.IsTerraform = true
	for _, v := range e.sharing.given {
		name, a := e.result.Variables.Names[v.index], Assignment{Value: unknown.Flagged(eval.AnyText)}
		if v.isShareable {
			a, _ = e.given.strongest(name)
		}
		other.given.set[name] = a
	}
	return other
}

// withAnyText returns an evaluation with a stand-in for each string in the variables, and a hash of what is left of those.
func (e *evaluation) withAnyText() (standIns *evaluation, shape eval.Identity) {
	// No unit is charged for it, so it gets only the steps that each has for free.
	standIns = e.withoutUnit(eval.NewWithin(e.Shared, limit.FreeSteps))
	standIns.ev.OnTextUse = func() { standIns.reads.add(unitSpecific) }
	standIns.sharing = &sharing{results: &e.sharing.ofCode.onAnyText, given: slices.Clone(e.sharing.given)}
	for i, v := range e.sharing.given {
		name := e.result.Variables.Names[v.index]
		a := standIns.given.set[name]
		if v.isShareable && a.Value.IsSmall() {
			a.Value = a.Value.WithAnyText()
		}
		standIns.given.set[name], standIns.sharing.given[i].id = a, assignmentID(v.index, a)
		shape += standIns.sharing.given[i].id
	}
	return standIns, shape
}

func (e *evaluation) findSafety(root *code, workingCopy *tfconfig.WorkingCopy) *safety {
	s := &safety{code: &code{Module: root.Module, dir: root.dir}, copy: new(*workingCopy)}
	m := e.startOn(s)
	isSafe := func(work func()) bool { return !e.readsOf(work).isUnitSpecific }
	for _, output := range m.Outputs {
		if isSafe(func() { m.addOutput(output) }) {
			s.safeOutputs = append(s.safeOutputs, output)
		} else {
			s.unsafe.outputs = append(s.unsafe.outputs, output)
		}
	}
	s.unsafe.locals = slices.DeleteFunc(slices.Clone(m.Locals), func(local *parser.Attribute) bool { return isSafe(func() { m.local(local) }) })
	s.unsafe.resources = slices.DeleteFunc(slices.Clone(m.Resources), func(resource *tfconfig.Resource) bool {
		return m.isOnlyCounted(resource) && isSafe(func() { m.addResource(resource) })
	})
	// The limits of a unit count all of its blocks, so one that may come near them skips none.
	if e.ev.Exhausted() || len(e.plan.Limits) > 0 {
		return &safety{unsafe: m.allBlocks()}
	}
	s.hasResources = !e.result.HasNoResources
	return s
}

func (e *evaluation) startOn(s *safety) *moduleInstance {
	e.copy, e.plan.root = s.copy, &moduleInstance{evaluation: e, code: s.code}
	return e.plan.root
}

// isOnlyCounted reports whether a plan surely knows the instances of a resource, and nothing looks into them.
func (m *moduleInstance) isOnlyCounted(resource *tfconfig.Resource) bool {
	var all expansion
	from := m.readsOf(func() { all = m.expansion(resource.Block) })
	return all.isKnown && !from.hasObject && !from.isUnitSpecific && (len(all.scopes) == 0 || !isLookedInto(resource))
}

// isLookedInto reports whether an instance can have effects, be found by a lookup, or need something too early.
func isLookedInto(resource *tfconfig.Resource) bool {
	resourceType := resource.Address.Type
	_, hasRow := resourceTypes[resourceType]
	provider := providers[providerName(resourceType)]
	return resource.Address.Mode != tfconfig.Managed || hasRow || len(finders[resourceType]) > 0 ||
		provider.server != "" || provider.configFile != "" || slices.ContainsFunc(resource.Blocks, isProvisioner)
}

func (e *evaluation) evaluateSafeOutputs(s *safety) []Output {
	m := e.startOn(s)
	for _, output := range s.safeOutputs {
		m.addOutput(output)
	}
	return e.result.outputs
}
