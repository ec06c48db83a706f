package tgconfig

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"tglint/internal/datafile"
	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/terragrunt"
	"tglint/parser"
)

// dependency resolves a reference that starts with `dependency`.
func (s *scope) dependency(reference hcl.Traversal) (eval.Value, int) {
	at, all := reference.SourceRange(), len(reference)
	if !s.offersDependency() {
		return s.outOfScope(at), all
	}
	set, partial := s.visibleDependencies()
	label, named := eval.StepName(reference, 1)
	d := set.byLabel[label]
	dropped := slices.IndexFunc(set.dropped, func(block *parser.Block) bool { return block.Label() == label })
	field, hasField := eval.StepName(reference, 2)
	switch {
	case !named:
		return s.dependencyObject(set, Directly, at), 1
	case slices.Contains(set.repeated, label):
		s.noteUnfollowed(reference)
		return eval.Unknown(eval.Provenance{}), all
	case d == nil && (partial || s.alone):
		s.noteUnfollowed(reference)
		return eval.Unknown(eval.Provenance{Flags: eval.Assumed}), all
	case d == nil && dropped >= 0:
		return s.readOfDropped(set.dropped[dropped], at), all
	case d == nil:
		fault := Fault{Kind: UnknownLabel, Span: at, Subject: label, Detail: diag.Nearest(label, sortedKeys(set.byLabel)), Related: s.callers()}
		for block := range s.doc.blocks("dependency") {
			if block.Label() == label && s.strategy == "no_merge" {
				fault.Related = append(fault.Related, diag.Label{Span: block.Header, Message: "dropped, because this file is included with no_merge"})
			}
		}
		s.faultIfLive(fault)
		return s.reported(at), all
	}
	d.Referenced = true
	switch {
	case !hasField:
		return eval.OpenObject(map[string]eval.Value{"outputs": s.outputs(d, Directly, at)}, eval.Provenance{}), 2
	case field == "outputs":
		return s.selectOutputs(&OutputRead{Dependency: d}, eval.Provenance{}, eval.KeysOf(reference[3:]), at), all
	case field == "inputs" && !s.Unit.Version.Has(terragrunt.DependencyInputsRemoved):
		return s.ev.Unknown(at, eval.Provenance{}, diag.RuntimeValue, "dependency inputs are not followed"), all
	case field == "inputs" && s.place == inInputs:
		// Terragrunt looks for this in the text, so a branch not taken fails too.
		s.fault(Fault{Kind: UnknownField, Span: at, Subject: label, Detail: field})
	default:
		s.faultIfLive(Fault{Kind: UnknownField, Span: at, Subject: label, Detail: field})
	}
	return s.reported(at), all
}

// noteUnfollowed counts a read of an output by name, so that coverage does not pass over it.
func (s *scope) noteUnfollowed(reference hcl.Traversal) {
	if _, isNamed := eval.StepName(reference, 3); isNamed && !s.alone && s.reachHere() < eval.Discarded {
		s.Unit.UnfollowedReads = append(s.Unit.UnfollowedReads, reference.SourceRange())
	}
}

func (s *scope) faultIfLive(fault Fault) {
	if s.reachHere() == eval.Live {
		fault.Guarded = s.ev.Guard != nil
		s.fault(fault)
	}
}

func (s *scope) callers() []diag.Label {
	var labels []diag.Label
	for _, call := range s.via {
		labels = append(labels, diag.Label{Span: call, Message: "read here; a read config sees only its own dependency blocks"})
	}
	return labels
}

func (s *scope) offersDependency() bool {
	version := s.Unit.Version
	switch {
	case s.kind == stackConfig || s.place.PrecedesDependencies():
		return false
	case s.place == inSource && version.Has(terragrunt.SourceRefusesDependency):
		return false
	case s.kind == readConfig || s.place.FollowsOutputs():
		return true
	case s.place == inRemoteState && (!s.place.InDiscovery(version) || version.Has(terragrunt.RemoteStateSeesDependency)):
		return true
	case s.place == inExclude:
		return version.Has(terragrunt.RemoteStateSeesDependency)
	}
	// A guard gets these two through discovery, and they are evaluated again for the run.
	return s.ev.Guard != nil && (s.place == inSource || s.place == inRemoteState)
}

