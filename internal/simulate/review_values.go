package simulate

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"tglint/internal/config"
	"tglint/internal/eval"
	"tglint/internal/module"
	"tglint/internal/partial"
	"tglint/internal/project"
	"tglint/internal/recipe"
)

// settled is one side of a change, applied until nothing moves. It follows values through resources,
// which a plain run leaves unknown, and does so only for the units that it is asked about.
type settled struct {
	*Result
	instances map[*Unit]*recipe.Instance
	outputs   map[*Unit]outputRecipes
	// alwaysCreates says, by directory, whether a module has resources whatever its inputs.
	alwaysCreates map[string]bool
	// earlier, if set, makes this a single apply, and gives the outputs that a read finds if it lags.
	earlier func(*Unit) outputRecipes
}

// outputRecipes holds the outputs of a state by name. It is nil if they are not known.
type outputRecipes = map[string]recipe.Recipe

func newSettled(r *Result) *settled {
	return &settled{Result: r, instances: map[*Unit]*recipe.Instance{}, outputs: map[*Unit]outputRecipes{}, alwaysCreates: map[string]bool{}}
}

func (s *settled) outputsOf(u *Unit) outputRecipes {
	outputs, isDone := s.outputs[u]
	if isDone || !u.hasWholeModule() {
		return outputs
	}
	s.outputs[u] = nil // What a cycle sees.
	outputs = s.instance(u).Outputs()
	maps.DeleteFunc(outputs, func(name string, _ recipe.Recipe) bool {
		output, isDeclared := u.Module.Output(name)
		return !isDeclared || isSurelyNull(output.Value)
	})
	for _, output := range u.Module.AllOutputs() {
		r, isFound := outputs[output.Name]
		if output.Value.Raw.IsWhollyKnown() && !output.Value.Raw.IsNull() {
			outputs[output.Name] = recipe.Of(output.Value.Detached())
		} else if isFound {
			outputs[output.Name] = recipe.Recipe{Value: r.Value.Detached().Flagged(output.Value.Provenance().Flags & eval.Secret), Digest: r.Digest}
		}
	}
	s.outputs[u] = outputs
	return outputs
}

func (s *settled) instance(u *Unit) *recipe.Instance {
	if s.instances[u] == nil {
		s.instances[u] = s.instantiate(u, s.reading(u))
	}
	return s.instances[u]
}

// reading gives a unit the settled outputs of all others.
func (s *settled) reading(u *Unit) reading {
	return reading{turn{s.Result, u, AllApplied}, func(producer *Unit, h *HiddenRead) outputRecipes {
		if s.earlier != nil && h != nil && h.lags() {
			return s.earlier(producer)
		}
		return s.outputsOf(producer)
	}}
}

func (r *Result) instantiate(u *Unit, from reading) *recipe.Instance {
	e := r.Loader.Evaluate(u.Dir, from)
	return r.codeOf(u, e).With(recipe.Given{
		Variable: func(name string) (recipe.Recipe, bool) {
			v, isSet := e.Inputs.Attribute(name)
			if !isSet && !e.Inputs.Raw.IsKnown() {
				v, isSet = eval.Unknown(e.Inputs.Provenance()), true
			}
			return from.recipeOf(v), isSet
		},
		RemoteState: func(name string) outputRecipes {
			i := slices.IndexFunc(u.HiddenReads, func(h *HiddenRead) bool { return h.Kind == project.RemoteStateEdge && h.Text == name })
			if i < 0 {
				return nil
			}
			return from.find(u.HiddenReads[i].Producer, u.HiddenReads[i])
		},
	})
}

func (r *Result) codeOf(u *Unit, e *config.Evaluation) *recipe.Code {
	generated, _ := e.Generated()
	dirs := []string{u.Dir}
	if dir := u.Module.SourceDir(); dir != "" {
		dirs = []string{dir, u.Dir}
	}
	return recipe.Read(r.Files, dirs, generated)
}

