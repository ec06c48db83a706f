package diff

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/tfconfig"
	"tglint/internal/tfeval"
	"tglint/parser"
)

func (u *unitComparison) planResources() {
	switch {
	case u.edits == nil:
		u.plan = pairInstances(u.before.config, u.after.config)
	case !u.isApplied():
		u.plan = planActions(newConfig(&tfeval.Plan{}), u.after.config)
	default:
		u.plan = planActions(u.before.config, u.after.config)
		// The id of a moved resource stays the same, which only a second evaluation can show.
		if moved := u.plan.movedFrom(); len(moved) > 0 && !u.isTraced {
			u.after.movedFrom.Put(u.After, moved)
			u.after = u.after.version(u.After, false)
			u.plan = planActions(u.before.config, u.after.config)
		}
	}
	u.Failures = u.plan.failures
	u.mayHarm = u.mayHarm || len(u.Failures) > 0
}

// pairInstances pairs the instances of two environments, between which nothing moves.
func pairInstances(before, after *config) *planner {
	p := &planner{before: before, after: after}
	for _, instance := range before.instances {
		change := instanceChange{before: instance, after: after.byAddress[instance.Address.String()], placement: placement{at: patternOf(instance.Address)}}
		if change.after == nil {
			change.action = Destroy
		}
		if change.after != nil || !after.mayHide(change.at) {
			p.changes = append(p.changes, change)
		}
	}
	for _, instance := range after.instances {
		if address := patternOf(instance.Address); before.byAddress[address.String()] == nil && !before.mayHide(address) {
			p.add(instance, address, nil)
		}
	}
	return p
}

func (u *unitComparison) compareResources() {
	comparedBlocks := map[string]bool{}
	for _, c := range u.plan.changes {
		u.mayHarm = u.mayHarm || u.edits != nil && (c.action == Destroy || c.needsOpenTofu)
		if c.action != "" {
			u.addAction(c)
		}
		if c.before != nil && c.after != nil {
			u.compareArguments(c)
			u.compareMetaArguments(c, comparedBlocks)
		}
	}
	u.compareUnexpanded()
}

// name writes the address of the instance after the moves, with no secret key.
func (c instanceChange) name() string {
	return shownAddress(c.at, c.before != nil && c.before.HasSecretKey || c.after != nil && c.after.HasSecretKey)
}

func shownAddress(address pattern, hasSecretKey bool) string {
	if hasSecretKey {
		return address.withAnyKeys().String() + "[" + diag.Masked + "]"
	}
	return address.String()
}

func (c instanceChange) asChange(action Action) Change {
	return Change{Kind: Resource, Name: c.name(), Block: c.at.withAnyKeys().String(), Action: action, Before: eval.Null, After: eval.Null, IsCertain: true}
}

func (u *unitComparison) addAction(c instanceChange) {
	change := c.asChange(c.action)
	if c.before != nil && !slices.Equal(patternOf(c.before.Address), c.at) {
		change.From = shownAddress(patternOf(c.before.Address), c.before.HasSecretKey)
	}
	switch {
	case c.isPrevented:
		change.Note = "prevent_destroy makes the plan fail"
	case c.needsOpenTofu:
		change.Note = "with OpenTofu; Terraform destroys it"
	case c.action == Move && c.before.Address.Resource.Type != c.after.Address.Resource.Type:
		change.Note = "if the provider can move a state between these types"
	}
	if u.isTraced && u.Before != nil {
		change.Causes = u.actionCauses(c)
		u.effects = append(u.effects, u.repetitions(c)...)
	}
	if c.action == Create || c.action == Import {
		u.created = append(u.created, createdInstance{u.Unit, change.Name, c.action, c.after.Address.Resource, tfeval.Bounded(c.after.Arguments).Detached()})
	}
	u.Changes = append(u.Changes, change)
}

func (u *unitComparison) compareArguments(c instanceChange) {
	if c.before.Address.Resource.Type != c.after.Address.Resource.Type || eval.Compare(c.before.Arguments, c.after.Arguments) == eval.Same {
		return
	}
	differences := argumentDifferences(c.before.Arguments, c.after.Arguments)
	if u.edits != nil {
		differences = withoutIgnored(differences, c.after.Block)
	}
	if len(differences) == 0 {
		return
	}
	change := c.asChange(Update)
	change.Differences, change.IsCertain = differences, isCertain(differences)
	if u.isTraced {
		u.effects = append(u.effects, differences...)
		if change.Causes = u.causesOf(differences); len(change.Causes) == 0 {
			change.Causes = u.codeCauses(c)
		}
	}
	u.Changes = append(u.Changes, change)
}

func argumentDifferences(before, after eval.Value) []Difference {
	return (&differ{asArguments: true}).differences("", tfeval.Bounded(before), tfeval.Bounded(after))
}

// withoutIgnored drops what ignore_changes keeps out of an update.
func withoutIgnored(differences []Difference, block *parser.Block) []Difference {
	a := block.Block("lifecycle").Attribute("ignore_changes")
	if a == nil {
		return differences
	}
	ignored := referencesIn(a.Expr)
	return slices.DeleteFunc(differences, func(d Difference) bool {
		return slices.ContainsFunc(ignored, func(path string) bool {
			rest, isWithin := strings.CutPrefix(d.Path, "."+path)
			return path == "all" || isWithin && (rest == "" || rest[0] == '.' || rest[0] == '[')
		})
	})
}

