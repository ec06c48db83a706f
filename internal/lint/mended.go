package lint

import (
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"tglint/internal/baseline"
	"tglint/internal/config"
	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/partial"
	"tglint/internal/project"
	"tglint/internal/simulate"
	"tglint/internal/source"
	"tglint/rules"
)

// mended picks, from entries that a run did not find, those whose check really ran. In doubt, an entry stays.
func (s *Session) mended(r *Result, missing []baseline.Entry) []baseline.Entry {
	due := slices.DeleteFunc(slices.Clone(missing), func(entry baseline.Entry) bool {
		dir, rule := filepath.Join(s.Root(), entry.Unit), rules.Lookup(entry.Rule)
		isOn := rule != nil && s.severity(rule, dir, filepath.Join(s.Root(), entry.File)) != diag.Off
		return !isOn || !r.selected[dir] && !s.isGone(r, dir)
	})
	if len(due) == 0 {
		return nil
	}
	open, lacksVariables := s.loadWithoutDefaults(due)
	return slices.DeleteFunc(due, func(entry baseline.Entry) bool {
		dir := filepath.Join(s.Root(), entry.Unit)
		c := entryCheck{
			Entry: entry, fs: s.fs, file: filepath.Join(s.Root(), entry.File), lacksVariables: lacksVariables,
			tree: r.Tree, openTree: open, node: nodeOrStack(r.Tree, dir), openNode: nodeOrStack(open, dir),
		}
		return r.selected[dir] && !c.ran()
	})
}

// isGone reports whether a unit has been removed, and is not merely out of sight.
func (s *Session) isGone(r *Result, dir string) bool {
	mayPlace := func(stack *simulate.Node) bool {
		return source.Within(dir, stack.Dir) && (!isWhole(stack) || len(stack.Undecided) > 0 || s.loader.Stacks().Open[stack.Dir] || stack.CallsGetEnv(s.fs))
	}
	if !s.isBelowPaths(dir) || s.Settings.Excludes(dir) || s.fs.IsUnit(dir) || s.fs.IsStack(dir) || slices.ContainsFunc(r.Tree.Stacks, mayPlace) {
		return false
	}
	for s.fs.Kind(dir) == source.Missing && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
	}
	entries, err := s.fs.List(dir)
	submodules, _ := s.fs.Read(filepath.Join(s.Root(), ".gitmodules"))
	isNotCheckedOut := len(entries) == 0 && slices.Contains(strings.Fields(string(submodules)), source.Relative(s.Root(), dir))
	return s.fs.Kind(dir) != source.Dir || err == nil && !isNotCheckedOut
}

// loadWithoutDefaults evaluates the entries' units with each unset variable unknown, so that what a default decides shows as undecided.
func (s *Session) loadWithoutDefaults(entries []baseline.Entry) (tree *simulate.Tree, lacksVariables bool) {
	var lacks atomic.Bool
	env := func(name string) (string, bool) {
		if value, set := s.env(name); set {
			return value, true
		}
		lacks.Store(true)
		return partial.Unknown, true
	}
	options := project.LoadOptions{Context: s.loadOptions().Context}
	options.Context.Env = env
	for _, entry := range entries {
		options.Paths = append(options.Paths, filepath.Join(s.Root(), entry.Unit))
	}
	configs, _ := project.Load(context.Background(), s.fs, options, nil) // Only a cancelled context fails.
	return s.join(configs, nil), lacks.Load()
}

func nodeOrStack(tree *simulate.Tree, dir string) *simulate.Node {
	if i := slices.IndexFunc(tree.Stacks, func(n *simulate.Node) bool { return n.Dir == dir }); i >= 0 && tree.Node(dir) == nil {
		return tree.Stacks[i]
	}
	return tree.Node(dir)
}

