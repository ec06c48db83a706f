// Package recipe reads the whole of a module's code, to tell whether a change alters an output.
// Package module keeps only what every run needs; this is for the few units that a change touches.
package recipe

import (
	"path/filepath"
	"slices"
	"strings"

	"tglint/internal/eval"
	"tglint/internal/limit"
	"tglint/internal/module"
	"tglint/internal/source"
	"tglint/parser"
)

// Code is the blocks of one module.
type Code struct {
	files *source.Snapshot
	// dir is where the paths of local calls start.
	dir    string
	depth  int
	blocks []block
	// assignments are those of the variable files that Terraform loads by itself.
	assignments []block
	isPartial   bool
}

// block is a block and the text of its file.
type block struct {
	*parser.Block
	content []byte
}

// Read assembles a module as Terragrunt does: a later directory's files replace those of an earlier one, and generated files come last.
func Read(files *source.Snapshot, dirs []string, generated []module.Generated) *Code {
	c := &Code{files: files, dir: dirs[0]}
	paths := map[string]string{}
	var names []string
	for _, dir := range dirs {
		entries, err := files.List(dir)
		c.isPartial = c.isPartial || err != nil
		for _, entry := range entries {
			if entry.Kind != source.Dir && (module.IsCode(entry.Name) || isLoadedVarFile(entry.Name)) {
				paths[entry.Name], names = filepath.Join(dir, entry.Name), append(names, entry.Name)
			}
		}
	}
	for _, g := range generated {
		if (module.IsCode(g.Name) || isLoadedVarFile(g.Name)) && (!g.KeepsExisting || paths[g.Name] == "") {
			delete(paths, g.Name)
			c.add(g.Name, []byte(g.Contents))
		}
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		if path := paths[name]; path != "" {
			content, err := files.Read(path)
			c.isPartial = c.isPartial || err != nil
			c.add(path, content)
		}
	}
	return c
}

func isLoadedVarFile(name string) bool {
	name = strings.TrimSuffix(name, ".json")
	return name == "terraform.tfvars" || strings.HasSuffix(name, ".auto.tfvars")
}

func (c *Code) add(path string, content []byte) {
	root, err := parser.Parse(path, content)
	switch {
	case err != nil:
		c.isPartial = c.isPartial || strings.Contains(string(content), "resource") || strings.Contains(string(content), "module")
	case isLoadedVarFile(filepath.Base(path)):
		c.assignments = append(c.assignments, block{root, content})
	default:
		for _, b := range root.Blocks {
			if b.Type != "resource" || len(b.Labels) == 2 {
				c.blocks = append(c.blocks, block{b, content})
			}
		}
	}
}

// find returns the last block of a type with these labels. Its Block is nil if there is none.
func (c *Code) find(blockType string, labels ...string) block {
	for _, b := range slices.Backward(c.blocks) {
		if b.Type == blockType && slices.Equal(b.Labels, labels) {
			return b
		}
	}
	return block{}
}

// called returns the code behind a call of a local module, or nil.
func (c *Code) called(call block) *Code {
	a := call.Attribute("source")
	if a == nil || c.depth >= limit.ModuleDepth {
		return nil
	}
	path, _ := eval.LiteralKey(a.Expr)
	if !strings.HasPrefix(path, "./") && !strings.HasPrefix(path, "../") {
		return nil
	}
	child := Read(c.files, []string{source.Join(c.dir, path)}, nil)
	child.depth, child.assignments = c.depth+1, nil
	return child
}
