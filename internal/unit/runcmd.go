package unit

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tglint/internal/command"
	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/release"
	"tglint/internal/source"
)

const noCacheFlag = "--terragrunt-no-cache"

// stepsPerCommand weighs following a command against one plain expression.
const stepsPerCommand = 2_000

func (s *scope) runCmd(call eval.Call) eval.Value {
	argv, _ := eval.Tuple(call.Args).AsStrings()
	c := &Command{Call: call.Span, Flow: call.Flow(), Discarded: s.ev.Reach == eval.Discarded}
	cacheDir := s.dir
	for ; len(argv) > 0 && strings.HasPrefix(argv[0], "--terragrunt-"); argv = argv[1:] {
		switch {
		case argv[0] == "--terragrunt-global-cache":
			cacheDir = "*"
		case argv[0] == noCacheFlag && s.Unit.Version.Has(release.NoCacheFlag):
			cacheDir = ""
		case argv[0] != "--terragrunt-quiet":
			c.UnknownFlag = argv[0]
		}
	}
	if len(argv) == 0 {
		return s.ev.Fail(call.Span, c.Flow, "run_cmd needs a program to run")
	}
	if cacheDir != "" {
		c.CacheKey = cacheDir + "\x00" + strings.Join(argv, " ")
	}
	c.Effects = s.analyze(s.dir, argv, call.NameSpan)
	if len(c.Reads) == 0 {
		if !strings.Contains(c.Prints, eval.Hole) && !c.Fails && c.UnknownFlag == "" {
			return eval.String(c.Prints).With(c.Flow).Flagged(eval.Varies)
		}
		name := call.Args[len(call.Args)-len(argv)].Shown(strings.ReplaceAll(filepath.Base(argv[0]), eval.Hole, "…"))
		return unknownText(s.ev.Defer(call.Span, c.Flow, diag.Command, "the output of "+name+" is not known"))
	}
	if c.UnknownFlag != "" {
		c.Fails = true
	}
	flow := s.trace(&c.Traced, call.NameSpan, "run_cmd()").Join(c.Flow)
	s.Unit.Commands = append(s.Unit.Commands, c)
	answer := Answer{Value: eval.String(eval.Hole)}
	if s.scenario != nil {
		if given, ok := s.scenario.Command(c); ok {
			answer = given
		}
	}
	if read := c.Reads[0]; c.Direct && read.IsOutput {
		outputs := printedOutputs{c, answer.Lacks}
		if read.Output != "" {
			answer.Fails = !outputs.pick(s.ev, read.Output, call.Span) || answer.Fails
		} else if read.Format == "json" && !answer.Value.Raw.IsKnown() {
			answer.Value = eval.Encoded(outputs).With(answer.Value.Flow())
		}
	}
	return s.answer(answer, call.Span, flow)
}

// printedOutputs is what an `output` command prints.
type printedOutputs struct {
	command *Command
	lacks   func(output string) bool
}

// pick records that an output is asked for, and reports whether it may be there.
func (p printedOutputs) pick(ev *eval.Evaluator, name string, at diag.Span) bool {
	if strings.Contains(name, eval.Hole) {
		return true
	}
	pick := Pick{name, at, ev.Guard != nil}
	if ev.Reach == eval.Live && len(p.command.Picks) < maxPicks && !slices.Contains(p.command.Picks, pick) {
		p.command.Picks = append(p.command.Picks, pick)
	}
	return p.lacks == nil || !p.lacks(name)
}

// maxPicks keeps a loop over very many names from being quadratic.
const maxPicks = 256

// Select implements eval.Probe.
func (p printedOutputs) Select(ev *eval.Evaluator, from eval.Value, keys []cty.Value, at diag.Span) eval.Value {
	if name := eval.Of(keys[0]).Sketch(); !from.Flow().Has(eval.Assumed) && !p.pick(ev, name, at) {
		return ev.Fail(at, from.Flow().Join(eval.Flow{Flags: eval.Fallback}), "there is no such output")
	}
	return eval.Unknown(from.Flow())
}

func (s *scope) analyze(dir string, argv []string, at diag.Span) command.Effects {
	if !s.ev.Spend(stepsPerCommand, at) {
		return command.Effects{Prints: eval.Hole}
	}
	host := command.Host{
		ReadFile: func(path string) ([]byte, error) {
			c := s.content(s.read(path))
			return []byte(c.bytes), c.err
		},
		Exists:            func(path string) bool { return s.fs.Kind(path) != source.Missing },
		IgnoresWorkingDir: !s.Unit.Version.Has(release.WorkingDirFlag),
	}
	if root, found := s.repoRoot(); found {
		host.RepoRoot = root
	}
	effects := command.Analyze(host, dir, argv)
	if effects.Excess != "" {
		// Noted on the unit, where no guard or branch drops it: the command runs all the same.
		s.particular++
		s.undecided(diag.LargeValue, "a command may hold reads that are not checked: "+effects.Excess)
	}
	for i, read := range effects.Reads {
		if read.Script.Filename != "" {
			effects.Reads[i].Script.Filename = s.fs.Target(read.Script.Filename)
		}
	}
	return effects
}
