package lint

import (
	"crypto/sha256"
	"fmt"

	"tglint/internal/eval"
	"tglint/internal/fix"
)

// rewrites keeps what came of each check of a fix in the last two runs, so that an edit pays only for its own file.
type rewrites struct {
	recent, older map[[sha256.Size]byte]rewrite
	planner       fix.Planner
}

type rewrite struct {
	plan fix.Plan
	err  error
}

// age forgets what no run has asked for since the last call.
func (all *rewrites) age() { all.recent, all.older = map[[sha256.Size]byte]rewrite{}, all.recent }

func (all *rewrites) plan(request fix.Request) (fix.Plan, error) {
	if all.recent == nil {
		all.age()
	}
	key := digestOf(request)
	known, isKnown := all.recent[key]
	if !isKnown {
		if known, isKnown = all.older[key]; !isKnown {
			known.plan, known.err = all.planner.Plan(request)
		}
		all.recent[key] = known
	}
	return known.plan, known.err
}

func digestOf(request fix.Request) [sha256.Size]byte {
	text := fmt.Appendf(nil, "%#v %q %q %#v %t\n", request.SuggestedFix, request.Path, request.Label, request.Existing, request.WorksUnapplied)
	for _, outputs := range request.Outputs {
		text = appendValue(text, outputs)
	}
	return sha256.Sum256(append(text, request.Content...))
}

// appendValue writes all of a value that a fix may depend on.
func appendValue(text []byte, v eval.Value) []byte {
	text = fmt.Appendf(text, "(%d %t %d", v.OwnProvenance().Flags, v.IsIdentifier(), v.Shape())
	parts, _ := v.Elements()
	for _, key := range v.Keys() {
		part, _ := v.Attribute(key)
		text, parts = fmt.Appendf(text, " %q", key), append(parts, part)
	}
	if len(parts) == 0 {
		text = fmt.Appendf(text, " %#v", v.Raw())
	}
	for _, part := range parts {
		text = appendValue(text, part)
	}
	return fmt.Appendf(text, " %#v)", v.Type())
}
