package tgconfig

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/partial"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
)

var (
	getEnvCall = regexp.MustCompile(`get_env\(\s*\\?"(\w+)`)
	// pathWord is a stretch between the punctuation of a path or a URL.
	pathWord = regexp.MustCompile(`[^/\\.:@?=&_-]+`)
)

// textMask takes out of a computed path what the environment put there, and leaves the rest.
type textMask struct {
	fs  *source.Snapshot
	env func(name string) (string, bool)
	// configs are those that the unit reads. What they contain is committed, and so no secret.
	configs []string
	// hidesNames puts the mask where the name of a variable would stand.
	hidesNames bool
}

func (l *Loader) maskFor(sources []string) textMask {
	configs := slices.DeleteFunc(slices.Clone(sources), func(path string) bool {
		return filepath.Ext(path) != ".hcl" && filepath.Base(path) != terragrunt.UnitJSONFile
	})
	return textMask{fs: l.snapshot, env: l.context.Env, configs: configs}
}

// ShownPath writes, for a message, an absolute path that a unit has computed from something secret.
// The value of a variable appears as ${NAME}, and any other word that no config contains as the mask.
func (l *Loader) ShownPath(u *Unit, path string) string { return l.maskFor(u.Sources).path(path) }

// ShownText is ShownPath for text that is no path on disk, such as a URL.
func (l *Loader) ShownText(u *Unit, text string) string { return l.maskFor(u.Sources).text(text) }

// MaskedText is ShownText with the mask, not ${NAME}, for the value of a variable. Unknown parts stay as they are.
func (l *Loader) MaskedText(u *Unit, text string) string {
	mask := l.maskFor(u.Sources)
	mask.hidesNames = true
	pieces := strings.Split(text, partial.Unknown)
	for i, piece := range pieces {
		pieces[i] = mask.text(piece)
	}
	return strings.Join(pieces, partial.Unknown)
}

// shownPath is ShownPath while the unit is being evaluated, for a path made from a value that may be no secret at all.
func (r *run) shownPath(path string, written eval.Value) string {
	if !written.Provenance().Has(eval.Secret) {
		return source.Relative(r.fs.Root().Dir, path)
	}
	return r.mask().path(path)
}

func (r *run) shownText(text string, provenance eval.Provenance) string {
	if !provenance.Has(eval.Secret) {
		return text
	}
	return r.mask().text(text)
}

func (r *run) mask() textMask {
	r.fs.NotePrivate() // What may be shown depends on the unit's other files.
	return r.loader.maskFor(r.fs.SoFar().Files())
}

func (m textMask) path(path string) string {
	root := m.fs.Root().Dir
	if !source.Within(path, root) && !source.InRevision(path) {
		if shown := m.text(filepath.ToSlash(path)); strings.HasPrefix(shown, "${") {
			return shown
		}
		return m.text(source.Relative(root, path))
	}
	// The folders that exist are there for anyone to see.
	there := path
	for parent, more := source.Parent(there); more && m.fs.Kind(there) == source.Missing; parent, more = source.Parent(there) {
		there = parent
	}
	switch there {
	case path:
		return source.Relative(root, path)
	case root:
		return m.text(source.Relative(root, path))
	}
	return source.Relative(root, there) + "/" + m.text(source.Relative(there, path))
}

func (m textMask) text(text string) string { return m.without(m.variables(), text) }

func (m textMask) without(variables []setVariable, text string) string {
	for i, v := range variables {
		if pieces := strings.Split(text, v.value); len(pieces) > 1 {
			for j, piece := range pieces {
				pieces[j] = m.without(variables[i+1:], piece)
			}
			if m.hidesNames {
				return strings.Join(pieces, diag.Masked)
			}
			return strings.Join(pieces, "${"+v.name+"}")
		}
	}
	if m.isInConfigs(text) {
		return text
	}
	// What is left may be a secret that a function has changed.
	segments := strings.Split(text, "/")
	for i, segment := range segments {
		extension := filepath.Ext(segment)
		switch {
		case m.wordsAreInConfigs(segment):
		case m.wordsAreInConfigs(extension):
			segments[i] = diag.Masked + extension
		default:
			segments[i] = diag.Masked
		}
	}
	return strings.Join(segments, "/")
}

type setVariable struct{ name, value string }

// variables lists those that the configs ask for and whose value they do not contain, the longest value first.
func (m textMask) variables() (found []setVariable) {
	// A shorter value, such as 1, is in many a path by chance.
	const shortest = 3
	for _, path := range m.configs {
		content, _ := m.fs.Read(path)
		for _, call := range getEnvCall.FindAllSubmatch(content, -1) {
			name := string(call[1])
			if value, _ := m.env(name); len(value) >= shortest && !m.isInConfigs(value) {
				found = append(found, setVariable{name, value})
			}
		}
	}
	slices.SortStableFunc(found, func(a, b setVariable) int { return cmp.Compare(len(b.value), len(a.value)) })
	return found
}

func (m textMask) isInConfigs(text string) bool {
	return slices.ContainsFunc(m.configs, func(path string) bool { return SpellsOut(m.fs, path, text) })
}

func (m textMask) wordsAreInConfigs(text string) bool {
	if m.isInConfigs(strings.Trim(text, "._-")) {
		return true
	}
	return !slices.ContainsFunc(pathWord.FindAllString(text, -1), func(word string) bool { return !m.isInConfigs(word) })
}
