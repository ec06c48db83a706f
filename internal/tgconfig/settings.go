package tgconfig

import (
	"strings"

	"tglint/internal/eval"
	"tglint/internal/terragrunt"
)

// Settings is what a merged config sets besides its inputs and its dependencies. Each value but Source is an object.
type Settings struct {
	// Source is terraform.source as it is written, or null.
	Source eval.Value
	// Generated holds the contents of each generated file by its path.
	Generated eval.Value
	// Hooks holds the blocks within the terraform block, by names such as before_hook.lint.
	Hooks eval.Value
	// RemoteState holds the arguments of remote_state.
	RemoteState eval.Value
	// Others holds the rest, by names such as iam_role or terraform.include_in_copy.
	Others eval.Value
}

// Settings returns the values of the unit's settings.
func (e *Evaluation) Settings() Settings {
	none := eval.Object(nil)
	s := Settings{eval.Null, none, none, none, none}
	if e.root == nil || e.Plan == nil {
		return s
	}
	v := e.root.wholeView(nil)
	v.ev.Collect(func() {
		s.Source, _ = v.source()
		s.Generated, s.Hooks, s.Others = v.generatedContents(), v.hooks(), v.otherSettings()
		state, _ := v.remoteState()
		s.RemoteState = eval.Object(state.Attributes())
	})
	return s
}

func (v view) generatedContents() eval.Value {
	files := map[string]eval.Value{}
	for _, g := range v.generates() {
		if g.isDisabled {
			continue
		}
		name, isKnown := g.path.AsString()
		if !isKnown || g.path.Provenance().Has(eval.Secret) {
			name = `generate "` + g.label + `"`
		}
		contents := g.contents
		if !g.value.IsKnown() {
			contents = g.value
		}
		if disable, isSet := g.value.Attribute("disable"); isSet && !disable.IsKnown() {
			contents = eval.Unknown(eval.ProvenanceOf(contents, disable)).Identified(contents.Identity().Join(disable.Identity()))
		}
		files[strings.TrimPrefix(name, "./")] = contents
	}
	return eval.Object(files)
}

func (v view) hooks() eval.Value {
	hooks := map[string]eval.Value{}
	for _, l := range v.layers {
		if terraform := l.doc.body.Block("terraform"); terraform != nil {
			for _, block := range terraform.Blocks {
				hooks[block.Type+"."+block.Label()] = l.blockValue(block, atRunTime)
			}
		}
	}
	return eval.Object(hooks)
}

func (v view) otherSettings() eval.Value {
	settings := map[string]eval.Value{}
	for _, argument := range terragrunt.Config.Arguments {
		isElsewhere := argument.Place == inInputs || argument.Place == inRemoteState || argument.Place == inGenerate
		if l, a := v.topAttribute(argument.Name); a != nil && !isElsewhere {
			settings[a.Name] = l.attribute(a, argument.Place)
		}
	}
	for _, name := range []string{"exclude", "engine"} {
		if l, block := v.topBlock(name); block != nil {
			settings[name] = l.blockValue(block, places[name])
		}
	}
	for _, l := range v.layers {
		if errors := l.doc.body.Block("errors"); errors != nil {
			for _, block := range errors.Blocks {
				settings["errors."+block.Type+"."+block.Label()] = l.blockValue(block, inErrors)
			}
		}
		if terraform := l.doc.body.Block("terraform"); terraform != nil {
			for _, a := range terraform.Attributes {
				if a.Name != "source" && a.Name != "version" {
					settings["terraform."+a.Name] = l.attribute(a, atRunTime)
				}
			}
		}
	}
	return eval.Object(settings)
}
