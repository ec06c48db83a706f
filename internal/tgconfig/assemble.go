package tgconfig

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/diag"
	"tglint/internal/eval"
)

func (r *run) evaluateUnit() {
	u := r.Unit
	pinned := r.pinVersion()
	path := r.configFile(u.Dir)
	u.Config = r.fs.Target(path)
	doc := r.ownDocument()
	c := &config{run: r, dir: u.Dir}
	r.root = c
	c.open(doc, path)
	c.addAutoInclude()
	if !pinned {
		c.constrainVersion()
	}
	if doc.absence == diag.Template || r.isScaffolding(u.Dir) {
		u.NotDeployable = Scaffolding
	} else if doc.absence != "" {
		r.undecided(doc.absence, r.describeAbsence(doc.absence, path, eval.Null))
	}
	c.evaluateAll()

	whole := c.wholeView(&scope{layer: c.own, place: atRunTime})
	u.Dependencies, u.ReplacedDependencies = c.mergedDependencies().fetched(), c.replacedDependencies()
	c.collectDependenciesPaths()
	whole.collectExclusion()
	c.checkAutoInclude(pinned)
	if r.Inputs = whole.inputs(); r.Inputs.IsNull() {
		r.Inputs = eval.Object(nil)
	}
	if r.producers != nil {
		r.Inputs = r.ev.Bounded(r.Inputs, c.inputSpan(""))
	}
	if r.needsOnlyValues {
		whole.loadModule()
		return
	}
	c.useInputs()
	whole.useSettings()
	whole.loadModule()
	whole.checkWorkingCopy()
	whole.locateState()
}

func (c *config) collectDependenciesPaths() {
	for _, l := range c.mergedLayers() {
		a := l.doc.body.Block("dependencies").Attribute("paths")
		list := l.attribute(a, inDependencies)
		paths, known := list.Elements()
		if !known && !list.IsNull() {
			paths = []eval.Value{eval.Unknown(list.Provenance())}
		}
		for i, path := range paths {
			at := a.Expr.Range()
			if tuple, ok := a.Expr.(*hclsyntax.TupleConsExpr); ok && known {
				at = tuple.Exprs[i].Range()
			}
			c.Unit.DependenciesPaths = append(c.Unit.DependenciesPaths, l.target(path, at))
		}
	}
}
