package tgconfig

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
)

// valuesVariable gives what lies in the values file beside the file that asks.
func (s *scope) valuesVariable(reference hcl.Traversal) eval.Value {
	at := reference.SourceRange()
	values, given := s.givenValues()
	p, placed := s.loader.stacks.placements[s.dir]
	isNeeded := s.ev.Guard == nil && s.ev.Reach == eval.Live
	if dir := filepath.Dir(s.path); s.kind == unitConfig && s.include != nil && dir != s.dir && (given || placed) {
		if values, given = (&config{run: s.run, kind: s.kind, dir: dir}).givenValues(); !given {
			return s.ev.Fail(at, eval.Provenance{}, "an included file does not see the unit's values: read them in the unit's own file")
		}
	}
	if given {
		if placed && isNeeded && s.Unit.IsStack && s.dir == s.Unit.Dir {
			s.checkOriginalIsOutOfReach(p, at)
		}
		name, named := eval.StepName(reference, 1)
		if _, has := values.Attribute(name); named && !has && values.IsKnown() {
			return s.ev.Fail(at, values.OwnProvenance(), fmt.Sprintf("the stack passes no value named %q%s", name, diag.Suggest(name, values.Keys())))
		}
		return values
	}
	if s.caller != nil {
		if values, given := s.original().givenValues(); given {
			return values.Flagged(eval.Assumed)
		}
	} else if placed {
		return s.ev.Fail(at, s.values.Provenance(), "the block that places this "+p.block.Type+" passes no values")
	}
	if _, placed := s.loader.stacks.placements[s.Unit.Dir]; !placed && isNeeded {
		s.Unit.NotDeployable = "it needs values from a stack"
	}
	return s.ev.MissingValues(at)
}

// checkOriginalIsOutOfReach reports a nested stack that needs values, and whose source lies below the stack
// that places it. Terragrunt generates every stack file below where it starts, so that one too, with no values.
func (c *config) checkOriginalIsOutOfReach(p placement, need diag.Span) {
	const subject = "nested stack source"
	below := source.Relative(p.by, p.from)
	isFound := source.Within(p.from, p.by) && !strings.Contains("/"+below, "/.")
	if !isFound || c.fs.Has(p.by, ".terragrunt-filters") == source.File || c.fs.Has(p.from, terragrunt.ValuesFile) == source.File || c.hasFault(subject) {
		return
	}
	c.fault(Fault{
		Kind: Invalid, Span: need, Subject: subject,
		Detail:     "this stack lies below the one that places it, so Terragrunt also generates it where it lies, with no values",
		Related:    []diag.Label{{Span: p.block.Attribute("source").Expr.Range(), Message: "move this source out of the stack's directory"}},
		Assumption: "a filter keeps the directory out of the run",
	})
}

func (r *run) hasFault(subject string) bool {
	for _, fault := range r.Unit.Faults {
		if fault.Subject == subject {
			return true
		}
	}
	return false
}

// StackValues returns what a stack passes to the unit. It is null unless the unit has asked for it.
func (e *Evaluation) StackValues() eval.Value {
	if e.root == nil || e.root.values == nil {
		return eval.Null
	}
	return *e.root.values
}

// givenValues returns what a stack, or a values file beside the config, passes in.
func (c *config) givenValues() (eval.Value, bool) {
	if c.values == nil {
		values := eval.Null
		if p, placed := c.placementOf(c.dir); placed {
			values = c.stackAt(p.stack).placedValues(p)
		}
		if values.IsNull() && c.fs.Has(c.dir, terragrunt.ValuesFile) == source.File {
			values = c.valuesFile(filepath.Join(c.dir, terragrunt.ValuesFile))
		}
		c.values = &values
	}
	return *c.values, !c.values.IsNull()
}

func (c *config) valuesFile(path string) eval.Value {
	doc := c.sharedDocument(c.fs.Target(path))
	c.values = new(eval.Unknown(eval.Provenance{})) // What the file would see of itself.
	if l := c.newLayer(doc, path); doc.body != nil {
		return l.blockValue(doc.body, inStack)
	}
	return *c.values
}