// isWhole reports whether a unit is deployed here, and all of its config was read.
func isWhole(n *simulate.Node) bool {
	return n != nil && n.Role == simulate.Deployed && n.Excluded == nil && !n.Partial &&
		!slices.ContainsFunc(n.Faults, func(f config.Fault) bool { return f.Kind == config.Refused })
}

func hasWholeModule(n *simulate.Node) bool {
	return n != nil && n.Role == simulate.Deployed && n.Module != nil && n.Module.Incomplete == nil
}

// entryCheck is the check behind one entry. The tree and the node are the run's own; the open ones have no defaults.
type entryCheck struct {
	baseline.Entry
	fs             *source.Snapshot
	file           string
	lacksVariables bool
	tree, openTree *simulate.Tree
	node, openNode *simulate.Node
}

// ran reports whether all that the entry's rule looks at was decided.
func (c entryCheck) ran() bool {
	if !isWhole(c.node) || !isWhole(c.openNode) {
		return false
	}
	switch c.Rule {
	case "duplicate-dependency", "unused-dependency":
		return true
	case "mock-allowed-on-apply", "mock-in-saved-plan", "mock-missing-command", "dependency-not-found":
		return c.knowsBlocks(false)
	case "mock-always-applied", "outputs-unavailable":
		return c.knowsBlocks(true) && c.knowsReads()
	case "unknown-output", "null-output", "mock-missing-output", "mock-type-mismatch", "unknown-input", "input-type-mismatch":
		return c.knowsReads() && c.knowsHiddenReads()
	case "run-cmd-too-early", "recursive-run-cmd", "unordered-read", "silent-fallback", "outputs-too-early", "lost-ordering":
		return c.knowsBlocks(false) && c.knowsReads() && c.knowsHiddenReads()
	case "dependency-cycle":
		return !slices.ContainsFunc(c.openTree.Nodes, func(n *simulate.Node) bool { return n.Partial || !knowsEdges(n) })
	case "backend-mdns-host", "provisioner-teleport-bastion", "unordered-remote-state":
		return hasWholeModule(c.openNode) && len(c.node.Open) == 0 && c.knowsEverything()
	case "unknown-dependency":
		return c.knowsEverything() || !config.SpellsOut(c.fs, c.file, c.label())
	}
	return c.knowsEverything()
}

func (c entryCheck) knowsEverything() bool {
	return len(c.node.Undecided) == 0 && (!c.lacksVariables || !c.node.CallsGetEnv(c.fs))
}

var keyLabel = regexp.MustCompile(`^dependency\.([^. ]+)`)

// label returns the dependency that the entry names, or "".
func (c entryCheck) label() string {
	if match := keyLabel.FindStringSubmatch(c.Key); match != nil {
		return match[1]
	}
	return ""
}

func knowsEdges(n *simulate.Node) bool {
	return !slices.ContainsFunc(n.Open, func(u diag.Undecided) bool { return u.Reason == diag.UnknownPath }) &&
		!slices.ContainsFunc(n.Links, func(l simulate.Link) bool { return !l.Enabled.Known || !l.Certain() })
}

func knowsBlock(l *simulate.Link) bool {
	hasTarget := l.Enabled.Is(false) || l.Target.Path != "" && !l.Target.Provenance.Has(eval.Assumed)
	return hasTarget && l.Enabled.Known && l.SkipOutputs.Known && l.Certain() && l.Allowed.Known && l.Merge != partial.Unknown && (l.HasMocks() || l.LacksMocks())
}

// knowsBlocks reports whether the settings of the dependency that the entry names are decided, or else all of the unit's edges.
func (c entryCheck) knowsBlocks(withProducer bool) bool {
	label := c.label()
	if label == "" {
		return knowsEdges(c.openNode)
	}
	return !slices.ContainsFunc(c.openNode.Links, func(l simulate.Link) bool {
		lacksProducer := l.Supply == simulate.UnknownSupply || l.Producer != nil && !hasWholeModule(l.Producer)
		return l.Label == label && (!knowsBlock(&l) || withProducer && lacksProducer)
	})
}

