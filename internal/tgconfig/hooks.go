package tgconfig

import (
	"path/filepath"
	"slices"
	"strings"

	"tglint/internal/eval"
	"tglint/internal/partial"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
	"tglint/internal/tfeval"
	"tglint/parser"
)

// followTerraformBlocks looks at the hooks and extra arguments that no higher layer replaces.
func (v view) followTerraformBlocks(request *tfeval.Request) {
	for _, g := range request.Copy.Generated {
		v.mayWrite = append(v.mayWrite, g.Name)
	}
	var seen [][2]string
	for _, l := range slices.Backward(v.layers) {
		terraform := l.doc.body.Block("terraform")
		if terraform == nil {
			continue
		}
		for _, block := range terraform.Blocks {
			name := [2]string{block.Type, block.Label()}
			if slices.Contains(seen, name) {
				continue
			}
			seen = append(seen, name)
			value := l.blockValue(block, atRunTime)
			v.use(value.Provenance(), Use{Place: InSetting, Name: blockTitle(block), Span: block.Header})
			if block.Type == "extra_arguments" {
				l.followVarFiles(block)
				l.requireVarFiles(block, request)
				continue
			}
			l.checkShellSyntax(block)
			if block.Type != "error_hook" {
				l.followHook(block, request)
			}
		}
	}
}

func blockTitle(block *parser.Block) string { return block.Type + ` "` + block.Label() + `"` }

// followVarFiles looks for the variable files of an apply that another unit has yet to write.
func (l *layer) followVarFiles(block *parser.Block) {
	if commands, _ := l.attribute(block.Attribute("commands"), atRunTime).AsStrings(); !slices.Contains(commands, l.context.Command.String()) {
		return
	}
	s := &scope{layer: l, place: atRunTime}
	for _, name := range []string{"required_var_files", "optional_var_files"} {
		a := block.Attribute(name)
		paths, _ := l.attribute(a, atRunTime).AsStrings()
		for _, path := range paths {
			if !filepath.IsAbs(path) || !partial.IsKnown(path) || source.Within(filepath.Clean(path), l.dir) {
				continue
			}
			look := s.lookAt(eval.Call{Name: name, NameSpan: a.NameRange}, filepath.Clean(path))
			l.use(look.provenance, Use{Place: InSetting, Name: blockTitle(block), Span: block.Header})
			if name == "required_var_files" && look.answered && look.absent {
				l.note([]eval.Problem{{Span: a.Range, Provenance: look.provenance}}, false)
			}
		}
	}
}

// requireVarFiles notes the required variable files that are not there.
func (l *layer) requireVarFiles(block *parser.Block, request *tfeval.Request) {
	commands := l.attribute(block.Attribute("commands"), atRunTime)
	if names, _ := commands.AsStrings(); !slices.Contains(names, l.context.Command.String()) {
		return
	}
	a := block.Attribute("required_var_files")
	files, _ := l.attribute(a, atRunTime).Elements()
	for _, written := range files {
		name, known := written.AsString()
		// A relative path starts in the working directory, which holds the source's files too.
		if !known || !filepath.IsAbs(name) && (request.Source != "" || !filepath.IsLocal(name)) {
			continue
		}
		if path := source.Join(l.dir, name); l.fs.MayRead(l.fs.NoteFile(path)) && !l.exists(path) {
			l.note(l.seek(a.NameRange, path, written.With(commands.Provenance().Control())), false)
		}
	}
}

func (l *layer) followHook(block *parser.Block, request *tfeval.Request) {
	setting := func(name string) eval.Value { return l.attribute(block.Attribute(name), atRunTime) }
	commands, _ := setting("commands").AsStrings()
	condition := l.readSwitch(block.Attribute("if"), atRunTime, true)
	argv, _ := setting("execute").AsStrings()
	runs := slices.ContainsFunc(commands, func(c string) bool { return c == l.context.Command.String() || strings.HasPrefix(c, "init") })
	if condition.Is(false) || len(argv) == 0 || !runs {
		return
	}
	dir := partial.Unknown
	if given := setting("working_dir").PartialString(); filepath.IsAbs(given) {
		dir = given
	} else if block.Attribute("working_dir") == nil && request.Source == "" && !l.Unit.Version.Has(terragrunt.AlwaysRunsInCache) {
		dir = l.dir
	}
	s := &scope{layer: l, place: atRunTime}
	execute := block.Attribute("execute")
	c := &Command{Hook: true, Call: execute.Range, Provenance: setting("execute").Provenance()}
	c.Effects = s.analyze(dir, argv, execute.NameRange)
	for _, path := range c.Writes {
		l.Unit.Writes = append(l.Unit.Writes, tfeval.Write{Path: path, Span: execute.Range})
	}
	if block.Type == "before_hook" && condition.Is(true) && slices.Contains(commands, l.context.Command.String()) {
		l.noteHookWrites(block, c)
	}
	if len(c.Reads) > 0 {
		s.trace(&c.ReadSite, execute.NameRange, blockTitle(block))
		c.InDiscovery, c.Maybe = false, !condition.Known
		l.Unit.Commands = append(l.Unit.Commands, c)
	}
	if block.Type == "before_hook" || !slices.Contains(commands, l.context.Command.String()) {
		hookWrites{request, block.Header, l.fs.Root().Dir}.note(argv, c.Effects)
	}
}
