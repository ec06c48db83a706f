package tgconfig

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/partial"
	"tglint/internal/shell"
	"tglint/internal/terragrunt"
)

const noCacheFlag = "--terragrunt-no-cache"

// stepsPerCommand weighs following a command against one plain expression.
const stepsPerCommand = 2_000

// Command is a run_cmd call or a hook that looks at state or starts Terragrunt.
type Command struct {
	ReadSite
	// Call covers the whole call; the origin's span is its name.
	Call diag.Span
	Hook bool
	// Discarded is set in a branch that is not taken, which HCL runs all the same.
	Discarded bool
	// CacheKey is "" for a command that runs each time.
	CacheKey string
	// UnknownFlag is a flag that this release takes for the program's name.
	UnknownFlag string
	Provenance  eval.Provenance
	// Picks are the outputs that the config takes by name from what the command prints.
	Picks []Pick
	shell.Effects

	// selections are the paths that the config takes from what `render` or `stack output` prints.
	selections [][]string
}

// Pick is an output that a config asks a command for.
type Pick struct {
	Name    string
	Span    diag.Span
	Guarded bool
}

func (s *scope) runCmd(call eval.Call) eval.Value {
	argv, _ := eval.Tuple(call.Args).AsStrings()
	c := &Command{Call: call.Span, Provenance: call.Provenance(), Discarded: s.ev.Reach == eval.Discarded}
	argv, cacheDir := s.takeFlags(c, argv)
	if len(argv) == 0 {
		return s.ev.Fail(call.Span, c.Provenance, "run_cmd needs a program to run")
	}
	if i := slices.IndexFunc(s.context.Commands, func(k KnownCommand) bool { return k.Matches(argv) }); i >= 0 && c.UnknownFlag == "" {
		return eval.String(strings.TrimSuffix(s.context.Commands[i].Prints, "\n")).Flagged(eval.Secret | eval.Configured)
	}
	if cacheDir != "" {
		c.CacheKey = cacheDir + "\x00" + strings.Join(argv, " ")
	}
	c.Effects = s.analyze(s.dir, argv, call.NameSpan)
	if len(c.Reads) == 0 {
		if partial.IsKnown(c.Prints) && !c.Fails && c.UnknownFlag == "" {
			return eval.String(c.Prints).With(c.Provenance).Flagged(eval.Varies)
		}
		name := partial.Show(s.shownText(filepath.Base(argv[0]), call.Args[len(call.Args)-len(argv)].Provenance()))
		return unknownText(s.ev.Unknown(call.Span, c.Provenance, diag.Command, "the output of "+name+" is not known").WaitingFor(name))
	}
	if c.UnknownFlag != "" {
		c.Fails = true
	}
	provenance := s.trace(&c.ReadSite, call.NameSpan, "run_cmd()").Join(c.Provenance)
	s.Unit.Commands = append(s.Unit.Commands, c)
	answer := Answer{Value: eval.String(partial.Unknown)}
	if s.producers != nil {
		if given, ok := s.producers.Command(c); ok {
			answer = given
		}
	}
	if read := c.Reads[0]; c.Direct && read.IsOutput {
		outputs := printedOutputs{c}
		if read.Output != "" {
			outputs.pick(s.ev, read.Output, call.Span)
		} else if read.Format == "json" && !answer.Value.IsKnown() && !answer.Value.IsJSONText() {
			answer.Value = eval.Encoded(outputs).With(answer.Value.Provenance())
		}
	} else if c.Direct && (read.Renders || read.OfStack) && !answer.Value.IsKnown() {
		answer.Value = eval.Encoded(printedPart{command: c}).With(answer.Value.Provenance())
	}
	return s.answer(answer, call.Span, provenance)
}

// takeFlags returns the command line after Terragrunt's own flags, and the directory for which the result is cached: "*" for all, "" for none.
func (s *scope) takeFlags(c *Command, argv []string) (rest []string, cacheDir string) {
	cacheDir = s.dir
	for ; len(argv) > 0 && strings.HasPrefix(argv[0], "--terragrunt-"); argv = argv[1:] {
		switch {
		case argv[0] == "--terragrunt-global-cache":
			cacheDir = "*"
		case argv[0] == noCacheFlag && s.Unit.Version.Has(terragrunt.NoCacheFlag):
			cacheDir = ""
		case argv[0] != "--terragrunt-quiet":
			c.UnknownFlag = argv[0]
		}
	}
	return argv, cacheDir
}

// printedOutputs is what an `output` command prints.
type printedOutputs struct{ command *Command }

// pick records that an output is asked for.
func (p printedOutputs) pick(ev *eval.Evaluator, name string, at diag.Span) {
	pick := Pick{name, at, ev.Guard != nil}
	if partial.IsKnown(name) && ev.Reach == eval.Live && len(p.command.Picks) < maxPicks && !slices.Contains(p.command.Picks, pick) {
		p.command.Picks = append(p.command.Picks, pick)
	}
}

// maxPicks keeps a loop over very many names from being quadratic.
const maxPicks = 256

// Select implements eval.Probe.
func (p printedOutputs) Select(ev *eval.Evaluator, from eval.Value, keys []cty.Value, at diag.Span) eval.Value {
	if !from.Provenance().Has(eval.Assumed) {
		p.pick(ev, eval.Of(keys[0]).PartialString(), at)
	}
	return eval.Unknown(from.Provenance())
}

// followLinks leaves alone what a stack generates, which Terragrunt copies and tglint only links.
func (r *run) followLinks(path string) string {
	if strings.Contains(path, terragrunt.StackDir) {
		return path
	}
	return r.fs.Target(path)
}

func (s *scope) analyze(dir string, argv []string, at diag.Span) shell.Effects {
	if !s.ev.Spend(stepsPerCommand, at) {
		return shell.Effects{Prints: partial.Unknown}
	}
	host := shell.Host{
		ReadFile: func(path string) ([]byte, error) {
			c := s.files().Content(s.fs.NoteFile(path))
			return []byte(c.Bytes), c.Err
		},
		Exists:            s.exists,
		IsIgnored:         s.isIgnored,
		Resolve:           s.followLinks,
		IgnoresWorkingDir: !s.Unit.Version.Has(terragrunt.WorkingDirFlag),
	}
	if root, found := s.repoRoot(); found {
		host.RepoRoot = root
	}
	effects := shell.Analyze(host, dir, argv)
	s.noteCommand(argv, effects)
	if effects.Excess != "" {
		// Noted on the unit, where no guard or branch drops it: the command runs all the same.
		s.undecided(diag.LargeValue, "a command may hold reads that are not checked: "+effects.Excess)
	}
	for i, read := range effects.Reads {
		if read.Script.Filename != "" {
			effects.Reads[i].Script.Filename = s.fs.Target(read.Script.Filename)
		}
	}
	return effects
}
