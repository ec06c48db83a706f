package settings

import (
	"fmt"
	"slices"

	"tglint/internal/tgconfig"
	"tglint/parser"
)

func (r *reader) environment(block *parser.Block) {
	e := Environment{Name: block.Label()}
	if len(block.Labels) != 1 || e.Name == "" {
		r.fail(block.Header, `an environment block needs a name, as in environment "prod"`)
	}
	if slices.ContainsFunc(r.Environments, func(other Environment) bool { return other.Name == e.Name }) {
		r.fail(block.Header, fmt.Sprintf("there is already an environment %q", e.Name))
	}
	r.expect(block, []string{"paths", "env", "features"}, "command")
	if a := block.Attribute("paths"); a != nil {
		e.Paths = r.globs(a)
	}
	if a := block.Attribute("env"); a != nil {
		e.Env = r.table(a)
	}
	if a := block.Attribute("features"); a != nil {
		e.Features = r.table(a)
	}
	for _, inner := range block.Blocks {
		e.Commands = append(e.Commands, r.command(inner))
	}
	r.Environments = append(r.Environments, e)
}

func (r *reader) command(block *parser.Block) tgconfig.KnownCommand {
	r.expect(block, []string{"run", "prints"})
	run, prints := block.Attribute("run"), block.Attribute("prints")
	if run == nil || prints == nil || len(block.Labels) > 0 || len(r.list(run)) == 0 {
		r.fail(block.Header, `a command block has no label, and needs run = ["PROGRAM", …] and prints`)
		return tgconfig.KnownCommand{}
	}
	return tgconfig.KnownCommand{Argv: r.list(run), Prints: r.text(prints)}
}
