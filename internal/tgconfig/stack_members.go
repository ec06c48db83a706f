package tgconfig

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/modsource"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
	"tglint/internal/tfeval"
	"tglint/parser"
)

// checkStackIsAlone reports a unit's config beside the stack file.
func (c *config) checkStackIsAlone() {
	if c.Unit.Version.Has(terragrunt.UnitOrStackOnly) && c.fs.Has(c.dir, terragrunt.UnitFile) == source.File {
		c.fault(Fault{
			Kind: Invalid, Span: diag.StartOf(c.own.doc.path), Subject: "unit beside stack",
			Detail: "a directory is either a unit or a stack, but this one also holds a " + terragrunt.UnitFile,
		})
	}
}

// checkMemberPath reports whether a path may name a place within the stack, and notes a problem if it cannot.
func (c *config) checkMemberPath(block *parser.Block) bool {
	a := block.Attribute("path")
	written := c.own.attribute(a, inStack)
	if path, known := written.AsString(); !known || strings.TrimSpace(path) != "" && !filepath.IsAbs(path) {
		return true
	}
	c.ev.Fail(a.Expr.Range(), written.Provenance(), "the path of "+blockTitle(block)+" must be relative, and not empty")
	return false
}

// claims holds the block that first took each name and directory of a stack.
type claims map[[2]string]*parser.Block

// claim reports whether a block is the first with some name or path, and makes a fault if it is not.
func (r *run) claim(taken claims, block *parser.Block, what, key string) bool {
	first := taken[[2]string{what, key}]
	if first == nil {
		taken[[2]string{what, key}] = block
		return true
	}
	r.fault(Fault{
		Kind: Invalid, Span: block.Header, Subject: "repeated " + what,
		Detail:  fmt.Sprintf("%s has the same %s as an earlier block, which Terragrunt refuses", blockTitle(block), what),
		Related: []diag.Label{{Span: first.Header, Message: "the earlier block"}},
	})
	return false
}

// checkRelativeSource reports a source in a nested stack that is only to be found from the stack's original.
// Terragrunt starts at the generated copy, unless update_source_with_cas rewrites the source while it copies.
func (c *config) checkRelativeSource(block *parser.Block, stackDir string, found modsource.Place) {
	outer, isNested := c.loader.stacks.placements[stackDir]
	a := block.Attribute("source")
	written := c.own.attribute(a, inStack)
	if !isNested || found.Address.IsRemote() || written.Provenance().Has(eval.Changeable) || c.holdsMember(c.locator().Locate(sourceQuery(stackDir, written))) {
		return
	}
	fault := Fault{Kind: Invalid, Span: a.Expr.Range(), Subject: "source of " + blockTitle(block)}
	problem := "the source of " + blockTitle(block) + " is looked for from the generated copy of this stack, and is not there: "
	outerSource := outer.block.Attribute("source")
	switch {
	case !c.rewritesSource(block):
		fault.Detail = problem + "start it with get_repo_root(), or set update_source_with_cas"
	case !c.Unit.Version.Has(terragrunt.StackDependencies):
		fault.Detail = problem + "update_source_with_cas came with " + terragrunt.StackDependencies.String()
		fault.Assumption = "Terragrunt is run with the experiment cas"
	case !c.copiesSurroundings(outer):
		fault.Detail = problem + "update_source_with_cas needs a // above both in the stack's own source"
	default:
		return
	}
	fault.Related = []diag.Label{{Span: outerSource.Expr.Range(), Message: "copies the stack"}}
	c.fault(fault)
}

func (c *config) rewritesSource(block *parser.Block) bool {
	return !c.own.readSwitch(block.Attribute("update_source_with_cas"), inStack, false).Is(false)
}

// copiesSurroundings reports whether the source of a nested stack takes in more than the stack's own directory.
func (r *run) copiesSurroundings(p placement) bool {
	host := r.stackAt(p.stack)
	written := host.own.attribute(p.block.Attribute("source"), inStack).PartialString()
	return p.origin.Address.IsRemote() || strings.Contains(written, "//") || host.rewritesSource(p.block)
}

// seekMissingMembers treats a member's source that the tree lacks like any other file that generation cannot do without.
func (r *run) seekMissingMembers() {
	u := r.Unit
	u.MissingSources = slices.DeleteFunc(u.MissingSources, func(missing tfeval.Missing) bool {
		isOwn := missing.Flags == 0 && source.Within(missing.Dir, r.fs.Root().Dir) && !source.InRevision(missing.Dir)
		if isOwn {
			u.Undecided = slices.DeleteFunc(u.Undecided, func(open diag.Undecided) bool { return open.Message == MemberNotFound(missing.Block) })
			message := fmt.Sprintf("the source of %s is not there: %s does not exist%s", missing.Block, source.Relative(r.fs.Root().Dir, missing.Dir), r.suggestFolder(missing.Dir))
			r.keep(r.ev.Collect(func() { r.ev.MissingFile(missing.Span, eval.Provenance{}, eval.Sought{Name: missing.Dir}, message) }), true)
		}
		return isOwn
	})
}

func (r *run) suggestFolder(dir string) string {
	var names []string
	for _, entry := range r.fs.List(filepath.Dir(dir), source.AnyName) {
		names = append(names, entry.Name)
	}
	return diag.Suggest(filepath.Base(dir), names)
}
