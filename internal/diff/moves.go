package diff

import (
	"cmp"
	"fmt"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/graph"
	"tglint/internal/terragrunt"
	"tglint/internal/tfconfig"
	"tglint/internal/tfeval"
	"tglint/parser"
)

// move is a moved block, or the move that adding or dropping count implies.
type move struct {
	from, to pattern
	// depth counts the calls that lead to the module in which the block stands. It holds in each instance of that.
	depth int
	// span is zero for an implied move.
	span diag.Span
}

// isWhole reports whether the block names no key at either end, so that each instance keeps its own.
func (m move) isWhole() bool { return m.from.last().anyKey }

// addressIn reads an address of a moved or removed block, whose keys must be literals.
func addressIn(m tfeval.CalledModule, block *parser.Block, name string) (pattern, bool) {
	a := block.Attribute(name)
	if a == nil {
		return nil, false
	}
	address, isValid := tfconfig.ParseAddress(a.Expr, unknownKey)
	return append(patternOf(tfconfig.Address{Module: m.Path}).withAnyKeys(), patternOf(address)...), isValid
}

func (p *planner) readMoves() (moves []move) {
	for _, m := range p.after.modules {
		for _, block := range m.Moved {
			from, hasFrom := addressIn(m, block, "from")
			to, hasTo := addressIn(m, block, "to")
			at := m.Locate(block.Header)
			switch {
			case !hasFrom || !hasTo:
				p.fail(at, "", "a moved block needs two addresses whose keys are literals")
				continue
			case from.isModule() != to.isModule():
				p.fail(at, from.String(), "a moved block cannot turn a module into a resource, or a resource into a module")
				continue
			case from.last().key.Kind == tfconfig.NoKey && to.last().key.Kind == tfconfig.NoKey:
				from, to = from.withAnyLastKey(), to.withAnyLastKey()
			}
			moves = append(moves, move{from, to, len(m.Path), at})
		}
	}
	return moves
}

// checkMoves reports the moved blocks that Terraform refuses whatever the state holds.
func (p *planner) checkMoves(moves []move) {
	for i, m := range moves {
		if p.isStillDeclared(m.from) {
			p.fail(m.span, m.from.String(), fmt.Sprintf("%s is moved, but is still declared", m.from))
		}
		for _, earlier := range moves[:i] {
			switch isSameSource, isSameTarget := slices.Equal(m.from, earlier.from), slices.Equal(m.to, earlier.to); {
			case isSameSource && !isSameTarget:
				p.fail(m.span, m.from.String(), fmt.Sprintf("%s is moved to both %s and %s", m.from, earlier.to, m.to))
			case isSameTarget && !isSameSource:
				p.fail(m.span, m.to.String(), fmt.Sprintf("both %s and %s are moved to %s", earlier.from, m.from, m.to))
			}
		}
	}
}

func (p *planner) isStillDeclared(from pattern) bool {
	if len(from) == 1 && from.last().anyKey {
		return p.after.block(from) != nil
	}
	return p.after.block(from) != nil && slices.ContainsFunc(p.after.instances, func(instance *tfeval.ResourceInstance) bool {
		return from.contains(patternOf(instance.Address))
	})
}

// impliedMoves lists the moves between no key and [0]. Only OpenTofu makes them for a module call.
func (p *planner) impliedMoves(explicit []move) (implied []move) {
	seen := map[string]bool{}
	consider := func(from pattern) {
		to, isImplied := p.impliedTarget(from)
		if !isImplied || seen[from.String()] {
			return
		}
		seen[from.String()] = true
		if !slices.ContainsFunc(explicit, func(m move) bool { return mentions(m.from, from) || mentions(m.to, from) }) {
			implied = append(implied, move{from: from, to: to})
		}
	}
	for _, o := range p.objects {
		consider(o.at)
		if len(o.at) > 1 && p.engine != terragrunt.Terraform {
			consider(o.at.module())
		}
	}
	return implied
}

// mentions reports whether one end of a moved block names a resource, or names or lies directly in a module.
func mentions(end, address pattern) bool {
	if address.isModule() {
		return end.module().matches(address)
	}
	return end.matches(address.withAnyLastKey())
}

