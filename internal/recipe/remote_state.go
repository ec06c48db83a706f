package recipe

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/parser"
)

// StateRead is a selection from the outputs of a terraform_remote_state.
type StateRead struct {
	Span diag.Span
	// Path is empty where all of the outputs are taken.
	Path []string
	// Guard is the try, can or lookup around the read, or the defaults that name its output. It may be nil.
	Guard *diag.Span
	// Maybe is set behind a condition.
	Maybe bool
}

// StateReads lists what the code takes from the data source of a name, directly or through locals that only rename.
func (c *Code) StateReads(name string) []StateRead {
	finder := &readFinder{Code: c, name: name}
	for _, b := range c.blocks {
		finder.search(b.Block, repetitionOf(b) != nil)
	}
	if defaults := c.find("data", "terraform_remote_state", name).Attribute("defaults"); defaults != nil {
		for i, read := range finder.reads {
			if len(read.Path) > 0 && mayHaveKey(defaults.Expr, read.Path[0]) {
				finder.reads[i].Guard = &defaults.Range
			}
		}
	}
	return finder.reads
}

func mayHaveKey(expr hclsyntax.Expression, name string) bool {
	object, isLiteral := expr.(*hclsyntax.ObjectConsExpr)
	return !isLiteral || slices.ContainsFunc(object.Items, func(item hclsyntax.ObjectConsItem) bool {
		key, _ := eval.LiteralKey(item.KeyExpr)
		return key == name
	})
}

// readFinder implements hclsyntax.Walker.
type readFinder struct {
	*Code
	name  string
	reads []StateRead
	// around holds the nodes that enclose the present one. maybe and inLocals describe the block.
	around          []hclsyntax.Node
	maybe, inLocals bool
}

func (f *readFinder) search(b *parser.Block, maybe bool) {
	for _, a := range b.Attributes {
		f.maybe, f.inLocals = maybe && a.Name != "count" && a.Name != "for_each", b.Type == "locals"
		_ = hclsyntax.Walk(a.Expr, f)
	}
	for _, inner := range b.Blocks {
		f.search(inner, maybe || inner.Type == "dynamic")
	}
}

func (f *readFinder) Enter(node hclsyntax.Node) hcl.Diagnostics {
	if body, isLoopBody := node.(hclsyntax.ChildScope); isLoopBody {
		node = body.Expr
	}
	if reference, isReference := node.(*hclsyntax.ScopeTraversalExpr); isReference {
		path, isRead := f.pathOf(reference.Traversal)
		if isRenaming := f.inLocals && len(f.around) == 0 && len(path) == 0; isRead && !isRenaming {
			f.reads = append(f.reads, f.describe(StateRead{Span: reference.Range(), Path: path, Maybe: f.maybe}))
		}
	}
	f.around = append(f.around, node)
	return nil
}

func (f *readFinder) Exit(hclsyntax.Node) hcl.Diagnostics {
	f.around = f.around[:len(f.around)-1]
	return nil
}

func (f *readFinder) describe(read StateRead) StateRead {
	for _, node := range f.around {
		switch e := node.(type) {
		case *hclsyntax.ConditionalExpr:
			read.Maybe = read.Maybe || !e.Condition.Range().ContainsOffset(read.Span.Start.Byte)
		case *hclsyntax.FunctionCallExpr:
			if e.Name == "try" || e.Name == "can" {
				read.Guard = new(e.Range())
			} else if e.Name == "lookup" && len(e.Args) == 3 && e.Args[0].Range() == read.Span && len(e.Args[1].Variables()) == 0 {
				if key, isLiteral := eval.LiteralKey(e.Args[1]); isLiteral {
					read.Path, read.Guard = append(read.Path, key), new(e.Range())
				}
			}
		}
	}
	return read
}

// pathOf returns the keys by which a reference goes into the outputs.
func (f *readFinder) pathOf(reference hcl.Traversal) ([]string, bool) {
	const mostRenamings = 8
	steps := stepsOf(reference)
	for range mostRenamings {
		if len(steps) < 2 || steps[0] != "local" {
			break
		}
		target := f.renamed(steps[1])
		if slices.Contains(target[:max(0, len(target)-1)], "outputs") {
			return nil, false // The local is a read of its own.
		}
		steps = append(target, steps[2:]...)
	}
	i := slices.Index(steps, "outputs")
	if i < 3 || i > 4 || !slices.Equal(steps[:3], []string{"data", "terraform_remote_state", f.name}) {
		return nil, false
	}
	return steps[i+1:], true
}

// renamed returns the steps of the reference that a local is, or nil.
func (f *readFinder) renamed(local string) []string {
	for _, b := range f.blocks {
		if a := b.Attribute(local); b.Type == "locals" && a != nil {
			if reference, isReference := a.Expr.(*hclsyntax.ScopeTraversalExpr); isReference {
				return stepsOf(reference.Traversal)
			}
		}
	}
	return nil
}

func stepsOf(reference hcl.Traversal) []string {
	steps := []string{reference.RootName()}
	for _, key := range eval.KeysOf(reference[1:]) {
		steps = append(steps, eval.Of(key).PartialString())
	}
	return steps
}