// concerns reports whether a read may be the one that the entry names.
func (c entryCheck) concerns(read *config.OutputRead) bool {
	if input, isInput := strings.CutPrefix(c.Key, "inputs."); isInput {
		return slices.ContainsFunc(read.Uses, func(use config.Use) bool {
			return use.Place == config.InInput && (use.Name == input || use.Name == "" || use.Name == diag.Masked)
		})
	}
	key, _, _ := strings.Cut(c.Key, " -> ")
	isUsed := !read.Implicit || len(read.Uses) > 0
	return isUsed && (strings.HasPrefix(key+".", read.Name()+".") || strings.HasPrefix(read.Name(), key+"."))
}

// knowsReads reports whether each read that the entry may name surely happens, and has all that the rule compares it with.
func (c entryCheck) knowsReads() bool {
	return !slices.ContainsFunc(c.openNode.Reads, func(read *config.OutputRead) bool {
		link := c.openNode.Link(read.Dependency)
		return link != nil && c.concerns(read) && (read.Maybe || !knowsBlock(link) || !c.knowsRead(link, read))
	})
}

func (c entryCheck) knowsRead(link *simulate.Link, read *config.OutputRead) bool {
	actual := c.openTree.Real(link, read.Path)
	switch c.Rule {
	case "unknown-input":
		named := !slices.ContainsFunc(read.Uses, func(use config.Use) bool { return use.Name == "" })
		return named && hasWholeModule(c.openNode) && c.allReadersHave(hasWholeModule)
	case "mock-missing-output":
		return link.Mock(read.Path).Presence == simulate.Present || actual.Presence != simulate.Undecided && link.Mock(read.Path).Presence == simulate.Absent
	case "input-type-mismatch", "mock-type-mismatch":
		return hasWholeModule(c.openNode) && actual.Presence == simulate.Present && !hangsOnUndecided(actual.Value)
	case "null-output":
		return actual.Presence != simulate.Undecided && !hangsOnUndecided(actual.Value)
	case "unknown-output":
		// In a shared file, a guarded read is excused by any producer that may have the output.
		return actual.Presence == simulate.Present || actual.Presence != simulate.Undecided && (read.Guard == nil || c.file == c.node.Config)
	}
	return true
}

func hangsOnUndecided(v eval.Value) bool {
	return v.Provenance().Has(eval.Assumed) || !v.Raw.IsWhollyKnown() && v.Provenance().Has(eval.Varies)
}

// allReadersHave tests the units that share the entry's file, any of which may excuse the others.
func (c entryCheck) allReadersHave(test func(*simulate.Node) bool) bool {
	return !slices.ContainsFunc(c.tree.Nodes, func(n *simulate.Node) bool {
		return n.Role == simulate.Deployed && slices.Contains(n.Includes, c.file) && !test(n)
	})
}

// knowsHiddenReads reports whether each command or file read that the entry may name has been followed to its producer.
func (c entryCheck) knowsHiddenReads() bool {
	isFollowed := func(t *config.ReadSite) bool {
		return !strings.HasPrefix(c.Key, t.Text) || !t.Maybe && slices.ContainsFunc(c.node.Hidden, func(h *simulate.HiddenRead) bool {
			return h.Span == t.Span && (c.Rule != "unknown-output" || hasWholeModule(c.openTree.Node(h.Producer.Dir)))
		})
	}
	isUnknownCommand := func(u diag.Undecided) bool { return u.Reason == diag.Command }
	return (!strings.HasPrefix(c.Key, "run_cmd") || !slices.ContainsFunc(c.openNode.Undecided, isUnknownCommand)) &&
		!slices.ContainsFunc(c.openNode.Commands, func(command *config.Command) bool { return !isFollowed(&command.ReadSite) }) &&
		!slices.ContainsFunc(c.openNode.Files, func(file *config.FileRead) bool { return !isFollowed(&file.ReadSite) })
}
