package tfeval

import (
	"slices"
	"strings"
	"sync"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
	"tglint/internal/tfconfig"
)

// Most expressions of a module have the same value in most of its units. So each is evaluated once for each distinct
// set of values of the variables that it reads, and the other units take that result.

// These bound the memory. An expression that reads a unit's name has a new result in every unit.
const (
	maxResultsOfExpression = 6
	maxSharedExpressions   = 50_000
)

// minBlocksToShare leaves out the modules that take less time to evaluate than their variables take to compare.
const minBlocksToShare = 8

// sameCode identifies the units that run the same code, called modules included.
type sameCode struct {
	*tfconfig.Declarations
	root, dir string
	engine    terragrunt.Engine
	// unsetFlags go on each variable that a unit leaves at its default.
	unsetFlags eval.Flags
}

// codeResults holds the results of one sameCode.
type codeResults struct {
	// These are as they are after the apply, as the first plan sees them, and with a stand-in for each string of the variables.
	applied, planned, onAnyText sharedResults
	// safety is by the shape of the variables.
	safety source.Cache[eval.Identity, *safety]
}

// sharedResults holds the results of expressions.
type sharedResults struct {
	mu           sync.RWMutex
	byExpression map[expressionIn][]sharedResult
}

// expressionIn is an argument, a local or a variable in one instance of its block and its module.
type expressionIn struct {
	written  *diag.Span
	instance eval.Identity
}

type sharedResult struct {
	value eval.Value
	reads reads
	// given is the hash of what the variables in reads were given.
	given eval.Identity
	// work leaves out that of the other expressions which it refers to. Each unit is charged for it.
	work eval.Work
}

// sharing is one unit's part in sharedResults.
type sharing struct {
	ofCode  *codeResults
	results *sharedResults
	given   []givenVariable
}

// atPlanTime returns the unit's part in the results of evaluations at plan time. The sharing may be nil.
func (s *sharing) atPlanTime() *sharing {
	if s == nil {
		return nil
	}
	return &sharing{results: &s.ofCode.planned, given: s.given}
}

type givenVariable struct {
	index int
	id    eval.Identity
	// isShareable is false for a value that is unknown or has a provenance, which is the unit's own.
	isShareable bool
}

// joinSharing returns nil if the unit's code, or the way in which its variables are set, is its own.
func (e *evaluation) joinSharing(root *code) *sharing {
	given, ofInputs := e.given, e.Inputs.OwnProvenance()
	isPlainRun := e.blame == nil && !e.ForAnyRun && e.MovedFrom == nil && !e.Shared.IsTracing()
	isPlainlySet := !given.isOpen && !given.awaitsFile() && e.Inputs.IsKnown() && len(ofInputs.Taints()) == 0
	isSmall := len(root.Calls) == 0 && len(root.Resources)+len(root.Locals)+len(root.Outputs) < minBlocksToShare
	if isSmall || !isPlainRun || !isPlainlySet || !root.IsShared() || !e.copiesOnlyItsSource() {
		return nil
	}
	key := sameCode{root.Declarations, e.copy.Source.Root, e.copy.Source.Dir, e.copy.Engine, ofInputs.Flags}
	ofCode := e.Cache.results.Get(key, func() *codeResults { return &codeResults{} })
	s := &sharing{ofCode: ofCode, results: &ofCode.applied}
	for index, name := range root.Variables.Names {
		if a, isSet := given.strongest(name); isSet {
			s.given = append(s.given, describeGiven(index, a))
		}
	}
	return s
}

// copiesOnlyItsSource reports whether nothing of the unit's can change the modules that its source calls.
func (e *evaluation) copiesOnlyItsSource() bool {
	if e.copy.Source.Dir == "" || len(e.copy.Exclude) > 0 || e.copy.GeneratesUnknownName() {
		return false
	}
	isElsewhere := func(g tfconfig.Generated) bool { return strings.Contains(g.Name, "/") }
	return !slices.ContainsFunc(e.copy.Generated, isElsewhere) && !e.Loader.FS.HasSubfolder(e.copy.UnitDir)
}

func describeGiven(index int, a Assignment) givenVariable {
	provenance := a.Value.Provenance()
	if provenance.Flags != 0 || len(provenance.Taints()) > 0 {
		return givenVariable{index: index}
	}
	id := assignmentID(index, a)
	return givenVariable{index, id, id.IsComparable() && a.Value.IsWhollyKnown()}
}

func assignmentID(index int, a Assignment) eval.Identity {
	id := indexID(index).Join(a.Value.Identity())
	if a.isText {
		return id.Join(eval.IdentityOf("text"))
	}
	return id
}

// hash sums up what the unit gives the variables in r. Those at their default add nothing.
func (s *sharing) hash(r *reads) (sum eval.Identity, isShareable bool) {
	if r.variables == (reads{}).variables {
		return 0, !r.isUnitSpecific
	}
	for _, v := range s.given {
		if !r.hasVariable(v.index) {
			continue
		}
		if !v.isShareable {
			return 0, false
		}
		sum += v.id
	}
	return sum, !r.isUnitSpecific
}

// find also reports whether there is room for another result.
func (s *sharing) find(at expressionIn) (found *sharedResult, hasRoom bool) {
	s.results.mu.RLock()
	results, size := s.results.byExpression[at], len(s.results.byExpression)
	s.results.mu.RUnlock()
	var given eval.Identity
	var isShareable bool
	for i := range results {
		if i == 0 || results[i].reads != results[i-1].reads {
			given, isShareable = s.hash(&results[i].reads)
		}
		if isShareable && given == results[i].given {
			return &results[i], false
		}
	}
	return nil, len(results) < maxResultsOfExpression && size < maxSharedExpressions
}

func (s *sharing) keep(at expressionIn, result sharedResult) {
	var isShareable bool
	if result.given, isShareable = s.hash(&result.reads); !isShareable {
		return
	}
	s.results.mu.Lock()
	defer s.results.mu.Unlock()
	if s.results.byExpression == nil {
		s.results.byExpression = map[expressionIn][]sharedResult{}
	}
	s.results.byExpression[at] = append(s.results.byExpression[at], result)
}

// shared takes the result of something that is written in the code from another unit if it can, and else works it out.
func (s *scope) shared(written *diag.Span, work func() (eval.Value, []eval.Problem)) eval.Value {
	if s.sharing == nil || s.mayNotExist {
		v, _ := work()
		return v
	}
	at := expressionIn{written, s.instanceID}
	found, hasRoom := s.sharing.find(at)
	if found != nil && s.ev.Repeat(found.work) {
		s.reads.add(found.reads)
		s.nestedWork = s.nestedWork.Plus(found.work)
		return found.value
	}
	result, isSound := s.evaluateToShare(work)
	if isSound && hasRoom {
		s.sharing.keep(at, result)
	}
	return result.value
}

// evaluateToShare reports false if the expression fails, since each unit has to record that.
func (s *scope) evaluateToShare(work func() (eval.Value, []eval.Problem)) (result sharedResult, isSound bool) {
	start, outerWork := s.ev.Work(), s.nestedWork
	s.nestedWork = eval.Work{}
	var problems []eval.Problem
	result.reads = s.readsOf(func() { result.value, problems = work() })
	total := s.ev.Work().Minus(start)
	result.work = total.Minus(s.nestedWork)
	s.nestedWork = outerWork.Plus(total)
	return result, !slices.ContainsFunc(problems, eval.Problem.Fails) && !s.ev.Exhausted()
}
