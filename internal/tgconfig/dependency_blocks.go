package tgconfig

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/partial"
	"tglint/internal/source"
	"tglint/parser"
)

type dependencySet struct {
	list    []*Dependency
	byLabel map[string]*Dependency
	// repeated holds the labels of blocks with an expansion, whose instances are not modelled.
	repeated []string
	// apart holds the blocks of an autoinclude that a deep include changes for the unit. The autoinclude sees them unchanged.
	apart []*Dependency
	// dropped holds the blocks whose config_path is null. Terragrunt acts as if they were not written.
	dropped []*parser.Block
	done    bool
}

// fetched lists every block whose outputs Terragrunt asks for.
func (set *dependencySet) fetched() []*Dependency { return append(slices.Clip(set.list), set.apart...) }

func (set *dependencySet) put(d *Dependency) {
	if set.byLabel == nil {
		set.byLabel = map[string]*Dependency{}
	}
	if old := set.byLabel[d.Label]; old != nil {
		set.list[slices.Index(set.list, old)] = d
	} else {
		set.list = append(set.list, d)
	}
	set.byLabel[d.Label] = d
}

// ownDependencies evaluates the blocks of one file. Of two with one label, the last wins.
func (l *layer) ownDependencies() *dependencySet {
	if l.blocks == nil {
		l.blocks = &dependencySet{}
		for block := range l.doc.blocks("dependency") {
			switch {
			case block.Block("expansion") != nil:
				l.blocks.repeated = append(l.blocks.repeated, block.Label())
				l.blocks.put(&Dependency{Label: block.Label(), Header: block.Header, DependencyOptions: &DependencyOptions{}, Mocks: eval.Null, Referenced: true})
			case l.hasNullPath(block):
				l.blocks.dropped = append(l.blocks.dropped, block)
			default:
				l.blocks.put(l.readDependency(block))
			}
		}
		l.blocks.done = true
	}
	return l.blocks
}

func (l *layer) hasNullPath(block *parser.Block) bool {
	a := block.Attribute("config_path")
	path := l.attribute(a, inDependency)
	return a != nil && path.IsNull() && !path.Provenance().Has(eval.Changeable|eval.Failed)
}

// readOfDropped fails a reference to a block whose config_path is null. Under a guard, that is a way to make a dependency optional.
func (s *scope) readOfDropped(block *parser.Block, at diag.Span) eval.Value {
	if s.ev.Guard == nil {
		s.faultIfLive(Fault{
			Kind: Invalid, Span: at, Subject: "dependency." + block.Label(),
			Detail:  fmt.Sprintf("Terragrunt drops dependency %q with its mocks, since its config_path is null: give it a path and enabled = false, or guard the read with try", block.Label()),
			Related: []diag.Label{{Span: block.Attribute("config_path").Range, Message: "null"}},
		})
	}
	return s.reported(at)
}

func (l *layer) readDependency(block *parser.Block) *Dependency {
	d := &Dependency{Label: block.Label(), Header: block.Header, DependencyOptions: defaultOptions, Mocks: eval.Null, Allowed: AllowedCommands{Known: true}}
	if enabled := l.readSwitch(block.Attribute("enabled"), inDependency, true); enabled.Set {
		d.ownOptions().Enabled = enabled
	}
	if skip := l.readSwitch(block.Attribute("skip_outputs"), inDependency, false); skip.Set {
		d.ownOptions().SkipOutputs = skip
	}
	if d.Target.Span = block.Header; block.Attribute("config_path") != nil {
		a := block.Attribute("config_path")
		d.Target = l.target(l.attribute(a, inDependency), a.Expr.Range())
	}
	if a := block.Attribute("mock_outputs"); a != nil {
		d.Mocks = l.loader.shared.Common(l.ev.Bounded(l.attribute(a, inDependency), a.NameRange))
		d.MocksSpan, d.mocksHeader, d.mockKeys = a.NameRange, &d.Header, mockKeysOf(a.Expr)
	}
	if a := block.Attribute("mock_outputs_allowed_terraform_commands"); a != nil {
		list := l.attribute(a, inDependency)
		commands, known := list.AsStrings()
		known = known && !slices.Contains(commands, partial.Unknown) || list.IsNull()
		d.Allowed = AllowedCommands{Set: true, Known: known, Commands: l.loader.lists.share(commands), Span: a.Range, header: &d.Header}
		d.Allowed.IsRunDependent = list.Provenance().Has(eval.RunDependent)
	}
	if strategy, at, isSet := l.readMergeStrategy(block); isSet {
		options := d.ownOptions()
		options.Merge, options.MergeSpan = strategy, at
	}
	return d
}

func (l *layer) readMergeStrategy(block *parser.Block) (strategy string, at diag.Span, isSet bool) {
	legacy := l.readSwitch(block.Attribute("mock_outputs_merge_with_state"), inDependency, false)
	a := block.Attribute("mock_outputs_merge_strategy_with_state")
	switch v := l.attribute(a, inDependency); {
	case v.IsNull() && !legacy.Known:
		return partial.Unknown, legacy.Span, true
	case v.IsNull():
		return "shallow", legacy.Span, legacy.On
	case v.PartialString() == "no_merge":
		return "", a.Range, true
	default:
		return v.PartialString(), a.Range, true
	}
}

func (l *layer) readSwitch(a *parser.Attribute, at place, otherwise bool) Switch {
	v := l.attribute(a, at)
	if v.IsNull() {
		return Switch{Known: true, On: otherwise}
	}
	on, known := v.AsBool()
	_, literal := a.Expr.(*hclsyntax.LiteralValueExpr)
	return Switch{Set: true, Literal: literal, Known: known, On: on, Span: a.Range, Provenance: v.Provenance()}
}

func (l *layer) target(v eval.Value, at diag.Span) Target {
	t := Target{Span: at, Provenance: v.Provenance()}
	if text, ok := v.AsString(); ok {
		t.Path, t.Written = source.Join(l.dir, text), v.Shown(text)
	}
	return t
}
