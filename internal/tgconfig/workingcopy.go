package tgconfig

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"tglint/internal/eval"
	"tglint/internal/partial"
	"tglint/internal/source"
	"tglint/internal/tfconfig"
	"tglint/internal/tfeval"
)

// copyPatterns returns the patterns of include_in_copy or exclude_from_copy, and whether all are known.
func (v view) copyPatterns(name string) (patterns []string, areKnown bool) {
	for _, l := range slices.Backward(v.layers) {
		list := l.attribute(l.doc.body.Block("terraform").Attribute(name), atRunTime)
		if list.IsNull() {
			continue
		}
		own, isList := list.AsStrings()
		if !isList || list.Provenance().Has(eval.Assumed) || !partial.IsKnown(strings.Join(own, "")) {
			return nil, false
		}
		// Only a deep include adds its list to the one above it.
		if patterns == nil || l.strategy == "deep" {
			patterns = append(slices.Grow(patterns, 1), own...)
		}
	}
	return slices.DeleteFunc(patterns, func(pattern string) bool { return !doublestar.ValidatePattern(pattern) }), true
}

// checkWorkingCopy reports what stops Terragrunt once it has put the unit's code together.
func (v view) checkWorkingCopy() {
	u := v.Unit
	if u.Partial || u.Excluded != nil {
		return
	}
	files := v.generatedFiles
	for i, g := range files {
		v.checkOverwrite(g)
		v.checkKeptFile(g)
		v.checkEscapes(g)
		v.checkSharedPath(g, files[:i])
	}
	v.checkBackendBlock()
	v.checkSourceIsCopied()
}

// checkSourceIsCopied records a source whose folder after the // Terragrunt leaves out of the copy.
func (v view) checkSourceIsCopied() {
	w := v.Plan.Copy
	if w.Source.Dir == "" || !w.Source.IsExact() || len(w.Include) > 0 || !w.IsHidden(w.Dir(), w.Source.Dir) {
		return
	}
	hidden := tfeval.Missing{Dir: w.Source.Dir, Span: v.Unit.SourceSpan, Outside: w.Source.Root, IsHidden: true, Flags: v.Unit.SourceProvenance.Flags}
	v.Unit.MissingSources = append(v.Unit.MissingSources, hidden)
}

// checkBackendBlock reports a remote_state that has no backend block to configure.
func (v view) checkBackendBlock() {
	m := v.Unit.Module
	state, a := v.remoteState()
	backend, _ := state.Attribute("backend")
	backendType, isKnown := backend.AsString()
	if generate, isSet := state.Attribute("generate"); a == nil || !isKnown || isSet && !generate.IsNull() {
		return
	}
	if m.Incomplete != nil || m.Backend != nil && m.Backend.Type == backendType || m.HasSource && m.SourceDir == "" {
		return
	}
	// Terragrunt searches the text of every file below the working directory, comments too.
	declares := regexp.MustCompile(`backend\W+` + regexp.QuoteMeta(backendType) + `"`)
	isGenerated := func(g generated) bool {
		return declares.MatchString(g.text()) || !partial.IsKnown(g.text()) && strings.Contains(g.text(), "backend")
	}
	if slices.ContainsFunc(v.generates(), isGenerated) || slices.ContainsFunc(v.Plan.Copy.Origins(v.Plan.Copy.Dir()), func(dir string) bool { return v.codeHolds(dir, declares, 0) }) {
		return
	}
	at := a.NameRange
	if _, block := v.topBlock("remote_state"); block != nil {
		at = block.Header
	}
	v.fault(Fault{
		Kind: Invalid, Span: at, Subject: "backend block", Assumption: m.Assumption,
		Detail: fmt.Sprintf(`the module has no backend %q block for remote_state to configure: add one, or give remote_state a generate setting`, backendType),
	})
}

// maxCodeDepth keeps a search from following a loop of links.
const maxCodeDepth = 8

func (r *run) codeHolds(dir string, pattern *regexp.Regexp, depth int) bool {
	return depth > maxCodeDepth || slices.ContainsFunc(r.fs.List(dir, source.AnyName), func(entry source.Entry) bool {
		path := filepath.Join(dir, entry.Name)
		if entry.Kind == source.Dir {
			return !strings.HasPrefix(entry.Name, ".") && r.codeHolds(path, pattern, depth+1)
		}
		return tfconfig.IsCode(entry.Name) && pattern.MatchString(r.files().Content(path).Bytes)
	})
}
