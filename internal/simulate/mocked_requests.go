package simulate

import (
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/limit"
	"tglint/internal/terragrunt"
	"tglint/internal/tfeval"
	"tglint/internal/tgconfig"
)

// MockedRequest is a data source or a provider that asks its server about a mock, in a plan of a tree with no state.
type MockedRequest struct {
	// ReadAt is the place of the read that gives the mock.
	ReadAt diag.Span
	// Asker is the address of the block at Span. Setting is "" for a data source.
	Asker, Setting string
	// For is the address of the resource for which a provider asks its server, or "".
	For  string
	Span diag.Span
}

// MockedRequests lists what the mocks of a read reach.
func (u *Unit) MockedRequests(read Read) (requests []MockedRequest) {
	for _, request := range u.outcome.mockedRequests {
		if request.ReadAt == read.Span {
			requests = append(requests, request)
		}
	}
	return requests
}

// readsAskedAbout lists the reads whose mocks a provider may ask its server about.
func (r *Result) readsAskedAbout(u *Unit) (reads []Read) {
	for read := range u.Reads {
		mayBeAsked := u.Module != nil && slices.Contains(u.Module.AsksWith, &read.Origin) || read.isGenerated()
		if mayBeAsked && u.Excluded == nil && read.From.MocksStandIn() && read.From.Allowed.Permit(terragrunt.Plan) && !r.isMockedWithRealValue(read) {
			reads = append(reads, read)
		}
	}
	return reads
}

func (u *Unit) findMockedRequests(plan *tfeval.Plan, reads []Read) (found []MockedRequest) {
	requests, steps := plan.MockedRequests()
	u.outcome.charge(limit.Cost{Own: steps})
	for _, request := range requests {
		for _, read := range readsBehind(request, reads) {
			if mocked := (MockedRequest{read.Span, request.Asker, request.Setting, request.For, request.Span}); !slices.Contains(found, mocked) {
				found = append(found, mocked)
			}
		}
	}
	return found
}

// readsBehind picks the reads whose mocks a request holds. Generated code is text, which keeps no origins. So there
// a mock counts unless it is only a part of another that the request holds, as "test" is of "https://test.example".
func readsBehind(request tfeval.MockedRequest, reads []Read) []Read {
	mockOf := func(read Read) eval.Value { return read.From.Mock(read.Path).Value.Flagged(eval.Mock) }
	isTraced := func(read Read) bool { return DependsOn(request.Value.Provenance(), read.Span) }
	generatesIt := func(use tgconfig.Use) bool { return use.IsGenerated() && use.Span == request.Span }
	held := slices.DeleteFunc(slices.Clone(reads), func(read Read) bool {
		return !isTraced(read) && !slices.ContainsFunc(read.Uses, generatesIt) || !holdsMock(request.Value, mockOf(read))
	})
	return slices.DeleteFunc(slices.Clone(held), func(read Read) bool {
		return !isTraced(read) && slices.ContainsFunc(held, func(other Read) bool {
			return holdsMock(mockOf(other), mockOf(read)) && !holdsMock(mockOf(read), mockOf(other))
		})
	})
}

func (r Read) isGenerated() bool { return slices.ContainsFunc(r.Uses, tgconfig.Use.IsGenerated) }

// isMockedWithRealValue reports whether the producer will give the very same, so that the mock is not what the plan fails on.
func (r *Result) isMockedWithRealValue(read Read) bool {
	actual, mock := r.Real(read.From, read.Path), read.From.Mock(read.Path)
	return actual.Presence == Present && mock.Presence == Present && isRealValue(mock.Value, actual.Value)
}

// holdsMock reports whether some text of a mock is part of a value. A mock that only decides a condition is not asked about.
func holdsMock(value, mock eval.Value) bool {
	mockTexts := textsOf(mock, 0)
	return slices.ContainsFunc(textsOf(value, eval.Mock), func(text string) bool {
		return slices.ContainsFunc(mockTexts, func(part string) bool { return strings.Contains(text, part) })
	})
}

// textsOf lists the strings in a value that are not empty, and have a flag if one is given.
func textsOf(v eval.Value, flag eval.Flags) (texts []string) {
	const most = 256
	for queue := []eval.Value{v}; len(queue) > 0 && len(texts) < most && len(queue) < most; queue = queue[1:] {
		part := queue[0]
		if part.Is(cty.NilType) || flag != 0 && !part.Provenance().Has(flag) {
			continue
		}
		if text, isKnown := part.AsString(); isKnown && text != "" {
			texts = append(texts, text)
		}
		elements, _ := part.Elements()
		queue = slices.AppendSeq(append(queue, elements...), maps.Values(part.Attributes()))
	}
	return texts
}
