package unit

import (
	"path/filepath"
	"strings"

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
	if s.scenario != nil {
		if answer, ok := s.scenario.Command(c); ok {
			return s.answer(answer, call.Span, flow)
		}
	}
	return eval.String(eval.Hole).With(flow)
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
	if effects.Refused != "" {
		s.ev.Refuse(at, effects.Refused)
	}
	for i, read := range effects.Reads {
		if read.Script.Filename != "" {
			effects.Reads[i].Script.Filename = s.fs.Target(read.Script.Filename)
		}
	}
	return effects
}