func (p *planner) impliedTarget(from pattern) (pattern, bool) {
	first, key := tfconfig.InstanceKey{Kind: tfconfig.CountKey}, from.last().key
	if key.Kind != tfconfig.NoKey && key != first {
		return nil, false
	}
	block, target := p.after.block(from), tfconfig.InstanceKey{}
	if block == nil || block.Attribute("for_each") != nil {
		return nil, false
	}
	if block.Attribute("count") != nil {
		target = first
	}
	to := slices.Clone(from)
	to[len(to)-1].key = target
	return to, key != target
}

// inOrder puts each move after those that it continues. It returns nothing if they form a cycle.
func (p *planner) inOrder(moves []move) []move {
	waits := graph.New(len(moves))
	for i, m := range moves {
		for j, other := range moves {
			if i != j && m.follows(other) {
				waits.Add(i, j)
			}
		}
	}
	components, levels := waits.Components(), waits.Levels()
	order := make([]int, len(moves))
	for i, m := range moves {
		if order[i] = i; slices.Index(components, components[i]) != i && m.span.Filename != "" {
			p.fail(m.span, m.from.String(), fmt.Sprintf("the moved blocks around %s form a cycle", m.from))
			return nil
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(levels[a], levels[b]) })
	ordered := make([]move, len(moves))
	for i, index := range order {
		ordered[i] = moves[index]
	}
	return ordered
}

// follows reports whether a move takes what another has put in place.
func (m move) follows(other move) bool {
	if m.from.matches(other.to) && (m.from.isModule() || m.isWhole() == other.isWhole()) {
		return true
	}
	if !isNested(m.from, other.to) && !isNested(m.to, other.to) && !isNested(other.from, m.from) && !isNested(other.to, m.from) {
		return false
	}
	// A block inside a module holds for any key of the call, so it need not come before a move that changes only that key.
	onlyChangesKeys := m.from.isModule() && slices.EqualFunc(m.from, m.to, step.isSameBlock)
	return m.depth >= other.depth || !onlyChangesKeys
}

// isNested reports whether an address is a part of another: something within a module, or one instance of a resource.
func isNested(inner, outer pattern) bool {
	isInstance := !outer.isModule() && outer.last().anyKey && !inner.last().anyKey
	return outer.contains(inner) && (len(inner) > len(outer) || isInstance)
}

// target returns where the move puts an instance that it selects.
func (m move) target(address pattern) pattern {
	target := slices.Concat(address[:m.depth], m.to[m.depth:], address[len(m.from):])
	if m.isWhole() {
		last := &target[len(m.to)-1]
		last.key, last.anyKey = address[len(m.from)-1].key, false
	}
	return target
}

// slot names what must be free for the move to take an instance there: its module, its resource, or its own address.
func (m move) slot(address pattern) string {
	switch {
	case m.from.isModule():
		return address.module().String()
	case m.isWhole():
		return address.withAnyLastKey().String()
	}
	return address.String()
}

func (p *planner) applyMove(m move) {
	if !slices.ContainsFunc(p.objects, func(o *object) bool { return m.from.contains(o.at) }) {
		return
	}
	isTaken := map[string]bool{}
	for _, o := range p.objects {
		isTaken[m.slot(o.at)] = true
	}
	for _, o := range p.objects {
		if !m.from.contains(o.at) {
			continue
		}
		target := m.target(o.at)
		if m.span.Filename != "" {
			o.blocks = append(o.blocks, m.span)
		}
		if isTaken[m.slot(target)] {
			o.blockedAt = target
			continue
		}
		if m.span.Filename == "" && m.from.isModule() && p.engine == terragrunt.AnyEngine {
			o.needsOpenTofu = true
		}
		p.checkType(m, o.at.last().resource.Type, target.last().resource.Type)
		o.at = target
	}
}

// checkType reports a move between types that is known to fail. For most pairs, only the provider can tell.
func (p *planner) checkType(m move, from, to string) {
	takesNoOther := to == "terraform_data" && from != "null_resource" || providerOf(to) == "random" || providerOf(to) == "null"
	if from != to && takesNoOther {
		p.fail(m.span, m.from.String(), fmt.Sprintf("%s cannot take over the state of %s", to, from))
	}
}
