package tfeval

import (
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/tfconfig"
	"tglint/parser"
)

// MockedRequest is a value that depends on a mock, and that a plan with no state has a provider ask its server about.
type MockedRequest struct {
	// Asker is the address of the data source or the provider, and Span its block.
	Asker string
	Span  diag.Span
	// Setting is that of the provider. It is "" for a data source.
	Setting string
	// For is the address of the resource for which the provider asks its server, or "" if it does so when it starts.
	For   string
	Value eval.Value
}

// mustFind reports whether a data source fails where nothing matches.
func (r *resourceScope) mustFind() bool {
	facts, hasRow := resourceTypes[r.Address.Resource.Type]
	if !hasRow {
		return r.Block.Attribute(providers[providerName(r.Address.Resource.Type)].findsOneBy) != nil
	}
	return facts.ifAbsent == fails || facts.lookedUpBy != "" && facts.ifAbsent != isEmpty
}

// noteAskedValues fills in AsksWith, so that only a unit which has some is evaluated with its mocks.
func (e *evaluation) noteAskedValues() {
	note := func(v eval.Value) {
		for _, taint := range v.Provenance().Taints() {
			if !taint.Origin.Undecided && !slices.Contains(e.result.AsksWith, taint.Origin) {
				e.result.AsksWith = append(e.result.AsksWith, taint.Origin)
			}
		}
	}
	for _, provider := range e.plan.Providers {
		note(provider.Arguments)
	}
	e.plan.root.eachDataSource(func(r *resourceScope) {
		if r.mustFind() {
			note(r.Arguments)
		}
	})
}

// eachDataSource also visits the instances that may not exist, since a mock may decide that they do.
func (m *moduleInstance) eachDataSource(visit func(*resourceScope)) {
	for _, resource := range m.Resources {
		if resource.Address.Mode == tfconfig.Data {
			for _, r := range m.resources.peek(resource).value {
				visit(r)
			}
		}
	}
	for _, call := range m.Calls {
		for _, child := range m.children.peek(call).value {
			child.eachDataSource(visit)
		}
	}
}

// MockedRequests takes the plan of an evaluation that was given mocks. It also returns the steps that it took.
func (p *Plan) MockedRequests() (requests []MockedRequest, steps int) {
	if p.root == nil || p.root.ev.Exhausted() {
		return nil, 0
	}
	search := &earlySearch{evaluation: p.root.evaluation, planned: p.root.atPlanTime(nil)}
	for _, r := range search.instances {
		if r.expansion(r.Block).cause.Has(unsure) || r.isInUnsureCall() {
			continue
		}
		for _, request := range search.mockedRequestsOf(r) {
			isSame := func(other MockedRequest) bool {
				return other.Span == request.Span && other.Setting == request.Setting && eval.Compare(other.Value, request.Value) == eval.Same
			}
			if len(requests) < maxFailures && !slices.ContainsFunc(requests, isSame) {
				requests = append(requests, request)
			}
		}
	}
	if search.planned.ev.Exhausted() {
		requests = nil
	}
	return requests, search.planned.ev.Cost()
}

func (s *earlySearch) mockedRequestsOf(r *resourceScope) (requests []MockedRequest) {
	resource := r.Address.Resource
	isLookup := resource.Mode == tfconfig.Data && r.mustFind()
	arguments := r.withGeneratedMocks(r.Arguments, r.Block)
	if isLookup && arguments.Provenance().Has(eval.Mock) && r.isReadAtPlan(s.planned) {
		requests = append(requests, MockedRequest{Asker: resource.String(), Span: r.Locate(r.Block.Header), Value: arguments})
	}
	facts, config := providers[providerName(resource.Type)], r.providerConfig()
	for _, name := range slices.Concat(facts.checked.list(), facts.server.list()) {
		value, isSet := config.setting(name)
		if !isSet {
			continue
		}
		if value = config.module.withGeneratedMocks(value, config.block); !value.Provenance().Has(eval.Mock) || isAcceptedSetting(name, value) {
			continue
		}
		request := MockedRequest{Asker: "provider " + config.address, Span: config.module.Locate(config.block.Header), Setting: name, Value: value}
		switch {
		case slices.Contains(facts.checked.list(), name):
			requests = append(requests, request)
		case s.needsServer(r):
			request.For = resource.String()
			requests = append(requests, request)
		}
	}
	return requests
}

// withGeneratedMocks marks a value of a block if a mock goes into the text that the block is generated from.
func (m *moduleInstance) withGeneratedMocks(v eval.Value, block *parser.Block) eval.Value {
	at := m.Locate(block.Header)
	if slices.ContainsFunc(m.copy.Generated, func(g tfconfig.Generated) bool { return g.Span == at && g.Flags&eval.Mock != 0 }) {
		return v.Flagged(eval.Mock)
	}
	return v
}

// isAcceptedSetting reports whether a mock is as good as a real value: any region that exists, or any well-formed key.
func isAcceptedSetting(name string, value eval.Value) bool {
	text, _ := value.AsString()
	return name == "region" && awsRegion.MatchString(text) || name == "credentials" && strings.HasPrefix(strings.TrimSpace(text), "{")
}
