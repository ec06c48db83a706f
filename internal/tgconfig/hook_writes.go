package tgconfig

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/partial"
	"tglint/internal/shell"
	"tglint/internal/source"
	"tglint/internal/tfconfig"
	"tglint/internal/tfeval"
)

var (
	namesCode    = regexp.MustCompile(`\.(tf|tofu)(\.json)?\b($|[^.])`)
	namesVarFile = regexp.MustCompile(`\.tfvars\b`)
	// namesOutput finds an output block, or its file, in the code of a program that writes one.
	namesOutput = regexp.MustCompile(`output\s+\\?"|outputs?\.(tf|tofu)\b`)
)

// hookWrites tells a request what one hook does to the unit's code and variables.
type hookWrites struct {
	request *tfeval.Request
	hook    diag.Span
	root    string
}

func (h hookWrites) note(argv []string, effects shell.Effects) {
	text := strings.Join(slices.Concat(argv, effects.Scripts), "\n")
	for _, change := range effects.Changes {
		if !partial.IsKnown(change.Path) || source.Within(change.Path, h.root) {
			h.noteChange(change, text)
		}
	}
	unfollowed := strings.Join(effects.Unfollowed, "\n")
	if effects.Excess != "" {
		unfollowed += "\n" + text
	}
	h.mayAssign(namesVarFile.MatchString(unfollowed) || h.namesPassedFile(unfollowed))
	switch {
	case !namesCode.MatchString(unfollowed):
	case namesOutput.MatchString(unfollowed):
		h.giveUp()
	default:
		h.assumption("a program that a hook starts writes the .tf file that it names")
	}
}

// noteChange takes the text of the whole hook too, which hints at what a file of unknown name is.
func (h hookWrites) noteChange(change shell.Change, text string) {
	name := filepath.Base(change.Path)
	isNameOpen := partial.EndsUnknown(name)
	h.mayAssign(tfconfig.IsVarFile(name) || h.namesPassedFile(name) || isNameOpen && namesVarFile.MatchString(text))
	mayBeCode := tfconfig.IsCode(name) || isNameOpen && namesCode.MatchString(text)
	switch {
	case change.Kind == shell.Copied && isNameOpen && mayBeCode:
		h.giveUp()
	case change.Kind == shell.Copied && isNameOpen:
		h.assumption("there are .tf files among those that a hook copies")
	case !mayBeCode:
	case change.Kind == shell.Edited && strings.Contains(change.Text, "output"):
		h.giveUp()
	case change.Kind == shell.Edited || isNameOpen:
		h.assumption("a hook adds outputs or variables to the .tf files that it changes")
	default:
		h.request.Copy.Generated = append(h.request.Copy.Generated, tfconfig.Generated{Name: name, Contents: change.Text, Span: h.hook, IsTentative: true})
	}
}

func (h hookWrites) mayAssign(may bool) {
	h.request.Overrides.Unknown = h.request.Overrides.Unknown || may
}

// namesPassedFile reports whether a text names a variable file of extra_arguments.
func (h hookWrites) namesPassedFile(text string) bool {
	return slices.ContainsFunc(h.request.Overrides.Flags, func(a tfeval.Argument) bool {
		return a.File != "" && strings.Contains(text, filepath.Base(a.File))
	})
}

func (h hookWrites) giveUp() {
	if h.request.Incomplete == nil {
		h.request.Incomplete = &tfeval.Incomplete{Reason: diag.UnreadableModule, Detail: "a hook may write .tf files"}
	}
}

func (h hookWrites) assumption(possibility string) {
	h.request.Assumption = cmp.Or(h.request.Assumption, possibility)
}
