package tgconfig

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/modsource"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
	"tglint/parser"
)

// placement is the block that generates a directory.
type placement struct {
	// stack is the directory of the stack file in whose scope the block is evaluated.
	stack string
	block *parser.Block
	// file holds the block: the stack file, or one that it includes.
	file string
	// by is the directory of the stack that generates it, which differs for a block that a parent injects.
	by string
	// from is the directory that is copied, and origin how it was found.
	from   string
	origin modsource.Place
}

// stackAt returns the stack file in a directory, whose attributes are evaluated on demand.
func (r *run) stackAt(dir string) *config {
	if c := r.stackConfigs[dir]; c != nil {
		return c
	}
	c := &config{run: r, kind: stackConfig, dir: dir}
	if r.stackConfigs == nil {
		r.stackConfigs = map[string]*config{}
	}
	r.stackConfigs[dir] = c
	path := filepath.Join(dir, terragrunt.StackFile)
	c.open(r.sharedDocument(r.fs.Target(path)), path)
	return c
}

// Blocks in a file that a stack includes see the stack's locals.
func (c *config) placedValues(p placement) eval.Value {
	a := p.block.Attribute("values")
	values := c.own.attribute(a, inStack)
	if a != nil {
		values = values.Through(eval.Step{Kind: eval.ThroughLocal, Span: a.NameRange, Name: "values"})
	}
	return values
}

// componentPath resolves unit.NAME.path and stack.NAME.path.
func (s *scope) componentPath(reference hcl.Traversal) (eval.Value, int) {
	kind := reference.RootName()
	name, named := eval.StepName(reference, 1)
	field, _ := eval.StepName(reference, 2)
	// A unit asks on behalf of its autoinclude too, which is reported as a whole.
	if s.Unit.IsStack && !s.Unit.Version.Has(terragrunt.StackDependencies) && s.ev.Guard == nil && s.ev.Reach == eval.Live {
		s.needsNewerRelease(reference.SourceRange(), kind+" path", "does not know "+kind+".NAME.path")
	}
	var names []string
	for _, p := range s.members() {
		if p.block.Type != kind {
			continue
		}
		if names = append(names, p.block.Label()); p.block.Label() == name && field == "path" {
			if dir, ok := s.stackAt(p.stack).destination(p.block, s.dir); ok {
				return eval.String(filepath.ToSlash(dir)), 3
			}
		}
	}
	if named && !slices.Contains(names, name) && !s.isPartial() {
		return s.ev.Fail(reference.SourceRange(), eval.Provenance{}, fmt.Sprintf("this stack has no %s named %q%s", kind, name, diag.Suggest(name, names))), len(reference)
	}
	return eval.Unknown(eval.Provenance{}), len(reference)
}

// destination returns where a unit or stack block is generated, if that is known and inside the stack.
func (c *config) destination(block *parser.Block, stackDir string) (string, bool) {
	if m := c.own.memoOf(block.Attribute("path")); m.isStarted && !m.done {
		return "", false
	}
	path, known := c.own.attribute(block.Attribute("path"), inStack).AsString()
	beside := c.own.readSwitch(block.Attribute("no_dot_terragrunt_stack"), inStack, false)
	base := filepath.Join(stackDir, terragrunt.StackDir)
	if beside.On {
		base = stackDir
	}
	dir := filepath.Join(base, path)
	return dir, known && beside.Known && dir != stackDir && source.Within(dir, base) && !filepath.IsAbs(path)
}
