package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/partial"
	"tglint/internal/project"
	"tglint/internal/simulate"
	"tglint/internal/source"
	"tglint/internal/tfeval"
	"tglint/internal/tgconfig"
)

var unknownOutput = &Rule{
	name:        "unknown-output",
	severity:    diag.Error,
	check:       checkUnknownOutput,
	everyConfig: true,
	looksAt:     simulate.OutputNames | simulate.HiddenReads,
	page: page{
		finds: "The producer's module declares no such output, or the output has no such attribute, key or element.",
		why: "The unit fails once the producer is applied, though a mock may let every plan pass. Under `try` or `lookup`, every " +
			"apply deploys the fallback. The rule also checks the outputs that a `run_cmd` or a `terraform_remote_state` asks " +
			"for. With `--base`, it suggests the output that has taken the place of a removed one.\n\n" +
			"tglint works out the keys and the length of an output from the producer's inputs, through `for_each`, `count` and " +
			"child modules. If a read with a fallback misses such a key, the keys are taken to vary by design. It is a warning " +
			"only if a similar key exists, or if the change under `--base` removes the key.\n\n" +
			"In a shared file, a read with a fallback is fine if the producer of any unit has the output. A read that falls back " +
			"to another output of the same producer is an info. A catalog unit that no stack uses yet gets a warning, if its " +
			"`config_path` leads to a neighbour. If something unknown could make the read right, the finding is a warning that " +
			"says what. A module that cannot be read in full gives no finding.",
		bad: `
# app/terragrunt.hcl
dependency "vpc" {
  config_path = "../vpc"
}

inputs = {
  vpc_id = dependency.vpc.outputs.vpc_id
}
`,
		good: `
# app/terragrunt.hcl
dependency "vpc" {
  config_path = "../vpc"
}

inputs = {
  vpc_id = dependency.vpc.outputs.id
}
`,
	},
}

func checkUnknownOutput(p *pass, u *unit) {
	if !u.IsDeployed() || u.IsStack {
		for _, missing := range missingInCatalog(p, u) {
			p.report(p.missingOutputFinding(missing))
		}
		return
	}
	for _, missing := range missingOutputs(p, u) {
		if !missing.MustSucceed() || missing.From.Source != simulate.RealOutputs {
			// The line does no harm here, and may be there for another unit that shares it.
			switch bestPresences(p, missing.Span.Filename)[missing.Span] {
			case simulate.Undecided:
				missing.Assumption = cmp.Or(missing.Assumption, "the producer of another unit that shares the line, whose outputs are not known, has it")
			case simulate.Present, simulate.NullOutput:
				continue
			}
		}
		p.report(p.missingOutputFinding(missing))
	}
	for _, pick := range missingPicks(u) {
		if pick.Command.Kind == project.RemoteStateEdge {
			p.report(p.missingStateOutputFinding(pick))
			continue
		}
		producer := pick.Command.Producer
		name := eval.Unknown(pick.Command.Command.Provenance).Shown(p.ShownName(u, pick.Name))
		p.report(diag.Finding{
			Message: fmt.Sprintf("%s has no output %q", producer.Name, name),
			At:      label{Span: pick.Span, Message: "never exists"},
			Related: []label{{Span: pick.Command.Span, Message: "reads the outputs of " + producer.Name}},
			Help:    p.outputHelp(producer, []string{name}, p.PublicOutputs(producer)),
			Key:     "run_cmd()." + name,
		})
	}
}

func (p *pass) missingStateOutputFinding(pick missingPick) diag.Finding {
	state := pick.Command
	f := diag.Finding{
		Message: fmt.Sprintf("%s has no output %q", state.Producer.Name, pick.Name),
		At:      label{Span: pick.Span, Message: "never exists"},
		Related: []label{{Span: state.Span, Message: "reads the state of " + state.Producer.Name}},
		Help:    p.outputHelp(state.Producer, []string{pick.Name}, p.PublicOutputs(state.Producer)),
		Key:     "terraform_remote_state." + state.Text + "." + pick.Name,
	}
	unless(&f, pick.Assumption)
	return f
}

