package lsp

import (
	"path/filepath"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
	"tglint/internal/tfconfig"
)

// inModules returns where a source or an input leads. One in a shared file may lead to several modules.
func (c *cursor) inModules() (places []diag.Span) {
	isOnSource := c.attribute != nil && c.attribute.Name == "source"
	if isOnSource && (c.block.Type == "unit" || c.block.Type == "stack") {
		return c.stackMember()
	}
	input, isOnInput := c.input()
	for _, u := range c.units() {
		switch {
		case u.Module == nil:
		case isOnSource && u.SourceSpan == c.attribute.Expr.Range():
			places = append(places, c.entryOf(u.Module.SourceDir)...)
		case isOnInput && c.names == nil && u.Module.Variable(input) != nil:
			// A generated variable has no file to open.
			if at := u.Module.Variable(input).Span; c.simulation.Files.Kind(at.Filename) == source.File {
				places = append(places, at)
			}
		}
	}
	return places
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
