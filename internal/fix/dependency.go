package fix

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/eval"
	"tglint/parser"
)

// useDependency replaces a run_cmd that reads outputs by a dependency block: an existing one, or else a new one.
// The locals that depend on the command cannot see the block, so each is written out where it is used.
func (e *editor) useDependency(existing *ExistingBlock, mocksFallbacks bool) (string, error) {
	r, err := e.newRewriter()
	if err != nil {
		return "", err
	}
	if existing != nil {
		r.Label = existing.Label
	}
	// A first pass learns how the outputs are read, which decides the mocks; those decide which guards may go.
	r.rewriteSettings()
	mocks := r.planMocks(mocksFallbacks)
	if existing != nil {
		mocks = r.extendMocks(existing, mocks)
	}
	r.mocked = mocks
	r.edits = append(r.edits, r.rewriteSettings()...)
	r.removeMovedLocals()
	if existing == nil {
		r.declare(mocks)
	}
	r.tidy()
	return fmt.Sprintf("Read the outputs through dependency %q", r.Label), r.refusal
}

func (e *editor) newRewriter() (*rewriter, error) {
	r := &rewriter{editor: e, locals: map[string]*parser.Attribute{}, moved: map[string]bool{}, inlined: map[string]bool{}}
	if block := e.body.Block("locals"); block != nil {
		for _, a := range block.Attributes {
			r.locals[a.Name] = a
		}
	}
	eachNode(e.body, func(node hclsyntax.Node) {
		if call, ok := node.(*hclsyntax.FunctionCallExpr); ok && call.Range() == e.Span {
			r.call = call
		}
	})
	if r.call == nil {
		return nil, errLayout
	}
	if e.hasComment(e.Span) {
		return nil, errCommentLost
	}
	r.findMovedLocals()
	return r, cmp.Or(r.checkArguments(), r.checkMovedLocals())
}

var errCommentLost = errors.New("a comment would be lost")

func (r *rewriter) rewriteSettings() (edits []edit) {
	r.uses, r.steps = nil, 0
	eachAttribute(r.body, func(block *parser.Block, a *parser.Attribute) {
		if block.Type == "locals" || !r.dependsOnCall(a.Expr) {
			return
		}
		if !offersOutputs(block, a) {
			r.refuse("%s needs the value, and cannot read a dependency", a.Name)
		}
		at := a.Expr.Range()
		edits = append(edits, edit{at.Start.Byte, at.End.Byte, r.render(a.Expr, passedOn).text})
	})
	return edits
}

// offersOutputs leaves out the places where a guarded dependency passes, but gives its fallback in discovery.
func offersOutputs(block *parser.Block, a *parser.Attribute) bool {
	if block.Type == "" {
		return a.Name == "inputs" || a.Name == "generate"
	}
	return block.Type == "generate" || block.Type == "extra_arguments" || strings.HasSuffix(block.Type, "_hook")
}

// declare adds the block, in place of a dependencies block that does nothing else.
func (r *rewriter) declare(mocks *mock) {
	indent := r.indentStep()
	body := indent + "config_path = " + r.configPath() + "\n"
	if r.WorksUnapplied {
		body += "\n" + indent + "mock_outputs = " + mocks.String() + "\n" + indent + allowedList + " = " + r.commandsBesideApply(indent) + "\n"
	}
	block := fmt.Sprintf("dependency %q {\n%s}", r.Label, body)
	old := r.body.Block("dependencies")
	if paths := old.Attribute("paths"); paths != nil && !r.hasComment(old.Range) {
		if list, ok := paths.Expr.(*hclsyntax.TupleConsExpr); ok && len(list.Exprs) == 1 {
			if written, _ := eval.LiteralKey(list.Exprs[0]); path.Clean(written) == r.Path {
				r.replace(old.Range, r.withLineEnds(block))
				return
			}
		}
	}
	r.addBlock(block + "\n")
}