func (p *pass) missingOutputFinding(read missingOutput) diag.Finding {
	d, actual := read.From, read.Actual
	key, offered := read.Path[actual.Depth], p.PublicNames(actual)
	f := diag.Finding{At: label{Span: read.Span, Message: "fails once the producer is applied"}, Key: read.Name()}
	f.Help = p.outputHelp(actual.Producer, pathInProducer(read.Read, actual), offered)
	switch {
	case actual.Producer == nil:
		f.Message = fmt.Sprintf("the stack of dependency %q has no unit %q", d.Label, key)
	case actual.Nested:
		part := fmt.Sprintf("attribute %q", key)
		if actual.Value.Shape() == eval.Sequence {
			part = "element " + key
		}
		f.Message = fmt.Sprintf("output %q of %s has no %s", strings.Join(read.Path[:actual.Depth], "."), actual.Producer.Name, part)
		if f.Related = []label{{Span: actual.Output.Span, Message: "the output"}}; len(offered) == 0 {
			f.Help = "check the inputs of " + actual.Producer.Name + ", or guard the read with try"
		}
	default:
		f.Message = fmt.Sprintf("%s has no output %q", actual.Producer.Name, key)
	}
	if read.Collection != nil {
		f.Related = append(f.Related, label{Span: read.Collection.Span, Message: "read here"})
	}
	if d.HasMocks() && d.Mock(read.Path).Presence == simulate.Present {
		f.Related = append(f.Related, label{Span: d.MockSpan(read.Path[0]), Message: "this mock hides it from plans on a fresh tree"})
	}
	if read.Guard != nil {
		f.At.Message, f.Related = "never exists", append(f.Related, chain(read.Uses, "gets the fallback on every apply")...)
	} else if len(read.Uses) > 0 && read.Uses[0].Span.Filename != read.Span.Filename {
		f.Related = append(f.Related, label{Span: read.Uses[0].Span, Message: "needed for this"})
	}
	if read.HasRealFallback {
		f.Severity, f.Notes = diag.Info, []string{"the other output that it tries exists"}
	}
	unless(&f, read.Assumption)
	return f
}

// pathInProducer returns the keys of a read up to the missing one, less the name of a stack's unit.
func pathInProducer(read simulate.Read, actual simulate.Lookup) []string {
	if read.From.Stack != "" && actual.Producer != nil {
		return read.Path[1 : actual.Depth+1]
	}
	return read.Path[:actual.Depth+1]
}

// successor is what the change under --base puts in the place of a missing output or key. The producer may be nil.
func (p *pass) successor(producer *unit, path []string) (name string, isRemoved bool) {
	if p.options.Review == nil || producer == nil || len(path) == 0 {
		return "", false
	}
	return p.options.Review.Successor(producer, path)
}

func (p *pass) outputHelp(producer *unit, path, offered []string) string {
	name := path[len(path)-1]
	meant, isRemoved := p.successor(producer, path)
	if !isRemoved {
		meant = diag.Nearest(name, offered)
	}
	switch {
	case slices.Contains(offered, meant):
		return fmt.Sprintf("did you mean %q?", meant)
	case isRemoved:
		return "this change removes it, and adds nothing like it: bring it back, or stop reading it"
	case len(offered) == 0:
		return "declare it in the producer's module"
	}
	const most = 8
	if len(offered) > most {
		offered = diag.RelatedFirst(name, offered)
	}
	return "it offers " + diag.List(offered, most)
}

// missingOutput is a read of something that the applied producer does not give.
type missingOutput struct {
	simulate.Read
	Actual simulate.Lookup
	// HasRealFallback is set if a try also names an output that the producer has, as after a renaming.
	HasRealFallback bool
	// Assumption names the possibility that would make the read right, or is "".
	Assumption string
	// Collection is the read of the whole, if it is an element of that which lacks the key.
	Collection *tgconfig.OutputRead
}

