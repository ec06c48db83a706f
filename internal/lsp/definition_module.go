package lsp

import (
	"path/filepath"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
	"tglint/internal/tfconfig"
)

// inModule returns where a source or an input leads.
func (c *cursor) inModule() []diag.Span {
	isOnSource := c.attribute != nil && c.attribute.Name == "source"
	keys := c.inputKeys()
	switch module := c.unit.Module; {
	case isOnSource && (c.block.Type == "unit" || c.block.Type == "stack"):
		return c.stackMember()
	case module == nil:
	case isOnSource && c.unit.SourceSpan == c.attribute.Expr.Range():
		return c.entryOf(module.SourceDir)
	case len(keys) > 0 && c.names == nil && module.Variable(keys[0]) != nil:
		// A generated variable has no file to open.
		if at := module.Variable(keys[0]).Span; c.simulation.Files.Kind(at.Filename) == source.File {
			return []diag.Span{at}
		}
	}
	return nil
}

// entryOf returns a module's main.tf, or else its first file.
func (c *cursor) entryOf(dir string) []diag.Span {
	if dir == "" {
		return nil
	}
	files := slices.DeleteFunc(slices.Clone(c.workspace.session.List(dir)), func(e source.Entry) bool { return !tfconfig.IsCode(e.Name) || e.Kind != source.File })
	if len(files) == 0 {
		return nil
	}
	main := max(0, slices.IndexFunc(files, func(e source.Entry) bool { return e.Name == "main.tf" || e.Name == "main.tofu" }))
	return []diag.Span{diag.StartOf(c.simulation.Files.Target(filepath.Join(dir, files[main].Name)))}
}

// stackMember returns the config that the unit or stack block under the cursor copies.
func (c *cursor) stackMember() (places []diag.Span) {
	stacks, name := c.simulation.Loader.Stacks(), terragrunt.UnitFile
	if c.block.Type == "stack" {
		name = terragrunt.StackFile
	}
	for _, stack := range c.simulation.Stacks {
		for _, member := range stacks.Members[stack.Dir] {
			if stack.HasRead(c.path) && member.Expanded && member.Name == c.block.Label() && member.IsStack == (c.block.Type == "stack") {
				places = append(places, diag.StartOf(c.simulation.Files.Target(filepath.Join(member.Dir, name))))
			}
		}
	}
	return places
}
