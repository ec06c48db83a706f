package tfconfig

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/diag"
	"tglint/internal/partial"
	"tglint/parser"
)

// outputRead is where an expression reads an output of a called module by name.
type outputRead struct {
	name string
	span diag.Span
	at   position
}

// noteOutputRead looks for module.a.name, module.a[key].name and module.a[*].name.
func (v *validator) noteOutputRead(expr hclsyntax.Expression, at position) {
	head, tail, hasKey := splitAtInstance(expr)
	if attributeAt(head, 0) != "module" || slices.Contains(at.bound, "module") {
		return
	}
	call, name := v.Call(attributeAt(head, 1)), attributeAt(tail, 0)
	if call == nil || name == "" {
		return
	}
	_, isSplat := expr.(*hclsyntax.SplatExpr)
	span := hcl.RangeBetween(head.SourceRange(), tail[0].SourceRange())
	switch hasCount, hasEach := call.Attribute("count") != nil, call.Attribute("for_each") != nil; {
	case hasCount && !hasKey:
		v.addIfEvaluated(Error{
			Kind: CallMismatch, Span: span, Key: "module." + call.Name + " instance",
			Message: fmt.Sprintf("module %q has count, but is read without an index", call.Name),
			Help:    fmt.Sprintf("name an instance, as in module.%s[0].%s", call.Name, name),
		}, at)
	case hasEach && (!hasKey || isSplat), !hasCount && !hasEach && hasKey:
		// The name is that of no output: a key of for_each, or an attribute of an output.
	default:
		at.isConditional = at.isConditional || Repetition(call.Block) != nil && (isSplat || at.mayHaveNoInstance)
		v.outputReads[call.Name] = append(v.outputReads[call.Name], outputRead{name, span, at})
	}
}

// splitAtInstance returns the first two steps of a reference, and the steps after the index or splat that may follow them.
func splitAtInstance(expr hclsyntax.Expression) (head, tail hcl.Traversal, hasKey bool) {
	var source hclsyntax.Expression
	switch e := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		if len(e.Traversal) < 3 {
			return nil, nil, false
		}
		if attributeAt(e.Traversal, 2) == "" {
			return e.Traversal[:2], e.Traversal[3:], true
		}
		return e.Traversal[:2], e.Traversal[2:], false
	case *hclsyntax.RelativeTraversalExpr:
		if index, isIndex := e.Source.(*hclsyntax.IndexExpr); isIndex {
			source, tail = index.Collection, e.Traversal
		}
	case *hclsyntax.SplatExpr:
		if each, isPlain := e.Each.(*hclsyntax.RelativeTraversalExpr); isPlain && each.Source == e.Item {
			source, tail = e.Source, each.Traversal
		}
	}
	if reference, isReference := source.(*hclsyntax.ScopeTraversalExpr); isReference && len(reference.Traversal) == 2 {
		return reference.Traversal, tail, true
	}
	return nil, nil, false
}

// checkCall checks what needs no look at the called module.
func (v *validator) checkCall(call *Call) {
	v.checkRepetition(call.Block)
	for _, item := range call.providerItems() {
		v.providerUses = append(v.providerUses, providerUse{providerAddress(item.ValueExpr), item.ValueExpr.Range(), true})
	}
	source := literalText(call.Block, "source")
	isNoRegistry := strings.HasPrefix(source, "./") || strings.HasPrefix(source, "../") || strings.Contains(source, "::")
	if version := call.Attribute("version"); version != nil && isQuoted(version.Expr) && isNoRegistry && !v.hasOverrides() {
		v.add(Error{
			Span: version.NameRange, Key: title(call.Block) + " version", Message: title(call.Block) + " has a version, but its source is in no registry",
			Help: "remove the version; a git source takes ?ref= instead",
		})
	}
}

// arguments lists what a call passes to the variables of its module.
func (c *Call) arguments() []*parser.Attribute {
	passed := slices.DeleteFunc(slices.Clone(c.Attributes), func(a *parser.Attribute) bool {
		_, isMeta := fileSchema.blocks["module"].arguments[a.Name]
		return isMeta
	})
	if escaped := c.Block.Block("_"); escaped != nil {
		passed = append(passed, escaped.Attributes...)
	}
	return passed
}

