package tfeval

import (
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/tfconfig"
	"tglint/parser"
)

// MockUse is what an apply does with a mock.
type MockUse struct {
	Kind MockUseKind
	// Block is the address of the block at Span. Argument is the one that is refused, or "".
	Block, Argument string
	Span            diag.Span
}

// MockUseKind says what becomes of a mock.
type MockUseKind uint8

// The kinds of use.
const (
	// MockUnused leaves no trace in what is applied.
	MockUnused MockUseKind = iota
	// MockDeployed ends up in a resource, a command or an output.
	MockDeployed
	// MockRefused stands where a provider needs something that exists, so the apply is likely to fail.
	MockRefused
	// MockUnfollowed goes into code that cannot be read.
	MockUnfollowed
	// MockPicksInstances only decides a count or a for_each.
	MockPicksInstances
	// MockNeverApplied is for an apply that surely fails first.
	MockNeverApplied
)

// Or returns the one of two uses that says more about the apply.
func (use MockUse) Or(other MockUse) MockUse {
	weakestFirst := []MockUseKind{MockUnused, MockPicksInstances, MockUnfollowed, MockDeployed, MockRefused, MockNeverApplied}
	if slices.Index(weakestFirst, other.Kind) > slices.Index(weakestFirst, use.Kind) {
		return other
	}
	return use
}

type mockSearch struct {
	holdsMock func(eval.Value) bool
	found     MockUse
}

// MockUse takes the plan of an evaluation that was given mocks, and returns the use that decides what an apply does.
// A value that has the flag may only depend on a mock, so holdsMock says whether the mock itself is in it.
func (p *Plan) MockUse(holdsMock func(eval.Value) bool) MockUse {
	if p.root == nil || len(p.Limits) > 0 {
		return MockUse{Kind: MockUnfollowed}
	}
	s := &mockSearch{holdsMock: holdsMock}
	s.visitModule(p.root)
	picksInstances := s.found.Kind == MockPicksInstances
	for _, output := range p.root.Outputs {
		if value := p.root.output(output); hasMock(value) && (!picksInstances || holdsMock(value)) {
			s.note(MockDeployed, p.root, output.Block, "")
		}
	}
	return s.found
}

// MockUseInGenerated is MockUse for a mock in the text of a generate block. Text keeps no provenance, so it goes by the file's blocks.
func (p *Plan) MockUseInGenerated(generate diag.Span) MockUse {
	if p.root == nil {
		return MockUse{Kind: MockUnfollowed}
	}
	for _, f := range p.root.Files {
		if f.GeneratedBy == generate && f.Has("provider") && !f.Has("resource", "module", "locals", "output", "variable") {
			return MockUse{Kind: MockRefused, Block: "the generated provider"}
		}
	}
	return MockUse{Kind: MockDeployed}
}

// KnowsVariables is false if something that cannot be read may set them, so that an input cannot be followed.
func (p *Plan) KnowsVariables() bool {
	return p.root != nil && !p.root.given.isOpen && p.root.Inputs.IsKnown()
}

func hasMock(v eval.Value) bool { return v.Provenance().Has(eval.Mock) }

func (s *mockSearch) note(kind MockUseKind, m *moduleInstance, block *parser.Block, argument string) {
	if s.found.Kind != kind {
		s.found = s.found.Or(MockUse{Kind: kind, Block: blockAt(m.Module, block.Header), Argument: argument, Span: m.Locate(block.Header)})
	}
}

func (s *mockSearch) visitModule(m *moduleInstance) {
	for _, provider := range m.Providers {
		for _, instance := range m.expansion(provider).scopes {
			s.visitProvider(m, provider, instance.body(provider, providerMetaArguments))
		}
	}
	for _, resource := range m.Resources {
		if hasMock(m.expansion(resource.Block).value) && resource.Address.Mode == tfconfig.Managed {
			s.note(MockPicksInstances, m, resource.Block, "")
		}
		for _, instance := range m.resourceInstances(resource) {
			s.visitResource(instance)
		}
	}
	for _, call := range m.Calls {
		s.visitCall(m, call)
	}
}

// visitProvider takes any made-up setting for one that the provider cannot work with, except the tags that it passes on.
func (s *mockSearch) visitProvider(m *moduleInstance, block *parser.Block, settings eval.Value) {
	for _, name := range settings.Keys() {
		switch setting, _ := settings.Attribute(name); {
		case !hasMock(setting):
		case slices.Contains(passedOnSettings.list(), name) || isAcceptedSetting(name, setting):
			s.note(MockDeployed, m, block, "")
		default:
			s.note(MockRefused, m, block, name)
		}
	}
}

func (s *mockSearch) visitCall(m *moduleInstance, call *tfconfig.Call) {
	all, children := m.expansion(call.Block), m.childInstances(call)
	if hasMock(all.value) {
		s.note(MockPicksInstances, m, call.Block, "")
	}
	for i, instance := range all.scopes {
		isRead := children != nil && children[i].IsWhole()
		if children != nil {
			s.visitModule(children[i])
		}
		if !isRead && hasMock(instance.body(call.Block, callMetaArguments)) {
			s.note(MockUnfollowed, m, call.Block, "")
		}
	}
}

func (s *mockSearch) visitResource(r *resourceScope) {
	resource := r.Address.Resource
	switch {
	case resource.Mode == tfconfig.Managed:
		s.visitManaged(r)
	case !hasMock(r.Arguments):
	case slices.Contains(renderingDataSources.list(), resource.Type):
		s.note(MockDeployed, r.moduleInstance, r.Block, "")
	case r.mustFind() && !r.mayNotExist && s.holdsMock(r.Arguments):
		s.note(MockRefused, r.moduleInstance, r.Block, "")
	default:
		s.note(MockUnfollowed, r.moduleInstance, r.Block, "")
	}
}

func (s *mockSearch) visitManaged(r *resourceScope) {
	isProvisionedWithMock := slices.ContainsFunc(r.Block.Blocks, func(block *parser.Block) bool {
		return block.Type == "provisioner" && hasMock(r.with("self", r.value()).body(block, provisionerMetaArguments))
	})
	if !hasMock(r.Arguments) && !isProvisionedWithMock {
		return
	}
	s.note(MockDeployed, r.moduleInstance, r.Block, "")
	for _, path := range referenceArguments[providerName(r.Address.Resource.Type)].list() {
		isRefused := func(argument eval.Value) bool {
			text, isText := argument.AsString()
			isEmptyMock := isText && text == "" && hasMock(argument)
			return s.holdsMock(argument) || isEmptyMock && !slices.Contains(defaultedReferences.list(), path)
		}
		if !r.mayNotExist && slices.ContainsFunc(argumentsAt(r.Arguments, path), isRefused) {
			s.note(MockRefused, r.moduleInstance, r.Block, path)
		}
	}
}

// argumentsAt returns an argument of a block, or for "a.b" the argument b of each nested block a.
func argumentsAt(body eval.Value, path string) (values []eval.Value) {
	name, inner, isNested := strings.Cut(path, ".")
	value, isSet := body.Attribute(name)
	if !isSet {
		return nil
	}
	if !isNested {
		return []eval.Value{value}
	}
	blocks, _ := value.Elements()
	for _, block := range blocks {
		values = append(values, argumentsAt(block, inner)...)
	}
	return values
}
