package diff

import (
	"fmt"
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/terragrunt"
	"tglint/internal/tfconfig"
	"tglint/internal/tfeval"
)

// Action is what an apply does to one instance of a resource.
type Action string

// The actions. Only a provider's schema could tell whether an update replaces the object.
const (
	Create  Action = "create"
	Destroy Action = "destroy"
	Update  Action = "update"
	Move    Action = "move"
	Import  Action = "import"
	Forget  Action = "forget"
)

// Failure is a reason why the plan fails.
type Failure struct {
	Span diag.Span
	// Address is the one concerned, or "".
	Address, Message string
}

// Covers reports whether a place lies in the block that fails, which has only a few lines.
func (f Failure) Covers(at diag.Span) bool { return covers([]eval.Lines{smallBlockAt(f.Span)}, at) }

// instanceChange is what becomes of one instance. Its action is "" if the instance stays where it is.
type instanceChange struct {
	action Action
	// before and after are nil on the side that lacks the instance.
	before, after *tfeval.ResourceInstance
	placement
	// isPrevented is set if prevent_destroy makes the plan fail on a Destroy.
	isPrevented bool
	// isDeclared is set if a removed block asks for a Destroy.
	isDeclared bool
}

// placement is where the moves leave an instance.
type placement struct {
	at pattern
	// blocks are the moved, removed and import blocks that bear on the instance.
	blocks []diag.Span
	// blockedAt is where a moved block could not put it, since another instance is there. It is nil otherwise.
	blockedAt pattern
	// needsOpenTofu is set if the engine is not known, and Terraform would destroy the instance.
	needsOpenTofu bool
}

// object is an instance in the state.
type object struct {
	*tfeval.ResourceInstance
	placement
}

// removal is a removed block.
type removal struct {
	from pattern
	span diag.Span
	// destroys is the argument of its lifecycle block, if isExplicit.
	destroys, isExplicit bool
}

// planner works out what applying one plan does to the state that another has left.
type planner struct {
	before, after *indexedPlan
	engine        terragrunt.Engine
	objects       []*object
	moves         []move
	removals      []removal

	// state holds each object at every address that it has had, and movesAt each moved block at both of its ends.
	state      index[*object]
	movesAt    index[move]
	removalsAt index[removal]

	changes   []instanceChange
	failures  []Failure
	hasFailed map[Failure]bool
}

// planActions leaves out the instances of which one side cannot tell whether it has them.
func planActions(before, after *indexedPlan) *planner {
	p := &planner{before: before, after: after, engine: after.Copy.Engine, hasFailed: map[Failure]bool{}}
	for _, instance := range before.instances {
		p.objects = append(p.objects, &object{instance, placement{at: patternOf(instance.Address)}})
	}
	p.readMoves()
	p.readRemovals()
	p.applyMoves()
	isInState := map[*tfeval.ResourceInstance]bool{}
	for _, o := range p.objects {
		if instance := after.byAddress[o.at.String()]; instance != nil {
			isInState[instance] = true
			p.keep(o, instance)
		} else if !after.mayHide(o.at) {
			p.drop(o)
		}
	}
	imports := p.readImports()
	for _, instance := range after.instances {
		if address := patternOf(instance.Address); !isInState[instance] && !p.mayBeInState(address) {
			p.add(instance, address, imports)
		}
	}
	return p
}

func (p *planner) fail(at diag.Span, address, message string) {
	if failure := (Failure{at, address, message}); !p.hasFailed[failure] {
		p.failures, p.hasFailed[failure] = append(p.failures, failure), true
	}
}

func (p *planner) keep(o *object, instance *tfeval.ResourceInstance) {
	change := instanceChange{before: o.ResourceInstance, after: instance, placement: o.placement}
	if !slices.Equal(patternOf(o.Address), o.at) {
		change.action = Move
	}
	p.changes = append(p.changes, change)
}

func (p *planner) drop(o *object) {
	change := instanceChange{action: Destroy, before: o.ResourceInstance, placement: o.placement}
	change.needsOpenTofu = false
	if r, isRemoved := p.removalOf(o.at); isRemoved {
		change.blocks, change.isDeclared = append(change.blocks, r.span), r.destroys
		// With no lifecycle block, OpenTofu forgets and Terraform destroys.
		if r.isExplicit && !r.destroys || !r.isExplicit && p.engine != terragrunt.Terraform {
			change.action, change.needsOpenTofu = Forget, !r.isExplicit && p.engine == terragrunt.AnyEngine
		}
	}
	change.isPrevented = change.action == Destroy && p.after.preventsDestroy(o.at)
	p.changes = append(p.changes, change)
}

func (p *planner) removalOf(address pattern) (removal, bool) {
	for r := range p.removalsAt.overlapping(address) {
		if r.from.contains(address) {
			return r, true
		}
	}
	return removal{}, false
}

func (p *planner) add(instance *tfeval.ResourceInstance, address pattern, imports map[string]diag.Span) {
	change := instanceChange{action: Create, after: instance, placement: placement{at: address}}
	if at, isImported := imports[address.String()]; isImported {
		change.action, change.blocks = Import, []diag.Span{at}
	}
	p.changes = append(p.changes, change)
}

// mayBeInState reports whether the base may have an instance that it does not list, at an address or moved there.
func (p *planner) mayBeInState(address pattern) bool {
	isHidden := func(from pattern) bool {
		return p.before.mayHide(from) || slices.ContainsFunc(p.before.unexpanded, from.overlaps)
	}
	return p.before.mayHide(address) || p.movesAt.has(address, func(m move) bool { return m.to.contains(address) && isHidden(m.from) })
}

func (p *planner) readRemovals() {
	hasKey := func(s step) bool { return s.key.Kind != tfconfig.NoKey }
	for _, m := range p.after.modules {
		for _, block := range m.Removed {
			from, isValid := addressIn(m, block, "from")
			r := removal{from: from.withAnyKeys(), span: m.Locate(block.Header)}
			r.destroys, r.isExplicit = constant(block.Block("lifecycle").Attribute("destroy")).AsBool()
			switch {
			case !isValid || slices.ContainsFunc(from, hasKey):
				p.fail(r.span, "", "a removed block needs the address of a resource or a module, with no key")
			case p.after.block(from) != nil:
				p.fail(r.span, from.String(), fmt.Sprintf("%s is removed, but is still declared", from))
			default:
				p.removals = append(p.removals, r)
				p.removalsAt.add(r.from, r)
			}
		}
	}
}

// readImports returns the import blocks by the address that each fills.
func (p *planner) readImports() map[string]diag.Span {
	imports := map[string]diag.Span{}
	for _, i := range p.after.Imports {
		address := i.To.String()
		imports[address] = i.Span
		if p.after.byAddress[address] == nil && !i.To.IsModule() && !p.after.mayHide(patternOf(i.To)) {
			block := blockOf(i.To)
			if i.HasSecretKey {
				address = block
			}
			p.fail(i.Span, block, fmt.Sprintf("%s is imported, but the module has no such instance", address))
		}
	}
	return imports
}

// movedFrom gives the old address of each moved instance by its new one.
func (p *planner) movedFrom() map[string]string {
	moved := map[string]string{}
	for _, c := range p.changes {
		if c.action == Move {
			moved[c.at.String()] = c.before.Address.String()
		}
	}
	return moved
}

func providerOf(resourceType string) string {
	provider, _, _ := strings.Cut(resourceType, "_")
	return provider
}
