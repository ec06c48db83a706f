package tgconfig

import (
	"fmt"
	"path/filepath"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/limit"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
)

// readResult is a read config's value, and what reading it again would note.
type readResult struct {
	value    eval.Value
	problems []eval.Problem
	reads    *source.ReadSet
}

// sharedKey finds a result that is the same for every unit.
type sharedKey struct {
	path    string
	version terragrunt.Release
}

// privateKey finds a result that holds for one unit and one kind of caller.
type privateKey struct {
	path           string
	early, guarded bool
	reach          eval.Reach
}

func (s *scope) readTerragruntConfig(call eval.Call) eval.Value {
	if len(call.Args) != 1 && len(call.Args) != 2 {
		return s.ev.Fail(call.Span, eval.Provenance{}, "read_terragrunt_config takes one or two arguments")
	}
	written := call.Args[0]
	text, known := written.AsString()
	if !known {
		return eval.Unknown(call.Provenance())
	}
	path := source.Join(s.dir, text)
	if s.fs.Kind(path) == source.Dir {
		path = s.configFile(path)
	}
	if s.fs.Kind(path) == source.Missing || !s.fs.MayRead(path) {
		look := s.lookAt(call, path)
		if len(call.Args) == 2 && look.absent {
			return call.Args[1].With(look.provenance.Control()).Through(eval.Step{Kind: eval.ThroughGuard, Span: call.NameSpan, Name: "its default"})
		}
		return s.unread(call, path, look)
	}
	result := s.readOnce(call, path)
	s.ev.Note(result.problems...)
	return result.value.With(written.Provenance().Control())
}

func (s *scope) readOnce(call eval.Call, path string) *readResult {
	shared := sharedKey{path, s.Unit.Version}
	if result, ok := s.loader.configs.Peek(s.fs, shared); ok {
		return result
	}
	private := privateKey{path, s.early(), s.ev.Guard != nil, s.ev.Reach}
	if result := s.readConfigs[private]; result != nil {
		s.fs.Include(result.reads)
		return result
	}
	if problem, loops := s.checkRecursion(call, path); loops {
		s.fs.NotePrivate() // Where a loop is cut depends on where it was entered.
		value := eval.Unknown(call.Provenance())
		if problem.Fails() {
			value = eval.Unknown(eval.Provenance{Flags: eval.Failed})
		}
		return &readResult{value: value, problems: []eval.Problem{problem}}
	}
	var result *readResult
	start := s.mark()
	reads := s.fs.Record(func() { result = s.evaluateRead(call, path) })
	if result.reads = reads; !reads.IsPrivate() && !s.ev.Exhausted() {
		s.shareCost(path, start, reads)
		s.loader.configs.Put(shared, result, reads)
		return result
	}
	if s.readConfigs == nil {
		s.readConfigs = map[privateKey]*readResult{}
	}
	s.readConfigs[private] = result
	return result
}

func (s *scope) checkRecursion(call eval.Call, path string) (eval.Problem, bool) {
	if len(s.via) >= limit.ReadDepth {
		return eval.Problem{Kind: eval.Undecided, Reason: diag.LargeValue, Span: call.NameSpan, Message: fmt.Sprintf("configs read each other deeper than the limit of %d", limit.ReadDepth)}, true
	}
	for reader := s; reader != nil; reader = reader.caller {
		if reader.own.path == path {
			message := fmt.Sprintf("this call reads %s, which is still being read: Terragrunt would recurse without end", filepath.Base(path))
			return eval.Problem{Kind: eval.Invalid, Span: call.NameSpan, Message: message, Provenance: call.Provenance()}, true
		}
	}
	return eval.Problem{}, false
}

func (s *scope) evaluateRead(call eval.Call, path string) *readResult {
	caller := *s
	if caller.reach, caller.guard = s.ev.Reach, nil; s.ev.Guard != nil {
		caller.guard = new(*s.ev.Guard)
	}
	c := &config{run: s.run, kind: readConfig, dir: filepath.Dir(path), caller: &caller, via: append(slices.Clip(s.via), call.NameSpan)}
	doc := s.sharedDocument(s.fs.Target(path))
	c.open(doc, path)
	var value eval.Value
	switch name := filepath.Base(path); {
	case doc.body == nil:
		value = eval.Unknown(eval.Provenance{Flags: eval.Assumed})
		if doc.absence != "" {
			c.problems = append(c.problems, eval.Problem{Kind: eval.Undecided, Reason: doc.absence, Message: s.describeAbsence(doc.absence, path, call.Args[0])})
		}
	case name == terragrunt.ValuesFile:
		value = s.fromFile(c.own.blockValue(doc.body, inStack), path, eval.Document)
	case name == terragrunt.StackFile:
		value = eval.OpenObject(map[string]eval.Value{"local": s.fromFile(c.own.localsObject(), path, eval.Locals)}, eval.Provenance{})
	default:
		if name == terragrunt.UnitFile || name == terragrunt.UnitJSONFile {
			c.addAutoInclude()
		}
		c.evaluateAll()
		value = c.wholeView(s).object()
	}
	return &readResult{value: value, problems: distinct(c.problems)}
}

// distinct keeps a diamond of reads from doubling its problems at each level.
func distinct(problems []eval.Problem) []eval.Problem {
	type key struct {
		at      diag.Span
		message string
		maybe   bool
	}
	seen := map[key]bool{}
	return slices.DeleteFunc(problems, func(p eval.Problem) bool {
		k := key{p.Span, p.Message, p.Maybe}
		defer func() { seen[k] = true }()
		return seen[k]
	})
}
