package module

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/diag"
	"tglint/internal/partial"
	"tglint/parser"
)

// file keeps the few blocks of a .tf file that bear on other units.
type file struct {
	name, path string
	// fault says why the file does not parse; unread, why it was not looked at.
	fault  *diag.Label
	unread error
	// generated is the generate block that writes the file, which then stands for all of its spans.
	generated diag.Span
	// hasHole is set for a provider or backend file with unknown text between its blocks.
	hasHole bool
	// hasUnknownOutput is set if the name of a generated output is not known.
	hasUnknownOutput bool

	variables                                         map[string]*Variable
	locals                                            map[string]*parser.Attribute
	outputs, calls, remoteStates, connections, writes []*parser.Block
	backend                                           *parser.Block
	outputsByName                                     map[string][]*parser.Block
	outputBlocks                                      map[*parser.Block]*OutputBlock
	index                                             variableIndex
	// localExecs are the resources that run a command when they are created.
	localExecs []*parser.Block
	// externals and localFiles are the data sources that run a program, and that read a file.
	externals, localFiles []*parser.Block
	// fileCalls are the arguments that call a function on a file, and stateUses those that name a terraform_remote_state.
	fileCalls, stateUses []argument
	// declared holds the resources, data sources and calls, by the address that references use.
	declared map[string]declaration
	// keyVariables are those that the encryption block names.
	keyVariables []string
	// hasResources is set if the file has a resource block.
	hasResources bool
	// decoded names the variables that the file passes to jsondecode.
	decoded []string
}

var extensions = []string{".tf", ".tf.json", ".tofu", ".tofu.json"}

// stem returns a file's name without its extension, if Terraform or OpenTofu would load it.
func stem(name string) (string, bool) {
	for _, extension := range extensions {
		if stem, ok := strings.CutSuffix(name, extension); ok {
			return stem, !strings.HasPrefix(name, ".")
		}
	}
	return "", false
}

// IsCode reports whether Terraform or OpenTofu would load a file of this name.
func IsCode(name string) bool {
	_, ok := stem(name)
	return ok
}

func (f *file) isOverride() bool {
	stem, _ := stem(f.name)
	return stem == "override" || strings.HasSuffix(stem, "_override")
}

// mayHoldCode reports whether the file may do more than set up providers and a backend.
func (f *file) mayHoldCode() bool {
	return f.hasResources || len(f.calls) > 0 || f.fault != nil || f.unread != nil || f.hasHole
}

func (f *file) span(at diag.Span) diag.Span {
	if f.generated.Filename != "" {
		return f.generated
	}
	return at
}

func parseFile(name, path string, content []byte) *file {
	f := &file{name: name, path: path}
	root, err := parser.Parse(path, content)
	if err != nil && err.Limit {
		f.unread = err
		return f
	} else if err != nil {
		f.fault = &diag.Label{Span: err.Range, Message: err.Summary}
		return f
	}
	if len(root.Attributes) > 0 && filepath.Ext(name) != ".json" {
		f.fault = &diag.Label{Span: root.Attributes[0].NameRange, Message: "an argument stands outside any block"}
	}
	for _, block := range root.Blocks {
		f.add(block)
	}
	f.indexVariables()
	if bytes.Contains(content, []byte("jsondecode")) {
		f.decoded = decodedVariables(root)
	}
	if mayCallOnFile(content) {
		f.fileCalls = argumentsWith(root, callsOnFile)
	}
	if bytes.Contains(content, []byte(remoteStatePrefix)) {
		f.stateUses = argumentsWith(root, namesRemoteState)
	}
	return f
}

func (f *file) add(block *parser.Block) {
	if block.Type == "resource" || block.Type == "data" || block.Type == "module" {
		if f.declared == nil {
			f.declared = map[string]declaration{}
		}
		f.declared[addressOf(block)] = declarationOf(block)
	}
	switch block.Type {
	case "output":
		f.outputs = append(f.outputs, block)
		put(&f.outputBlocks, block, outputBlockOf(block))
		put(&f.outputsByName, block.Label(), append(f.outputsByName[block.Label()], block))
		f.hasUnknownOutput = f.hasUnknownOutput || !partial.IsKnown(block.Label())
	case "module":
		f.calls = append(f.calls, block)
	case "variable":
		if f.variables == nil {
			f.variables = map[string]*Variable{}
		}
		f.variables[block.Label()] = readVariable(block)
	case "locals":
		if f.locals == nil {
			f.locals = map[string]*parser.Attribute{}
		}
		for _, a := range block.Attributes {
			f.locals[a.Name] = a
		}
	case "terraform":
		if encryption := block.Block("encryption"); encryption != nil {
			eachExpression(encryption, func(expr hclsyntax.Expression) { f.keyVariables = append(f.keyVariables, variablesIn(expr)...) })
		}
		if backend := block.Block("backend"); backend != nil {
			f.backend = backend
		} else if cloud := block.Block("cloud"); cloud != nil {
			f.backend = cloud
		}
	case "data":
		f.addDataSource(block)
	case "resource":
		f.hasResources = true
		f.addResource(block)
	}
}

// addressOf returns the name by which references know a block.
func addressOf(block *parser.Block) string {
	return strings.TrimPrefix(block.Type+"."+strings.Join(block.Labels, "."), "resource.")
}

func (f *file) addDataSource(block *parser.Block) {
	if len(block.Labels) != 2 {
		return
	}
	switch block.Labels[0] {
	case "terraform_remote_state":
		f.remoteStates = append(f.remoteStates, block)
	case "external":
		f.externals = append(f.externals, block)
	case "local_file", "local_sensitive_file":
		f.localFiles = append(f.localFiles, block)
	}
}

func (f *file) addResource(block *parser.Block) {
	if len(block.Labels) == 2 && (block.Labels[0] == "local_file" || block.Labels[0] == "local_sensitive_file") {
		f.writes = append(f.writes, block)
	}
	if slices.ContainsFunc(block.Blocks, isLocalExec) {
		f.localExecs = append(f.localExecs, block)
	}
	for _, inner := range block.Blocks {
		if inner.Type == "provisioner" {
			inner = inner.Block("connection")
		}
		if inner != nil && inner.Type == "connection" && inner.Attribute("bastion_port") != nil {
			f.connections = append(f.connections, inner)
		}
	}
}

func isLocalExec(block *parser.Block) bool {
	return block.Type == "provisioner" && block.Label() == "local-exec" && block.Attribute("when") == nil
}