// missingPick is an output that a command or a terraform_remote_state is asked for, and that its producer does not declare.
type missingPick struct {
	tgconfig.Pick
	Command *hiddenRead
	// Assumption names the possibility that would make the read right, or is "".
	Assumption string
}

func appendMissingOutput(p *pass, u *unit, found []missingOutput, read simulate.Read, actual simulate.Lookup) []missingOutput {
	d := read.From
	isReached, isSure := u.Reaches(read)
	merged := p.MergedMock(read, actual)
	if !isReached || merged == simulate.Present {
		return found
	}
	missing := missingOutput{Read: read, Actual: actual, HasRealFallback: hasRealFallback(p, u, read)}
	// A guarded look into what the producer computes may be a question, not a claim.
	mayBeQuestion := read.Guard != nil && actual.Nested && (!actual.Output.Literal || actual.Depth > 1)
	switch {
	case mayBeQuestion && (!isSure || merged != simulate.Absent || !deploysFallback(read, actual) || !p.isMeantToFind(read, actual)):
		return found
	case mayBeQuestion:
		missing.Assumption = cmp.Or(d.Assumption(actual.Value), "the fallback is what is meant for this producer")
	case d.Source != simulate.RealOutputs && d.HasMocks() && d.Mock(read.Path).Presence == simulate.Present && d.Source != simulate.UnknownSource:
		return found // The mock is all that the read was ever meant to get.
	case d.Source != simulate.RealOutputs:
		missing.Assumption = "the block's outputs are never fetched"
	case !isSure:
		missing.Assumption = "a condition that cannot be decided here keeps the read from happening"
	case merged == simulate.Undecided:
		missing.Assumption = "a merged mock stands in"
	default:
		missing.Assumption = d.Assumption(actual.Value)
	}
	return append(found, missing)
}

// deploysFallback reports whether a guarded read passes over all that a collection holds, in favour of its fallback.
// An empty collection is a feature that is switched off, and can only asks.
func deploysFallback(read simulate.Read, actual simulate.Lookup) bool {
	isEmpty := !actual.Value.Shape().IsCollection() || actual.Value.Len() == 0
	onlyAsks := slices.ContainsFunc(guardsOf(read.OutputRead), func(guard eval.Step) bool { return guard.Name == "can" })
	return read.From.Source == simulate.RealOutputs && !isEmpty && !onlyAsks && len(read.Uses) > 0
}

// isMeantToFind tells a wrong key from one that a collection may lack by design. It is like a key that is there, or the change removes it.
func (p *pass) isMeantToFind(read simulate.Read, actual simulate.Lookup) bool {
	key := read.Path[actual.Depth]
	_, isRemoved := p.successor(actual.Producer, pathInProducer(read, actual))
	offered := actual.Value.Keys()
	return isRemoved || diag.Nearest(key, offered) != "" || slices.ContainsFunc(offered, func(other string) bool { return abbreviates(key, other) || abbreviates(other, key) })
}

// abbreviates reports whether two names have the same words, except that some are cut short, as in prod.example.com.
func abbreviates(short, long string) bool {
	const fewestLetters = 3
	words := func(name string) []string {
		return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	}
	return slices.EqualFunc(words(short), words(long), func(a, b string) bool {
		return a == b || len(a) >= fewestLetters && strings.HasPrefix(b, a) && !strings.ContainsAny(b[len(a):], "0123456789")
	})
}