func unknownKey(hclsyntax.Expression) cty.Value { return cty.DynamicVal }

// referenceText writes a reference as the path of a Difference is written.
func referenceText(steps hcl.Traversal) string {
	var text strings.Builder
	text.WriteString(steps.RootName())
	for i := 1; i < len(steps); i++ {
		if name, isNamed := eval.StepName(steps, i); isNamed {
			text.WriteString(eval.KeySuffix(name))
		} else {
			text.WriteString(tfconfig.KeyAt(steps, i).String())
		}
	}
	return text.String()
}

// compareMetaArguments takes the resource's block and the calls around it, each of them once.
func (u *unitComparison) compareMetaArguments(c instanceChange, isDone map[string]bool) {
	old := patternOf(c.before.Address)
	for outer := 0; outer < min(len(old), len(c.at)); outer++ {
		address := c.at[:len(c.at)-outer]
		before, after := u.before.config.block(old[:len(old)-outer]), u.after.config.block(address)
		if before == after || before == nil || after == nil {
			continue
		}
		if name := address.withAnyKeys().String(); !isDone[name] {
			isDone[name] = true
			u.add(Setting, name, metaArguments(before), metaArguments(after))
		}
	}
}

// compareUnexpanded compares the blocks whose instances one side does not know, by all that decides them.
func (u *unitComparison) compareUnexpanded() {
	var seen []string
	for _, address := range slices.Concat(u.before.config.unexpanded, u.after.config.unexpanded) {
		if len(address) == 0 || slices.Contains(seen, address.String()) {
			continue
		}
		seen = append(seen, address.String())
		name, isInBefore, isInAfter := address.withAnyKeys().String(), u.before.config.block(address) != nil, u.after.config.block(address) != nil
		why := "its instances are not known"
		if address.isModule() && u.before.config.code[name] == nil && u.after.config.code[name] == nil {
			why = "its code is not at hand"
		}
		switch {
		case isInBefore && isInAfter && (u.isApplied() || u.edits == nil):
			u.compareDefinitions(address, why)
		case isInBefore && !isInAfter && u.isSurelyGone(address):
			u.addUnexpanded(Destroy, address, why)
		case isInAfter && (!u.isApplied() || u.isSurelyNew(address)):
			u.addUnexpanded(Create, address, why)
		default:
			u.notCompared("%s, since %s", name, why)
			u.hidesOutputs = true
		}
	}
}

func (u *unitComparison) compareDefinitions(address pattern, why string) {
	before, after := u.before.config.Definition(address.address()), u.after.config.Definition(address.address())
	var names []string
	for _, d := range argumentDifferences(before, after) {
		if name := firstStep(d.Path); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	name := address.withAnyKeys().String()
	if len(names) > 0 {
		u.notCompared("%s, since %s; it differs in %s", name, why, diag.List(names, 4))
		u.hidesOutputs = true
	} else if address.isModule() && u.after.config.code[name] != nil && !u.after.config.code[name].IsWhole() && u.editsModuleFiles() {
		u.notCompared("%s, since part of its code cannot be read", name)
		u.hidesOutputs = true
	}
}

// firstStep returns the name of the argument that a path starts at.
func firstStep(path string) string {
	if quoted, isQuoted := strings.CutPrefix(path, `["`); isQuoted {
		name, _, _ := strings.Cut(quoted, `"]`)
		return name
	}
	name := strings.TrimPrefix(path, ".")
	if end := strings.IndexAny(name, ".["); end >= 0 {
		return name[:end]
	}
	if name == "" {
		return "its arguments"
	}
	return name
}

// isSurelyGone reports whether the head lacks a block, and no moved or removed block names it.
func (u *unitComparison) isSurelyGone(address pattern) bool {
	isMoved := slices.ContainsFunc(u.plan.moves, func(m move) bool { return m.from.overlaps(address) })
	isRemoved := slices.ContainsFunc(u.plan.removals, func(r removal) bool { return r.from.overlaps(address) })
	return !isMoved && !isRemoved && !u.after.config.mayHide(address) && (u.isApplied() || u.edits == nil)
}

func (u *unitComparison) isSurelyNew(address pattern) bool {
	isMoved := slices.ContainsFunc(u.plan.moves, func(m move) bool { return m.to.overlaps(address) })
	return !isMoved && u.before.config.block(address) == nil && !u.before.config.mayHide(address)
}

// addUnexpanded records a whole block that comes or goes. It may have no instance at all.
func (u *unitComparison) addUnexpanded(action Action, address pattern, why string) {
	c := instanceChange{action: action, placement: placement{at: address}}
	whole := &tfeval.ResourceInstance{Address: address.address()}
	if action == Destroy {
		c.before, whole.Arguments = whole, u.before.config.Definition(whole.Address)
		u.mayHarm = u.mayHarm || u.edits != nil
	} else {
		c.after, whole.Arguments = whole, u.after.config.Definition(whole.Address)
	}
	u.unexpanded = append(u.unexpanded, c)
	change := c.asChange(action)
	change.Name, change.IsCertain, change.Note = change.Block, false, why
	if u.isTraced && u.Before != nil {
		change.Causes = u.actionCauses(c)
	}
	u.Changes = append(u.Changes, change)
}