// stateReads lists what a module takes from one terraform_remote_state.
func (r *Result) stateReads(h *HiddenRead) []recipe.StateRead {
	u, dir := h.Consumer, filepath.Dir(h.Span.Filename)
	isGenerated := !module.IsCode(filepath.Base(h.Span.Filename))
	if !isGenerated && dir != u.Dir && dir != u.Module.SourceDir() {
		return recipe.Read(r.Files, []string{dir}, nil).StateReads(h.Text)
	}
	reads := r.codeOf(u, r.Loader.Evaluate(u.Dir, nil)).StateReads(h.Text)
	for i := range reads {
		if !filepath.IsAbs(reads[i].Span.Filename) {
			reads[i].Span = h.Span // It stands in generated text.
		}
	}
	return reads
}

// reading implements config.Producers with the outputs that a function finds for each read.
type reading struct {
	turn
	// find takes a nil read for a dependency block of the unit's own.
	find func(producer *Unit, h *HiddenRead) outputRecipes
}

func (t reading) Outputs(block *config.Dependency) (config.Answer, bool) {
	resolved := t.Resolve(t.unit.Unit, block)
	d := t.newDependency(&resolved)
	if d.Source != RealOutputs || d.Producer == nil {
		return t.turn.Outputs(block)
	}
	outputs := t.find(d.Producer, t.unit.hiddenReadOf(&d))
	if outputs == nil {
		return config.Answer{Value: realValue}, true
	}
	return d.answerWith(recipe.Object(outputs).Value)
}

// answerWith returns what a block gives its command when the producer's state holds some outputs.
func (d *Dependency) answerWith(outputs eval.Value) (config.Answer, bool) {
	outputs = outputs.Flagged(eval.Real)
	switch isEmpty := outputs.Raw.IsKnown() && len(outputs.Keys()) == 0; {
	case d.refusesMocks() && isEmpty:
		return fatal, true
	case d.refusesMocks() || d.Merge == "" && !isEmpty:
		return config.Answer{Value: outputs}, true
	case !d.usesMocks() || !partial.IsKnown(d.Merge) || !d.Mocks.Raw.IsKnown():
		return config.Answer{Value: realValue}, true
	case isEmpty:
		return config.Answer{Value: d.Mocks.Flagged(eval.Mock)}, true
	}
	return config.Answer{Value: fill(outputs, d.Mocks.Flagged(eval.Mock), d.Merge == "deep_map_only")}, true
}

func (u *Unit) hiddenReadOf(d *Dependency) *HiddenRead {
	if i := slices.IndexFunc(u.HiddenReads, func(h *HiddenRead) bool { return h.Dependency != nil && h.Dependency.Header == d.Header }); i >= 0 {
		return u.HiddenReads[i]
	}
	return nil
}

func (t reading) Command(c *config.Command) (config.Answer, bool) {
	h := t.hiddenRead(&c.ReadSite, func(h *HiddenRead) bool { return h.Command != nil && h.Command.CacheKey == c.CacheKey })
	if answer, isKnown := t.printed(h); isKnown {
		return answer, true
	}
	return t.turn.Command(c)
}

func (t reading) File(f *config.FileRead) (config.Answer, bool) {
	h := t.hiddenRead(&f.ReadSite, func(h *HiddenRead) bool { return h.File != nil && h.File.Path == f.Path })
	if answer, isKnown := t.printed(h); isKnown {
		return answer, true
	}
	return t.turn.File(f)
}

// standInPrefix starts the text that stands for an unknown value within what a command prints.
const standInPrefix = "tglint-stand-in-"