func hasRealFallback(p *pass, u *unit, read simulate.Read) bool {
	guards := guardsOf(read.OutputRead)
	return len(guards) > 0 && slices.ContainsFunc(u.Unit.Reads, func(other *tgconfig.OutputRead) bool {
		if other == read.OutputRead || other.Dependency != read.Dependency || len(other.Uses) == 0 || p.Real(read.From, other.Path).Presence != simulate.Present {
			return false
		}
		return slices.ContainsFunc(guards, func(guard eval.Step) bool {
			isAlternative := guard.Name == "try" && slices.Contains(guardsOf(other), guard) && (other.Maybe || read.Maybe)
			return isAlternative || guard.Name == "can" && other.Maybe && other.Uses[0].Span == read.Uses[0].Span
		})
	})
}

// guardsOf lists the calls of try, can and lookup on a read's way to its first setting.
func guardsOf(read *tgconfig.OutputRead) []eval.Step {
	if len(read.Uses) == 0 {
		return nil
	}
	return slices.DeleteFunc(read.Uses[0].Taint.Steps(), func(step eval.Step) bool { return step.Kind != eval.ThroughGuard })
}

func missingCommandOutputs(u *unit) (found []missingPick) {
	for _, h := range u.HiddenReads {
		if h.Command == nil || h.Command.Provenance.Has(eval.Assumed) {
			continue
		}
		for _, pick := range h.Command.Picks {
			// In a shared file, a guarded read may be there for another producer.
			if h.ProducerLacks(pick.Name) && (!pick.Guarded || pick.Span.Filename == u.Config) {
				found = append(found, missingPick{Pick: pick, Command: h})
			}
		}
	}
	return found
}

// appendMissingStateOutputs finds the outputs that the module takes from a state, and that its owner does not declare.
func appendMissingStateOutputs(u *unit, found []missingPick, h *hiddenRead, state *tfeval.RemoteState) []missingPick {
	for _, read := range state.Reads {
		if len(read.Path) == 0 || read.Maybe {
			continue
		}
		output, isGuarded := read.Path[0], read.Guard != nil
		// In a module that units share, a guarded read may be there for another owner.
		isShared := !source.Within(read.Span.Filename, u.Dir)
		if !h.ProducerLacks(output) || state.HasDefault(output) || isGuarded && isShared {
			continue
		}
		missing := missingPick{Pick: tgconfig.Pick{Name: output, Span: read.Span, Guarded: isGuarded}, Command: h}
		switch {
		case !partial.IsKnown(state.Backend.Container) || h.Producer.State != nil && !partial.IsKnown(h.Producer.State.Container):
			missing.Assumption = "the state lies in another bucket than that of " + h.Producer.Name
		case state.MayVary || u.Module.Assumption != "":
			missing.Assumption = "another state is read in the environment that applies it"
		case isGuarded:
			missing.Assumption = "the fallback is what is meant"
		}
		if !slices.Contains(found, missing) {
			found = append(found, missing)
		}
	}
	return found
}

func missingOutputs(p *pass, u *unit) (found []missingOutput) {
	for read := range u.Reads {
		switch actual := p.Real(read.From, read.Path); {
		case actual.Presence == simulate.Present:
			found = appendMissingElements(u, found, read, actual)
		case actual.Presence == simulate.Absent && read.StopsAt(actual):
			found = appendMissingOutput(p, u, found, read, actual)
		}
	}
	if len(found) == 0 {
		return nil
	}
	// outputs-unavailable speaks for a whole block, and a read that is certain for one that is not.
	unavailable := unavailableBlocks(p, u)
	return slices.DeleteFunc(slices.Clone(found), func(missing missingOutput) bool {
		isUnavailable := slices.ContainsFunc(unavailable, func(other unavailableBlock) bool { return other.Dependency == missing.From })
		return isUnavailable || missing.Maybe && slices.ContainsFunc(found, func(other missingOutput) bool { return !other.Maybe && other.Name() == missing.Name() })
	})
}

func missingPicks(u *unit) (found []missingPick) {
	for _, h := range u.HiddenReads {
		for _, state := range h.States {
			if u.Excluded == nil {
				found = appendMissingStateOutputs(u, found, h, state)
			}
		}
	}
	return append(found, missingCommandOutputs(u)...)
}
