package diff

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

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

func (m move) ends() [2]pattern { return [2]pattern{m.from, m.to} }

// addressIn reads an address of a moved or removed block, whose keys must be literals.
func addressIn(m tfeval.CalledModule, block *parser.Block, name string) (pattern, bool) {
	a := block.Attribute(name)
	if a == nil {
		return nil, false
	}
	address, isValid := tfconfig.ParseAddress(a.Expr, unknownKey)
	return append(patternOf(tfconfig.Address{Module: m.Path}).withAnyKeys(), patternOf(address)...), isValid
}

func (p *planner) readMoves() {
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
			p.addMove(move{from, to, len(m.Path), at})
		}
	}
}

// addMove reports a moved block that Terraform refuses whatever the state holds.
func (p *planner) addMove(m move) {
	if p.isStillDeclared(m.from) {
		p.fail(m.span, m.from.String(), fmt.Sprintf("%s is moved, but is still declared", m.from))
	}
	for _, end := range m.ends() {
		for earlier := range p.movesAt.overlapping(end) {
			switch isSameSource, isSameTarget := slices.Equal(m.from, earlier.from), slices.Equal(m.to, earlier.to); {
			case isSameSource && !isSameTarget:
				p.fail(m.span, m.from.String(), fmt.Sprintf("%s is moved to both %s and %s", m.from, earlier.to, m.to))
			case isSameTarget && !isSameSource:
				p.fail(m.span, m.to.String(), fmt.Sprintf("both %s and %s are moved to %s", earlier.from, m.from, m.to))
			}
		}
	}
	p.moves = append(p.moves, m)
	for _, end := range m.ends() {
		p.movesAt.add(end, m)
	}
}

func (p *planner) isStillDeclared(from pattern) bool {
	isWholeBlockOfRoot := len(from) == 1 && from.last().anyKey
	return p.after.block(from) != nil && (isWholeBlockOfRoot || p.after.hasInstanceIn(from))
}

func (p *planner) applyMoves() {
	moves := slices.Concat(p.moves, p.impliedMoves())
	if len(moves)+len(p.removals) == 0 {
		return
	}
	for _, o := range p.objects {
		p.state.add(o.at, o)
	}
	for _, m := range p.inOrder(moves) {
		p.applyMove(m)
	}
}

// impliedMoves lists the moves between no key and [0]. Only OpenTofu makes them for a module call.
func (p *planner) impliedMoves() (implied []move) {
	seen := map[string]bool{}
	consider := func(from pattern) {
		to, isImplied := p.impliedTarget(from)
		if !isImplied || seen[from.String()] {
			return
		}
		seen[from.String()] = true
		if !p.movesAt.has(from.withAnyLastKey(), func(m move) bool { return mentions(m.from, from) || mentions(m.to, from) }) {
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
	waits := waitsAmong(moves)
	components, levels := waits.Components(), waits.Levels()
	order, isSeen := make([]int, len(moves)), map[int]bool{}
	for i, m := range moves {
		if isSeen[components[i]] && m.span.Filename != "" {
			p.fail(m.span, m.from.String(), fmt.Sprintf("the moved blocks around %s form a cycle", m.from))
			return nil
		}
		order[i], isSeen[components[i]] = i, true
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(levels[a], levels[b]) })
	ordered := make([]move, len(moves))
	for i, index := range order {
		ordered[i] = moves[index]
	}
	return ordered
}

// waitsAmong has an edge from each move to those that it follows.
func waitsAmong(moves []move) *graph.Graph {
	var positions index[int]
	for i, m := range moves {
		positions.add(m.from, i)
		positions.add(m.to, i)
	}
	waits := graph.New(len(moves))
	for i, m := range moves {
		for _, end := range m.ends() {
			for j := range positions.overlapping(end) {
				if i != j && m.follows(moves[j]) {
					waits.Add(i, j)
				}
			}
		}
	}
	return waits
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

// slot returns what must be free for the move to take an instance there: its module, its resource, or its own address.
func (m move) slot(address pattern) pattern {
	switch {
	case m.from.isModule():
		return address.module()
	case m.isWhole():
		return address.withAnyLastKey()
	}
	return address
}

// objectsIn lists the objects that are now at or below an address.
func (p *planner) objectsIn(address pattern) (objects []*object) {
	isListed := map[*object]bool{}
	for o := range p.state.overlapping(address) {
		if address.contains(o.at) && !isListed[o] {
			objects, isListed[o] = append(objects, o), true
		}
	}
	return objects
}

func (p *planner) applyMove(m move) {
	// What is taken is settled before the first object moves, since those of one resource share a slot.
	var free []*object
	for _, o := range p.objectsIn(m.from) {
		if m.span.Filename != "" {
			o.blocks = append(o.blocks, m.span)
		}
		slot := m.slot(m.target(o.at))
		if p.state.has(slot, func(other *object) bool { return slices.Equal(m.slot(other.at), slot) }) {
			o.blockedAt = m.target(o.at)
		} else {
			free = append(free, o)
		}
	}
	for _, o := range free {
		if m.span.Filename == "" && m.from.isModule() && p.engine == terragrunt.AnyEngine {
			o.needsOpenTofu = true
		}
		target := m.target(o.at)
		p.checkType(m, o.at.last().resource.Type, target.last().resource.Type)
		o.at = target
		p.state.add(target, o)
	}
}

// checkType reports a move between types that is known to fail. For most pairs, only the provider can tell.
func (p *planner) checkType(m move, from, to string) {
	takesNoOther := to == "terraform_data" && from != "null_resource" || providerOf(to) == "random" || providerOf(to) == "null"
	if from != to && takesNoOther {
		p.fail(m.span, m.from.String(), fmt.Sprintf("%s cannot take over the state of %s", to, from))
	}
}

func unknownKey(hclsyntax.Expression) cty.Value { return cty.DynamicVal }