func (s *scope) outOfScope(at diag.Span) eval.Value {
	fault := Fault{Kind: OutOfScope, Span: at, Subject: string(s.place)}
	if s.kind == stackConfig {
		fault.Subject = string(inStack)
	}
	if s.kind == stackConfig || s.place == inStack {
		fault.Place = InStackFile
	} else if s.place == inRemoteState {
		fault.Place, fault.Assumption = InRemoteState, s.Unit.Version.AssumingAtLeast(terragrunt.RemoteStateInDiscovery)
	}
	if s.ev.Guard != nil && s.needsKnownValue() {
		fault.Assumption = s.Unit.Version.AssumingAtLeast(terragrunt.RemoteStateSeesDependency)
		s.faultIfLive(fault)
	}
	if s.place == inLocals || s.place == inSource && s.Unit.Version.Has(terragrunt.SourceRefusesDependency) {
		if s.place == inSource && s.ev.Guard != nil {
			fault.Assumption = s.Unit.Version.AssumingAtLeast(terragrunt.SourceRefusesDependency)
		}
		s.fault(fault)
		return eval.Unknown(eval.Provenance{Flags: eval.Failed})
	}
	if s.ev.Guard == nil {
		s.faultIfLive(fault)
	}
	return s.ev.Fail(at, eval.Provenance{Flags: eval.Assumed}, "")
}

// needsKnownValue reports whether discovery fails on its placeholder for `dependency`, which no try replaces.
func (s *scope) needsKnownValue() bool {
	isDecoded := s.place == inFlags || s.place == inErrors || s.place == inDependencies
	return isDecoded && s.kind == unitConfig && s.Unit.Version.Has(terragrunt.RemoteStateSeesDependency)
}

// visibleDependencies returns the blocks in scope, and whether there may be more.
func (s *scope) visibleDependencies() (set *dependencySet, partial bool) {
	switch {
	case s.alone:
		return s.ownDependencies(), true
	case s.caller != nil && !s.Unit.Version.Has(terragrunt.ReadConfigIsolated) && s.caller.offersDependency():
		outer, _ := s.readBy().visibleDependencies()
		return outer, true
	}
	set = s.mergedDependencies()
	return set, s.isPartial() || !set.done
}

func (s *scope) dependencyObject(set *dependencySet, route Route, at diag.Span) eval.Value {
	blocks := make(map[string]eval.Value, len(set.list))
	for _, d := range set.list {
		d.Referenced = true
		fields := map[string]eval.Value{"outputs": s.outputs(d, route, at)}
		if route == Directly {
			if s.lacksOutputs(d) {
				clear(fields)
			}
			blocks[d.Label] = eval.Object(fields)
			continue
		}
		fields["name"], fields["mock_outputs"] = eval.String(d.Label), d.Mocks
		if d.Target.Path != "" && !d.Target.Provenance.Has(eval.Secret) {
			fields["config_path"] = eval.String(d.Target.Written).With(d.Target.Provenance)
		}
		blocks[d.Label] = eval.OpenObject(fields, eval.Provenance{})
	}
	return eval.Object(blocks)
}

func (v view) dependencyObject() eval.Value {
	set := v.top.ownDependencies()
	if v.route == ThroughReadConfig {
		if set = v.mergedDependencies(); v.isPartial() {
			return eval.Unknown(eval.Provenance{Flags: eval.Assumed})
		}
	}
	at := diag.StartOf(v.top.doc.path)
	if len(v.via) > 0 {
		at = v.via[len(v.via)-1]
	}
	return v.reader.dependencyObject(set, v.route, at)
}

