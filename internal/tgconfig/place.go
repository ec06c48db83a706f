package tgconfig

import (
	"slices"

	"tglint/internal/terragrunt"
	"tglint/parser"
)

type place = terragrunt.Place

// Short names for the places, since nearly every evaluation names one.
const (
	inInclude      = terragrunt.InInclude
	inFeature      = terragrunt.InFeature
	inLocals       = terragrunt.InLocals
	inDependency   = terragrunt.InDependency
	inDependencies = terragrunt.InDependencies
	inExclude      = terragrunt.InExclude
	inErrors       = terragrunt.InErrors
	inSource       = terragrunt.InSource
	inRemoteState  = terragrunt.InRemoteState
	inFlags        = terragrunt.InFlags
	inStack        = terragrunt.InStack
	inInputs       = terragrunt.InInputs
	inGenerate     = terragrunt.InGenerate
	atRunTime      = terragrunt.AtRunTime
)

// places gives the place of each top-level block and argument that is evaluated after the includes and the locals.
var places = func() map[string]place {
	places := map[string]place{}
	for _, a := range terragrunt.Config.Arguments {
		places[a.Name] = a.Place
	}
	for _, block := range terragrunt.Config.Blocks {
		if block.Place != "" && block.Place != inInclude && block.Place != inLocals {
			places[block.Name] = block.Place
		}
	}
	return places
}()

// early reports whether the scope is evaluated before anything is applied.
func (s *scope) early() bool {
	switch {
	case s.caller != nil:
		return s.caller.early()
	case s.kind == stackConfig:
		return true
	}
	return s.place.InDiscovery(s.Unit.Version) || s.isParsedInFull()
}

// stopsDiscovery reports whether a failure here keeps `run --all` from starting. Discovery
// passes over an exposed include that fails, unless it needs something from it.
func (s *scope) stopsDiscovery() bool {
	if !s.early() {
		return false
	}
	s = s.outermost()
	version := s.Unit.Version
	if s.kind == stackConfig || s.place.InDiscovery(version) || !version.Has(terragrunt.ExposedIncludeMayFail) {
		return true
	}
	needsInclude := func(a *parser.Attribute) bool { return a != nil && mentions(a.Expr, "include") }
	return needsInclude(s.own.doc.body.Block("terraform").Attribute("source")) || slices.ContainsFunc(s.own.doc.body.Blocks, func(b *parser.Block) bool {
		at, known := places[b.Type]
		return (b.Type == "locals" || known && at.InDiscovery(version)) && slices.ContainsFunc(b.Attributes, needsInclude)
	})
}

// An exposed include is parsed in full during discovery, unless it has a dependency block.
func (s *scope) isParsedInFull() bool { return s.exposed && s.doc.body.Block("dependency") == nil }

// position names the place for a message.
func (s *scope) position() string {
	switch {
	case s.caller != nil:
		return "a config that is read from " + s.outermost().position()
	case s.kind == stackConfig:
		return string(inStack)
	case !s.place.InDiscovery(s.Unit.Version) && s.isParsedInFull():
		return "an exposed include"
	}
	return string(s.place)
}

func (s *scope) outermost() *scope {
	for s.caller != nil {
		s = s.caller
	}
	return s
}
