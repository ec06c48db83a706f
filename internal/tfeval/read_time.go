package tfeval

import (
	"slices"

	"tglint/internal/eval"
	"tglint/internal/tfconfig"
)

// readTime says when a data source is read. It is zero if that cannot be told.
type readTime struct {
	isAtPlan bool
	// waitsFor holds what surely defers it to the apply.
	waitsFor []eval.Awaited
}

func (t readTime) isDeferred() bool { return len(t.waitsFor) > 0 }

// readTime takes a data source of an evaluation at plan time. It waits for the apply if an argument is unknown, or if it
// depends on a resource that changes: by depends_on, its own or that of a module call around it, or by a direct reference.
func (r *resourceScope) readTime() readTime {
	return onceWithReads(r.evaluation, &r.planTime.readTimes, r, readTime{}, func() readTime {
		when := readTime{isAtPlan: !r.Arguments.MayAwaitApply() && r.Arguments.IsKnown()}
		for _, awaited := range awaitedIn(r.Arguments.Awaits()) {
			if len(awaited.WaitsFor) == 0 {
				when.waitsFor = appendAwaited(when.waitsFor, awaited)
			}
			when.waitsFor = appendAwaited(when.waitsFor, awaited.WaitsFor...)
		}
		sure, isComplete := r.deferringDependencies()
		when.isAtPlan = when.isAtPlan && isComplete
		for _, dependency := range sure {
			when.add(dependency)
		}
		return when
	})
}

func (t *readTime) add(dependency resourceIn) {
	m, resource := dependency.module, dependency.resource
	if resource.Address.Mode != tfconfig.Managed {
		return
	}
	all := m.expansion(resource.Block)
	t.isAtPlan = t.isAtPlan && all.isKnown && len(all.scopes) == 0
	isNew := func(s *scope) bool { return !s.mayNotExist && m.planTime.isNew(m.addressOf(resource.Address, s.key)) }
	if slices.ContainsFunc(all.scopes, isNew) && !all.cause.Has(unsure) && !m.isInUnsureCall() {
		t.waitsFor = appendAwaited(t.waitsFor, m.asAwaited(resource))
	}
}

// deferringDependencies lists the resources of which any change defers a data source, and reports whether there are no others.
func (r *resourceScope) deferringDependencies() (resources []resourceIn, isComplete bool) {
	d := &dependencies{}
	if lifecycle := r.Block.Block("lifecycle"); lifecycle.Block("precondition") != nil || lifecycle.Block("postcondition") != nil {
		// With a condition, it waits for all that it depends on, by any way.
		d.isTransitive, d.stopsAtCalls = true, true
		d.addBlock(r.moduleInstance, r.Block)
		d.isTransitive = false
	}
	for _, reference := range r.Block.References() {
		if address, _ := tfconfig.ReferredResource(reference); r.Resource(address) != nil {
			d.addResource(r.moduleInstance, r.Resource(address))
		}
	}
	d.addDependsOn(r.moduleInstance, r.Block)
	for m := r.moduleInstance; m.call != nil; m = m.caller.moduleInstance {
		d.addDependsOn(m.caller.moduleInstance, m.call.Block)
	}
	return d.resources, !d.isIncomplete
}

// isReadAtPlan takes a data source, and the root module of an evaluation at plan time. It reports whether the plan surely reads it.
func (r *resourceScope) isReadAtPlan(planned *moduleInstance) bool {
	instance := r.instanceIn(planned)
	return instance != nil && instance.readTime().isAtPlan
}
