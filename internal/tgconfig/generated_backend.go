package tgconfig

import (
	"path/filepath"
	"slices"
	"strings"

	"tglint/internal/tfconfig"
)

// generatedBackend returns the file that the generate setting of remote_state surely writes into the working copy, or nil.
// Its text only says that there is a backend.
func (v view) generatedBackend() *tfconfig.Generated {
	i := slices.IndexFunc(v.generatedFiles, func(g generated) bool { return g.isBackend })
	if i < 0 {
		return nil
	}
	g := v.generatedFiles[i]
	name, contents := filepath.Clean(g.name()), "terraform {\n  backend \"generated\" {}\n}\n"
	if strings.HasSuffix(name, ".json") {
		contents = `{"terraform": {"backend": {"generated": {}}}}`
	}
	return &tfconfig.Generated{Name: name, Contents: contents, Span: g.span, KeepsExisting: g.ifExistsText() == "skip"}
}

// backendGenerate returns the generate setting of remote_state.
func (v view) backendGenerate() (generated, bool) {
	state, a := v.remoteState()
	setting, isSet := state.Attribute("generate")
	if !isSet || setting.IsNull() || a == nil {
		return generated{}, false
	}
	g := generated{span: a.NameRange, isBackend: true}.withSettings(setting)
	if _, block := v.topBlock("remote_state"); block != nil {
		g.span, g.attribute = block.Header, block.Attribute("generate")
	}
	return g, true
}
