package tfeval

import (
	"path/filepath"

	"tglint/internal/eval"
)

// CalledVariable is a variable of one instance of a called module.
type CalledVariable struct {
	// Call is the way there, such as module.app.module.disk. It has no keys, which may be secret.
	Call  string
	Value eval.Value
}

// CalledVariables returns a variable in each instance of the module in a directory that the root module calls, however deep.
func (p *Plan) CalledVariables(dir, name string) (found []CalledVariable) {
	var visit func(m *moduleInstance, prefix string)
	visit = func(m *moduleInstance, prefix string) {
		for _, call := range m.Calls {
			address := prefix + "module." + call.Name
			for _, child := range m.childInstances(call) {
				if declared := child.Variables.Find(name); declared != nil && filepath.Dir(declared.Span.Filename) == dir {
					found = append(found, CalledVariable{address, child.variable(declared).Bounded()})
				}
				visit(child, address+".")
			}
		}
	}
	if p.root != nil {
		visit(p.root, "")
	}
	return found
}
