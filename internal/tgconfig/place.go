package tgconfig

import (
	"slices"

	"tglint/internal/terragrunt"
	"tglint/parser"
)

// place is where in a config an expression stands, which decides when it is evaluated and what it can see.
type place uint8

const (
	inInclude place = iota
	inFeature
	inLocals
	inDependency
	inDependencies
	inExclude
	inErrors
	inSource
	inRemoteState
	inFlags
	inStack
	inInputs
	inGenerate
	atRunTime
)

var placeNames = [...]string{
	inInclude: "an include block", inFeature: "a feature block", inLocals: "locals", inDependency: "a dependency block",
	inDependencies: "a dependencies block", inExclude: "an exclude block", inErrors: "an errors block", inSource: "terraform.source",
	inRemoteState: "remote_state", inFlags: "this setting", inStack: "a stack file", inInputs: "inputs",
	inGenerate: "a generate block", atRunTime: "a run-time setting",
}

// places maps each top-level block and attribute. terraform.source is the one exception within a block.
var places = map[string]place{
	"feature": inFeature, "dependency": inDependency, "dependencies": inDependencies, "exclude": inExclude, "errors": inErrors,
	"remote_state": inRemoteState, "inputs": inInputs, "generate": inGenerate,
	"terraform": atRunTime, "download_dir": atRunTime, "engine": atRunTime,
	"iam_role": inFlags, "prevent_destroy": inFlags, "skip": inFlags, "terraform_binary": inFlags,
	"terraform_version_constraint": inFlags, "terragrunt_version_constraint": inFlags,
	"iam_assume_role_duration": atRunTime, "iam_assume_role_session_name": atRunTime, "iam_web_identity_token": inFlags,
}

// inDiscovery reports whether `run --all` evaluates the place while it builds the graph.
func (p place) inDiscovery(v terragrunt.Release) bool {
	switch p {
	case inRemoteState:
		return v.Has(terragrunt.RemoteStateInDiscovery)
	case inFlags:
		return v.Has(terragrunt.DiscoverySkipsOutputs)
	}
	return p <= inStack
}

// early reports whether the scope is evaluated before anything is applied.
func (s *scope) early() bool {
	switch {
	case s.caller != nil:
		return s.caller.early()
	case s.kind == stackConfig:
		return true
	}
	return s.place.inDiscovery(s.Unit.Version) || s.isWhollyExposed()
}

// stopsDiscovery reports whether a failure here keeps `run --all` from starting. Discovery
// passes over an exposed include that fails, unless it needs something from it.
func (s *scope) stopsDiscovery() bool {
	if !s.early() {
		return false
	}
	s = s.outermost()
	version := s.Unit.Version
	if s.kind == stackConfig || s.place.inDiscovery(version) || !version.Has(terragrunt.ExposedIncludeMayFail) {
		return true
	}
	needsInclude := func(a *parser.Attribute) bool { return a != nil && mentions(a.Expr, "include") }
	return needsInclude(s.own.doc.body.Block("terraform").Attribute("source")) || slices.ContainsFunc(s.own.doc.body.Blocks, func(b *parser.Block) bool {
		at, known := places[b.Type]
		return (b.Type == "locals" || known && at.inDiscovery(version)) && slices.ContainsFunc(b.Attributes, needsInclude)
	})
}

// An exposed include is parsed in full during discovery, unless it has a dependency block.
func (s *scope) isWhollyExposed() bool { return s.exposed && s.doc.body.Block("dependency") == nil }

// position names the place for a message.
func (s *scope) position() string {
	switch {
	case s.caller != nil:
		return "a config that is read from " + s.outermost().position()
	case s.kind == stackConfig:
		return placeNames[inStack]
	case !s.place.inDiscovery(s.Unit.Version) && s.isWhollyExposed():
		return "an exposed include"
	}
	return placeNames[s.place]
}

func (s *scope) outermost() *scope {
	for s.caller != nil {
		s = s.caller
	}
	return s
}
