package tgconfig

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/datafile"
	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/source"
	"tglint/parser"
)

// configFileRead is a call that reads a file for what the config gives to the module.
type configFileRead struct {
	path      string
	isPattern bool
	at        diag.Span
	// input is "" if the content goes elsewhere, or into all inputs.
	input string
	// fails is set if the file is absent, and nothing catches that.
	fails bool
}

func (r configFileRead) covers(file string) bool {
	return r.path == file || r.isPattern && doublestar.PathMatchUnvalidated(r.path, file)
}

// configFileReads lists the reads for the inputs, the generated files and the extra arguments.
// An evaluation records only those of absent files, so the others are found in the syntax.
func (v view) configFileReads(generates []generated) []configFileRead {
	finder := &fileReadFinder{seen: map[attributeFor]bool{}}
	for _, read := range v.Unit.Files {
		mustExist := read.Function != "fileset" && read.Function != "fileexists" && read.Function != "read_terragrunt_config"
		for _, use := range read.Uses {
			if use.Place != InSetting || use.IsGenerated() || strings.HasPrefix(use.Name, "extra_arguments ") && strings.HasPrefix(read.Function, "file") {
				fails := mustExist && read.Guard == nil && !read.Maybe
				finder.reads = append(finder.reads, configFileRead{read.Path, read.Function == "fileset", read.Span, use.Input, fails})
			}
		}
	}
	for _, l := range v.layers {
		finder.searchAttribute(l, l.doc.body.Attribute("inputs"), destination{isInputs: true})
	}
	for _, g := range generates {
		if g.block != nil && !g.isDisabled {
			finder.searchAttribute(g.layer, g.block.Attribute("contents"), destination{})
		}
	}
	return finder.reads
}

// destination is where the value of an expression goes: into all inputs, into one, or elsewhere.
type destination struct {
	isInputs bool
	input    string
}

type attributeFor struct {
	*parser.Attribute
	destination
}

type fileReadFinder struct {
	reads []configFileRead
	seen  map[attributeFor]bool
}

func (f *fileReadFinder) searchAttribute(l *layer, a *parser.Attribute, to destination) {
	if a != nil && !f.seen[attributeFor{a, to}] {
		f.seen[attributeFor{a, to}] = true
		f.search(l, a.Expr, to)
	}
}

func (f *fileReadFinder) search(l *layer, expr hclsyntax.Expression, to destination) {
	var skipped []hcl.Range
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
		if slices.ContainsFunc(skipped, node.Range().Overlaps) {
			return nil
		}
		switch e := node.(type) {
		case *hclsyntax.FunctionCallExpr:
			f.addCall(l, e, to.input)
		case *hclsyntax.ScopeTraversalExpr:
			if name, _ := eval.StepName(e.Traversal, 1); e.Traversal.RootName() == "local" {
				f.searchAttribute(l, l.doc.locals[name], to)
			}
		case *hclsyntax.ConditionalExpr:
			if isTrue, isKnown := l.evaluateAgain(e.Condition).AsBool(); isKnown && isTrue {
				skipped = append(skipped, e.FalseResult.Range())
			} else if isKnown {
				skipped = append(skipped, e.TrueResult.Range())
			}
		case *hclsyntax.ObjectConsExpr:
			if to.isInputs {
				f.searchInputs(l, e)
				skipped = append(skipped, e.Range())
			}
		}
		return nil
	})
}

func (f *fileReadFinder) searchInputs(l *layer, inputs *hclsyntax.ObjectConsExpr) {
	for _, item := range inputs.Items {
		name, _ := eval.LiteralKey(item.KeyExpr)
		f.search(l, item.ValueExpr, destination{input: name})
	}
}

func (f *fileReadFinder) addCall(l *layer, call *hclsyntax.FunctionCallExpr, input string) {
	base, readsContent := filepath.Dir(l.doc.path), datafile.Arguments(call.Name) > 0 && call.Name != "fileset" && call.Name != "fileexists"
	if call.Name == "read_tfvars_file" || call.Name == "sops_decrypt_file" || call.Name == "read_terragrunt_config" {
		base, readsContent = l.dir, true
	}
	if !readsContent || len(call.Args) == 0 {
		return
	}
	if written, isKnown := l.evaluateAgain(call.Args[0]).AsString(); isKnown {
		f.reads = append(f.reads, configFileRead{path: source.Join(base, written), at: call.NameRange, input: input})
	}
}

// evaluateAgain gives an unknown where a second evaluation would record a read twice.
func (l *layer) evaluateAgain(expr hclsyntax.Expression) eval.Value {
	value, isRecorded := eval.Unknown(eval.Provenance{}), mentions(expr, "dependency")
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
		if call, isCall := node.(*hclsyntax.FunctionCallExpr); isCall {
			isRecorded = isRecorded || datafile.Arguments(call.Name) > 0 || call.Name == "run_cmd" || strings.HasPrefix(call.Name, "read_")
		}
		return nil
	})
	if !isRecorded {
		l.ev.Collect(func() { value = l.ev.In(eval.Context{Scope: &scope{layer: l, place: atRunTime}}, expr) })
	}
	return value
}