// printed returns the text that a read, which may be nil, gets from a state. It knows plain `output` commands and the state's own file.
func (t reading) printed(h *HiddenRead) (config.Answer, bool) {
	if h == nil || !h.readsStateFile() && !h.printsOutputs() {
		return config.Answer{}, false
	}
	outputs := t.find(h.Producer, h)
	if outputs == nil {
		return config.Answer{}, false
	}
	if len(outputs) == 0 {
		if h.Command != nil {
			return emptyAnswer(h.Command), true
		}
		return config.Answer{Fails: true}, true
	}
	type stored struct {
		Value json.RawMessage `json:"value"`
	}
	all, flags := map[string]stored{}, eval.Real
	for name, output := range outputs {
		text, _ := recipe.JSON(output.Value, func() string { return standInPrefix + output.Digest })
		all[name] = stored{json.RawMessage(text)}
		if h.Call.Output == "" || h.Call.Output == name {
			flags |= output.Value.Provenance().Flags & eval.Secret
		}
	}
	text, err := json.Marshal(all)
	one, isThere := all[h.Call.Output]
	switch {
	case h.readsStateFile():
		text = slices.Concat([]byte(`{"outputs":`), text, []byte("}"))
	case h.Call.Output == "":
	case !isThere:
		return config.Answer{Fails: true}, true
	case h.Call.Format == "raw" && one.Value[0] == '"':
		var plain string
		err = json.Unmarshal(one.Value, &plain)
		text = []byte(plain)
	default:
		text = one.Value
	}
	return config.Answer{Value: eval.String(string(text)).Flagged(flags)}, err == nil
}

func (h *HiddenRead) printsOutputs() bool {
	return h.isOutputCommand() && (h.Call.Format == "json" || h.Call.Format == "raw" && h.Call.Output != "") && !h.neverFindsState()
}

// isOutputCommand reports whether the command is one call of `output`, with nothing around it.
func (h *HiddenRead) isOutputCommand() bool {
	return h.Command != nil && h.Command.Direct && h.Call.IsOutput && partial.IsKnown(h.Call.Output)
}

// readsStateFile reports whether the value is the text of the producer's local state.
func (h *HiddenRead) readsStateFile() bool {
	if h.File != nil {
		return h.File.Function == "file" && h.isOnState()
	}
	if h.Command == nil || !h.isOnState() || h.Call.Tool != "" {
		return false
	}
	_, line, _ := strings.Cut(h.Command.CacheKey, "\x00")
	return strings.HasPrefix(line, "cat ") && len(h.Command.Reads) == 1
}

// isOnState reports whether the read looks at a state, and not at a file that the producer writes.
func (h *HiddenRead) isOnState() bool {
	s := h.Producer.State
	return h.Dependency != nil || h.Kind == project.RemoteStateEdge || h.Call.Tool != "" ||
		s != nil && (h.Call.Path == s.Key || h.File != nil && h.File.Path == s.Key)
}

// recipeOf makes a value that is not known hang on the outputs that it is read from.
func (t reading) recipeOf(v eval.Value) recipe.Recipe {
	if v.Raw.IsWhollyKnown() {
		return recipe.Of(v)
	}
	ingredients := []string{v.PartialString()}
	for read := range t.unit.Reads {
		if d := read.From; d.Producer != nil && d.Source == RealOutputs && hangsOn(v.Provenance(), read.Span) {
			ingredients = append(ingredients, selected(t.find(d.Producer, t.unit.hiddenReadOf(d)), read.Path).Digest)
		}
	}
	for _, h := range t.unit.HiddenReads {
		if h.Dependency == nil && hangsOn(v.Provenance(), h.Span) {
			outputs := t.find(h.Producer, h)
			names, _ := t.outputsNamedBy(h, outputs)
			for _, name := range names {
				ingredients = append(ingredients, outputs[name].Digest)
			}
		}
	}
	return recipe.Of(v, ingredients...)
}

// selected follows a path into outputs. What is not there has no digest.
func selected(outputs outputRecipes, path []string) recipe.Recipe {
	if len(path) == 0 {
		return recipe.Object(outputs)
	}
	output, isThere := outputs[path[0]]
	if !isThere {
		return recipe.Recipe{Value: eval.Null}
	}
	switch found := walk(output.Value, path, 1); found.Presence {
	case Absent:
		return recipe.Recipe{Value: eval.Null}
	case Present:
		return recipe.Of(found.Value, output.Digest)
	}
	return recipe.Of(realValue, output.Digest)
}