// maxCalledVariants bounds the results that a call keeps, where each unit generates code into the called module.
const maxCalledVariants = 16

// CallErrors compares one of the module's calls with the module that it calls.
func (m *Module) CallErrors(call *Call, called *Module, how Validation) []Error {
	if !called.knowsAllNames(how) {
		return nil
	}
	call.compared.Trim(maxCalledVariants)
	shared := call.compared.Get(called.Declarations, func() []Error {
		var l errorList
		l.compareArguments(call, called)
		l.compareOutputs(call, called, m.validated().outputReads[call.Name])
		return l.errors
	})
	var own errorList
	own.compareProviders(call, called)
	return m.applicable(slices.Concat(shared, own.errors), how)
}

func (l *errorList) compareArguments(call *Call, called *Module) {
	passed := map[string]bool{}
	for _, a := range call.arguments() {
		passed[a.Name] = true
	}
	unset := slices.DeleteFunc(slices.Clone(called.Variables.Names), func(name string) bool { return passed[name] })
	for _, a := range call.arguments() {
		if !partial.IsKnown(a.Name) {
			return
		}
		if called.Variables.Find(a.Name) == nil {
			// A misspelt argument is one mistake, not also a missing one.
			passed[l.nearest(a.Name, unset)] = true
			l.add(Error{
				Kind: CallMismatch, Span: a.NameRange, Key: "module." + call.Name + " argument " + a.Name,
				Message: fmt.Sprintf("module %q passes %q, which the called module does not declare", call.Name, a.Name),
				Help:    l.suggest(a.Name, unset, "remove the argument, or declare the variable"),
			})
		}
	}
	for _, name := range called.Variables.Required {
		if !passed[name] && call.Block.Block(name) == nil {
			l.add(Error{
				Kind: CallMismatch, Span: call.Header, Key: "module." + call.Name + " lacks " + name,
				Message: fmt.Sprintf("module %q lacks the argument %q", call.Name, name), Help: "pass it, or give the variable a default",
				Related: []diag.Label{{Span: called.Variables.Find(name).Span, Message: "has no default"}},
			})
		}
	}
}

func (l *errorList) compareOutputs(call *Call, called *Module, reads []outputRead) {
	var names []string
	for _, output := range called.Outputs {
		names = append(names, output.Name)
	}
	for _, read := range reads {
		if called.Output(read.name) == nil {
			l.addIfEvaluated(Error{
				Kind: CallMismatch, Span: read.span, Key: "module." + call.Name + "." + read.name,
				Message: fmt.Sprintf("module %q has no output %q", call.Name, read.name),
				Help:    l.suggest(read.name, names, "add the output to the called module, or remove the reference"),
			}, read.at)
		}
	}
}

func (l *errorList) compareProviders(call *Call, called *Module) {
	for _, address := range called.configurationAliases() {
		if _, isPassed := call.PassedProviders()[address]; !isPassed && strings.Contains(address, ".") && !called.mayConfigure(address) {
			l.add(Error{
				Kind: CallMismatch, Span: call.Header, Key: "module." + call.Name + " provider " + address,
				Message: fmt.Sprintf("module %q is not given the provider %s, which it requires", call.Name, address),
				Help:    "add it to the providers argument",
			})
		}
	}
	limiting := Repetition(call.Block)
	if limiting == nil {
		limiting = call.Attribute("depends_on")
	}
	if i := slices.IndexFunc(called.Providers, configuresProvider); limiting != nil && i >= 0 {
		l.add(Error{
			Kind: CallMismatch, Span: limiting.NameRange, Key: "module." + call.Name + " " + limiting.Name,
			Message: fmt.Sprintf("module %q cannot have %s, because the called module configures a provider", call.Name, limiting.Name),
			Related: []diag.Label{{Span: called.Locate(called.Providers[i].Header), Message: "configured here"}},
			Help:    "move the provider block to the root module",
		})
	}
}

// configuresProvider is false for an empty provider block, which only stands for one of the caller.
func configuresProvider(provider *parser.Block) bool {
	return slices.ContainsFunc(provider.Attributes, func(a *parser.Attribute) bool { return a.Name != "alias" && a.Name != "version" })
}
