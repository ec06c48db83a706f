package tfconfig

import (
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/terragrunt"
	"tglint/parser"
)

// Validation says how a module is used.
type Validation struct {
	Engine terragrunt.Engine
	IsRoot bool
	// MayGainCode is set if files that are not known may join the module.
	MayGainCode bool
}

// validated is what one walk over some declarations finds. All units that share them share it.
type validated struct {
	errors []Error
	// outputReads are by the name of the module call.
	outputReads  map[string][]outputRead
	providerUses []providerUse
}

// validator walks the blocks of a module.
type validator struct {
	*Declarations
	errorList
	outputReads  map[string][]outputRead
	providerUses []providerUse
	references   referenceGraph
}

func (d *Declarations) validate() *validated {
	v := &validator{Declarations: d, outputReads: map[string][]outputRead{}}
	v.checkDuplicates()
	for _, block := range d.variableBlocks {
		v.checkTopBlock(block, position{})
		v.checkVariable(block)
	}
	for _, local := range d.Locals {
		v.checkExpression(local.Expr, position{owner: "local." + local.Name})
	}
	for _, output := range d.Outputs {
		v.checkTopBlock(output.Block, position{})
	}
	for _, resource := range d.Resources {
		v.checkTopBlock(resource.Block, position{owner: resource.Address.String()})
		v.checkResource(resource.Block)
	}
	for _, call := range d.Calls {
		v.checkTopBlock(call.Block, position{metaOwner: "module." + call.Name})
		v.checkCall(call)
	}
	for _, f := range d.files {
		for _, block := range f.Blocks {
			v.checkUnmergedBlock(block)
		}
	}
	v.checkMoves()
	v.checkCycles()
	return &validated{v.errors, v.outputReads, v.providerUses}
}

// checkUnmergedBlock checks a block that the lists of Declarations do not stand for.
func (v *validator) checkUnmergedBlock(block *parser.Block) {
	switch block.Type {
	case "terraform", "provider", "variable", "output", "module":
	case string(Managed), string(Data), string(Ephemeral):
		v.checkLabels(block, fileSchema.blocks[block.Type])
	case "locals":
		v.checkTopBlock(&parser.Block{Type: block.Type, Labels: block.Labels, Header: block.Header, Blocks: block.Blocks}, position{})
	case "check":
		v.checkTopBlock(block, position{check: block})
	case "import":
		v.checkTopBlock(block, position{})
		v.checkImport(block)
	case "removed":
		v.checkTopBlock(block, position{hasCount: true, hasEach: true})
		v.checkRemoved(block)
	default:
		v.checkTopBlock(block, position{})
	}
}

// Errors lists what Terraform refuses in the module itself, in the order of the code. Only the provider and
// terraform blocks are checked anew for each unit.
func (m *Module) Errors(how Validation) []Error {
	v := &validator{Declarations: m.Declarations, outputReads: map[string][]outputRead{}}
	for _, f := range m.Files {
		if f.SyntaxError != nil {
			v.add(f.syntaxError())
		}
	}
	v.checkSetUp(m, how)
	return m.applicable(slices.Concat(v.errors, m.validated().errors), how)
}

// applicable keeps the errors that hold where the module is used in some way.
func (m *Module) applicable(errors []Error, how Validation) []Error {
	if len(errors) == 0 {
		return nil
	}
	knowsAllNames := m.knowsAllNames(how)
	errors = slices.DeleteFunc(errors, func(e Error) bool {
		return e.refusedBy != terragrunt.AnyEngine && e.refusedBy != how.Engine ||
			e.onlyInRoot && !how.IsRoot || e.onlyInChild && how.IsRoot ||
			e.Undeclared != "" && !knowsAllNames || m.isGuessed(e.Span)
	})
	sortErrors(errors)
	return errors
}

func (m *Module) knowsAllNames(how Validation) bool {
	return !how.MayGainCode && m.IsWhole() && !slices.ContainsFunc(m.Files, func(f *File) bool { return f.lostNames })
}

func (f *File) syntaxError() Error {
	e := Error{
		Span: f.SyntaxError.Range, Key: "syntax", Help: f.SyntaxError.Detail,
		Message: f.Name + " does not parse: " + strings.ToLower(f.SyntaxError.Summary[:1]) + f.SyntaxError.Summary[1:],
	}
	if f.hasConflictMarkers {
		e.Help = "the file holds the markers of a merge conflict; resolve it"
	}
	if f.mayBeLiteralJSON {
		e.Assumption = "Terraform takes this string literally, as it does a description or a default"
	}
	return e
}

// fileAt returns the file of a span, or nil.
func (m *Module) fileAt(at diag.Span) *File {
	for _, f := range slices.Backward(m.Files) {
		if f.Path == at.Filename || f.Path == "" && f.Name == at.Filename {
			return f
		}
	}
	return nil
}
