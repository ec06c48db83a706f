package diff

import (
	"strings"

	"tglint/internal/eval"
	"tglint/internal/modsource"
	"tglint/internal/partial"
	"tglint/internal/tfconfig"
	"tglint/parser"
)

// compareSource compares where the code comes from. Two spellings of one place are the same.
func (u *unitComparison) compareSource() {
	if u.before.isSameDownload(u.after) {
		return
	}
	before, after := u.before.sourceAddress(), u.after.sourceAddress()
	if !before.IsKnown() && !after.IsKnown() {
		before, after = before.Identified(u.before.settings.Source.Identity()), after.Identified(u.after.settings.Source.Identity())
	}
	u.add(Source, "source", before, after)
}

// forgiveMovedCode drops a change of the source from one folder of the checkout to another, if the code there does all the same.
func (u *unitComparison) forgiveMovedCode() {
	isOnlySource := len(u.Changes) == 1 && u.Changes[0].Kind == Source && u.Changes[0].Name == "source" && len(u.NotCompared) == 0
	if isOnlySource && u.isApplied() && u.before.hasLocalSource() && u.after.hasLocalSource() {
		u.Changes = nil
	}
}

func (s *side) hasLocalSource() bool {
	return s.evaluation.Source != nil && s.evaluation.Source.Kind == modsource.Local
}

func (s *side) isSameDownload(other *side) bool {
	a, b := s.evaluation.Source, other.evaluation.Source
	return a != nil && b != nil && a.IsRemote() && a.Repository != "" && partial.IsKnown(a.Repository+a.Subdir+a.Ref) &&
		[3]string{a.Repository, a.Subdir, a.Ref} == [3]string{b.Repository, b.Subdir, b.Ref}
}

// sourceAddress writes a local source from the top of the checkout, and a remote one without its credentials.
func (s *side) sourceAddress() eval.Value {
	address := s.evaluation.Source
	if address == nil {
		return eval.Null
	}
	text := address.Written
	if address.Subdir != "" {
		text += "//" + address.Subdir
	}
	switch {
	case address.Kind == modsource.Local && s.module != nil && s.module.SourceDir != "":
		text = s.Relative(s.module.SourceDir)
	case address.Ref != "" && address.Kind == modsource.Registry:
		text += "?version=" + address.Ref
	case address.Ref != "":
		text += "?ref=" + address.Ref
	}
	return eval.String(text).With(s.settings.Source.Provenance())
}

// compareCallSources compares the source and the version of each module block that both sides have, and that names no local path.
func (u *unitComparison) compareCallSources() {
	for _, m := range u.after.plan.modules {
		for _, call := range m.Calls {
			address := append(patternOf(tfconfig.Address{Module: m.Path}), step{call: call.Name})
			old := u.before.plan.block(address)
			if old == nil || old == call.Block {
				continue
			}
			if change := u.add(Source, address.String(), remoteSource(old), remoteSource(call.Block)); change != nil {
				change.Causes = u.orSourceCauses(u.causesAt(nil, u.after.plan.sourceLines(address)))
			}
		}
	}
}

// remoteSource is null for a local path.
func remoteSource(call *parser.Block) eval.Value {
	text := constant(call.Attribute("source")).PartialString()
	if strings.HasPrefix(text, "./") || strings.HasPrefix(text, "../") {
		return eval.Null
	}
	if version := constant(call.Attribute("version")); !version.IsNull() {
		text += " " + version.PartialString()
	}
	return eval.String(text)
}

// sourceLines returns the source and the version of each call on the way to an address.
func (plan *indexedPlan) sourceLines(address pattern) (lines []eval.Lines) {
	for i := range address.module() {
		for _, name := range []string{"source", "version"} {
			if a := plan.block(address[:i+1]).Attribute(name); a != nil {
				lines = append(lines, linesAt(a.Range))
			}
		}
	}
	return lines
}
