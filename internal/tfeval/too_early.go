package tfeval

import (
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/tfconfig"
	"tglint/parser"
)

// TooEarly is a place where the module needs something that the same apply has yet to create.
type TooEarly struct {
	Kind TooEarlyKind
	Span diag.Span
	// Block is the address of the block or the local that holds Span. Reader is the argument or the function there.
	Block, Reader string
	// Subject is the file, the folder or the kind that is needed, if it may be shown.
	Subject string
	// Awaited is what has to be applied first.
	Awaited []eval.Awaited
	// Way leads from Awaited to Span.
	Way []diag.Label
	// StopsPlan is set if the plan surely fails.
	StopsPlan bool
	// WorksOnSecondApply is set if the first apply still gets as far as to create what is needed.
	WorksOnSecondApply bool
}

// TooEarlyKind says what is needed too early.
type TooEarlyKind uint8

// The kinds.
const (
	// UnknownArgument is a count, for_each, enabled or import id that is unknown until the apply.
	UnknownArgument TooEarlyKind = iota
	// UnwrittenFile is read by a function or a data source, and UnfilledFolder is listed or packed.
	UnwrittenFile
	UnfilledFolder
	// UncreatedObject is looked up by a data source.
	UncreatedObject
	// UnorderedNamespace is named by a resource that does not wait for it.
	UnorderedNamespace
	// UnknownServer is the address of a provider that has to ask its server at plan.
	UnknownServer
	// UnwrittenProviderConfig is a file that a provider loads when it starts.
	UnwrittenProviderConfig
	// UninstalledKind is the kind of a kubernetes_manifest.
	UninstalledKind
)

// AwaitedNames lists the names of Awaited.
func (t TooEarly) AwaitedNames() (names []string) {
	for _, awaited := range t.Awaited {
		names = append(names, awaited.Name)
	}
	return names
}

// Targets lists the resources to apply first. It is empty if that does not help.
func (t TooEarly) Targets() (targets []string) {
	for _, awaited := range t.Awaited {
		first := awaited.WaitsFor
		if len(first) == 0 {
			first = []eval.Awaited{awaited}
		}
		for _, resource := range first {
			if !resource.IsResource {
				return nil
			}
			targets = append(targets, resource.Name)
		}
	}
	slices.Sort(targets)
	return slices.Compact(targets)
}

// TooEarlyAfter finds what the module needs too early when another plan has been applied to its state.
func (p *Plan) TooEarlyAfter(applied *Plan) []TooEarly {
	if p.root == nil {
		return nil
	}
	instances, blocks := map[string]bool{}, slices.Clone(applied.Unexpanded)
	for _, r := range applied.Resources {
		instances[withoutFirstIndex(r.Address)] = true
	}
	for _, move := range p.Moves {
		blocks = append(blocks, move.To)
	}
	found, _ := p.root.findTooEarly(func(address tfconfig.Address) bool {
		return instances[withoutFirstIndex(address)] || slices.ContainsFunc(blocks, func(block tfconfig.Address) bool { return isWithin(address, block) })
	})
	return found
}

// withoutFirstIndex is equal for an address before and after its block gains or loses count.
func withoutFirstIndex(address tfconfig.Address) string {
	return strings.ReplaceAll(address.String(), "[0]", "")
}

// isWithin reports whether an address is that of an instance of a block, or lies in a called module.
func isWithin(address, block tfconfig.Address) bool {
	prefix := withoutKeys(block).String()
	return prefix == "" || strings.HasPrefix(withoutKeys(address).String()+".", prefix+".")
}

// earlySearch looks through a finished evaluation for what is in question, and then asks one at plan time.
type earlySearch struct {
	*evaluation
	// planned is the root module at plan time.
	planned *moduleInstance
	found   []TooEarly
}

// unsure holds the flags of a value that a real run may not share.
const unsure = eval.Failed | eval.Assumed | eval.Varies

func (e *evaluation) findTooEarly(exists func(tfconfig.Address) bool) (found []TooEarly, steps int) {
	mayBeInQuestion := func(r *resourceScope) bool { return isLookedInto(r.Resource(r.Address.Resource)) }
	if e.ev.Exhausted() || len(e.repetitions)+len(e.plan.root.Imports) == 0 && !slices.ContainsFunc(e.instances, mayBeInQuestion) {
		return nil, 0
	}
	search := &earlySearch{evaluation: e, planned: e.atPlanTime(exists)}
	search.findUnknownArguments()
	search.findUnwrittenFiles()
	search.findUncreatedObjects()
	search.findUnorderedNamespaces()
	search.findEarlyProviders()
	search.findUninstalledKinds()
	return search.found, search.planned.ev.Cost()
}