// outputs puts all of a dependency's outputs at hand, without reading any yet.
func (s *scope) outputs(d *Dependency, route Route, at diag.Span) eval.Value {
	return s.selectOutputs(&OutputRead{Dependency: d, Route: route, Implicit: true}, eval.Provenance{}, nil, at)
}

// outputKey keeps a loop from recording one read many times.
type outputKey struct {
	dependency            *Dependency
	at                    diag.Span
	path                  string
	maybe, guarded, early bool
}

// selectOutputs records a read that goes on from an earlier one by some keys.
func (s *scope) selectOutputs(from *OutputRead, provenance eval.Provenance, keys []cty.Value, at diag.Span) eval.Value {
	if s.reachHere() >= eval.Discarded {
		return eval.Unknown(eval.Provenance{})
	}
	path, complete := slices.Clip(from.Path), true
	for _, key := range keys {
		var name string
		if name, complete = eval.Of(key).AsString(); !complete {
			break
		}
		path = append(path, name)
	}
	read := s.recordRead(from, path, len(keys) == 0 && from.Implicit, at)
	provenance = provenance.Narrowed(&from.Origin, &read.Origin).Join(eval.From(&read.Origin))
	if answer, ok := s.answerOutputs(read); ok {
		return s.ev.Select(s.answer(answer, at, provenance), keys, at)
	}
	if !complete {
		return eval.Unknown(provenance)
	}
	return eval.Probed(read, provenance)
}

func (s *scope) lacksOutputs(d *Dependency) bool {
	if s.producers == nil {
		return false
	}
	answer, ok := s.producers.Outputs(d)
	return ok && answer.Fails
}

func (s *scope) answerOutputs(read *OutputRead) (Answer, bool) {
	if s.producers == nil {
		return Answer{}, false
	}
	answer, ok := s.producers.Outputs(read.Dependency)
	if ok && read.Route == ThroughExposedInclude {
		answer = Answer{Value: eval.Null.Flagged(eval.Fallback)}
	} else if answer.Fails && read.Implicit {
		answer = Answer{Value: eval.Null.Flagged(eval.Fallback)}
	}
	return answer, ok
}

func (s *scope) recordRead(from *OutputRead, path []string, implicit bool, at diag.Span) *OutputRead {
	key := outputKey{from.Dependency, at, strings.Join(path, "\x00"), s.ev.Reach != eval.Live, s.ev.Guard != nil, s.early()}
	if read := s.outputReads[key]; read != nil {
		return read
	}
	read := &OutputRead{Dependency: from.Dependency, Route: from.Route, Implicit: implicit, Path: path, Inherited: len(from.Path)}
	s.trace(&read.ReadSite, at, "")
	read.Text, read.FailsDiscovery = read.Name(), s.stopsDiscovery()
	if s.outputReads == nil {
		s.outputReads = map[outputKey]*OutputRead{}
	}
	s.outputReads[key] = read
	s.Unit.Reads = append(s.Unit.Reads, read)
	return read
}

// Name writes the read as a reference.
func (r *OutputRead) Name() string {
	return strings.Join(append([]string{"dependency", r.Dependency.Label, "outputs"}, r.Path...), ".")
}

// Select implements eval.Probe.
func (r *OutputRead) Select(ev *eval.Evaluator, from eval.Value, keys []cty.Value, at diag.Span) eval.Value {
	s, inConfig := ev.Scope.(*scope)
	if template, inTemplate := ev.Scope.(datafile.Scope); inTemplate {
		s, inConfig = template.Caller.(*scope)
	}
	if !inConfig {
		return eval.Unknown(from.Provenance())
	}
	// A key from the environment must not show up in a message.
	if from.Provenance().Has(eval.Secret) {
		keys = []cty.Value{cty.DynamicVal}
	}
	return s.selectOutputs(r, from.Provenance(), keys, at)
}