// add takes a Span as it stands in the module's code.
func (s *earlySearch) add(m *moduleInstance, t TooEarly) {
	t.Block, t.Span = blockAt(m.Module, t.Span), m.Locate(t.Span)
	isSame := func(other TooEarly) bool {
		return other.Kind == t.Kind && other.Span == t.Span && other.Block == t.Block
	}
	switch i := slices.IndexFunc(s.found, isSame); {
	case s.planned.ev.Exhausted():
	case i >= 0:
		s.found[i].Awaited = appendAwaited(s.found[i].Awaited, t.Awaited...)
		s.found[i].WorksOnSecondApply = s.found[i].WorksOnSecondApply && t.WorksOnSecondApply
	case len(s.found) < maxFailures:
		s.found = append(s.found, t)
	}
}

// isCreated reports whether the apply surely creates an instance.
func (s *earlySearch) isCreated(r *resourceScope) bool {
	return s.planned.planTime.isNew(r.Address) && !r.expansion(r.Block).cause.Has(unsure)
}

func (s *earlySearch) findUnknownArguments() {
	for _, repeated := range s.repetitions {
		if m := repeated.module.in(s.planned); m != nil {
			s.checkArgument(m, tfconfig.Repetition(repeated.block), m.expansion(repeated.block).value)
		}
	}
	for _, block := range s.plan.root.Imports {
		id := block.Attribute("id")
		if slices.ContainsFunc(s.plan.root.expansion(block).scopes, func(instance *scope) bool { return instance.readsObject(id) }) {
			for _, instance := range s.planned.expansion(block).scopes {
				if !instance.mayNotExist {
					s.checkArgument(s.planned, id, instance.attribute(id))
				}
			}
		}
	}
}

// checkArgument takes a value of which the plan must know the whole, or the keys.
func (s *earlySearch) checkArgument(m *moduleInstance, a *parser.Attribute, value eval.Value) {
	areElementsKeys := a.Name == "for_each" && value.IsSet()
	if !value.IsAfterApply() && !areElementsKeys || value.Provenance().Has(unsure) || m.isInUnsureCall() {
		return
	}
	if origins := value.Awaits(); len(origins) > 0 {
		s.add(m, TooEarly{Kind: UnknownArgument, Span: a.Range, Reader: a.Name, Awaited: awaitedIn(origins), Way: m.wayFrom(origins[0], a), StopsPlan: true})
	}
}

// isInUnsureCall reports whether a real run may lack the module instance.
func (m *moduleInstance) isInUnsureCall() bool {
	return m.call != nil && (m.caller.expansion(m.call.Block).cause.Has(unsure) || m.caller.isInUnsureCall())
}

// wayFrom lists the locals and the arguments of calls through which an origin reaches an attribute, in that order.
func (m *moduleInstance) wayFrom(origin *eval.Origin, to *parser.Attribute) (way []diag.Label) {
	const longestWay = 8
	for to != nil && len(way) < longestWay {
		var label string
		if m, to, label = m.stepToward(origin, to); to != nil {
			way = append(way, diag.Label{Span: m.Locate(to.NameRange), Message: label})
		}
	}
	slices.Reverse(way)
	return way
}

// stepToward returns a local or an argument that an attribute refers to, and whose value depends on an origin.
func (m *moduleInstance) stepToward(origin *eval.Origin, from *parser.Attribute) (*moduleInstance, *parser.Attribute, string) {
	// A value that units share holds the origin of the unit that evaluated it, so the names are compared.
	isSame := func(other *eval.Origin) bool { return other.Text == origin.Text }
	holdsOrigin := func(v eval.Value) bool { return slices.ContainsFunc(v.Awaits(), isSame) }
	for _, reference := range from.Expr.Variables() {
		switch name, _ := eval.StepName(reference, 1); {
		case reference.RootName() == "local" && holdsOrigin(m.local(m.Local(name))):
			return m, m.Local(name), "local." + name
		case reference.RootName() == "var" && m.call != nil && holdsOrigin(m.callArgument(m.call.Attribute(name))):
			return m.caller.moduleInstance, m.call.Attribute(name), name + " of module." + m.call.Name
		}
	}
	return nil, nil, ""
}
